/* The process's one GPU: its memory, streams and events. SimBackend says what most of these do. */
#pragma once

#include <cuda_runtime_api.h>

#include "replay/backend.h"

/* Ends the job unless a call to the CUDA runtime succeeds. */
#define SIM_CUDA(call) sim_cuda_check(call, #call)
void sim_cuda_check(cudaError_t status, const char *call);

SimBackendDevice sim_cuda_open(const SimBackendSetup *setup);
void sim_cuda_close(void);

/* Returns @thing, which sim_cuda_close() will release. The last to be owned goes first. */
void *sim_cuda_own(void *thing, void (*release)(void *));

void *sim_cuda_allocate(int64_t size_bytes);
void *sim_cuda_allocate_host(int64_t size_bytes);
void sim_cuda_copy_now(void *to, const void *from, int64_t size_bytes);
void sim_cuda_copy(unsigned stream, void *to, const void *from, int64_t size_bytes);
void sim_cuda_call_on_host(unsigned stream, void (*function)(void *), void *data);

/* Kernels run one at a time, so they share one workspace. Reserving more moves it and waits for
 * the GPU: reserve while preparing, and ask for its address at each launch. */
void sim_cuda_reserve_workspace(int64_t size_bytes);
void *sim_cuda_workspace(void);

cudaStream_t sim_cuda_new_stream(void);
cudaEvent_t sim_cuda_new_event(unsigned flags);

cudaStream_t sim_cuda_stream(unsigned stream);
void sim_cuda_record(unsigned stream, unsigned event);
void sim_cuda_wait(unsigned stream, unsigned event);
void sim_cuda_synchronize(unsigned event);
double sim_cuda_elapsed_s(unsigned from_event, unsigned to_event);

/* Sets an environment variable for NVIDIA's libraries, unless the user has. */
void sim_cuda_set_default(const char *name, const char *value);
