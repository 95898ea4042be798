#include "model/graph.h"

SimGraph *sim_graph_new(SimDtype dtype)
{
    SimGraph *graph = g_new0(SimGraph, 1);
    graph->dtype = dtype;
    graph->tensors = g_ptr_array_new_with_free_func(g_free);
    graph->forward = g_ptr_array_new_with_free_func(g_free);
    graph->backward = g_ptr_array_new_with_free_func(g_free);
    graph->calls = g_array_new(FALSE, FALSE, sizeof(SimGraphCall));
    graph->modules = sim_module_tree_new();
    return graph;
}

void sim_graph_free(SimGraph *graph)
{
    g_ptr_array_unref(graph->tensors);
    g_ptr_array_unref(graph->forward);
    g_ptr_array_unref(graph->backward);
    g_array_unref(graph->calls);
    sim_module_tree_free(graph->modules);
    g_slist_free_full(graph->class_extents, g_free);
    g_free(graph);
}

SimTensor *sim_graph_add_tensor(SimGraph *graph, const char *name, SimShape shape)
{
    SimTensor *tensor = g_new(SimTensor, 1);
    *tensor = (SimTensor){g_intern_string(name), graph->tensors->len, SIM_TENSOR_ACTIVATION,
                          graph->dtype, .shape = shape};
    g_ptr_array_add(graph->tensors, tensor);
    return tensor;
}

SimNode *sim_node_new(SimNodeKind kind, const char *name, SimDtype dtype)
{
    SimNode *node = g_new0(SimNode, 1);
    node->name = g_intern_string(name);
    node->kind = kind;
    node->dtype = dtype;
    return node;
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

SimOperand sim_operand_by_position(SimTensor *tensor)
{
    SimOperand operand = {.tensor = tensor};
    for (guint dim = 0; dim < tensor->shape.rank; dim++)
        operand.subscripts[dim] = (char)('a' + dim);
    return operand;
}

GPtrArray *sim_graph_list_components(const SimGraph *graph)
{
    GPtrArray *components = g_ptr_array_new();
    for (guint i = 0; i < graph->calls->len; i++) {
        const SimModule *component = g_array_index(graph->calls, SimGraphCall, i).component;
        if (component != NULL && !g_ptr_array_find(components, component, NULL))
            g_ptr_array_add(components, (gpointer)component);
    }
    return components;
}

const SimTensor *sim_node_parameter(const SimNode *node)
{
    for (guint i = 0; i < node->n_inputs; i++) {
        if (node->inputs[i].tensor->role == SIM_TENSOR_PARAMETER)
            return node->inputs[i].tensor;
    }
    return NULL;
}

const char *sim_join_name(const char *prefix, const char *name)
{
    g_autofree char *joined = g_strconcat(prefix, name, NULL);
    return g_intern_string(joined);
}

const char *sim_format_name(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *name = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(name);
}
