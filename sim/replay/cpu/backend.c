/* The CPU back end's device: its memory, its matmuls, and the routine that each kernel goes to. */
#include <cblas.h>
#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

#include "core/integers.h"
#include "core/units.h"
#include "replay/cpu/cpu.h"
#include "replay/host_kernels.h"
#include "replay/host_memory.h"

const bool sim_backend_runs_on_host = true;

/* Denormal numbers take a hundred times as long, and GPUs have no such penalty. */
static void flush_denormals(void)
{
#ifdef __SSE__
    const unsigned flush_to_zero = 1U << 15;
    const unsigned denormals_are_zero = 1U << 6;
    _mm_setcsr(_mm_getcsr() | flush_to_zero | denormals_are_zero);
#endif
}

SimBackendDevice sim_backend_open(const SimBackendSetup *setup)
{
    openblas_set_num_threads(1);
    flush_denormals();
    /* MPI allocates scratch space in each collective, which should not fault its pages in anew. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    cpu_open_streams(setup);

    SimHostMemory memory = sim_host_memory();
    SimBackendDevice device = {
        .memory_bytes = memory.total_bytes / setup->n_local_ranks,
        .free_bytes = memory.available_bytes / setup->n_local_ranks,
        .compute_units = 1,
        .tile = 1,
        .dtypes = 1U << SIM_FP32,
    };
    g_snprintf(device.name, sizeof device.name, "CPU core (OpenBLAS for %s)",
               openblas_get_corename());
    return device;
}

/* Huge pages, where the kernel grants them, make times depend less on which pages a run gets. */
void *sim_backend_allocate(int64_t size_bytes)
{
    const gint64 huge_page_bytes = 2 << 20;
    gint64 alignment_bytes = size_bytes >= huge_page_bytes ? huge_page_bytes : 4096;
    gsize padded_bytes = (gsize)sim_round_up(MAX(size_bytes, 1), alignment_bytes);
    void *memory = aligned_alloc((gsize)alignment_bytes, padded_bytes);
    if (memory == NULL)
        sim_backend_fail(SIM_BACKEND_REFUSED, "cannot allocate %s; use a smaller model or batch",
                         sim_format_bytes((double)size_bytes).text);
    madvise(memory, padded_bytes, MADV_HUGEPAGE);
    return memory;
}

void *sim_backend_allocate_host(int64_t size_bytes)
{
    return sim_backend_allocate(size_bytes);
}

void sim_backend_copy_now(void *to, const void *from, int64_t size_bytes)
{
    memcpy(to, from, (size_t)size_bytes);
}

void *sim_backend_prepare(const SimLaunch *launch)
{
    for (unsigned i = 0; i < sim_kernel_n_extents(&launch->kernel); i++) {
        if (sim_kernel_family(&launch->kernel) <= SIM_KERNEL_ATTENTION &&
            launch->kernel.extents[i] > G_MAXINT)
            sim_backend_fail(SIM_BACKEND_REFUSED,
                             "%s is too large for BLAS; lower seq or micro_batch",
                             sim_kernel_describe(&launch->kernel).text);
    }
    return NULL;
}

static void matmul(const SimLaunch *launch)
{
    const SimMatmulShape *shape = &launch->kernel.matmul;
    int m = (int)shape->m;
    int n = (int)shape->n;
    int k = (int)shape->k;
    bool is_gradient = launch->kernel.function == SIM_FUNCTION_WEIGHT_GRADIENT;
    bool is_forward = !is_gradient && !launch->kernel.is_backward;
    for (int64_t i = 0; i < shape->batch; i++)
        cblas_sgemm(CblasRowMajor, is_gradient ? CblasTrans : CblasNoTrans,
                    is_forward ? CblasTrans : CblasNoTrans, m, n, k, 1 / sqrtf((float)k),
                    (const float *)launch->inputs[0].data + i * m * k, is_gradient ? m : k,
                    (const float *)launch->inputs[1].data + i * k * n, is_forward ? k : n,
                    is_gradient ? 0.5F : 0, (float *)launch->outputs[0].data + i * m * n, n);
}

/* The device is a core of the host, so the host's optimizer and gradient norm serve for it too. */
void sim_backend_launch(const SimLaunch *launch)
{
    SimFunction function = launch->kernel.function;
    if (sim_kernel_family(&launch->kernel) == SIM_KERNEL_MATMUL)
        matmul(launch);
    else if (function == SIM_FUNCTION_ATTENTION)
        cpu_attention(launch);
    else if (function == SIM_FUNCTION_EMBEDDING_BAG)
        cpu_embedding_bag(launch);
    else if (function == SIM_FUNCTION_OPTIMIZER || function == SIM_FUNCTION_SQUARE_SUM)
        sim_host_launch(&(SimHostLaunch){*launch, .n_threads = 1});
    else
        cpu_run_loop(launch);
}
