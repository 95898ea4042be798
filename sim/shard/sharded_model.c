#include "shard/sharded_model.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/job/precision.h"
#include "model/backward.h"
#include "shard/context.h"
#include "shard/embedding/lookups.h"

SimModel *sim_record_unsharded(const SimModelSpec *spec, const SimRuntime *runtime, gint64 batch)
{
    return sim_model_record(spec, &(SimGraphOptions){runtime, .batch = batch});
}

/* Paddle's ColumnParallelLinear saves a copy of its input, except where it overlaps its backward
 * all-reduce. With sequence parallelism the gather is that copy. */
static SimProjectionInput choose_projection_input(const SimParallelism *parallel,
                                                  const SimRuntime *runtime)
{
    if (!runtime->habits.copies_tp_inputs || parallel->tp == 1 || sim_quantizes(runtime))
        return SIM_INPUT_SHARED;
    if (parallel->sequence_parallel)
        return SIM_INPUT_OWN_VIEW;
    return runtime->habits.async_tp_backward ? SIM_INPUT_SHARED : SIM_INPUT_OWN_COPY;
}

/* Projections behind one gather also share one reduce-scatter, so they count as one matmul. */
static SimGraphOptions choose_options(const SimLayout *layout, const SimRuntime *runtime)
{
    const SimParallelism *parallel = layout->parallel;
    SimGraphOptions options = {
        runtime,
        .is_padded = TRUE,
        .n_classes = layout->classes.n_classes,
        .expert_loads = layout->classes.expert_loads,
        .node_load = layout->classes.node_load,
        .joins_projections =
            parallel->tp > 1 && parallel->sequence_parallel && !runtime->habits.copies_tp_inputs,
        .projection_input = choose_projection_input(parallel, runtime),
    };
    for (guint role = 0; role < SIM_N_DIM_ROLES; role++)
        options.multiples[role] =
            sim_lcm(sim_mesh_size(&layout->mesh, layout->rules[role].axes),
                    sim_mesh_size(&layout->mesh, layout->rules[role].weight_axes));
    options.multiples[SIM_DIM_VOCAB] =
        sim_lcm(options.multiples[SIM_DIM_VOCAB], runtime->habits.vocab_multiple * parallel->tp);
    options.batch = parallel->micro_batch * options.multiples[SIM_DIM_BATCH];
    return options;
}

/* A named mesh has a key of its own for what its axes do not divide. */
static gboolean check_sizes(const SimModel *model, const SimLayout *layout, GError **error)
{
    const SimParallelism *parallel = layout->parallel;
    const SimDim *dim = &model->indivisible;
    if (model->is_too_large)
        return sim_settings_refuse(parallel->settings, "model", error,
                                   "its weights or an activation are over the limit of 4 PB; check "
                                   "the shape, the batch and the input's size");
    if (dim->name == NULL ||
        (parallel->mesh.is_given && parallel->mesh.indivisible == SIM_INDIVISIBLE_PAD))
        return TRUE;
    SimAxes axes = layout->rules[dim->role].axes | layout->rules[dim->role].weight_axes;
    guint n_ranks = sim_mesh_size(&layout->mesh, axes);
    const char *key = sim_join_name("model.", dim->name);
    const SimSetting *setting = sim_settings_get(parallel->settings, key);
    return sim_refuse(error,
                      "%s: %s (%" PRId64 ") cannot be split over the %u ranks of %s; give a "
                      "multiple of %u, or split it over fewer ranks",
                      setting != NULL ? setting->origin : parallel->settings->origin, key,
                      dim->extent, n_ranks, sim_mesh_name(&layout->mesh, axes), n_ranks);
}

/* Eager code is never padded, and its one large graph is not worth recording twice. */
static void count(SimModel *model, const SimModelSpec *spec, const SimParallelism *parallel,
                  const SimRuntime *runtime)
{
    g_autoptr(SimModel) unsharded =
        runtime->is_eager ? NULL : sim_record_unsharded(spec, runtime, parallel->micro_batch);
    const SimModel *counted = unsharded != NULL ? unsharded : model;
    gint64 n_passes = parallel->global_batch / parallel->micro_batch;
    model->n_parameters = counted->n_parameters;
    model->n_trainable_parameters = counted->n_trainable_parameters;
    model->n_active_parameters = counted->n_active_parameters;
    model->step_flops = counted->step_flops * (double)n_passes;
}

SimModel *sim_shard_model(const SimModelSpec *spec, const SimLayout *layout,
                          const SimRuntime *runtime, GError **error)
{
    SimGraphOptions options = choose_options(layout, runtime);
    g_autoptr(SimModel) model = sim_model_record(spec, &options);
    if (!check_sizes(model, layout, error))
        return NULL;
    count(model, spec, layout->parallel, runtime);
    for (guint i = 0; i < model->graphs->len; i++) {
        SimGraph *graph = model->graphs->pdata[i];
        if (layout->cp != 0)
            sim_spread_attention(graph, layout);
        if (layout->embeddings != NULL)
            sim_keep_copied_tables(graph, layout->embeddings);
        sim_graph_derive_backward(graph);
    }
    return g_steal_pointer(&model);
}
