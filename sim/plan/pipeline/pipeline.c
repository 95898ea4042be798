#include "plan/pipeline/pipeline.h"

#include "core/error.h"
#include "plan/pipeline/stages.h"

static const SimPipelineSchedule *const schedules[] = {
    &sim_pipeline_gpipe,    &sim_pipeline_1f1b,           &sim_pipeline_interleaved,
    &sim_pipeline_zb1p,     &sim_pipeline_interleaved_zb, &sim_pipeline_zbv,
    &sim_pipeline_dualpipe, &sim_pipeline_dualpipev,
};

static const SimPipelineSchedule *find_schedule(const SimWorkload *workload, GError **error)
{
    const char *name = workload->parallel.schedule;
    if (name == NULL)
        return workload->parallel.chunks > 1 ? &sim_pipeline_interleaved : &sim_pipeline_1f1b;

    const char *names[G_N_ELEMENTS(schedules) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(schedules); i++) {
        if (g_ascii_strcasecmp(name, schedules[i]->name) == 0)
            return schedules[i];
        names[i] = schedules[i]->name;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    sim_settings_set_error(workload->settings, "parallel.schedule", error,
                           "\"%s\" is not modelled; %s", name, choices);
    return NULL;
}

/* Megatron's rule: a last group smaller than the pipeline would leave holes in it. */
static gboolean is_valid_group(const SimPipelineShape *shape, guint size)
{
    guint rest = shape->n_microbatches % size;
    return size == shape->n_microbatches ||
           (size >= shape->n_ranks && size < shape->n_microbatches &&
            (rest == 0 || rest >= shape->n_ranks));
}

static gboolean choose_group_size(const SimWorkload *workload, SimPipeline *pipeline,
                                  GError **error)
{
    SimPipelineShape *shape = &pipeline->shape;
    guint asked = (guint)workload->parallel.microbatch_group;
    shape->group_size = shape->n_microbatches;
    if (shape->n_chunks == 1 || !pipeline->schedule->takes_chunks) {
        if (asked != 0)
            sim_note(workload->notes,
                     "parallel.microbatch_group has no effect unless chunks are interleaved");
        return TRUE;
    }
    shape->group_size = MIN(MAX(asked, shape->n_ranks), shape->n_microbatches);
    while (!is_valid_group(shape, shape->group_size))
        shape->group_size++;

    if (asked != 0 && asked != shape->group_size)
        return sim_settings_refuse(
            workload->settings, "parallel.microbatch_group", error,
            "every group of the %u micro-batches needs at least pp (%u) of them; use %u",
            shape->n_microbatches, shape->n_ranks, shape->group_size);
    if (asked == 0 && shape->group_size != shape->n_ranks)
        sim_note(workload->notes,
                 "pp (%u) does not divide the %u micro-batches, which Megatron refuses by default; "
                 "they run in groups of %u",
                 shape->n_ranks, shape->n_microbatches, shape->group_size);
    return TRUE;
}

/* One rank has no bubble to fill. Only GPipe differs there, in what it holds. */
static void simplify_single_rank(const SimWorkload *workload, SimPipeline *pipeline)
{
    if (pipeline->shape.n_chunks > 1)
        sim_note(workload->notes, "parallel.chunks has no effect with pp 1");
    pipeline->shape.n_chunks = 1;
    gboolean is_gpipe = pipeline->schedule == &sim_pipeline_gpipe;
    if (is_gpipe &&
        (workload->runtime.habits.sharding_rules == SIM_RULES_TORCH || workload->parallel.zero < 2))
        return;
    if (is_gpipe || pipeline->schedule->splits_backward)
        sim_note(workload->notes, "parallel.schedule has no effect with pp 1");
    pipeline->schedule = &sim_pipeline_1f1b;
}

static gboolean choose_chunks(const SimWorkload *workload, SimPipeline *pipeline, GError **error)
{
    const SimPipelineSchedule *schedule = pipeline->schedule;
    guint *n_chunks = &pipeline->shape.n_chunks;
    if (schedule->placement != SIM_STAGES_LOOPED) {
        if (*n_chunks > 2)
            return sim_settings_refuse(workload->settings, "parallel.chunks", error,
                                       "%s runs two chunks on a rank; set parallel.chunks to 2",
                                       schedule->name);
        *n_chunks = 2;
    } else if (*n_chunks > 1 && !schedule->takes_chunks) {
        return sim_settings_refuse(workload->settings, "parallel.chunks", error,
                                   "%s runs one chunk on a rank; set parallel.chunks to 1 or "
                                   "parallel.schedule to interleaved%s",
                                   schedule->name, schedule->splits_backward ? "-zb" : "");
    } else if (*n_chunks == 1 && schedule == &sim_pipeline_interleaved) {
        pipeline->schedule = &sim_pipeline_1f1b;
    }
    return TRUE;
}

static gboolean check_counts(const SimWorkload *workload, const SimPipeline *pipeline,
                             GError **error)
{
    const SimPipelineSchedule *schedule = pipeline->schedule;
    const SimPipelineShape *shape = &pipeline->shape;
    gboolean is_mirrored = schedule->placement == SIM_STAGES_MIRRORED;
    if (is_mirrored && shape->n_ranks % 2 != 0)
        return sim_settings_refuse(workload->settings, "parallel.pp", error,
                                   "%s needs an even number of stages; use %u, or dualpipev",
                                   schedule->name, shape->n_ranks + 1);
    guint least = MAX(schedule->min_microbatches_per_rank * shape->n_ranks, shape->n_microbatches);
    least += is_mirrored ? least % 2 : 0;
    if (least != shape->n_microbatches)
        return sim_settings_refuse(
            workload->settings, "global_batch", error,
            "%s needs at least %u x pp micro-batches%s, and has %u; use %" G_GINT64_FORMAT,
            schedule->name, schedule->min_microbatches_per_rank,
            is_mirrored ? " in an even number" : "", shape->n_microbatches,
            workload->parallel.global_batch / shape->n_microbatches * least);
    return TRUE;
}

static gboolean choose_shape(const SimWorkload *workload, SimPipeline *pipeline, GError **error)
{
    SimPipelineShape *shape = &pipeline->shape;
    shape->n_ranks = (guint)workload->parallel.pp;
    shape->n_chunks = (guint)workload->parallel.chunks;
    shape->n_microbatches = sim_microbatches_per_step(&workload->parallel);
    if (shape->n_ranks == 1)
        simplify_single_rank(workload, pipeline);
    /* Schedules that split the backward pass count on transfers that do not block. */
    pipeline->overlaps_transfers =
        workload->runtime.overlap.pp || (pipeline->schedule->splits_backward &&
                                         !sim_settings_is_given(workload->settings, "overlap.pp"));
    return choose_chunks(workload, pipeline, error) && check_counts(workload, pipeline, error) &&
           choose_group_size(workload, pipeline, error);
}

static void mark_ends(GArray *order, guint n_chunks)
{
    g_autofree SimPass *seen = g_new0(SimPass, n_chunks);
    SimPass *passes = (SimPass *)order->data;
    for (SimPass *pass = passes; pass < passes + order->len; pass++) {
        pass->is_first = !seen[pass->chunk].is_first;
        seen[pass->chunk].is_first = TRUE;
    }
    for (SimPass *pass = passes + order->len; pass-- > passes;) {
        pass->ends_gradients =
            sim_pass_completes_gradients(pass) && !seen[pass->chunk].ends_gradients;
        pass->ends_weight_use =
            pass->kind != SIM_PASS_WEIGHT_GRADIENT && !seen[pass->chunk].ends_weight_use;
        seen[pass->chunk].ends_gradients |= pass->ends_gradients;
        seen[pass->chunk].ends_weight_use |= pass->ends_weight_use;
    }
}

SimPipeline *sim_pipeline_new(const SimWorkload *workload, guint n_units, GError **error)
{
    g_autoptr(SimPipeline) pipeline = g_new0(SimPipeline, 1);
    pipeline->orders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    pipeline->schedule = find_schedule(workload, error);
    if (pipeline->schedule == NULL || !choose_shape(workload, pipeline, error))
        return NULL;
    pipeline->first_units = n_units == 1 ? g_memdup2((guint[]){0, 1}, 2 * sizeof(guint))
                                         : sim_cut_stages(workload, n_units - 2,
                                                          sim_pipeline_n_stages(pipeline), error);
    if (pipeline->first_units == NULL)
        return NULL;

    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++) {
        GArray *passes = g_array_new(FALSE, FALSE, sizeof(SimPass));
        pipeline->schedule->emit(&pipeline->shape, rank, passes);
        mark_ends(passes, pipeline->shape.n_chunks);
        g_ptr_array_add(pipeline->orders, passes);
    }
    return g_steal_pointer(&pipeline);
}

void sim_pipeline_free(SimPipeline *pipeline)
{
    g_ptr_array_unref(pipeline->orders);
    g_free(pipeline->first_units);
    g_free(pipeline);
}
