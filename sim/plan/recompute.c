#include "plan/recompute.h"

#include "shard/embedding/lookups.h"
#include "shard/lowering.h"

SimRecomputeMode sim_recompute_mode_of_unit(const SimRecompute *recompute, guint unit,
                                            guint first_unit, guint n_units)
{
    gboolean is_layer = unit > 0 && unit + 1 < n_units;
    gboolean is_early = recompute->layers == 0 || unit < MAX(first_unit, 1) + recompute->layers;
    return is_layer && is_early && unit % recompute->every == 0 ? recompute->mode
                                                                : SIM_RECOMPUTE_NONE;
}

/* Marks the activations that may stay. Of those, only what is read later does. */
static void choose_kept(const SimGraph *graph, SimRecomputeMode mode, guint keep_tags,
                        gboolean *is_kept)
{
    guint n_projections = 0;
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        n_projections += tensor->is_projection;
        if (mode == SIM_RECOMPUTE_NONE || tensor->role != SIM_TENSOR_ACTIVATION ||
            tensor->is_argument)
            is_kept[i] = TRUE;
        else if (mode == SIM_RECOMPUTE_SELECTIVE)
            is_kept[i] = !tensor->is_in_attention;
        else if (mode == SIM_RECOMPUTE_PER_OP) /* torchtitan: attention and every other matmul */
            is_kept[i] = tensor->keep_tag == SIM_KEEP_ATTENTION ||
                         (tensor->is_projection && n_projections % 2 == 1);
        else
            is_kept[i] = mode == SIM_RECOMPUTE_KEEP && (tensor->keep_tag & keep_tags) != 0;
    }
    for (guint i = 0; i < graph->n_outputs; i++)
        is_kept[graph->outputs[i].tensor->index] = TRUE;
}

static void mark_inputs(const SimNode *node, gboolean *is_needed)
{
    for (guint i = 0; i < node->n_inputs; i++)
        is_needed[node->inputs[i].tensor->index] = TRUE;
}

/* The forward nodes that rebuild what the backward pass reads and nothing kept. */
static GPtrArray *find_reruns(const SimGraph *graph, const gboolean *is_kept)
{
    g_autofree gboolean *is_needed = g_new0(gboolean, graph->tensors->len);
    for (guint i = 0; i < graph->backward->len; i++)
        mark_inputs(graph->backward->pdata[i], is_needed);

    GPtrArray *reruns = g_ptr_array_new();
    for (guint i = graph->forward->len; i-- > 0;) {
        SimNode *node = graph->forward->pdata[i];
        gboolean is_missing = FALSE;
        for (guint output = 0; output < node->n_outputs; output++)
            is_missing |= is_needed[node->outputs[output].tensor->index] &&
                          !is_kept[node->outputs[output].tensor->index];
        if (is_missing) {
            mark_inputs(node, is_needed);
            g_ptr_array_insert(reruns, 0, node);
        }
    }
    return reruns;
}

static void mark_offloaded(SimLocalGraph *local)
{
    for (guint i = 0; i < local->graph->tensors->len; i++) {
        if (sim_graph_tensor(local->graph, i)->keep_tag & local->runtime->recompute.offload)
            sim_local_value(local, local->value_of_tensor[i])->is_offloaded = TRUE;
    }
}

static void lower(SimLocalGraph *local, const GPtrArray *nodes, SimPhase phase,
                  const gboolean *is_kept)
{
    sim_lower_nodes(local, (SimNode *const *)nodes->pdata, nodes->len, phase, is_kept);
}

static void lower_backward(SimLocalGraph *local, gboolean defers_weight_gradients)
{
    const SimGraph *graph = local->graph;
    g_autoptr(GPtrArray) prompt = g_ptr_array_new();
    g_autoptr(GPtrArray) deferred = g_ptr_array_new();
    for (guint i = 0; i < graph->backward->len; i++) {
        SimNode *node = graph->backward->pdata[i];
        SimTensorRole role = node->outputs[0].tensor->role;
        g_ptr_array_add(defers_weight_gradients && role == SIM_TENSOR_PARAMETER_GRADIENT ? deferred
                                                                                         : prompt,
                        node);
    }
    local->keeps_gradient_copies = defers_weight_gradients;
    lower(local, prompt, SIM_PHASE_BACKWARD, NULL);
    lower(local, deferred, SIM_PHASE_WEIGHT_GRADIENT, NULL);
}

void sim_lower_passes(SimLocalGraph *local, SimRecomputeMode mode, gboolean defers_weight_gradients)
{
    const SimRuntime *runtime = local->runtime;
    const SimGraph *graph = local->graph;
    g_autofree gboolean *is_kept = g_new0(gboolean, graph->tensors->len);
    choose_kept(graph, mode, runtime->recompute.keep, is_kept);
    gboolean reruns_all = mode == SIM_RECOMPUTE_FULL && runtime->habits.recompute_whole_layer;
    g_autoptr(GPtrArray) reruns =
        reruns_all ? g_ptr_array_ref(graph->forward) : find_reruns(graph, is_kept);

    lower(local, graph->forward, SIM_PHASE_FORWARD, NULL);
    sim_finish_table_inputs(local);
    if (mode == SIM_RECOMPUTE_KEEP)
        mark_offloaded(local);
    lower(local, reruns, SIM_PHASE_RECOMPUTE, is_kept);
    lower_backward(local, defers_weight_gradients);
    sim_sync_tables(local);
}
