#include "model/graph.h"

SimGraph *sim_graph_new(SimDtype dtype)
{
    SimGraph *graph = g_new0(SimGraph, 1);
    graph->dtype = dtype;
    graph->tensors = g_array_new(FALSE, FALSE, sizeof(SimTensor));
    graph->forward = g_ptr_array_new_with_free_func(g_free);
    graph->backward = g_ptr_array_new_with_free_func(g_free);
    graph->input = graph->output = graph->input_gradient = graph->output_gradient = SIM_NO_TENSOR;
    return graph;
}

void sim_graph_free(SimGraph *graph)
{
    g_array_unref(graph->tensors);
    g_ptr_array_unref(graph->forward);
    g_ptr_array_unref(graph->backward);
    g_free(graph);
}

void sim_graph_define_dim(SimGraph *graph, char letter, const char *name, gint64 extent)
{
    graph->dims[(guchar)letter] = (SimDim){name, extent};
}

gint sim_graph_add_tensor(SimGraph *graph, const char *name, SimTensorRole role, const char *shape)
{
    SimTensor tensor = {.name = g_intern_string(name),
                        .role = role,
                        .dtype = graph->dtype,
                        .n_row_dims = 1,
                        .gradient_of = SIM_NO_TENSOR};
    g_strlcpy(tensor.shape, shape, sizeof tensor.shape);
    return (gint)g_array_append_val(graph->tensors, tensor)->len - 1;
}

SimNode *sim_graph_add_node(SimGraph *graph, GPtrArray *nodes, SimNodeKind kind, const char *name)
{
    SimNode *node = g_new0(SimNode, 1);
    node->name = g_intern_string(name);
    node->kind = kind;
    node->is_backward = nodes == graph->backward;
    node->origin = graph->forward->len + graph->backward->len;
    node->dtype = graph->dtype;
    g_ptr_array_add(nodes, node);
    return node;
}

SimOperand sim_graph_operand(const SimGraph *graph, gint tensor, const char *subscripts)
{
    SimOperand operand = {.tensor = tensor};
    const char *letters = subscripts != NULL ? subscripts : sim_graph_tensor(graph, tensor)->shape;
    for (gsize i = 0; letters[i] != '\0'; i++)
        operand.subscripts[i] = g_ascii_tolower(letters[i]);
    return operand;
}

void sim_node_read(SimNode *node, SimOperand operand)
{
    g_assert(node->n_inputs < SIM_MAX_OPERANDS);
    node->inputs[node->n_inputs++] = operand;
}

void sim_node_write(SimNode *node, SimOperand operand)
{
    g_assert(node->n_outputs < SIM_MAX_OPERANDS);
    node->outputs[node->n_outputs++] = operand;
}

gint64 sim_graph_elements(const SimGraph *graph, gint tensor)
{
    gint64 elements = 1;
    for (const char *letter = sim_graph_tensor(graph, tensor)->shape; *letter != '\0'; letter++)
        elements *= sim_graph_dim(graph, *letter)->extent;
    return elements;
}
