/* The table of operations. A row says how one is differentiated and split, and which kernel, with
 * its FLOPs and bytes, a rank then runs. `cost` times that kernel, and `replay` runs it. */
#pragma once

#include <string.h>

#include "model/graph.h"

typedef enum {
    SIM_GRADIENT_KERNEL,   /* one backward kernel gives those of all inputs */
    SIM_GRADIENT_LOSS,     /* the same, with no incoming gradient */
    SIM_GRADIENT_IDENTITY, /* the incoming one, summed for an input that was broadcast */
    SIM_GRADIENT_PRODUCT,  /* for each factor, the incoming one times the other factor */
    SIM_GRADIENT_SLICES,   /* views of the incoming one */
} SimGradientRule;

typedef enum {
    SIM_SPLIT_ANY,      /* a summed dimension may stay split, which leaves partial sums */
    SIM_SPLIT_NO_SUMS,  /* it is no plain sum, so the dimensions that it consumes are gathered */
    SIM_SPLIT_BY_TABLE, /* as the embedding plan says, so that ranks differ */
    SIM_SPLIT_NONE,     /* it runs no kernel */
} SimSplitRule;

enum { SIM_N_SUBSCRIPTS = 26 };

/* One rank's share of an operation. */
typedef struct {
    guint n_parts[SIM_N_SUBSCRIPTS]; /* by subscript, from a */
    guint rank_class;
} SimShare;

typedef struct {
    SimFunction function;
    SimSplitRule split;
    SimGradientRule gradient;

    /* What a backward kernel reads besides the incoming gradient, data and later outputs. */
    gboolean saves_inputs, saves_result;

    /* Either may be NULL: a kernel over the rows of its result, which reads all of each input. */
    void (*shape_kernel)(const SimNode *node, const SimShare *share, SimKernel *kernel);
    gint64 (*count_read)(const SimNode *node, const SimShare *share, guint input);
} SimOperation;

const SimOperation *sim_operation(const SimNode *node);

/* The extent of @dim for ranks of @rank_class, before it is split. */
static inline gint64 sim_class_extent(const SimDim *dim, guint rank_class)
{
    return dim->extents_by_class != NULL ? dim->extents_by_class[rank_class] : dim->extent;
}

static inline guint sim_subscript_at(const SimOperand *operand, guint dim)
{
    return (guint)(operand->subscripts[dim] - 'a');
}

static inline gboolean sim_has_subscript(const SimOperand *operand, guint subscript)
{
    return strchr(operand->subscripts, (int)('a' + subscript)) != NULL;
}

/* The kernel of @node on one rank, but for its traffic. */
SimKernel sim_node_kernel(const SimNode *node, const SimShare *share);

/* The elements of @input that the kernel reads. */
gint64 sim_node_count_read(const SimNode *node, const SimShare *share, guint input);

/* The FLOPs of a forward node and of its gradients. */
double sim_node_step_flops(const SimNode *node);
