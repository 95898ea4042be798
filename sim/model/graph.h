/* A graph: part of a model as operations on whole tensors, forward and backward. Blocks record it,
 * and `shard` turns it into the kernels and collectives of one rank. */
#pragma once

#include "core/job/runtime.h"
#include "model/tensor.h"

enum { SIM_MAX_OPERANDS = 10, SIM_MAX_PORTS = 8 };

/* Each has a row in operations.c. */
typedef enum {
    SIM_NODE_EINSUM, /* two operands, and an optional bias */
    SIM_NODE_CONVOLUTION,
    SIM_NODE_ATTENTION,
    SIM_NODE_ADD,
    SIM_NODE_MULTIPLY,
    SIM_NODE_CAST,
    SIM_NODE_MAP,    /* any other function of each element, or a rearrangement, or a fill */
    SIM_NODE_CONCAT, /* along the last dimension */
    SIM_NODE_SUM,
    SIM_NODE_LAYER_NORM,
    SIM_NODE_GROUP_NORM,
    SIM_NODE_RMS_NORM,
    SIM_NODE_ROTARY,
    SIM_NODE_RELU,
    SIM_NODE_GELU, /* or SiLU */
    SIM_NODE_GLU,
    SIM_NODE_SOFTMAX,
    SIM_NODE_DROPOUT,
    SIM_NODE_EMBEDDING,
    SIM_NODE_EMBEDDING_BAGS, /* pooled lookups in all of a recommendation model's tables */
    SIM_NODE_JOIN_FEATURES,  /* waits for those, and puts them beside its second input */
    SIM_NODE_CROSS_ENTROPY,
    SIM_NODE_POINTWISE_LOSS, /* one that needs no whole rows, such as the squared error */
    SIM_NODE_PERMUTE,        /* sorts tokens by expert, or back */
    SIM_NODE_GENERIC,        /* given by its FLOPs, its operands' bytes and a kernel family */
    SIM_NODE_MOVE,           /* no kernel: the same tensor, dimension by dimension, laid out anew */
    SIM_NODE_VIEW,           /* no kernel: each rank's own elements, or some, under another shape */
    SIM_NODE_HOLD,           /* no kernel: its inputs stay allocated until here */
    SIM_N_NODE_KINDS,
} SimNodeKind;

/* Within a node, dimensions that match have the same letter, from a to z. */
typedef struct {
    SimTensor *tensor;
    char subscripts[SIM_MAX_RANK + 1];
} SimOperand;

/* Outputs after the first exist for the backward pass: masks and statistics. */
typedef struct SimNode {
    const char *name; /* interned */
    SimNodeKind kind;
    const struct SimNode *gradient_of; /* NULL in the forward pass */
    const struct SimNode *leader; /* the first of the nodes that share gathered inputs; or NULL */
    gboolean joins_previous;      /* an einsum that runs in the same kernel as the one before it */
    SimDtype dtype;               /* of its arithmetic */
    double flops;                 /* those that MFU counts: none for padding or masked pairs */
    SimKernelFamily family;       /* of a generic operation */
    double scratch_bytes;         /* its traffic besides its operands, going forward */
    gint64 window;                /* of attention, or of a causal softmax */
    double document_length;       /* of causal attention on packed documents; else 0 */
    gboolean is_unmasked;         /* of attention */
    const SimModule *caller;      /* whose forward method runs; NULL in the code around the model */
    const SimModule *layer;       /* the outermost such module below the one that was called */
    guint parts;                  /* the SimLayerPart bits of a forward node */
    guint n_operators[2];        /* small ones that the host issues with it, forward and backward */
    gboolean gives_token_counts; /* the host may have to read its result */
    gboolean is_reference;       /* of a reference model, so it has no gradient and no adapter */
    guint n_inputs, n_outputs;
    SimOperand inputs[SIM_MAX_OPERANDS], outputs[SIM_MAX_OPERANDS];
} SimNode;

/* A named activation that one unit of the model hands to later ones. Readers are counted in units
 * from the graph's own. */
typedef struct {
    const char *name;
    gint first_reader;
    gint next_reader; /* of an input; 0 if it has no later one */
    SimTensor *tensor;
    SimTensor *gradient;       /* given for an output and computed for an input; NULL if needless */
    SimTensor *later_gradient; /* of an input: the sum over its later readers, which is given */
} SimPort;

/* Forward nodes that may run many times over, such as one step of a denoiser. */
typedef struct {
    const SimModule *component; /* that they call; NULL for none */
    guint end_node;             /* the next call starts there */
    gint64 n_repeats;
} SimGraphCall;

typedef struct {
    SimDtype dtype;                /* of weights and activations, unless they have their own */
    GPtrArray *tensors;            /* SimTensor */
    GPtrArray *forward, *backward; /* SimNode */
    GArray *calls;                 /* SimGraphCall */
    SimModuleTree *modules;
    GSList *class_extents;     /* that its dimensions point to */
    SimTokenExchange exchange; /* of its experts, if it has any */
    guint n_inputs, n_outputs;
    SimPort inputs[SIM_MAX_PORTS], outputs[SIM_MAX_PORTS];
} SimGraph;

SimGraph *sim_graph_new(SimDtype dtype);
void sim_graph_free(SimGraph *graph);

/* Names are interned: "@prefix@name", and any other as printf() would write it. */
const char *sim_join_name(const char *prefix, const char *name);
const char *sim_format_name(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* An activation of the graph's type. */
SimTensor *sim_graph_add_tensor(SimGraph *graph, const char *name, SimShape shape);

/* A node with no operands yet, which the caller puts in one of the graph's lists. */
SimNode *sim_node_new(SimNodeKind kind, const char *name, SimDtype dtype);
void sim_node_read(SimNode *node, SimOperand operand);
void sim_node_write(SimNode *node, SimOperand operand);

/* An operand whose dimensions match others by position. */
SimOperand sim_operand_by_position(SimTensor *tensor);

/* The modules that its calls call, each once and in their order. The caller frees the array. */
GPtrArray *sim_graph_list_components(const SimGraph *graph);

/* The first parameter that @node reads, or NULL. */
const SimTensor *sim_node_parameter(const SimNode *node);

/* The node itself in the forward pass. A node and its gradients share their subscripts. */
static inline const SimNode *sim_node_forward(const SimNode *node)
{
    return node->gradient_of != NULL ? node->gradient_of : node;
}

static inline SimTensor *sim_graph_tensor(const SimGraph *graph, guint index)
{
    return graph->tensors->pdata[index];
}
