/* The CPU back end: one core for each rank, fp32 only, on OpenBLAS and MPI. These are the parts
 * that backend.c calls. */
#pragma once

#include "replay/backend.h"

void cpu_attention(const SimLaunch *launch);
void cpu_embedding_bag(const SimLaunch *launch);

/* kernels.c: the elementwise and row kernels, column sums and embeddings. */
void cpu_run_loop(const SimLaunch *launch);

/* messages.c */
void cpu_open_streams(const SimBackendSetup *setup);
