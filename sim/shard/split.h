/* How one operation is divided among the ranks. From a node and a layout it gives each rank's
 * share, and the placement in which the kernel finds or leaves each operand. */
#pragma once

#include "model/operations.h"
#include "shard/layout.h"

typedef struct {
    SimAxes axes[SIM_N_SUBSCRIPTS]; /* by subscript, from a */
    SimTuple orders[SIM_N_SUBSCRIPTS];
    SimShare share;
} SimSplit;

/* XLA's rules. A summed subscript stays split where all inputs split it alike, which leaves partial
 * sums, unless the operation's row forbids that. Any other is split as the result is: under
 * partition specs always, and under rules only where an input splits it alike. */
SimSplit sim_split_choose(const SimLayout *layout, const SimNode *node, guint rank_class);

/* The placement in which the kernel reads or writes @operand. Only outputs can be partial. */
SimPlacement sim_split_place(const SimSplit *split, const SimOperand *operand, gboolean is_output);
