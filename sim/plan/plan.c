#include "plan/plan.h"

#include "core/error.h"
#include "core/units.h"
#include "plan/activation_offload.h"
#include "plan/communicators.h"
#include "plan/data_loader.h"
#include "plan/optimizer.h"
#include "plan/passes.h"
#include "plan/pipeline/crossings.h"
#include "plan/pipeline/transfers.h"
#include "plan/units.h"
#include "plan/update.h"
#include "plan/zero/fetches.h"
#include "plan/zero/gathers.h"
#include "plan/zero/groups.h"
#include "plan/zero/reductions.h"
#include "plan/zero/schemes.h"
#include "plan/zero/states.h"

static void plan_program(SimBuilder *builder, const GArray *receives)
{
    const SimLayout *layout = builder->layout;
    for (guint i = 0; i < layout->n_groups; i++) { /* in every class, whether it uses them or not */
        const SimProcessGroup *group = &layout->groups[i];
        if (group->axes != 0)
            sim_builder_slot(builder, (SimPeers){group->axes, .group = group});
    }
    sim_add_state_buffers(builder);
    sim_store_units(builder);
    sim_form_groups(builder);
    sim_size_state_buffers(builder);
    g_autoptr(SimFetcher) fetcher = sim_fetcher_new(builder);
    g_autoptr(SimActivationOffload) offload = sim_activation_offload_new(builder);
    builder->fetcher = fetcher;
    builder->activation_offload = offload;

    builder->phase = SIM_PHASE_FORWARD;
    builder->microbatch = SIM_NO_INDEX;
    sim_plan_data_loader(builder);
    sim_sync_parameters(builder, TRUE);
    sim_plan_pipeline(builder, receives);
    if (!builder->runtime->overlap.dp)
        sim_plan_deferred_heads(builder);

    builder->phase = SIM_PHASE_UPDATE;
    builder->microbatch = SIM_NO_INDEX;
    sim_reduce_remaining(builder);
    sim_plan_update(builder);
    sim_sync_parameters(builder, FALSE);
}

static char *name_program(const SimRankClasses *classes, guint rank, guint rank_class)
{
    if (classes->expert_loads != NULL)
        return g_strdup_printf("stage %u, %s", rank, classes->names[rank_class]);
    if (classes->names != NULL)
        return g_strdup(classes->names[rank_class]);
    return classes->n_classes > 1 ? g_strdup_printf("stage %u, class %u", rank, rank_class)
                                  : g_strdup_printf("stage %u", rank);
}

/* Writes the program of pipeline rank @rank. @builder has only the job as yet. */
static void build_program(SimBuilder *builder, guint rank, guint rank_class, const GArray *receives)
{
    g_autofree char *name = name_program(&builder->layout->classes, rank, rank_class);
    builder->rank = rank;
    builder->rank_class = rank_class;
    builder->order = builder->pipeline->orders->pdata[rank];
    builder->program = sim_program_new(name);
    builder->peers = g_array_new(FALSE, FALSE, sizeof(SimPeers));
    builder->stored_units = g_ptr_array_new_with_free_func((GDestroyNotify)sim_stored_unit_free);
    builder->units = g_new0(SimRankUnit, builder->n_units);
    builder->tensors = g_ptr_array_new_with_free_func(g_free);
    builder->groups = g_ptr_array_new_with_free_func((GDestroyNotify)sim_group_free);
    builder->param_syncs = g_array_new(FALSE, FALSE, sizeof(SimParamSync));
    builder->sub_groups = g_array_new(FALSE, TRUE, sizeof(gint64));
    plan_program(builder, receives);

    for (guint i = 0; i < 2 * builder->n_units; i++)
        g_slist_free_full(builder->units[i / 2].hooks[i % 2], g_free);
    for (guint i = 0; i < builder->n_units; i++) {
        g_clear_pointer(&builder->units[i].inputs, g_array_unref);
        g_clear_pointer(&builder->units[i].outputs, g_array_unref);
    }
    g_free(builder->units);
    g_ptr_array_unref(builder->stored_units);
    g_ptr_array_unref(builder->tensors);
    g_ptr_array_unref(builder->groups);
    g_array_unref(builder->param_syncs);
    g_array_unref(builder->sub_groups);
}

/* Adds that program to @schedule, and returns its SimPeers by slot. What paged moments spill
 * follows from its peak, so such a program is written twice. */
static GArray *add_program(SimSchedule *schedule, SimBuilder job, guint rank, guint rank_class,
                           const GArray *receives)
{
    SimBuilder builder = job;
    build_program(&builder, rank, rank_class, receives);
    job.spilled_share = sim_find_spilled_share(&builder);
    if (job.spilled_share > 0) {
        if (schedule->programs->len == 0)
            sim_note(
                job.notes,
                "%s of the %s of paged moments spill, and go to the host and back in each step",
                sim_format_bytes(job.spilled_share * (double)builder.moment_bytes).text,
                sim_format_bytes((double)builder.moment_bytes).text);
        sim_program_free(builder.program);
        g_array_unref(builder.peers);
        builder = job;
        build_program(&builder, rank, rank_class, receives);
    }
    g_ptr_array_add(schedule->programs, builder.program);
    return builder.peers;
}

