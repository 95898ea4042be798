/* The building blocks of models. Each appends to the forward pass and returns its result. */
#pragma once

#include "model/graph.h"

typedef struct {
    const char *name;
    const char *shape; /* of the result; the weight joins the dimensions that it gains and loses */
    gboolean has_bias;
    SimDtype dtype;
    gboolean joins_previous; /* shares its input and its kernel with the linear layer before */
    const char *experts; /* the dimension along which there is a weight for each index, or NULL */
} SimLinear;

gint sim_layer_linear(SimGraph *graph, gint input, SimLinear linear);

/* An operation on @first, and on @second unless that is SIM_NO_TENSOR, that keeps the shape. */
gint sim_layer_map(SimGraph *graph, SimNodeKind kind, const char *name, gint first, gint second);

/* An operation on @input whose result has @shape. */
gint sim_layer_reshape(SimGraph *graph, SimNodeKind kind, const char *name, gint input,
                       const char *shape);

/* Normalises the last dimension. @kind is SIM_NODE_LAYER_NORM or SIM_NODE_RMS_NORM. */
gint sim_layer_norm(SimGraph *graph, SimNodeKind kind, const char *name, gint input);

gint sim_layer_dropout(SimGraph *graph, const char *name, gint input);

/* Looks up @ids_shape rows of a new table. */
gint sim_layer_embedding(SimGraph *graph, const char *name, const char *ids_shape,
                         const char *table_shape, const char *shape);

/* The node that was added last. */
SimNode *sim_layer_last(const SimGraph *graph);

/* Gives the last node one more input. */
void sim_layer_read(SimGraph *graph, gint tensor);
gint sim_layer_read_parameter(SimGraph *graph, const char *suffix, const char *shape);

/* Gives the last node one more output, which the backward pass reads. */
gint sim_layer_add_output(SimGraph *graph, const char *suffix, const char *shape, SimDtype dtype);
