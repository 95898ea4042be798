/* Sends each kernel to cuBLASLt, cuDNN or kernels.cu. Only the self-check is ever built without
 * cuDNN, and it then skips attention. */
#include "replay/cuda/kernels.h"

void *sim_backend_prepare(const SimLaunch *launch)
{
    switch (sim_kernel_family(&launch->kernel)) {
    case SIM_KERNEL_MATMUL:
        return sim_cuda_prepare_matmul(launch);
#ifndef SIM_WITHOUT_CUDNN
    case SIM_KERNEL_ATTENTION:
        return sim_cuda_prepare_attention(launch);
#endif
    default:
        sim_cuda_prepare_block(launch);
        return NULL;
    }
}

void sim_backend_launch(const SimLaunch *launch)
{
    switch (sim_kernel_family(&launch->kernel)) {
    case SIM_KERNEL_MATMUL:
        sim_cuda_launch_matmul(launch);
        break;
#ifndef SIM_WITHOUT_CUDNN
    case SIM_KERNEL_ATTENTION:
        sim_cudnn_launch(launch);
        break;
#endif
    default:
        sim_cuda_launch_block(launch);
    }
}
