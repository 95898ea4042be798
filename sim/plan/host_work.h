/* What a layer costs the host beyond one launch for each operation: the routers' small operators, a
 * call for each expert, and the wait for token counts. CUDA graphs and fused experts take that work
 * away. Both passes change a rank's graph in place, before its collectives get their waiters. */
#pragma once

#include "shard/local.h"

/* Merges the experts' activation and casts into their matmuls. */
void sim_fuse_experts(SimLocalGraph *local);

void sim_add_host_work(SimLocalGraph *local);
