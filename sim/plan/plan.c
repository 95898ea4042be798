#include "plan/plan.h"

#include "core/check.h"
#include "plan/arrivals.h"
#include "plan/blocks.h"
#include "plan/passes.h"
#include "plan/update.h"
#include "plan/wiring.h"
#include "plan/zero/groups.h"
#include "plan/zero/reductions.h"
#include "plan/zero/refreshes.h"
#include "plan/zero/schemes.h"
#include "plan/zero/states.h"

static void plan_program(SimBuilder *builder, const GArray *receipts)
{
    sim_add_state_buffers(builder);
    sim_build_blocks(builder);
    sim_form_groups(builder);
    if (((const SimGraph *)builder->job->model->units->pdata[0])->is_forward_only)
        builder->elements.gradients = builder->elements.owned = 0;
    sim_size_state_buffers(builder);

    builder->phase = SIM_PHASE_FORWARD;
    builder->microbatch = SIM_NO_INDEX;
    sim_refresh_weights(builder, TRUE);
    sim_plan_passes(builder, receipts);

    builder->phase = SIM_PHASE_UPDATE;
    builder->microbatch = SIM_NO_INDEX;
    sim_reduce_remaining(builder);
    sim_plan_update(builder);
    sim_refresh_weights(builder, FALSE);
}

/* Adds the program of pipeline rank @rank to @schedule. Returns its SimPeers by slot. */
static GArray *add_program(SimSchedule *schedule, const SimJob *job, guint rank,
                           const GArray *receipts)
{
    g_autofree char *name = g_strdup_printf("stage %u", rank);
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func((GDestroyNotify)sim_block_free);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)sim_group_free);
    g_autoptr(GPtrArray) tensors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) refreshes = g_array_new(FALSE, FALSE, sizeof(SimRefresh));
    g_autoptr(GArray) sub_groups = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GPtrArray) stops = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree SimRankUnit *units = g_new0(SimRankUnit, job->model->units->len);
    SimBuilder builder = {
        .job = job,
        .rank = rank,
        .program = sim_program_new(name),
        .peers = g_array_new(FALSE, FALSE, sizeof(SimPeers)),
        .blocks = blocks,
        .units = units,
        .tensors = tensors,
        .groups = groups,
        .refreshes = refreshes,
        .sub_groups = sub_groups,
    };
    for (guint chunk = 0; chunk < job->pipeline->shape.n_chunks; chunk++) {
        SimRange own = sim_builder_units(&builder, chunk);
        for (guint i = 2 * own.first; i < 2 * own.end; i++)
            g_ptr_array_add(stops,
                            units[i / 2].stops[i % 2] = g_array_new(FALSE, FALSE, sizeof(SimStop)));
    }
    plan_program(&builder, receipts);
    g_ptr_array_add(schedule->programs, builder.program);
    return builder.peers;
}

/* DeepSpeed goes through its motions even on one device, where it can still offload. */
static void choose_scheme(SimJob *job)
{
    static SimShardingScheme (*const schemes[])(const SimWorkload *, gint64) = {
        [SIM_RULES_TORCH] = sim_scheme_torch,
        [SIM_RULES_DEEPSPEED] = sim_scheme_deepspeed,
        [SIM_RULES_PADDLE] = sim_scheme_paddle,
    };
    SimShardingRules rules = job->workload->runtime.habits.sharding_rules;
    gboolean shards = rules == SIM_RULES_DEEPSPEED || sim_workload_shards_alone(job->workload);
    for (guint grid = 0; grid < job->layout.n_grids; grid++)
        shards |= job->layout.grids[grid].shard != 0;
    job->zero = shards ? job->workload->parallel.zero : 0;
    job->scheme = job->zero == 3 && sim_workload_shards_by_tensor(job->workload)
                      ? sim_scheme_xla(job)
                      : schemes[rules](job->workload, job->zero);
}

static void name_units(SimSchedule *schedule, guint n_units)
{
    g_ptr_array_add(schedule->unit_names, g_strdup(n_units > 1 ? "embedding" : ""));
    for (guint layer = 0; layer + 2 < n_units; layer++)
        g_ptr_array_add(schedule->unit_names, g_strdup_printf("layer %u", layer));
    g_ptr_array_add(schedule->unit_names, g_strdup("head"));
}

SimSchedule *sim_plan_step(const SimWorkload *workload, const SimModel *model, GError **error)
{
    SimLayout layout;
    return sim_layout_init(&layout, workload, error)
               ? sim_plan_step_on(workload, model, &layout, error)
               : NULL;
}

SimSchedule *sim_plan_step_on(const SimWorkload *workload, const SimModel *model,
                              const SimLayout *layout, GError **error)
{
    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload, model->units->len, error);
    SimJob job = {workload, model, *layout, .pipeline = pipeline};
    if (pipeline == NULL)
        return NULL;
    choose_scheme(&job);

    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(&workload->parallel));
    schedule->launch_s = workload->runtime.habits.launch_s;
    schedule->message_extra_s =
        workload->runtime.habits.message_launch_s - workload->runtime.habits.launch_s;
    schedule->precision = workload->runtime.precision;
    schedule->order_name = pipeline->schedule->name;
    name_units(schedule, model->units->len);
    g_autoptr(GPtrArray) receipts = sim_plan_receipts(pipeline);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++)
        g_ptr_array_add(peers, add_program(schedule, &job, rank, receipts->pdata[rank]));
    sim_wire_ranks(schedule, &job.layout, peers);

    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
