#include <cblas.h>
#include <glib.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "core/units.h"
#include "replay/cpu/cpu.h"
#include "replay/host_memory.h"

#ifdef __SSE__
#include <xmmintrin.h>

#include "core/integers.h"
#endif

static GPtrArray *allocations;

/* Numbers too small to be normal take a hundred times as long, and GPUs have no such penalty. */
static void flush_tiny_numbers(void)
{
#ifdef __SSE__
    const unsigned flush_to_zero = 1U << 15;
    const unsigned denormals_are_zero = 1U << 6;
    _mm_setcsr(_mm_getcsr() | flush_to_zero | denormals_are_zero);
#endif
}

static SimBackendDevice open_device(const SimBackendSetup *setup)
{
    allocations = g_ptr_array_new_with_free_func(free);
    openblas_set_num_threads(1);
    flush_tiny_numbers();
    /* MPI allocates scratch space in each collective, which should not fault its pages in anew. */
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    cpu_messages_open(setup);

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

static void close_device(void)
{
    cpu_messages_close();
    cpu_attention_close();
    g_ptr_array_unref(allocations);
}

/* Huge pages, where the kernel grants them, make times depend less on which pages a run gets. */
static void *allocate(int64_t size_bytes)
{
    const gint64 huge_page_bytes = 2 << 20;
    gint64 alignment_bytes = size_bytes >= huge_page_bytes ? huge_page_bytes : 4096;
    gsize padded_bytes = (gsize)sim_round_up(MAX(size_bytes, 1), alignment_bytes);
    void *memory = aligned_alloc((gsize)alignment_bytes, padded_bytes);
    if (memory == NULL)
        sim_backend_fail(SIM_BACKEND_REFUSED, "cannot allocate %s; use a smaller model or batch",
                         sim_format_bytes((double)size_bytes).text);
    madvise(memory, padded_bytes, MADV_HUGEPAGE);
    g_ptr_array_add(allocations, memory);
    return memory;
}

static void copy(void *to, const void *from, int64_t size_bytes)
{
    memcpy(to, from, (size_t)size_bytes);
}

static void *prepare(const SimLaunch *launch)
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

const SimBackend sim_backend = {
    .runs_on_host = true,
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .allocate_host = allocate,
    .upload = copy,
    .download = copy,
    .prepare = prepare,
    .launch = cpu_launch,
    .copy = cpu_copy,
    .call_on_host = cpu_call_on_host,
    .connect = cpu_connect,
    .collective = cpu_collective,
    .transfer = cpu_transfer,
    .record = cpu_record,
    .wait = cpu_wait,
    .synchronize = cpu_synchronize,
    .elapsed_s = cpu_elapsed_s,
};
