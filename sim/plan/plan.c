#include "plan/plan.h"

#include "plan/communicators.h"
#include "plan/passes.h"
#include "plan/pipeline/receives.h"
#include "plan/units.h"
#include "plan/update.h"
#include "plan/zero/groups.h"
#include "plan/zero/param_sync.h"
#include "plan/zero/reductions.h"
#include "plan/zero/schemes.h"
#include "plan/zero/states.h"

static void plan_program(SimBuilder *builder, const GArray *receives)
{
    const SimLayout *layout = &builder->job->layout;
    for (guint i = 0; i < layout->n_groups; i++) { /* in every class, whether it uses them or not */
        const SimProcessGroup *group = &layout->groups[i];
        if (group->axes != 0)
            sim_builder_slot(builder, (SimPeers){SIM_PEERS_AXES, group->axes, .group = group});
    }
    sim_add_state_buffers(builder);
    sim_store_units(builder);
    sim_form_groups(builder);
    sim_size_state_buffers(builder);

    builder->phase = SIM_PHASE_FORWARD;
    builder->microbatch = SIM_NO_INDEX;
    sim_sync_parameters(builder, TRUE);
    sim_plan_passes(builder, receives);

    builder->phase = SIM_PHASE_UPDATE;
    builder->microbatch = SIM_NO_INDEX;
    sim_reduce_remaining(builder);
    sim_plan_update(builder);
    sim_sync_parameters(builder, FALSE);
}

static char *name_program(const SimRankClasses *classes, guint rank, guint rank_class)
{
    if (classes->names != NULL)
        return g_strdup(classes->names[rank_class]);
    return classes->n_classes > 1 ? g_strdup_printf("stage %u, class %u", rank, rank_class)
                                  : g_strdup_printf("stage %u", rank);
}

/* Adds a program of pipeline rank @rank to @schedule. Returns its SimPeers by slot. */
static GArray *add_program(SimSchedule *schedule, const SimJob *job, guint rank, guint rank_class,
                           const GArray *receives)
{
    g_autofree char *name = name_program(&job->layout.classes, rank, rank_class);
    g_autoptr(GHashTable) port_buffers = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) stored_units =
        g_ptr_array_new_with_free_func((GDestroyNotify)sim_stored_unit_free);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)sim_group_free);
    g_autoptr(GPtrArray) tensors = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) param_syncs = g_array_new(FALSE, FALSE, sizeof(SimParamSync));
    g_autoptr(GArray) sub_groups = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GPtrArray) hooks = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autofree SimRankUnit *units = g_new0(SimRankUnit, job->model->units->len);
    SimBuilder builder = {
        .job = job,
        .rank = rank,
        .rank_class = rank_class,
        .program = sim_program_new(name),
        .peers = g_array_new(FALSE, FALSE, sizeof(SimPeers)),
        .stored_units = stored_units,
        .port_buffers = port_buffers,
        .units = units,
        .tensors = tensors,
        .groups = groups,
        .param_syncs = param_syncs,
        .sub_groups = sub_groups,
    };
    for (guint chunk = 0; chunk < job->pipeline->shape.n_chunks; chunk++) {
        SimRange own = sim_builder_units(&builder, chunk);
        for (guint i = 2 * own.first; i < 2 * own.end; i++)
            g_ptr_array_add(hooks,
                            units[i / 2].hooks[i % 2] = g_array_new(FALSE, FALSE, sizeof(SimHook)));
    }
    plan_program(&builder, receives);
    g_ptr_array_add(schedule->programs, builder.program);
    return builder.peers;
}

/* DeepSpeed runs its ZeRO code even on one device, where it can still offload. */
static void choose_scheme(SimJob *job)
{
    static SimShardingScheme (*const schemes[])(const SimRuntime *, gint64) = {
        [SIM_RULES_TORCH] = sim_scheme_torch,
        [SIM_RULES_DEEPSPEED] = sim_scheme_deepspeed,
        [SIM_RULES_PADDLE] = sim_scheme_paddle,
    };
    SimShardingRules rules = job->runtime->habits.sharding_rules;
    gboolean shards = rules == SIM_RULES_DEEPSPEED || sim_shards_alone(job->parallel, job->runtime);
    for (guint grid = 0; grid < job->layout.n_grids; grid++)
        shards |= job->layout.grids[grid].shard != 0;
    job->zero = shards ? job->parallel->zero : 0;
    job->scheme = job->zero == 3 && sim_shards_by_tensor(job->parallel, job->runtime)
                      ? sim_scheme_xla(job)
                      : schemes[rules](job->runtime, job->zero);
}

static void name_units(SimSchedule *schedule, guint n_units)
{
    g_ptr_array_add(schedule->unit_names, g_strdup(n_units > 1 ? "embedding" : ""));
    for (guint layer = 0; layer + 2 < n_units; layer++)
        g_ptr_array_add(schedule->unit_names, g_strdup_printf("layer %u", layer));
    g_ptr_array_add(schedule->unit_names, g_strdup("head"));
}

SimSchedule *sim_plan_step(const SimModel *model, const SimLayout *layout,
                           const SimRuntime *runtime, GPtrArray *notes, GError **error)
{
    const SimParallelism *parallel = layout->parallel;
    g_autoptr(SimPipeline) pipeline =
        sim_pipeline_new(model->spec, parallel, runtime, notes, error);
    SimJob job = {parallel, runtime, notes, model, *layout, .pipeline = pipeline};
    if (pipeline == NULL)
        return NULL;
    choose_scheme(&job);

    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(parallel));
    schedule->launch_s = runtime->habits.launch_s;
    schedule->message_extra_s = runtime->habits.message_launch_s - runtime->habits.launch_s;
    schedule->precision = runtime->precision;
    schedule->order_name = pipeline->schedule->name;
    name_units(schedule, model->units->len);
    g_autoptr(GPtrArray) receives = sim_plan_receives(pipeline);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++) {
        for (guint class = 0; class < MAX(layout->classes.n_classes, 1); class ++)
            g_ptr_array_add(peers, add_program(schedule, &job, rank, class, receives->pdata[rank]));
    }
    sim_add_communicators(schedule, &job.layout, peers);

    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
