/* Lowering: from the nodes of a graph and a layout to the kernels of one rank, with the collectives
 * that bring each its operands. It hands `plan` a SimLocalGraph. */
#pragma once

#include "shard/local.h"

/* With the values of the graph's parameters and arguments, for the ranks of @rank_class. */
SimLocalGraph *sim_start_lowering(const SimGraph *graph, const SimLayout *layout,
                                  const SimRuntime *runtime, guint rank_class);

/* Appends @nodes. If @is_kept, by tensor, is not NULL, the tensors that it marks keep their values,
 * and what the nodes write to them is thrown away. */
void sim_lower_nodes(SimLocalGraph *local, SimNode *const *nodes, guint n_nodes, SimPhase phase,
                     const gboolean *is_kept);
