/* The parts of the CUDA back end. SimBackend says what each function does. */
#pragma once

#include "replay/backend.h"

/* matmul.c, on cuBLASLt */
void *sim_cuda_prepare_matmul(const SimLaunch *launch);
void sim_cuda_launch_matmul(void *plan, const SimLaunch *launch);

/* attention.c, on cuDNN */
void *sim_cuda_prepare_attention(const SimLaunch *launch);
void sim_cuda_launch_attention(void *plan, const SimLaunch *launch);

/* kernels.cu: every other kernel. These need no plan. */
void sim_cuda_prepare_block(const SimLaunch *launch);
void sim_cuda_launch_block(const SimLaunch *launch);

/* messages.c, on NCCL */
void *sim_cuda_connect(const SimGroupSetup *setup);
void sim_cuda_collective(unsigned stream, SimCollective collective, const SimWire *wire);
void sim_cuda_transfer(unsigned stream, const SimWire *wires, unsigned n_wires);
