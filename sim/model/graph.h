/* A part of a model, unsharded, as operations on tensors with named dimensions.
 *
 * A shape is a string with a letter for each dimension. Layouts see the dimension's name.
 * Operations match dimensions as einsum does, by subscripts, which are the shape in lower case
 * unless given: so "bSh" and "bsh" hold the same elements, but can be laid out differently. */
#pragma once

#include <glib.h>

#include "core/job/named_mesh.h"
#include "core/kernel.h"

enum { SIM_MAX_OPERANDS = 8, SIM_NO_TENSOR = -1 };

typedef struct {
    const char *name;
    gint64 extent;
} SimDim;

typedef enum {
    SIM_TENSOR_ACTIVATION,
    SIM_TENSOR_DATA, /* token ids: no gradient, and too small to count */
    SIM_TENSOR_PARAMETER,
    SIM_TENSOR_PARAMETER_GRADIENT,
} SimTensorRole;

typedef struct {
    const char *name; /* interned */
    SimTensorRole role;
    SimDtype dtype;
    char shape[SIM_MAX_RANK + 1];
    guint keep_tag;           /* a SimKeepTag, or 0 */
    gboolean is_in_attention; /* what selective recompute drops */
    gboolean is_projection;   /* the result of a matmul with a weight */
    guint n_row_dims;         /* of a parameter: the leading dimensions that make its rows */
    gboolean is_tied;         /* of a parameter: the embedding table and the head's copy of it */
    gboolean is_expert;       /* of a parameter: one for each expert */
    gboolean stays_gathered;  /* a gathered copy is saved, and not gathered again */
    gboolean is_argument;     /* it is there before the first operation */
    gboolean has_no_gradient;
    gint gradient_of; /* SIM_NO_TENSOR in the forward pass */
} SimTensor;

typedef enum {
    SIM_NODE_EINSUM, /* two operands, and an optional bias */
    SIM_NODE_ATTENTION,
    SIM_NODE_ADD,
    SIM_NODE_CAST,
    SIM_NODE_SUM,
    SIM_NODE_LAYER_NORM,
    SIM_NODE_RMS_NORM,
    SIM_NODE_ROTARY,
    SIM_NODE_GELU,
    SIM_NODE_GLU,
    SIM_NODE_SOFTMAX,
    SIM_NODE_DROPOUT,
    SIM_NODE_EMBEDDING,
    SIM_NODE_LOSS,
    SIM_NODE_SQUARED_ERROR, /* a loss that needs no whole rows */
    SIM_NODE_PERMUTE,       /* sorts tokens by expert, or back */
    SIM_NODE_MOVE,          /* no kernel: the same tensor, dimension by dimension, laid out anew */
    SIM_NODE_VIEW,          /* no kernel: each rank's own elements under another shape */
} SimNodeKind;

typedef struct {
    gint tensor;
    char subscripts[SIM_MAX_RANK + 1];
} SimOperand;

/* Outputs after the first exist for the backward pass: masks and statistics. */
typedef struct {
    const char *name; /* interned */
    SimNodeKind kind;
    gboolean is_backward;
    gboolean joins_previous; /* an einsum that runs in the same kernel as the one before it */
    guint origin;            /* nodes of one origin share the copies of their inputs */
    SimDtype dtype;          /* of its arithmetic */
    gint64 window;           /* of attention, or of a causal softmax */
    gboolean is_unmasked;    /* of attention */
    guint n_inputs, n_outputs;
    SimOperand inputs[SIM_MAX_OPERANDS], outputs[SIM_MAX_OPERANDS];
} SimNode;

typedef struct {
    SimDim dims[128];                                    /* by letter */
    SimDtype dtype;                                      /* of weights and activations */
    GArray *tensors;                                     /* SimTensor */
    GPtrArray *forward, *backward;                       /* SimNode */
    gint input, output, input_gradient, output_gradient; /* SIM_NO_TENSOR at the model's ends */
    gboolean is_forward_only;
} SimGraph;

SimGraph *sim_graph_new(SimDtype dtype);
void sim_graph_free(SimGraph *graph);

void sim_graph_define_dim(SimGraph *graph, char letter, const char *name, gint64 extent);

/* A tensor of the graph's type. */
gint sim_graph_add_tensor(SimGraph *graph, const char *name, SimTensorRole role, const char *shape);

/* Appends a node with no operands yet to @nodes, the graph's forward or backward list. */
SimNode *sim_graph_add_node(SimGraph *graph, GPtrArray *nodes, SimNodeKind kind, const char *name);

/* @subscripts may be NULL. */
SimOperand sim_graph_operand(const SimGraph *graph, gint tensor, const char *subscripts);

void sim_node_read(SimNode *node, SimOperand operand);
void sim_node_write(SimNode *node, SimOperand operand);

/* The pointer holds until the next tensor is added. */
static inline SimTensor *sim_graph_tensor(const SimGraph *graph, gint tensor)
{
    return &g_array_index(graph->tensors, SimTensor, tensor);
}

static inline const SimDim *sim_graph_dim(const SimGraph *graph, char letter)
{
    return &graph->dims[(guchar)letter];
}

gint64 sim_graph_elements(const SimGraph *graph, gint tensor);
