#include "plan/plan.h"

#include "core/check.h"
#include "plan/blocks.h"
#include "plan/gathers.h"
#include "plan/groups.h"
#include "plan/reductions.h"
#include "plan/stages.h"
#include "plan/transfers.h"
#include "plan/update.h"
#include "plan/wiring.h"

static void call_ops(SimBuilder *builder, guint first_op, guint end_op, guint unit)
{
    sim_program_call(builder->program,
                     (SimCall){first_op, end_op - first_op, builder->microbatch, (gint)unit});
}

static void plan_forward(SimBuilder *builder, const SimPass *pass)
{
    SimRange units = sim_builder_units(builder, pass->chunk);
    for (guint unit = units.first; unit < units.end; unit++) {
        const SimBlock *block = builder->block_of_unit[unit];
        sim_gather_before_unit(builder, pass, unit);
        call_ops(builder, block->first_op, block->first_backward_op, unit);
        sim_release_after_unit(builder, pass, unit);
    }
}

/* A reduction is issued in the middle of the unit, right after the last gradient of its group. */
static void plan_backward(SimBuilder *builder, const SimPass *pass, gboolean reduces)
{
    const SimPipelineShape *shape = &builder->job->pipeline->shape;
    SimRange units = sim_builder_units(builder, pass->chunk);
    for (guint unit = units.end; unit-- > units.first;) {
        const SimBlock *block = builder->block_of_unit[unit];
        sim_gather_before_unit(builder, pass, unit);
        sim_prepare_gradients(builder, unit);

        guint next_op = block->first_backward_op;
        SimRange completed = builder->groups_of_unit[unit];
        for (guint i = completed.first; reduces && i < completed.end; i++) {
            SimParameterGroup *group = sim_builder_group(builder, i);
            call_ops(builder, next_op, group->last_op + 1, unit);
            next_op = group->last_op + 1;
            sim_reduce_group(builder, group, pass->microbatch + 1 == shape->n_microbatches);
        }
        call_ops(builder, next_op, block->end_op, unit);
        sim_release_after_unit(builder, pass, unit);
    }
    if (shape->n_ranks == 1)
        sim_finish_reduction(builder);
}

static void enter(SimBuilder *builder, SimPhase phase, gint microbatch)
{
    builder->phase = phase;
    builder->microbatch = microbatch;
}

static void plan_program(SimBuilder *builder, const GArray *receipts)
{
    sim_add_state_buffers(builder);
    sim_build_blocks(builder);
    sim_form_groups(builder);

    enter(builder, SIM_PHASE_FORWARD, SIM_NO_INDEX);
    sim_gather_updated_weights(builder, TRUE);

    SimTransfers transfers;
    sim_transfers_init(&transfers, builder, receipts);
    for (guint i = 0; i < transfers.order->len; i++) {
        const SimPass *pass = &g_array_index(transfers.order, SimPass, i);
        sim_transfer_before_pass(&transfers, i);
        enter(builder, pass->is_backward ? SIM_PHASE_BACKWARD : SIM_PHASE_FORWARD,
              (gint)pass->microbatch);
        if (pass->is_backward)
            plan_backward(builder, pass, sim_pass_reduces(builder, i));
        else
            plan_forward(builder, pass);
    }
    sim_transfer_before_pass(&transfers, transfers.order->len);
    sim_transfers_clear(&transfers);

    enter(builder, SIM_PHASE_UPDATE, SIM_NO_INDEX);
    sim_reduce_remaining(builder);
    sim_plan_update(builder);
    sim_gather_updated_weights(builder, FALSE);
}

/* Adds the program of pipeline rank @rank to @schedule. Returns its SimPeers by slot. */
static GArray *add_program(SimSchedule *schedule, const SimJob *job, guint rank,
                           const GArray *receipts)
{
    g_autofree char *name = g_strdup_printf("stage %u", rank);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)sim_block_free);
    g_autoptr(GArray) groups = g_array_new(FALSE, FALSE, sizeof(SimParameterGroup));
    g_autofree SimBlock **block_of_unit = g_new0(SimBlock *, job->model->units->len);
    g_autofree SimRange *groups_of_unit = g_new0(SimRange, job->model->units->len);
    SimBuilder builder = {
        .job = job,
        .rank = rank,
        .program = sim_program_new(name),
        .peers = g_array_new(FALSE, FALSE, sizeof(SimPeers)),
        .blocks = blocks,
        .block_of_unit = block_of_unit,
        .groups = groups,
        .groups_of_unit = groups_of_unit,
    };
    plan_program(&builder, receipts);
    g_ptr_array_add(schedule->programs, builder.program);
    return builder.peers;
}

static void name_units(SimSchedule *schedule, guint n_units)
{
    g_ptr_array_add(schedule->unit_names, g_strdup("embedding"));
    for (guint layer = 0; layer + 2 < n_units; layer++)
        g_ptr_array_add(schedule->unit_names, g_strdup_printf("layer %u", layer));
    g_ptr_array_add(schedule->unit_names, g_strdup("head"));
}

SimSchedule *sim_plan_step(const SimWorkload *workload, const SimModel *model, GError **error)
{
    const SimParallelism *parallel = &workload->parallel;
    guint n_stages = (guint)MIN(parallel->pp > 1 ? parallel->pp * parallel->chunks : 1, G_MAXINT);
    g_autofree guint *first_units =
        sim_cut_stages(workload, model->units->len - 2, n_stages, error);
    g_autoptr(SimPipeline) pipeline =
        first_units != NULL ? sim_pipeline_new(workload, error) : NULL;
    if (pipeline == NULL)
        return NULL;
    SimJob job = {workload, model, sim_layout_new(workload), .pipeline = pipeline,
                  .first_units = first_units};
    job.zero = job.layout.shard != 0 ? parallel->zero : 0;

    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_workload_devices(workload));
    schedule->launch_s = workload->habits.launch_s;
    schedule->precision = workload->precision;
    schedule->order_name = pipeline->schedule->name;
    name_units(schedule, model->units->len);
    g_autoptr(GPtrArray) receipts = sim_plan_receipts(pipeline, !workload->overlap.pp);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++)
        g_ptr_array_add(peers, add_program(schedule, &job, rank, receipts->pdata[rank]));
    sim_wire_ranks(schedule, &job.layout, peers);

    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