/* DeepSpeed runs its ZeRO code even on one device, where it can still offload. */
static void choose_scheme(SimBuilder *job)
{
    SimShardingRules rules = job->runtime->habits.sharding_rules;
    gboolean shards_alone = sim_shards_alone(job->parallel, job->runtime);
    gboolean shards = rules == SIM_RULES_DEEPSPEED || shards_alone;
    for (guint grid = 0; grid < job->layout->n_grids; grid++)
        shards |= job->layout->grids[grid].shard != 0;
    job->zero = shards ? job->parallel->zero : 0;
    job->is_pipelined = job->pipeline->shape.n_ranks > 1;
    job->packs_gradients = sim_packs_gradients(job->parallel, job->runtime);
    job->steps_in_backward = sim_steps_in_backward(job->parallel, job->runtime);
    gboolean has_own_gradients = sim_has_own_gradients(job->parallel, job->runtime);
    job->drops_shards =
        !job->steps_in_backward && !sim_fsdp_offloads(job->parallel, job->runtime) &&
        (has_own_gradients ||
         (job->packs_gradients && (shards_alone || job->runtime->habits.frees_gradients)));
    if (has_own_gradients)
        job->scheme = sim_scheme_autograd;
    else if (job->zero == 3 && sim_shards_by_tensor(job->parallel, job->runtime))
        job->scheme = sim_scheme_xla;
    else if (rules == SIM_RULES_DEEPSPEED)
        job->scheme = sim_scheme_deepspeed(job->runtime, job->zero);
    else if (rules == SIM_RULES_PADDLE && job->zero > 0)
        job->scheme = sim_scheme_paddle(job->runtime, job->zero);
    else
        job->scheme = sim_scheme_torch(job->runtime, job->zero);
}

static void name_units(SimSchedule *schedule, const SimModelSpec *spec, guint n_units)
{
    g_ptr_array_add(schedule->unit_names, g_strdup(n_units > 1 ? "embedding" : ""));
    for (guint unit = 1; unit + 1 + spec->n_mtp_units < n_units; unit++) {
        const char *name = sim_spec_unit(spec, unit)->name;
        g_ptr_array_add(schedule->unit_names,
                        name != NULL ? g_strdup(name)
                                     : g_strdup_printf("layer %u", unit - 1 - spec->n_tower_units));
    }
    for (guint depth = 0; depth < spec->n_mtp_units; depth++)
        g_ptr_array_add(schedule->unit_names, g_strdup_printf("mtp %u", depth));
    g_ptr_array_add(schedule->unit_names, g_strdup("head"));
}

static gboolean check_chunks(const SimModel *model, const SimPipeline *pipeline,
                             const SimParallelism *parallel, GError **error)
{
    return pipeline->shape.n_ranks == 1 || pipeline->shape.n_chunks == 1 ||
           !sim_shares_activations(model) ||
           sim_settings_refuse(parallel->settings,
                               parallel->chunks > 1 ? "parallel.chunks" : "parallel.schedule",
                               error,
                               "the layers share an input, such as an encoder's output, and that "
                               "is modelled with one stage on each rank; use gpipe, 1f1b or zb1p "
                               "with one chunk");
}

SimSchedule *sim_plan_step(const SimModel *model, const SimLayout *layout,
                           const SimRuntime *runtime, GPtrArray *notes, GError **error)
{
    const SimParallelism *parallel = layout->parallel;
    g_autoptr(SimPipeline) pipeline =
        sim_pipeline_new(model->spec, parallel, runtime, notes, error);
    if (pipeline == NULL || !check_chunks(model, pipeline, parallel, error))
        return NULL;
    SimBuilder job = {
        parallel, runtime, model, layout, pipeline, notes, .n_units = model->units->len};
    choose_scheme(&job);

    g_autoptr(SimSchedule) schedule = sim_schedule_new(sim_count_devices(parallel));
    schedule->launch_s = runtime->habits.launch_s;
    schedule->message_extra_s = runtime->habits.message_launch_s - runtime->habits.launch_s;
    schedule->precision = runtime->precision;
    schedule->order_name = pipeline->schedule->name;
    name_units(schedule, model->spec, model->units->len);
    g_autoptr(GPtrArray) receives = sim_plan_receives(pipeline);
    g_autoptr(GPtrArray) peers = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++) {
        for (guint rank_class = 0; rank_class < MAX(layout->classes.n_classes, 1); rank_class++)
            g_ptr_array_add(peers,
                            add_program(schedule, job, rank, rank_class, receives->pdata[rank]));
    }
    sim_add_communicators(schedule, layout, peers);

    return sim_schedule_check(schedule, error) ? g_steal_pointer(&schedule) : NULL;
}
