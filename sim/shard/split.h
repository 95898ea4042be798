/* How one operation is divided among the ranks, and the kernel that each then runs. */
#pragma once

#include "shard/layout.h"

typedef struct {
    SimAxes axes[128]; /* by subscript */
    SimTuple orders[128];
    gint64 extents[128]; /* on one rank */
} SimSplit;

/* XLA's rules. A summed subscript stays split where all inputs split it alike, which leaves partial
 * sums; not so in attention, which is no plain sum over keys. Any other is split as the result is:
 * under partition specs always, and under rules only where an input splits it alike. */
SimSplit sim_split_choose(const SimLayout *layout, const SimGraph *graph, const SimNode *node);

/* The placement in which the kernel reads or writes @operand. Only outputs can be partial. */
SimPlacement sim_split_place(const SimSplit *split, const SimOperand *operand, gboolean is_output);

/* Elements on one rank under the first @n_subscripts of @operand's subscripts, or under all. */
gint64 sim_split_elements(const SimSplit *split, const SimOperand *operand, guint n_subscripts);

/* The kernel of @node on one rank, but for its traffic. */
SimKernel sim_split_kernel(const SimSplit *split, const SimGraph *graph, const SimNode *node,
                           SimAttentionMethod attention);
