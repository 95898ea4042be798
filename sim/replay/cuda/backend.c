/* The CUDA back end. Only the self-check is ever built without cuDNN or NCCL, and it then skips
 * what needs them. */
#include "replay/cuda/device.h"
#include "replay/cuda/jobs.h"

static void *prepare_kernel(const SimLaunch *launch)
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

static void launch_kernel(void *plan, const SimLaunch *launch)
{
    switch (sim_kernel_family(&launch->kernel)) {
    case SIM_KERNEL_MATMUL:
        sim_cuda_launch_matmul(plan, launch);
        break;
#ifndef SIM_WITHOUT_CUDNN
    case SIM_KERNEL_ATTENTION:
        sim_cuda_launch_attention(plan, launch);
        break;
#endif
    default:
        sim_cuda_launch_block(launch);
    }
}

const SimBackend sim_backend = {
    .open = sim_cuda_open,
    .close = sim_cuda_close,
    .allocate = sim_cuda_allocate,
    .allocate_host = sim_cuda_allocate_host,
    .upload = sim_cuda_copy_now,
    .download = sim_cuda_copy_now,
    .prepare = prepare_kernel,
    .launch = launch_kernel,
    .copy = sim_cuda_copy,
    .call_on_host = sim_cuda_call_on_host,
#ifndef SIM_WITHOUT_NCCL
    .connect = sim_cuda_connect,
    .collective = sim_cuda_collective,
    .transfer = sim_cuda_transfer,
#endif
    .record = sim_cuda_record,
    .wait = sim_cuda_wait,
    .synchronize = sim_cuda_synchronize,
    .elapsed_s = sim_cuda_elapsed_s,
};
