#include "replay/cuda/device.h"

#include <stdio.h>
#include <stdlib.h>

#include "replay/check/numbers.h"

const bool sim_backend_runs_on_host = false;

static struct {
    cudaStream_t *streams, copy_stream;
    cudaEvent_t *events;
    void *workspace;
    int64_t workspace_bytes;
} gpu;

void sim_cuda_check(cudaError_t status, const char *call)
{
    if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorUnsupportedPtxVersion)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "CUDA: %s; configure again on this machine with NVCCFLAGS=-arch=native",
                         cudaGetErrorString(status));
    if (status != cudaSuccess)
        sim_backend_fail(SIM_BACKEND_FAILED, "CUDA: %s, in %s", cudaGetErrorString(status), call);
}

void *sim_backend_allocate(int64_t size_bytes)
{
    void *memory = NULL;
    cudaError_t status = cudaMalloc(&memory, size_bytes > 0 ? (size_t)size_bytes : 1);
    if (status == cudaErrorMemoryAllocation)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "the GPU has no room for another %.3g GB; replay a smaller workload",
                         (double)size_bytes / 1e9);
    sim_cuda_check(status, "cudaMalloc");
    return memory;
}

void *sim_backend_allocate_host(int64_t size_bytes)
{
    void *memory = NULL;
    cudaError_t status = cudaMallocHost(&memory, size_bytes > 0 ? (size_t)size_bytes : 1);
    if (status == cudaErrorMemoryAllocation)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "the host cannot pin another %.3g GB; replay a smaller workload",
                         (double)size_bytes / 1e9);
    sim_cuda_check(status, "cudaMallocHost");
    return memory;
}

/* cudaMemcpy() may return before an upload from pageable memory has arrived. */
void sim_backend_copy_now(void *to, const void *from, int64_t size_bytes)
{
    SIM_CUDA(cudaMemcpyAsync(to, from, (size_t)size_bytes, cudaMemcpyDefault, gpu.copy_stream));
    SIM_CUDA(cudaStreamSynchronize(gpu.copy_stream));
}

void sim_backend_copy(unsigned stream, void *to, const void *from, int64_t size_bytes)
{
    SIM_CUDA(cudaMemcpyAsync(to, from, (size_t)size_bytes, cudaMemcpyDefault, gpu.streams[stream]));
}

void sim_backend_call_on_host(unsigned stream, void (*function)(void *), void *data)
{
    SIM_CUDA(cudaLaunchHostFunc(gpu.streams[stream], function, data));
}

void sim_cuda_reserve_workspace(int64_t size_bytes)
{
    if (size_bytes <= gpu.workspace_bytes)
        return;
    SIM_CUDA(cudaStreamSynchronize(gpu.streams[0]));
    SIM_CUDA(cudaFree(gpu.workspace));
    gpu.workspace = sim_backend_allocate(size_bytes);
    gpu.workspace_bytes = size_bytes;
}

void *sim_cuda_workspace(void)
{
    return gpu.workspace;
}

cudaStream_t sim_cuda_stream(unsigned stream)
{
    return gpu.streams[stream];
}

void sim_backend_record(unsigned stream, unsigned event)
{
    SIM_CUDA(cudaEventRecord(gpu.events[event], gpu.streams[stream]));
}

void sim_backend_wait(unsigned stream, unsigned event)
{
    SIM_CUDA(cudaStreamWaitEvent(gpu.streams[stream], gpu.events[event], cudaEventWaitDefault));
}

void sim_backend_synchronize(unsigned event)
{
    SIM_CUDA(cudaEventSynchronize(gpu.events[event]));
}

double sim_backend_elapsed_s(unsigned from_event, unsigned to_event)
{
    float elapsed_ms = 0;
    SIM_CUDA(cudaEventElapsedTime(&elapsed_ms, gpu.events[from_event], gpu.events[to_event]));
    return elapsed_ms / 1e3;
}

static int count_gpus(void)
{
    int n_gpus = 0, driver_version = 0;
    cudaError_t status = cudaGetDeviceCount(&n_gpus);
    if (status == cudaSuccess && n_gpus > 0)
        return n_gpus;
    bool has_driver = cudaDriverGetVersion(&driver_version) != cudaSuccess || driver_version > 0;
    sim_backend_fail(SIM_BACKEND_REFUSED,
                     "no usable GPU: %s; run on a machine that has one, or use --backend cpu",
                     has_driver
                         ? cudaGetErrorString(status == cudaSuccess ? cudaErrorNoDevice : status)
                         : "no NVIDIA driver is installed");
}

/* A launcher that gives each task its own GPU, as srun --gpus-per-task=1 does, says so in
 * CUDA_VISIBLE_DEVICES. If the tasks turn out to have the same one, NCCL refuses them later. */
static int choose_gpu(const SimBackendSetup *setup)
{
    int n_gpus = count_gpus();
    if (n_gpus == 1 && getenv("CUDA_VISIBLE_DEVICES") != NULL)
        return 0;
    if (setup->n_local_ranks > n_gpus)
        sim_backend_fail(SIM_BACKEND_REFUSED,
                         "%d ranks on this machine need a GPU each, but it shows %d; use more "
                         "machines, --solo RANK or --backend cpu",
                         setup->n_local_ranks, n_gpus);
    return setup->local_rank;
}

static SimBackendDevice describe(int index)
{
    struct cudaDeviceProp properties;
    size_t free_bytes = 0, total_bytes = 0;
    SIM_CUDA(cudaGetDeviceProperties(&properties, index));
    SIM_CUDA(cudaMemGetInfo(&free_bytes, &total_bytes));
    int capability = 10 * properties.major + properties.minor;
    SimBackendDevice device = {
        .memory_bytes = (int64_t)total_bytes,
        .free_bytes = (int64_t)free_bytes,
        .compute_units = properties.multiProcessorCount,
        .tile = 128,
        .dtypes = 1U << SIM_FP32 | 1U << SIM_FP16,
    };
    device.dtypes |= capability >= 80 ? 1U << SIM_TF32 | 1U << SIM_BF16 : 0;
    device.dtypes |= capability >= 89 ? 1U << SIM_FP8 : 0;
    (void)snprintf(device.name, sizeof device.name, "%.127s", properties.name);
    return device;
}

SimBackendDevice sim_backend_open(const SimBackendSetup *setup)
{
    /* A receive holds its stream until the peer sends, which may take our later work. So no later
     * work may wait for it: neither by loading its code, which waits for the whole GPU, nor in a
     * hardware queue that two streams share. The user's own settings come first. */
    setenv("CUDA_MODULE_LOADING", "EAGER", 0);
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    int index = choose_gpu(setup);
    SIM_CUDA(cudaSetDevice(index));

    gpu.streams = sim_host_allocate(setup->n_streams, sizeof(cudaStream_t));
    gpu.events = sim_host_allocate(setup->n_events, sizeof(cudaEvent_t));
    for (unsigned i = 0; i < setup->n_streams; i++)
        SIM_CUDA(cudaStreamCreateWithFlags(&gpu.streams[i], cudaStreamNonBlocking));
    for (unsigned i = 0; i < setup->n_events; i++)
        SIM_CUDA(cudaEventCreateWithFlags(&gpu.events[i], cudaEventDefault));
    SIM_CUDA(cudaStreamCreateWithFlags(&gpu.copy_stream, cudaStreamNonBlocking));
    return describe(index);
}
