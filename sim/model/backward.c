#include "model/backward.h"

#include "model/operations.h"

typedef struct {
    SimGraph *graph;
    SimTensor **gradients; /* by forward tensor: the sum of the contributions so far */
} Derivation;

/* A new tensor for the gradient of @operand, under the same subscripts. */
static SimOperand new_gradient(SimGraph *graph, SimOperand operand)
{
    const SimTensor *original = operand.tensor;
    operand.tensor =
        sim_graph_add_tensor(graph, sim_join_name(original->name, ".grad"), original->shape);
    if (original->role == SIM_TENSOR_PARAMETER)
        operand.tensor->role = SIM_TENSOR_PARAMETER_GRADIENT;
    operand.tensor->gradient_of = original;
    operand.tensor->stays_gathered = original->stays_gathered;
    return operand;
}

static SimOperand incoming_gradient(const Derivation *derivation, const SimNode *node)
{
    SimOperand operand = node->outputs[0];
    operand.tensor = derivation->gradients[operand.tensor->index];
    return operand;
}

static SimNode *add_node(SimGraph *graph, const SimNode *forward, SimNodeKind kind,
                         const char *suffix)
{
    g_autofree char *name = g_strconcat(forward->name, suffix, NULL);
    SimNode *node = sim_node_new(kind, name, kind == SIM_NODE_SUM ? graph->dtype : forward->dtype);
    node->gradient_of = forward;
    node->window = forward->window;
    node->is_unmasked = forward->is_unmasked;
    g_ptr_array_add(graph->backward, node);
    return node;
}

/* Adds @gradient, which comes from @source, to that of @tensor. A parameter's gradient accumulates
 * where it lies. */
static void contribute(Derivation *derivation, const SimNode *source, SimTensor *tensor,
                       SimTensor *gradient)
{
    if (!tensor->needs_gradient || tensor->role == SIM_TENSOR_PARAMETER)
        return;
    SimTensor *earlier = derivation->gradients[tensor->index];
    if (earlier != NULL) {
        SimOperand sum = new_gradient(derivation->graph, sim_operand_by_position(tensor));
        SimNode *node = sim_node_new(SIM_NODE_ADD, "add gradients", derivation->graph->dtype);
        node->gradient_of = source;
        sim_node_read(node, sim_operand_by_position(earlier));
        sim_node_read(node, sim_operand_by_position(gradient));
        sim_node_write(node, sum);
        g_ptr_array_add(derivation->graph->backward, node);
        gradient = sum.tensor;
    }
    derivation->gradients[tensor->index] = gradient;
}

/* The gradient of one input, by a node that reads only the incoming gradient. */
static void derive_alone(Derivation *derivation, const SimNode *forward, guint input,
                         SimNodeKind kind, const char *suffix)
{
    SimNode *node = add_node(derivation->graph, forward, kind, suffix);
    sim_node_read(node, incoming_gradient(derivation, forward));
    sim_node_write(node, new_gradient(derivation->graph, forward->inputs[input]));
    contribute(derivation, forward, forward->inputs[input].tensor, node->outputs[0].tensor);
}

/* For C = A B: dA = dC B and dB = A dC. Einsums that share A and a kernel share both again. */
static void derive_products(Derivation *derivation, SimNode *const *group, guint n_nodes)
{
    SimGraph *graph = derivation->graph;
    guint first = graph->backward->len;
    SimTensor *shared = group[0]->inputs[0].tensor;
    const SimTensor *second = group[0]->inputs[1].tensor;
    SimOperand shared_gradient = new_gradient(graph, group[0]->inputs[0]);
    for (guint i = 0; i < n_nodes && shared->needs_gradient; i++) {
        SimNode *node = add_node(graph, group[i], group[i]->kind, ".dgrad");
        node->joins_previous = i > 0;
        sim_node_read(node, incoming_gradient(derivation, group[i]));
        sim_node_read(node, group[i]->inputs[1]);
        for (guint saved = 1; saved < group[i]->n_outputs; saved++)
            sim_node_read(node, group[i]->outputs[saved]);
        sim_node_write(node, shared_gradient);
    }

    guint first_second = graph->backward->len;
    for (guint i = 0; i < n_nodes && second->needs_gradient; i++) {
        SimNode *node = add_node(graph, group[i], group[i]->kind,
                                 second->role == SIM_TENSOR_PARAMETER ? ".wgrad" : ".dgrad2");
        node->joins_previous = i > 0;
        sim_node_read(node, group[i]->inputs[0]);
        sim_node_read(node, incoming_gradient(derivation, group[i]));
        sim_node_write(node, new_gradient(graph, group[i]->inputs[1]));
    }
    for (guint i = 0; i < n_nodes; i++) {
        if (group[i]->n_inputs > 2 && group[i]->inputs[2].tensor->needs_gradient)
            derive_alone(derivation, group[i], 2, SIM_NODE_SUM, ".bgrad");
    }
    for (guint i = first; i < graph->backward->len; i++)
        ((SimNode *)graph->backward->pdata[i])->leader = graph->backward->pdata[first];

    for (guint i = 0; i < n_nodes && second->needs_gradient; i++) {
        const SimNode *node = graph->backward->pdata[first_second + i];
        contribute(derivation, group[i], group[i]->inputs[1].tensor, node->outputs[0].tensor);
    }
    contribute(derivation, group[0], shared, shared_gradient.tensor);
}

