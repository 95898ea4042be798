/* Tensors of a model, whole and unsharded: named dimensions, a type, and for parameters a module
 * path, a storage type and whether they train. Graphs are made of them. */
#pragma once

#include <glib.h>

#include "core/integers.h"
#include "core/job/named_mesh.h"
#include "core/kernel.h"
#include "model/modules.h"

/* What a dimension is to a layout, which has one rule for each role. */
typedef enum {
    SIM_DIM_WHOLE, /* never split */
    SIM_DIM_BATCH,
    SIM_DIM_SEQ,
    SIM_DIM_RESIDUAL_SEQ, /* the sequence between blocks, which sequence parallelism splits */
    SIM_DIM_HIDDEN,
    SIM_DIM_HEADS, /* key-value heads, or any groups that work apart from one another */
    SIM_DIM_FFN,
    SIM_DIM_VOCAB,
    SIM_DIM_EXPERTS,
    SIM_DIM_EXPERT_FFN,

    /* Where context parallelism has traded the sequence for heads: */
    SIM_DIM_EXCHANGED_HEADS,
    SIM_DIM_EXCHANGED_GROUP, /* the query heads of one key-value head */

    /* Tokens on their way to the experts, by the rank that they come from: */
    SIM_DIM_EXPERT_DP_SOURCE,
    SIM_DIM_EP_SOURCE,
    SIM_DIM_EXPERT_TP_SOURCE,
    SIM_N_DIM_ROLES,
} SimDimRole;

typedef struct {
    const char *name; /* operations match dimensions by name, as einsum matches subscripts */
    gint64 extent;
    SimDimRole role;

    /* Where ranks have unequal shares: for each class of ranks, the extent if all were like it.
     * @extent is then the largest. NULL where they are equal. */
    const gint64 *extents_by_class;
} SimDim;

typedef struct {
    guint rank;
    SimDim dims[SIM_MAX_RANK];
} SimShape;

#define SIM_SHAPE(...) ((SimShape){G_N_ELEMENTS(((SimDim[]){__VA_ARGS__})), {__VA_ARGS__}})

/* How a parameter is kept between uses. Kernels read it in the tensor's own type. */
typedef struct {
    guint bits;        /* of an element; 0 for those of the tensor's type */
    guint scale_group; /* elements that share one fp32 scale; 0 if there are no scales */
} SimStorage;

typedef enum {
    SIM_TENSOR_ACTIVATION,
    SIM_TENSOR_DATA, /* part of the batch, such as token ids: no gradient, and no memory counted */
    SIM_TENSOR_PARAMETER,
    SIM_TENSOR_PARAMETER_GRADIENT,
} SimTensorRole;

typedef struct SimTensor {
    const char *name; /* interned */
    guint index;      /* in its graph */
    SimTensorRole role;
    SimDtype dtype;
    SimShape shape;
    gboolean needs_gradient;             /* it trains, or is computed from something that does */
    const struct SimTensor *gradient_of; /* NULL in the forward pass */
    struct SimTensor *alias_of;          /* whose memory a view or a result in place has */
    guint first_node;                    /* the position of the node that writes it */

    /* Of an activation: */
    guint keep_tag;           /* a SimKeepTag, or 0 */
    gboolean is_in_attention; /* what selective recomputation drops */
    gboolean is_projection;   /* the result of a matmul with a weight */
    gboolean stays_gathered;  /* a gathered copy is saved, and not gathered again */
    gboolean is_argument;     /* it is there before the first operation */
    gboolean is_in_pieces;    /* logits that are made and used a few tokens at a time */
    gboolean is_weight_copy;  /* its memory counts as weights */

    /* Of a parameter: */
    const SimModule *module; /* its leaf in the graph's tree of modules */
    SimStorage storage;
    guint n_row_dims;                 /* the leading dimensions that make its rows */
    gint64 active_elements;           /* that one token or sample meets */
    gboolean is_tied;                 /* the embedding table, and the head's copy of it */
    gboolean is_expert;               /* its first dimension runs over experts */
    gboolean is_hidden_matrix;        /* of a linear layer other than the head; Muon updates it */
    gboolean is_quantized_for_matmul; /* once a step, to the job's precision */
    gboolean is_adapter;  /* it trains beside the model, and is not counted as part of it */
    gboolean is_repeated; /* an earlier tensor of the graph stands for the same weights */
} SimTensor;

static inline SimDim sim_whole(const char *name, gint64 extent)
{
    return (SimDim){name, extent, SIM_DIM_WHOLE, NULL};
}

/* The same elements, laid out by another rule. */
static inline SimDim sim_dim_as(SimDim dim, SimDimRole role)
{
    dim.role = role;
    return dim;
}

static inline SimDim sim_last_dim(const SimTensor *tensor)
{
    return tensor->shape.dims[tensor->shape.rank - 1];
}

static inline SimShape sim_with_last_dim(SimShape shape, SimDim last)
{
    shape.dims[shape.rank - 1] = last;
    return shape;
}

static inline gint64 sim_elements(const SimTensor *tensor)
{
    gint64 elements = 1;
    for (guint dim = 0; dim < tensor->shape.rank; dim++)
        elements *= tensor->shape.dims[dim].extent;
    return elements;
}

/* As a matrix, a tensor has its last dimension as columns and all others as rows. */
static inline gint64 sim_columns(const SimTensor *tensor)
{
    return sim_last_dim(tensor).extent;
}

static inline gint64 sim_rows(const SimTensor *tensor)
{
    return sim_elements(tensor) / sim_columns(tensor);
}

static inline SimShape sim_matrix(gint64 rows, gint64 columns)
{
    return SIM_SHAPE(sim_whole("rows", rows), sim_whole("columns", columns));
}

/* What @elements of a parameter take at rest, with their scales. */
static inline gint64 sim_stored_bytes(const SimTensor *tensor, gint64 elements)
{
    SimStorage storage = tensor->storage;
    if (storage.bits == 0)
        return elements * sim_dtype_bytes(tensor->dtype);
    gint64 n_scales = storage.scale_group > 0 ? sim_divide_up(elements, storage.scale_group) : 0;
    return sim_divide_up(elements * storage.bits, 8) + n_scales * sim_dtype_bytes(SIM_FP32);
}
