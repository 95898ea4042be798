/* Attention over a sequence that context parallelism has cut into parts. */
#pragma once

#include "shard/local.h"

/* Appends @op, the attention of a rank's queries, as a kernel for each part of the keys, with the
 * messages that bring those parts if they go round a ring. */
void sim_append_context_attention(SimLocalGraph *local, SimLocalOp op);