/* An unfused RMS norm saves its input in fp32. Only its weight's gradient needs more. */
static gboolean is_replaced(const SimNode *forward, const SimOperand *input)
{
    return forward->kind == SIM_NODE_RMS_NORM && input == forward->inputs &&
           forward->n_inputs > 1 && !forward->inputs[1].tensor->needs_gradient &&
           forward->n_outputs > 1 &&
           sim_elements(forward->outputs[1].tensor) == sim_elements(input->tensor);
}

static void derive_kernel(Derivation *derivation, const SimNode *forward)
{
    const SimOperation *operation = sim_operation(forward);
    SimNode *node = add_node(derivation->graph, forward, forward->kind, ".grad");
    if (operation->gradient != SIM_GRADIENT_LOSS)
        sim_node_read(node, incoming_gradient(derivation, forward));
    for (const SimOperand *in = forward->inputs; in < forward->inputs + forward->n_inputs; in++) {
        if ((operation->saves_inputs && !is_replaced(forward, in)) ||
            in->tensor->role == SIM_TENSOR_DATA)
            sim_node_read(node, *in);
        if (in->tensor->needs_gradient)
            sim_node_write(node, new_gradient(derivation->graph, *in));
    }
    for (guint i = operation->saves_result ? 0 : 1; i < forward->n_outputs; i++)
        sim_node_read(node, forward->outputs[i]);

    for (guint i = 0, n_written = 0; i < forward->n_inputs; i++) {
        if (forward->inputs[i].tensor->needs_gradient)
            contribute(derivation, forward, forward->inputs[i].tensor,
                       node->outputs[n_written++].tensor);
    }
}

static void pass_gradient_on(Derivation *derivation, const SimNode *forward)
{
    const SimTensor *result = forward->outputs[0].tensor;
    for (guint i = 0; i < forward->n_inputs; i++) {
        SimTensor *input = forward->inputs[i].tensor;
        if (!input->needs_gradient)
            continue;
        if (sim_operation(forward)->gradient == SIM_GRADIENT_SLICES)
            derive_alone(derivation, forward, i, SIM_NODE_VIEW, ".grad");
        else if (sim_elements(input) < sim_elements(result))
            derive_alone(derivation, forward, i, SIM_NODE_SUM, ".bgrad");
        else
            contribute(derivation, forward, input, derivation->gradients[result->index]);
    }
}

static void derive_group(Derivation *derivation, SimNode *const *group, guint n_nodes)
{
    const SimTensor *result = group[0]->outputs[0].tensor;
    SimGradientRule rule = sim_operation(group[0])->gradient;
    if (result == NULL || !result->needs_gradient ||
        (rule != SIM_GRADIENT_LOSS && derivation->gradients[result->index] == NULL))
        return;
    if (rule == SIM_GRADIENT_PRODUCT)
        derive_products(derivation, group, n_nodes);
    else if (rule == SIM_GRADIENT_IDENTITY || rule == SIM_GRADIENT_SLICES)
        pass_gradient_on(derivation, group[0]);
    else
        derive_kernel(derivation, group[0]);
}

static SimTensor *receive_gradient(const Derivation *derivation, SimTensor *tensor)
{
    if (!tensor->needs_gradient)
        return NULL;
    SimTensor *gradient = new_gradient(derivation->graph, (SimOperand){.tensor = tensor}).tensor;
    gradient->is_argument = TRUE;
    return derivation->gradients[tensor->index] = gradient;
}

void sim_graph_derive_backward(SimGraph *graph)
{
    g_autofree SimTensor **gradients = g_new0(SimTensor *, graph->tensors->len);
    Derivation derivation = {graph, gradients};
    for (SimPort *port = graph->outputs; port < graph->outputs + graph->n_outputs; port++)
        port->gradient = receive_gradient(&derivation, port->tensor);
    for (SimPort *port = graph->inputs; port < graph->inputs + graph->n_inputs; port++) {
        if (port->next_reader > 0)
            port->later_gradient = receive_gradient(&derivation, port->tensor);
    }

    SimNode *const *nodes = (SimNode *const *)graph->forward->pdata;
    for (guint end = graph->forward->len, start = 0; end > 0; end = start) {
        for (start = end - 1; nodes[start]->joins_previous;)
            start--;
        derive_group(&derivation, nodes + start, end - start);
    }
    for (SimPort *port = graph->inputs; port < graph->inputs + graph->n_inputs; port++)
        port->gradient = gradients[port->tensor->index];
}
