#include "plan/pipeline/pipeline.h"

#include "core/error.h"
#include "plan/pipeline/stages.h"

static const SimPipelineSchedule *const schedules[] = {
    &sim_pipeline_gpipe,    &sim_pipeline_1f1b,           &sim_pipeline_interleaved,
    &sim_pipeline_zb1p,     &sim_pipeline_interleaved_zb, &sim_pipeline_zbv,
    &sim_pipeline_dualpipe, &sim_pipeline_dualpipev,
};

/* What a pipeline is made for. */
typedef struct {
    const SimParallelism *parallel;
    const SimRuntime *runtime;
    GPtrArray *notes;
} Request;

static const SimPipelineSchedule *find_schedule(const Request *request, GError **error)
{
    const char *name = request->parallel->schedule;
    if (name == NULL)
        return request->parallel->chunks > 1 ? &sim_pipeline_interleaved : &sim_pipeline_1f1b;

    const char *names[G_N_ELEMENTS(schedules) + 1] = {NULL};
    for (gsize i = 0; i < G_N_ELEMENTS(schedules); i++) {
        if (g_ascii_strcasecmp(name, schedules[i]->name) == 0)
            return schedules[i];
        names[i] = schedules[i]->name;
    }
    g_autofree char *choices = sim_describe_choices(name, names);
    sim_settings_set_error(request->parallel->settings, "parallel.schedule", error,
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

static gboolean choose_group_size(const Request *request, SimPipeline *pipeline, GError **error)
{
    SimPipelineShape *shape = &pipeline->shape;
    guint asked = (guint)request->parallel->microbatch_group;
    shape->group_size = shape->n_microbatches;
    if (shape->n_chunks == 1 || !pipeline->schedule->takes_chunks) {
        if (asked != 0)
            sim_note(request->notes,
                     "parallel.microbatch_group has no effect unless chunks are interleaved");
        return TRUE;
    }
    shape->group_size = MIN(MAX(asked, shape->n_ranks), shape->n_microbatches);
    while (!is_valid_group(shape, shape->group_size))
        shape->group_size++;

    if (asked != 0 && asked != shape->group_size)
        return sim_settings_refuse(
            request->parallel->settings, "parallel.microbatch_group", error,
            "every group of the %u micro-batches needs at least pp (%u) of them; use %u",
            shape->n_microbatches, shape->n_ranks, shape->group_size);
    if (asked == 0 && shape->group_size != shape->n_ranks)
        sim_note(request->notes,
                 "pp (%u) does not divide the %u micro-batches, which Megatron refuses by default; "
                 "they run in groups of %u",
                 shape->n_ranks, shape->n_microbatches, shape->group_size);
    return TRUE;
}

/* One rank has no bubble to fill. Only GPipe differs there, in what it holds. */
static void simplify_single_rank(const Request *request, SimPipeline *pipeline)
{
    if (pipeline->shape.n_chunks > 1)
        sim_note(request->notes, "parallel.chunks has no effect with pp 1");
    pipeline->shape.n_chunks = 1;
    gboolean is_gpipe = pipeline->schedule == &sim_pipeline_gpipe;
    if (is_gpipe &&
        (request->runtime->habits.sharding_rules == SIM_RULES_TORCH || request->parallel->zero < 2))
        return;
    if (is_gpipe || pipeline->schedule->splits_backward)
        sim_note(request->notes, "parallel.schedule has no effect with pp 1");
    pipeline->schedule = &sim_pipeline_1f1b;
}

static gboolean choose_chunks(const Request *request, SimPipeline *pipeline, GError **error)
{
    const SimPipelineSchedule *schedule = pipeline->schedule;
    guint *n_chunks = &pipeline->shape.n_chunks;
    if (schedule->placement != SIM_STAGES_LOOPED) {
        if (*n_chunks > 2)
            return sim_settings_refuse(request->parallel->settings, "parallel.chunks", error,
                                       "%s runs two chunks on a rank; set parallel.chunks to 2",
                                       schedule->name);
        *n_chunks = 2;
    } else if (*n_chunks > 1 && !schedule->takes_chunks) {
        return sim_settings_refuse(request->parallel->settings, "parallel.chunks", error,
                                   "%s runs one chunk on a rank; set parallel.chunks to 1 or "
                                   "parallel.schedule to interleaved%s",
                                   schedule->name, schedule->splits_backward ? "-zb" : "");
    } else if (*n_chunks == 1 && schedule == &sim_pipeline_interleaved) {
        pipeline->schedule = &sim_pipeline_1f1b;
    }
    return TRUE;
}

static gboolean check_counts(const Request *request, const SimPipeline *pipeline, GError **error)
{
    const SimPipelineSchedule *schedule = pipeline->schedule;
    const SimPipelineShape *shape = &pipeline->shape;
    gboolean is_mirrored = schedule->placement == SIM_STAGES_MIRRORED;
    if (is_mirrored && shape->n_ranks % 2 != 0)
        return sim_settings_refuse(request->parallel->settings, "parallel.pp", error,
                                   "%s needs an even number of stages; use %u, or dualpipev",
                                   schedule->name, shape->n_ranks + 1);
    guint least = MAX(schedule->min_microbatches_per_rank * shape->n_ranks, shape->n_microbatches);
    least += is_mirrored ? least % 2 : 0;
    if (least != shape->n_microbatches)
        return sim_settings_refuse(
            request->parallel->settings, "global_batch", error,
            "%s needs at least %u x pp micro-batches%s, and has %u; use %" G_GINT64_FORMAT,
            schedule->name, schedule->min_microbatches_per_rank,
            is_mirrored ? " in an even number" : "", shape->n_microbatches,
            request->parallel->global_batch / shape->n_microbatches * least);
    return TRUE;
}

/* DualPipe has pairs of its own. */
static gboolean choose_pairs(const Request *request, SimPipeline *pipeline, GError **error)
{
    const SimPipelineSchedule *schedule = pipeline->schedule;
    pipeline->shape.pairs_passes = request->runtime->moe.overlap && request->parallel->ep > 1;
    return !pipeline->shape.pairs_passes || schedule == &sim_pipeline_interleaved ||
           schedule == &sim_pipeline_dualpipe || schedule == &sim_pipeline_dualpipev ||
           (schedule == &sim_pipeline_1f1b && pipeline->shape.n_ranks == 1) ||
           sim_settings_refuse(request->parallel->settings, "moe.overlap", error,
                               "%s has no passes to pair; interleave with parallel.chunks, use "
                               "dualpipe, or set it to false",
                               schedule->name);
}

static gboolean choose_shape(const Request *request, SimPipeline *pipeline, GError **error)
{
    SimPipelineShape *shape = &pipeline->shape;
    shape->n_ranks = (guint)request->parallel->pp;
    shape->n_chunks = (guint)request->parallel->chunks;
    shape->n_microbatches = sim_microbatches_per_step(request->parallel);
    if (shape->n_ranks == 1)
        simplify_single_rank(request, pipeline);
    /* Schedules that split the backward pass count on transfers that do not block. */
    pipeline->overlaps_transfers =
        request->runtime->overlap.pp || request->runtime->moe.overlap ||
        (pipeline->schedule->splits_backward &&
         !sim_settings_is_given(request->parallel->settings, "overlap.pp"));
    return choose_chunks(request, pipeline, error) && choose_pairs(request, pipeline, error) &&
           check_counts(request, pipeline, error) && choose_group_size(request, pipeline, error);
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

SimPipeline *sim_pipeline_new(const SimModelSpec *spec, const SimParallelism *parallel,
                              const SimRuntime *runtime, GPtrArray *notes, GError **error)
{
    const Request *request = &(Request){parallel, runtime, notes};
    g_autoptr(SimPipeline) pipeline = g_new0(SimPipeline, 1);
    pipeline->orders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    pipeline->schedule = find_schedule(request, error);
    if (pipeline->schedule == NULL || !choose_shape(request, pipeline, error))
        return NULL;
    pipeline->first_units =
        sim_cut_stages(spec, parallel, runtime, sim_pipeline_n_stages(pipeline), notes, error);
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
