/* Attention over a sequence that context parallelism has cut into parts: what the graph needs for
 * that, and the kernels and messages of one rank. */
#pragma once

#include "shard/local.h"

/* Readies the forward pass of @graph for the layout's way to exchange the parts. */
void sim_spread_attention(SimGraph *graph, const SimLayout *layout);

/* Appends @op, the attention of a rank's queries, as a kernel for each part of the keys, with the
 * messages that bring those parts if they go round a ring. */
void sim_append_attention(SimLocalGraph *local, SimLocalOp op);
