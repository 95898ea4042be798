#include "plan/recompute.h"

#include "plan/layer_parts.h"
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

/* The weights whose matmul gives @tensor, or NULL. torchtitan's policy counts no grouped matmul. */
static const SimModule *find_weights(const SimGraph *graph, const SimTensor *tensor)
{
    for (guint i = tensor->first_node; tensor->is_projection && i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        if (node->outputs->tensor == tensor)
            return node->parts & SIM_PART_EXPERTS ? NULL : sim_node_parameter(node)->module;
    }
    return NULL;
}

/* It also keeps what the all-to-alls of ep deliver, whether or not the backward pass reads it. */
static GPtrArray *list_exchanged_tokens(const SimLocalGraph *local)
{
    GPtrArray *tensors = g_ptr_array_new();
    for (guint i = 0; i < local->graph->forward->len && local->layout->parallel->ep > 1; i++) {
        const SimNode *node = local->graph->forward->pdata[i];
        if (node->kind == SIM_NODE_MOVE && node->parts & SIM_PART_DISPATCH)
            g_ptr_array_add(tensors, node->outputs->tensor);
    }
    return tensors;
}

/* Marks the activations that may stay. Of those, only what is read later does. */
static void choose_kept(const SimGraph *graph, SimRecomputeMode mode, guint keep_tags,
                        gboolean *is_kept)
{
    guint n_projections = 0;
    const SimModule *last_weights = NULL;
    for (guint i = 0; i < graph->tensors->len; i++) {
        const SimTensor *tensor = sim_graph_tensor(graph, i);
        const SimModule *weights = find_weights(graph, tensor);
        n_projections += weights != NULL && weights != last_weights; /* parts of one count once */
        last_weights = weights != NULL ? weights : last_weights;
        if (mode == SIM_RECOMPUTE_NONE || mode == SIM_RECOMPUTE_MODULES ||
            tensor->role != SIM_TENSOR_ACTIVATION || tensor->is_argument)
            is_kept[i] = TRUE;
        else if (mode == SIM_RECOMPUTE_SELECTIVE)
            is_kept[i] = !tensor->is_in_attention;
        else if (mode == SIM_RECOMPUTE_PER_OP) /* torchtitan: attention and every other matmul */
            is_kept[i] = tensor->keep_tag == SIM_KEEP_ATTENTION ||
                         (weights != NULL && n_projections % 2 == 1);
        else
            is_kept[i] = mode == SIM_RECOMPUTE_KEEP && (tensor->keep_tag & keep_tags) != 0;
    }
    for (guint i = 0; i < graph->n_outputs; i++)
        is_kept[graph->outputs[i].tensor->index] = TRUE;
}

/* Marks the tensors that are made from a layer's results alone, as by DeepStack's projectors. They
 * lie outside its checkpoint. */
static gboolean *find_sequels(const SimGraph *graph)
{
    g_autofree gboolean *is_result = g_new0(gboolean, graph->tensors->len);
    for (guint i = 0; i < graph->n_outputs; i++)
        is_result[graph->outputs[i].tensor->index] = TRUE;
    gboolean *is_sequel = g_new0(gboolean, graph->tensors->len);
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        gboolean reads_later = FALSE;
        gboolean reads_earlier = FALSE;
        for (const SimOperand *in = node->inputs; in < node->inputs + node->n_inputs; in++) {
            gboolean is_later = is_result[in->tensor->index] || is_sequel[in->tensor->index];
            reads_later |= is_later;
            reads_earlier |= !is_later && in->tensor->role == SIM_TENSOR_ACTIVATION;
        }
        for (guint output = 0; output < node->n_outputs; output++)
            is_sequel[node->outputs[output].tensor->index] = reads_later && !reads_earlier;
    }
    return is_sequel;
}

static void mark_inputs(const SimNode *node, gboolean *is_needed)
{
    for (guint i = 0; i < node->n_inputs; i++)
        is_needed[node->inputs[i].tensor->index] = TRUE;
}

/* The forward nodes that rebuild what the backward pass reads and nothing kept, or else all of
 * them, are due at its start. */
static guint *plan_reruns(const SimGraph *graph, const gboolean *is_kept, gboolean reruns_all)
{
    g_autofree gboolean *is_sequel = find_sequels(graph);
    g_autofree gboolean *is_needed = g_new0(gboolean, graph->tensors->len);
    for (guint i = 0; i < graph->backward->len; i++)
        mark_inputs(graph->backward->pdata[i], is_needed);

    guint *dues = g_new0(guint, graph->forward->len);
    for (guint i = graph->forward->len; i-- > 0;) {
        SimNode *node = graph->forward->pdata[i];
        gboolean is_missing = reruns_all;
        for (guint output = 0; output < node->n_outputs; output++)
            is_missing |= is_needed[node->outputs[output].tensor->index] &&
                          !is_kept[node->outputs[output].tensor->index];
        is_missing &= node->n_outputs == 0 || !is_sequel[node->outputs->tensor->index];
        if (is_missing)
            mark_inputs(node, is_needed);
        dues[i] = is_missing ? 0 : SIM_NEVER_DUE;
    }
    return dues;
}

