#include "model/backward.h"

#include <string.h>

typedef struct {
    SimGraph *graph;
    gint *gradients; /* by forward tensor: the sum of the contributions so far */
} Derivation;

/* What a kind's backward kernel reads besides the incoming gradient, its parameters and data, and
 * its outputs after the first. */
typedef struct {
    gboolean inputs, result;
} Saved;

static Saved saved_by(SimNodeKind kind)
{
    switch (kind) {
    case SIM_NODE_ATTENTION:
        return (Saved){TRUE, TRUE};
    case SIM_NODE_LAYER_NORM:
    case SIM_NODE_RMS_NORM:
    case SIM_NODE_GELU:
    case SIM_NODE_GLU:
        return (Saved){TRUE, FALSE};
    case SIM_NODE_SOFTMAX:
    case SIM_NODE_LOSS:
    case SIM_NODE_SQUARED_ERROR:
        return (Saved){FALSE, TRUE};
    default:
        return (Saved){FALSE, FALSE};
    }
}

/* A new tensor for the gradient of @operand, under the same subscripts. */
static SimOperand new_gradient(SimGraph *graph, SimOperand operand)
{
    gint original = operand.tensor;
    SimTensor source = *sim_graph_tensor(graph, original);
    g_autofree char *name = g_strconcat(source.name, ".grad", NULL);
    gboolean is_parameter = source.role == SIM_TENSOR_PARAMETER;
    operand.tensor = sim_graph_add_tensor(
        graph, name, is_parameter ? SIM_TENSOR_PARAMETER_GRADIENT : SIM_TENSOR_ACTIVATION,
        source.shape);
    sim_graph_tensor(graph, operand.tensor)->gradient_of = original;
    sim_graph_tensor(graph, operand.tensor)->stays_gathered = source.stays_gathered;
    return operand;
}

static SimOperand incoming_gradient(const Derivation *derivation, const SimNode *node)
{
    SimOperand operand = node->outputs[0];
    operand.tensor = derivation->gradients[operand.tensor];
    return operand;
}

static SimNode *add_node(SimGraph *graph, const SimNode *forward, SimNodeKind kind,
                         const char *suffix)
{
    g_autofree char *name = g_strconcat(forward->name, suffix, NULL);
    SimNode *node = sim_graph_add_node(graph, graph->backward, kind, name);
    node->dtype = kind == SIM_NODE_SUM ? graph->dtype : forward->dtype;
    node->window = forward->window;
    node->is_unmasked = forward->is_unmasked;
    return node;
}

static gboolean has_gradient(const SimGraph *graph, const SimOperand *operand)
{
    return !sim_graph_tensor(graph, operand->tensor)->has_no_gradient;
}

/* A parameter's gradient accumulates where it lies. */
static void contribute(Derivation *derivation, gint tensor, gint gradient)
{
    SimGraph *graph = derivation->graph;
    const SimTensor *original = sim_graph_tensor(graph, tensor);
    if (original->has_no_gradient || original->role == SIM_TENSOR_PARAMETER)
        return;
    gint earlier = derivation->gradients[tensor];
    if (earlier != SIM_NO_TENSOR) {
        char subscripts[] = "abcdef";
        subscripts[strlen(original->shape)] = '\0';
        SimOperand sum = new_gradient(graph, sim_graph_operand(graph, tensor, subscripts));
        SimNode *node = sim_graph_add_node(graph, graph->backward, SIM_NODE_ADD, "add gradients");
        sim_node_read(node, sim_graph_operand(graph, earlier, subscripts));
        sim_node_read(node, sim_graph_operand(graph, gradient, subscripts));
        sim_node_write(node, sum);
        gradient = sum.tensor;
    }
    derivation->gradients[tensor] = gradient;
}

