#include "model/layers.h"

#include <string.h>

SimNode *sim_layer_last(const SimGraph *graph)
{
    return graph->forward->pdata[graph->forward->len - 1];
}

void sim_layer_read(SimGraph *graph, gint tensor)
{
    sim_node_read(sim_layer_last(graph), sim_graph_operand(graph, tensor, NULL));
}

static gint add_suffixed(SimGraph *graph, const char *suffix, SimTensorRole role, const char *shape)
{
    g_autofree char *name = g_strconcat(sim_layer_last(graph)->name, suffix, NULL);
    return sim_graph_add_tensor(graph, name, role, shape);
}

gint sim_layer_read_parameter(SimGraph *graph, const char *suffix, const char *shape)
{
    gint parameter = add_suffixed(graph, suffix, SIM_TENSOR_PARAMETER, shape);
    sim_layer_read(graph, parameter);
    return parameter;
}

gint sim_layer_add_output(SimGraph *graph, const char *suffix, const char *shape, SimDtype dtype)
{
    gint output = add_suffixed(graph, suffix, SIM_TENSOR_ACTIVATION, shape);
    sim_graph_tensor(graph, output)->dtype = dtype;
    sim_node_write(sim_layer_last(graph), sim_graph_operand(graph, output, NULL));
    return output;
}

/* Appends the dimensions of @shape that @other lacks. */
static void append_difference(GString *result, const char *shape, const char *other)
{
    for (; *shape != '\0'; shape++) {
        if (strchr(other, g_ascii_tolower(*shape)) == NULL &&
            strchr(other, g_ascii_toupper(*shape)) == NULL)
            g_string_append_c(result, *shape);
    }
}

gint sim_layer_linear(SimGraph *graph, gint input, SimLinear linear)
{
    SimTensor source = *sim_graph_tensor(graph, input);
    g_autoptr(GString) rows = g_string_new(linear.experts);
    append_difference(rows, linear.shape, source.shape);
    g_autoptr(GString) weight_shape = g_string_new(rows->str);
    append_difference(weight_shape, source.shape, linear.shape);

    const SimNode *previous = linear.joins_previous ? sim_layer_last(graph) : NULL;
    SimNode *node = sim_graph_add_node(graph, graph->forward, SIM_NODE_EINSUM, linear.name);
    node->dtype = linear.dtype;
    if (previous != NULL) {
        node->joins_previous = TRUE;
        node->origin = previous->origin;
    }
    sim_layer_read(graph, input);
    gint weight = sim_layer_read_parameter(graph, ".weight", weight_shape->str);
    sim_graph_tensor(graph, weight)->n_row_dims = (guint)rows->len;
    if (linear.has_bias)
        sim_layer_read_parameter(graph, ".bias", rows->str);
    for (gint parameter = weight; parameter < (gint)graph->tensors->len; parameter++)
        sim_graph_tensor(graph, parameter)->is_expert = linear.experts != NULL;

    gint output = sim_layer_add_output(graph, "", linear.shape, graph->dtype);
    sim_graph_tensor(graph, output)->is_projection = TRUE;
    return output;
}

gint sim_layer_map(SimGraph *graph, SimNodeKind kind, const char *name, gint first, gint second)
{
    SimTensor source = *sim_graph_tensor(graph, first);
    sim_graph_add_node(graph, graph->forward, kind, name);
    sim_layer_read(graph, first);
    if (second != SIM_NO_TENSOR)
        sim_layer_read(graph, second);
    return sim_layer_add_output(graph, "", source.shape, graph->dtype);
}

gint sim_layer_reshape(SimGraph *graph, SimNodeKind kind, const char *name, gint input,
                       const char *shape)
{
    sim_graph_add_node(graph, graph->forward, kind, name);
    sim_layer_read(graph, input);
    return sim_layer_add_output(graph, "", shape, graph->dtype);
}

gint sim_layer_norm(SimGraph *graph, SimNodeKind kind, const char *name, gint input)
{
    gint output = sim_layer_map(graph, kind, name, input, SIM_NO_TENSOR);
    const char *shape = sim_graph_tensor(graph, input)->shape;
    char last[] = {shape[strlen(shape) - 1], '\0'};
    sim_layer_read_parameter(graph, ".weight", last);
    if (kind == SIM_NODE_LAYER_NORM)
        sim_layer_read_parameter(graph, ".bias", last);
    return output;
}

gint sim_layer_dropout(SimGraph *graph, const char *name, gint input)
{
    gint output = sim_layer_map(graph, SIM_NODE_DROPOUT, name, input, SIM_NO_TENSOR);
    SimTensor source = *sim_graph_tensor(graph, input);
    sim_layer_add_output(graph, ".mask", source.shape, SIM_MASK);
    return output;
}

gint sim_layer_embedding(SimGraph *graph, const char *name, const char *ids_shape,
                         const char *table_shape, const char *shape)
{
    sim_graph_add_node(graph, graph->forward, SIM_NODE_EMBEDDING, name);
    sim_layer_read(graph, add_suffixed(graph, ".ids", SIM_TENSOR_DATA, ids_shape));
    sim_layer_read_parameter(graph, ".weight", table_shape);
    return sim_layer_add_output(graph, "", shape, graph->dtype);
}