static void mark_offloaded(SimLocalGraph *local)
{
    for (guint i = 0; i < local->graph->tensors->len; i++) {
        if (sim_graph_tensor(local->graph, i)->keep_tag & local->runtime->recompute.offload)
            sim_local_value(local, local->value_of_tensor[i])->is_offloaded = TRUE;
    }
}

/* Leaves @nodes empty. */
static void lower(SimLocalGraph *local, GPtrArray *nodes, SimPhase phase, const gboolean *is_kept)
{
    sim_lower_nodes(local, (SimNode *const *)nodes->pdata, nodes->len, phase, is_kept);
    g_ptr_array_set_size(nodes, 0);
}

static void list_reruns(const SimGraph *graph, const guint *dues, guint due, GPtrArray *reruns)
{
    for (guint i = 0; i < graph->forward->len; i++) {
        SimNode *node = graph->forward->pdata[i];
        if (dues[i] == due && !node->is_reference)
            g_ptr_array_add(reruns, node);
    }
}

/* A weight's gradient may, unless its kernel reads weights, which zero 3 has freed by then. */
static gboolean may_wait(const SimNode *node)
{
    for (const SimOperand *in = node->inputs; in < node->inputs + node->n_inputs; in++) {
        if (in->tensor->role == SIM_TENSOR_PARAMETER)
            return FALSE;
    }
    return node->outputs->tensor->role == SIM_TENSOR_PARAMETER_GRADIENT;
}

/* @dues has, for each forward node, the backward node before which it runs again. */
static void lower_backward(SimLocalGraph *local, const guint *dues, const gboolean *is_kept,
                           gboolean defers_weight_gradients)
{
    const SimGraph *graph = local->graph;
    g_autoptr(GPtrArray) reruns = g_ptr_array_new();
    g_autoptr(GPtrArray) prompt = g_ptr_array_new();
    g_autoptr(GPtrArray) deferred = g_ptr_array_new();
    local->keeps_gradient_copies = defers_weight_gradients;
    for (guint i = 0; i < graph->backward->len; i++) {
        list_reruns(graph, dues, i, reruns);
        if (reruns->len > 0) {
            lower(local, prompt, SIM_PHASE_BACKWARD, NULL);
            lower(local, reruns, SIM_PHASE_RECOMPUTE, is_kept);
        }
        SimNode *node = graph->backward->pdata[i];
        g_ptr_array_add(defers_weight_gradients && may_wait(node) ? deferred : prompt, node);
    }
    lower(local, prompt, SIM_PHASE_BACKWARD, NULL);
    lower(local, deferred, SIM_PHASE_WEIGHT_GRADIENT, NULL);
}

void sim_lower_passes(SimLocalGraph *local, SimRecomputeMode mode, gboolean defers_weight_gradients)
{
    const SimRuntime *runtime = local->runtime;
    const SimGraph *graph = local->graph;
    g_autofree gboolean *is_kept = g_new0(gboolean, graph->tensors->len);
    choose_kept(graph, mode, runtime->recompute.keep, is_kept);
    g_autoptr(GPtrArray) exchanged =
        mode == SIM_RECOMPUTE_PER_OP ? list_exchanged_tokens(local) : g_ptr_array_new();
    for (guint i = 0; i < exchanged->len; i++)
        is_kept[((const SimTensor *)exchanged->pdata[i])->index] = TRUE;
    gboolean reruns_all = mode == SIM_RECOMPUTE_FULL && runtime->habits.recompute_whole_layer;
    g_autofree guint *dues = mode == SIM_RECOMPUTE_MODULES
                                 ? sim_plan_part_reruns(graph, runtime->recompute.modules, is_kept)
                                 : plan_reruns(graph, is_kept, reruns_all);

    sim_lower_nodes(local, (SimNode *const *)graph->forward->pdata, graph->forward->len,
                    SIM_PHASE_FORWARD, NULL);
    sim_finish_table_inputs(local);
    if (mode == SIM_RECOMPUTE_KEEP)
        mark_offloaded(local);
    lower_backward(local, dues, is_kept, defers_weight_gradients);
    for (guint i = 0; i < exchanged->len; i++)
        sim_local_hold(local,
                       local->value_of_tensor[((const SimTensor *)exchanged->pdata[i])->index]);
    if (mode == SIM_RECOMPUTE_MODULES)
        sim_offload_parts(local, sim_offloaded_parts(&runtime->recompute));
    sim_sync_tables(local);
}
