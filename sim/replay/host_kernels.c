/* Each thread takes one share of the elements, and goes through it in chunks that stay in the first
 * cache while they are widened, worked on and narrowed. */
#include "replay/host_kernels.h"

#include <pthread.h>

#include "replay/formulas.h"

enum { CHUNK = 1024, LEAST_SHARE = 1 << 14 /* worth a thread */ };

typedef struct {
    const SimLaunch *launch;
    int64_t first, end;
    double square_sum;
} Share;

/* A 16-bit number is a float's bits less an exponent bias, shifted. Tiny ones become zero. */
typedef struct {
    int shift;
    int32_t bias;
} Format;

typedef union {
    float value;
    uint32_t bits;
} Number;

SIM_INLINE Format format_of(SimDtype dtype)
{
    return dtype == SIM_FP16 ? (Format){13, (127 - 15) << 23} : (Format){16, 0};
}

/* The array's own elements if they are floats, and else @scratch. */
SIM_INLINE float *view(SimArray array, int64_t first, float *scratch)
{
    return array.dtype == SIM_FP32 ? (float *)array.data + first : scratch;
}

SIM_INLINE const float *load(SimArray array, int64_t first, int count, float *scratch)
{
    if (array.dtype == SIM_FP32)
        return (const float *)array.data + first;
    const uint16_t *narrow = (const uint16_t *)array.data + first;
    Format format = format_of(array.dtype);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint32_t magnitude = narrow[i] & 0x7fffU;
        magnitude = magnitude > 0 ? (magnitude << format.shift) + (uint32_t)format.bias : 0;
        scratch[i] = (Number){.bits = (narrow[i] & 0x8000U) << 16 | magnitude}.value;
    }
    return scratch;
}

/* Completes writing to a view. */
SIM_INLINE void store(SimArray array, int64_t first, int count, const float *values)
{
    if (array.dtype == SIM_FP32)
        return;
    uint16_t *narrow = (uint16_t *)array.data + first;
    Format format = format_of(array.dtype);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        uint32_t bits = (Number){values[i]}.bits;
        int32_t magnitude = (int32_t)(bits & 0x7fffffffU) - format.bias;
        magnitude = magnitude >= 1 << 23 ? magnitude >> format.shift : 0;
        narrow[i] = (uint16_t)((bits >> 16 & 0x8000U) | (uint32_t)magnitude);
    }
}

SIM_INLINE void copy(const SimLaunch *launch, int64_t first, int count, float *scratch)
{
    const float *x = load(launch->inputs[0], first, count, scratch);
    float *y = view(launch->outputs[0], first, scratch);
#pragma omp simd
    for (int i = 0; i < count; i++)
        y[i] = sim_bounded(x[i]);
    store(launch->outputs[0], first, count, y);
}

SIM_INLINE float sum_squares(const SimLaunch *launch, int64_t first, int count, float *scratch)
{
    const float *x = load(launch->inputs[0], first, count, scratch);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < count; i++)
        sum += x[i] * x[i];
    return sum;
}

SIM_INLINE void update(const SimLaunch *launch, int64_t first, int count, int64_t n_moments)
{
    int64_t total = launch->kernel.block.rows * launch->kernel.block.columns;
    const float *gradients = (const float *)launch->inputs[0].data + first;
    float *state = (float *)launch->outputs[0].data + first;
    float *second = state + (n_moments >= 2 ? total : 0);
    float *master = view(launch->outputs[1], first, state + n_moments * total);
#pragma omp simd
    for (int i = 0; i < count; i++)
        master[i] = sim_update_weight(n_moments, master[i], gradients[i], state + i, second + i);
    store(launch->outputs[1], first, count, master);
}

SIM_VECTORISED static void *run_share(void *data)
{
    Share *share = data;
    const SimLaunch *launch = share->launch;
    float scratch[CHUNK];
    for (int64_t first = share->first; first < share->end; first += CHUNK) {
        int count = (int)(share->end - first < CHUNK ? share->end - first : CHUNK);
        if (launch->kernel.function == SIM_FUNCTION_COPY)
            copy(launch, first, count, scratch);
        else if (launch->kernel.function == SIM_FUNCTION_SQUARE_SUM)
            share->square_sum += sum_squares(launch, first, count, scratch);
        else if (launch->kernel.block.depth == 0)
            update(launch, first, count, 0);
        else if (launch->kernel.block.depth == 1)
            update(launch, first, count, 1);
        else
            update(launch, first, count, 2);
    }
    return NULL;
}

bool sim_host_has_function(SimFunction function)
{
    return function == SIM_FUNCTION_OPTIMIZER || function == SIM_FUNCTION_COPY ||
           function == SIM_FUNCTION_SQUARE_SUM;
}

void sim_host_launch(void *host_launch)
{
    const SimHostLaunch *host = host_launch;
    const SimLaunch *launch = &host->launch;
    int64_t count = launch->kernel.block.rows * launch->kernel.block.columns;
    int64_t n_shares =
        count / LEAST_SHARE < host->n_threads ? count / LEAST_SHARE + 1 : host->n_threads;
    Share shares[SIM_MAX_HOST_THREADS];
    pthread_t threads[SIM_MAX_HOST_THREADS];
    for (int64_t i = n_shares - 1; i >= 0; i--) {
        shares[i] = (Share){launch, count * i / n_shares, count * (i + 1) / n_shares, 0};
        if (i == 0)
            run_share(&shares[0]);
        else if (pthread_create(&threads[i], NULL, run_share, &shares[i]) != 0)
            sim_backend_fail(SIM_BACKEND_FAILED, "cannot start a thread for the host's kernels");
    }
    double square_sum = 0;
    for (int64_t i = 0; i < n_shares; i++) {
        if (i > 0)
            pthread_join(threads[i], NULL);
        square_sum += shares[i].square_sum;
    }
    if (launch->kernel.function == SIM_FUNCTION_SQUARE_SUM)
        *(float *)launch->outputs[0].data = (float)(square_sum / (double)count);
}
