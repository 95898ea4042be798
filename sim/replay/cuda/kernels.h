/* The CUDA back end's three sources of kernels, which backend.c chooses among. */
#pragma once

#include "replay/backend.h"

/* matmul.c, on cuBLASLt */
void *sim_cuda_prepare_matmul(const SimLaunch *launch);
void sim_cuda_launch_matmul(const SimLaunch *launch);

/* attention.c and graph.c, on cuDNN */
void *sim_cuda_prepare_attention(const SimLaunch *launch);
void sim_cudnn_launch(const SimLaunch *launch);

/* kernels.cu: every other kernel. These need no plan. */
void sim_cuda_prepare_block(const SimLaunch *launch);
void sim_cuda_launch_block(const SimLaunch *launch);