/* For C = A B: dA = dC B and dB = A dC. Einsums that share A and a kernel share both again. */
static void derive_einsums(Derivation *derivation, SimNode *const *group, guint n_nodes)
{
    SimGraph *graph = derivation->graph;
    guint first = graph->backward->len;
    gboolean has_weight =
        sim_graph_tensor(graph, group[0]->inputs[1].tensor)->role == SIM_TENSOR_PARAMETER;
    SimOperand shared_gradient = new_gradient(graph, group[0]->inputs[0]);

    for (guint i = 0; i < n_nodes && has_gradient(graph, &group[0]->inputs[0]); i++) {
        SimNode *node = add_node(graph, group[i], SIM_NODE_EINSUM, ".dgrad");
        node->joins_previous = i > 0;
        sim_node_read(node, incoming_gradient(derivation, group[i]));
        sim_node_read(node, group[i]->inputs[1]);
        sim_node_write(node, shared_gradient);
    }
    guint first_second = graph->backward->len;
    for (guint i = 0; i < n_nodes && has_gradient(graph, &group[0]->inputs[1]); i++) {
        SimNode *node =
            add_node(graph, group[i], SIM_NODE_EINSUM, has_weight ? ".wgrad" : ".dgrad2");
        node->joins_previous = i > 0;
        sim_node_read(node, group[i]->inputs[0]);
        sim_node_read(node, incoming_gradient(derivation, group[i]));
        sim_node_write(node, new_gradient(graph, group[i]->inputs[1]));
    }
    for (guint i = 0; i < n_nodes; i++) {
        if (group[i]->n_inputs < 3)
            continue;
        SimNode *node = add_node(graph, group[i], SIM_NODE_SUM, ".bgrad");
        sim_node_read(node, incoming_gradient(derivation, group[i]));
        sim_node_write(node, new_gradient(graph, group[i]->inputs[2]));
    }

    SimNode **added = (SimNode **)graph->backward->pdata + first;
    for (guint i = 1; first + i < graph->backward->len; i++)
        added[i]->origin = added[0]->origin;
    for (guint i = 0; i < n_nodes && has_gradient(graph, &group[0]->inputs[1]); i++) {
        const SimNode *second = graph->backward->pdata[first_second + i];
        contribute(derivation, group[i]->inputs[1].tensor, second->outputs[0].tensor);
    }
    contribute(derivation, group[0]->inputs[0].tensor, shared_gradient.tensor);
}

/* Any other kind has one backward kernel. */
static void derive_kernel(Derivation *derivation, const SimNode *forward)
{
    SimGraph *graph = derivation->graph;
    Saved saved = saved_by(forward->kind);
    SimNode *node = add_node(graph, forward, forward->kind, ".grad");

    if (forward->kind != SIM_NODE_LOSS && forward->kind != SIM_NODE_SQUARED_ERROR)
        sim_node_read(node, incoming_gradient(derivation, forward));
    for (guint i = 0; i < forward->n_inputs; i++) {
        SimTensorRole role = sim_graph_tensor(graph, forward->inputs[i].tensor)->role;
        if (saved.inputs || role == SIM_TENSOR_DATA)
            sim_node_read(node, forward->inputs[i]);
        if (role != SIM_TENSOR_DATA)
            sim_node_write(node, new_gradient(graph, forward->inputs[i]));
    }
    for (guint i = saved.result ? 0 : 1; i < forward->n_outputs; i++)
        sim_node_read(node, forward->outputs[i]);

    for (guint i = 0, n_written = 0; i < forward->n_inputs; i++) {
        gint tensor = forward->inputs[i].tensor;
        if (sim_graph_tensor(graph, tensor)->role != SIM_TENSOR_DATA)
            contribute(derivation, tensor, node->outputs[n_written++].tensor);
    }
}

void sim_graph_derive_backward(SimGraph *graph)
{
    g_autofree gint *gradients = g_new(gint, graph->tensors->len);
    for (guint i = 0; i < graph->tensors->len; i++)
        gradients[i] = SIM_NO_TENSOR;
    Derivation derivation = {graph, gradients};
    if (graph->output != SIM_NO_TENSOR) {
        graph->output_gradient =
            new_gradient(graph, sim_graph_operand(graph, graph->output, NULL)).tensor;
        gradients[graph->output] = graph->output_gradient;
    }

    SimNode *const *nodes = (SimNode *const *)graph->forward->pdata;
    for (guint end = graph->forward->len, start = 0; end > 0; end = start) {
        for (start = end - 1; nodes[start]->joins_previous;)
            start--;
        const SimNode *node = nodes[start];
        if (!has_gradient(graph, &node->outputs[0]))
            continue;
        if (node->kind == SIM_NODE_EINSUM) {
            derive_einsums(&derivation, nodes + start, end - start);
        } else if (node->kind == SIM_NODE_ADD || node->kind == SIM_NODE_CAST) {
            for (guint i = 0; i < node->n_inputs; i++)
                contribute(&derivation, node->inputs[i].tensor, gradients[node->outputs[0].tensor]);
        } else {
            derive_kernel(&derivation, node);
        }
    }
    if (graph->input != SIM_NO_TENSOR)
        graph->input_gradient = gradients[graph->input];
}
