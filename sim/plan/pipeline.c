#include "plan/pipeline.h"

#include "core/error.h"

static const SimPipelineSchedule *const schedules[] = {
    &sim_pipeline_gpipe,
    &sim_pipeline_1f1b,
    &sim_pipeline_interleaved,
};

SimPass sim_pipeline_in_order(const SimPipelineShape *shape G_GNUC_UNUSED, guint index,
                              gboolean is_backward)
{
    return (SimPass){is_backward, .microbatch = index};
}

void sim_pipeline_alternate(const SimPipelineShape *shape, guint n_warmup, GArray *passes,
                            SimPass (*nth)(const SimPipelineShape *shape, guint index,
                                           gboolean is_backward))
{
    guint n_forward = shape->n_microbatches * shape->n_chunks;
    n_warmup = MIN(n_warmup, n_forward);
    for (guint i = 0; i < n_forward + n_warmup; i++) {
        if (i < n_forward)
            g_array_append_vals(passes, (SimPass[]){nth(shape, i, FALSE)}, 1);
        if (i >= n_warmup)
            g_array_append_vals(passes, (SimPass[]){nth(shape, i - n_warmup, TRUE)}, 1);
    }
}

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

static gboolean choose_group_size(const SimWorkload *workload, SimPipelineShape *shape,
                                  GError **error)
{
    guint asked = (guint)workload->parallel.microbatch_group;
    if (shape->n_chunks == 1) {
        if (asked != 0)
            sim_note(workload->notes, "parallel.microbatch_group has no effect with one chunk");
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

static gboolean choose_shape(const SimWorkload *workload, SimPipeline *pipeline, GError **error)
{
    SimPipelineShape *shape = &pipeline->shape;
    shape->n_ranks = (guint)workload->parallel.pp;
    shape->n_chunks = (guint)workload->parallel.chunks;
    shape->n_microbatches = sim_workload_microbatches(workload);

    if (shape->n_chunks > 1 && !pipeline->schedule->takes_chunks)
        return sim_settings_refuse(workload->settings, "parallel.chunks", error,
                                   "%s runs one chunk on a rank; set parallel.chunks to 1 or "
                                   "parallel.schedule to interleaved",
                                   pipeline->schedule->name);
    if (shape->n_chunks > 1 && shape->n_ranks == 1) {
        sim_note(workload->notes, "parallel.chunks has no effect with pp 1");
        shape->n_chunks = 1;
    }
    if (shape->n_chunks == 1 && pipeline->schedule == &sim_pipeline_interleaved)
        pipeline->schedule = &sim_pipeline_1f1b;
    return choose_group_size(workload, shape, error);
}

SimPipeline *sim_pipeline_new(const SimWorkload *workload, GError **error)
{
    g_autoptr(SimPipeline) pipeline = g_new0(SimPipeline, 1);
    pipeline->orders = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    pipeline->schedule = find_schedule(workload, error);
    if (pipeline->schedule == NULL || !choose_shape(workload, pipeline, error))
        return NULL;

    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++) {
        GArray *passes = g_array_new(FALSE, FALSE, sizeof(SimPass));
        pipeline->schedule->emit(&pipeline->shape, rank, passes);
        g_ptr_array_add(pipeline->orders, passes);
    }
    return g_steal_pointer(&pipeline);
}

void sim_pipeline_free(SimPipeline *pipeline)
{
    g_ptr_array_unref(pipeline->orders);
    g_free(pipeline);
}
