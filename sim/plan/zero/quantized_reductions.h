/* qgZ of ZeRO++ (Wang et al., 2023). */
#pragma once

#include "plan/issue.h"

/* Reduces each matrix of @group as int4, in an all-to-all inside the node and one between nodes.
 * The other tensors are reduce-scattered as usual. */
void sim_reduce_quantized(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group);
