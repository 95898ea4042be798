/* The process's one GPU. device.c has the memory, streams and events of replay/backend.h, and gives
 * the rest of the CUDA back end these. */
#pragma once

#include <cuda_runtime_api.h>

#include "replay/backend.h"

/* Ends the job unless a call to the CUDA runtime succeeds. */
#define SIM_CUDA(call) sim_cuda_check(call, #call)
void sim_cuda_check(cudaError_t status, const char *call);

/* Kernels run one at a time, so they share one workspace. Reserving more moves it and waits for
 * the GPU: reserve while preparing, and ask for its address at each launch. */
void sim_cuda_reserve_workspace(int64_t size_bytes);
void *sim_cuda_workspace(void);

cudaStream_t sim_cuda_stream(unsigned stream);
