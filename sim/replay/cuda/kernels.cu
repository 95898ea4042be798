/* The loops around formulas.h, and the other kernels that no library has.
 *
 * All are bound by memory, so a thread moves a pack of eight elements at a time, in one or two
 * instructions where the pack is whole and aligned. Types are told apart as the kernel runs, by
 * branches that all threads take alike; the function is a template argument, so that its
 * formula folds. */
#include <algorithm>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>
#include <math.h>

extern "C" {
#include "replay/cuda/device.h"
#include "replay/cuda/kernels.h"
#include "replay/formulas.h"
}

namespace {

constexpr int PACK = 8, WARP = 32, THREADS = 256, MAX_ROW_THREADS = 512;
constexpr int64_t FILLING_BLOCKS = 1024; /* of THREADS each: enough to keep any GPU busy */

struct Pack {
    float at[PACK];
};

/* The elements of a pack. */
struct Span {
    int64_t first;
    int count;
};

template <typename T> struct alignas(sizeof(T) > 1 ? 16 : PACK) Stored {
    T at[PACK];
};

__host__ __device__ int64_t divide_up(int64_t a, int64_t b)
{
    return (a + b - 1) / b;
}

/* Pack @pack of the elements from @first up to @end. Packs are cut at multiples of eight, so only
 * the first and the last can be short. Past the end, the count is 0. */
__device__ Span span_of(int64_t first, int64_t end, int64_t pack)
{
    int64_t aligned = (first / PACK + pack) * PACK;
    int64_t from = aligned > first ? aligned : first,
            to = aligned + PACK < end ? aligned + PACK : end;
    return {from, to > from ? (int)(to - from) : 0};
}

__device__ Span shifted(Span span, int64_t offset)
{
    return {span.first + offset, span.count};
}

__device__ bool is_whole(Span span)
{
    return span.count == PACK && span.first % PACK == 0;
}

__device__ int64_t thread_index()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

/* Calls @use with the array's address, as a pointer to its type. */
template <typename Use> __device__ __forceinline__ void with_type(SimArray array, Use use)
{
    if (array.dtype == SIM_BF16)
        use((__nv_bfloat16 *)array.data);
    else if (array.dtype == SIM_FP16)
        use((__half *)array.data);
    else if (array.dtype == SIM_FP32)
        use((float *)array.data);
    else if (array.dtype == SIM_FP8)
        use((__nv_fp8_e4m3 *)array.data);
    else
        use((uint8_t *)array.data);
}

template <typename T> __device__ T narrow(float value)
{
    return T(value);
}

template <> __device__ uint8_t narrow<uint8_t>(float value)
{
    return value > 0;
}

/* One element. Not inlined, so that the rare ragged pack costs little code. */
__device__ __noinline__ float get(SimArray array, int64_t index)
{
    float value = 0;
    with_type(array, [&](auto *data) { value = (float)data[index]; });
    return value;
}

template <typename T> __device__ void put_typed(T *to, float value)
{
    *to = narrow<T>(value);
}

__device__ __noinline__ void put(SimArray array, int64_t index, float value)
{
    with_type(array, [&](auto *data) { put_typed(data + index, value); });
}

template <typename T> __device__ __forceinline__ void load_whole(const T *from, Pack &pack)
{
    Stored<T> stored = *(const Stored<T> *)from;
#pragma unroll
    for (int i = 0; i < PACK; i++)
        pack.at[i] = (float)stored.at[i];
}

template <typename T> __device__ __forceinline__ void store_whole(T *to, const Pack &pack)
{
    Stored<T> stored;
#pragma unroll
    for (int i = 0; i < PACK; i++)
        stored.at[i] = narrow<T>(pack.at[i]);
    *(Stored<T> *)to = stored;
}

/* What lies outside @span is 0. */
__device__ __forceinline__ Pack load(SimArray array, Span span)
{
    Pack pack;
    if (is_whole(span)) {
        with_type(array, [&](auto *data) { load_whole(data + span.first, pack); });
        return pack;
    }
#pragma unroll
    for (int i = 0; i < PACK; i++)
        pack.at[i] = i < span.count ? get(array, span.first + i) : 0;
    return pack;
}

__device__ __forceinline__ void store(SimArray array, Span span, const Pack &pack)
{
    if (is_whole(span)) {
        with_type(array, [&](auto *data) { store_whole(data + span.first, pack); });
        return;
    }
#pragma unroll
    for (int i = 0; i < PACK; i++) {
        if (i < span.count)
            put(array, span.first + i, pack.at[i]);
    }
}

/* Over a block of whole warps, for every thread of it. */
__device__ float block_sum(float value)
{
    __shared__ float by_warp[WARP];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0U, value, distance);
    __syncthreads(); /* the last call's sums have been read */
    if (threadIdx.x % WARP == 0)
        by_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    float sum = 0;
    for (unsigned warp = 0; warp < blockDim.x / WARP; warp++)
        sum += by_warp[warp];
    return sum;
}

__host__ __device__ int64_t n_elements(const SimLaunch &launch)
{
    return launch.kernel.block.rows * launch.kernel.block.columns;
}

/* A thread for each pack. */
template <SimFunction F, bool BACKWARD, int N_INPUTS, int N_OUTPUTS>
__global__ void map(SimLaunch launch)
{
    Span span = span_of(0, n_elements(launch), thread_index());
    Pack a = load(launch.inputs[0], span), first, second;
    Pack b = N_INPUTS > 1 ? load(launch.inputs[1], span) : Pack{};
    Pack c = N_INPUTS > 2 ? load(launch.inputs[2], span) : Pack{};
#pragma unroll
    for (int i = 0; i < PACK; i++) {
        if (F == SIM_FUNCTION_ROTARY)
            b.at[i] = (i ^ 1) < span.count ? a.at[i ^ 1] : a.at[i];
        SimPair pair = sim_map(F, BACKWARD, a.at[i], b.at[i], c.at[i], (uint32_t)(span.first + i));
        first.at[i] = pair.first;
        second.at[i] = pair.second;
    }
    store(launch.outputs[0], span, first);
    if (N_OUTPUTS > 1)
        store(launch.outputs[1], span, second);
}

/* For kernels with a block for each row: calls @use with this thread's packs of the row. */
template <typename Use> __device__ __forceinline__ void each_pack_of_row(int64_t columns, Use use)
{
    int64_t first = blockIdx.x * columns;
    for (int64_t pack = threadIdx.x;; pack += blockDim.x) {
        Span span = span_of(first, first + columns, pack);
        if (span.count == 0)
            return;
        use(span);
    }
}

struct RowInputs {
    Pack a, b, c;
};

/* A norm's last input is its weights, which are one row long. */
template <SimFunction F, int N_INPUTS>
__device__ __forceinline__ RowInputs load_row_inputs(const SimLaunch &launch, Span span)
{
    Span last = sim_is_norm(F) ? shifted(span, -(blockIdx.x * launch.kernel.block.columns)) : span;
    return {
        load(launch.inputs[0], span),
        N_INPUTS > 1 ? load(launch.inputs[1], N_INPUTS == 2 ? last : span) : Pack{},
        N_INPUTS > 2 ? load(launch.inputs[2], last) : Pack{},
    };
}

template <SimFunction F, bool BACKWARD, int N_INPUTS>
__device__ __forceinline__ SimRowSums sum_row(const SimLaunch &launch)
{
    SimRowSums sums = {0, 0, 0, 0};
    each_pack_of_row(launch.kernel.block.columns, [&](Span span) {
        RowInputs in = load_row_inputs<F, N_INPUTS>(launch, span);
#pragma unroll
        for (int i = 0; i < PACK; i++) {
            SimRowSums t = sim_row_terms(F, BACKWARD, in.a.at[i], in.b.at[i], in.c.at[i]);
            if (i < span.count)
                sums = {sums.s0 + t.s0, sums.s1 + t.s1, sums.s2 + t.s2, sums.s3 + t.s3};
        }
    });
    sums.s0 = block_sum(sums.s0);
    sums.s1 = sim_is_norm(F) ? block_sum(sums.s1) : 0;
    sums.s2 = sim_is_norm(F) && BACKWARD ? block_sum(sums.s2) : 0;
    sums.s3 = sim_is_norm(F) && BACKWARD ? block_sum(sums.s3) : 0;
    return sums;
}

/* Reads its row twice, the second time from the cache. */
template <SimFunction F, bool BACKWARD, int N_INPUTS>
__global__ void __launch_bounds__(MAX_ROW_THREADS) row(SimLaunch launch)
{
    int64_t columns = launch.kernel.block.columns;
    SimRowSums sums = sum_row<F, BACKWARD, N_INPUTS>(launch);
    each_pack_of_row(columns, [&](Span span) {
        RowInputs in = load_row_inputs<F, N_INPUTS>(launch, span);
        Pack result;
#pragma unroll
        for (int i = 0; i < PACK; i++)
            result.at[i] = sim_row_result(F, BACKWARD, in.a.at[i], in.b.at[i], in.c.at[i], sums,
                                          (float)columns);
        store(launch.outputs[0], span, result);
    });
}

/* A block takes a warp's width of packs. Its warps, and the blocks along y, share out the rows. */
__global__ void add_columns(SimArray x, SimRowShape shape, float *sums)
{
    constexpr int N_WARPS = THREADS / WARP;
    __shared__ Pack by_thread[N_WARPS][WARP];
    unsigned warp = threadIdx.x / WARP, lane = threadIdx.x % WARP;
    Span span = span_of(0, shape.columns, (int64_t)blockIdx.x * WARP + lane);
    Pack sum = {};
    for (int64_t r = blockIdx.y * N_WARPS + warp; r < shape.rows; r += gridDim.y * N_WARPS) {
        Pack pack = load(x, shifted(span, r * shape.columns));
#pragma unroll
        for (int i = 0; i < PACK; i++)
            sum.at[i] += pack.at[i];
    }
    by_thread[warp][lane] = sum;
    __syncthreads();

    static_assert(THREADS == WARP * PACK, "each thread finishes one of the block's columns");
    float total = 0;
    for (int w = 0; w < N_WARPS; w++)
        total += by_thread[w][threadIdx.x / PACK].at[threadIdx.x % PACK];
    if (thread_index() < shape.columns)
        atomicAdd(&sums[thread_index()], total);
}

/* x = x / 2, plus @scale times @added if that is not NULL. A thread for each pack. */
__global__ void decay(SimArray x, int64_t count, float *added, float scale)
{
    Span span = span_of(0, count, thread_index());
    Pack pack = load(x, span), more = added != nullptr ? load({added, SIM_FP32}, span) : Pack{};
#pragma unroll
    for (int i = 0; i < PACK; i++)
        pack.at[i] = pack.at[i] / 2 + scale * more.at[i];
    store(x, span, pack);
}

__global__ void add_squares(SimArray x, int64_t count, float *mean)
{
    float sum = 0;
    for (int64_t p = thread_index(); p * PACK < count; p += gridDim.x * blockDim.x) {
        Pack pack = load(x, span_of(0, count, p));
#pragma unroll
        for (int i = 0; i < PACK; i++)
            sum += pack.at[i] * pack.at[i];
    }
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(mean, sum / (float)count);
}

__global__ void __launch_bounds__(MAX_ROW_THREADS)
    look_up(SimArray table, SimRowShape shape, SimArray y)
{
    int64_t to_table = (sim_token(blockIdx.x, shape.depth) - blockIdx.x) * shape.columns;
    each_pack_of_row(shape.columns,
                     [&](Span span) { store(y, span, load(table, shifted(span, to_table))); });
}

/* A byte has no atomic addition, so this swaps the word around it. */
__device__ void add_to_byte(SimArray array, int64_t index, float value)
{
    unsigned *word = (unsigned *)array.data + index / 4;
    unsigned seen = *word, expected;
    do {
        unsigned changed = expected = seen;
        SimArray bytes = {&changed, array.dtype};
        put(bytes, index % 4, get(bytes, index % 4) + value);
        seen = atomicCAS(word, expected, changed);
    } while (seen != expected);
}

/* A block for each row of dy. Rows that have the same token meet in the table. */
__global__ void __launch_bounds__(MAX_ROW_THREADS)
    add_to_table(SimArray dy, SimRowShape shape, SimArray table)
{
    int64_t first = sim_token(blockIdx.x, shape.depth) * shape.columns;
    for (int64_t column = threadIdx.x; column < shape.columns; column += blockDim.x) {
        float value = get(dy, blockIdx.x * shape.columns + column);
        if (table.dtype == SIM_FP32)
            atomicAdd((float *)table.data + first + column, value);
        else if (table.dtype == SIM_FP16)
            atomicAdd((__half *)table.data + first + column, __half(value));
        else if (table.dtype == SIM_BF16)
            atomicAdd((__nv_bfloat16 *)table.data + first + column, __nv_bfloat16(value));
        else
            add_to_byte(table, first + column, value);
    }
}

/* A thread for each pack. */
__global__ void update_weights(SimLaunch launch)
{
    int64_t count = n_elements(launch), n_moments = launch.kernel.block.depth;
    SimArray state = {launch.outputs[0].data, SIM_FP32}, weights = launch.outputs[1];
    bool has_master = weights.dtype != SIM_FP32;
    Span span = span_of(0, count, thread_index()), master = shifted(span, n_moments * count);

    Pack gradient = load({launch.inputs[0].data, SIM_FP32}, span);
    Pack first = n_moments >= 1 ? load(state, span) : Pack{};
    Pack second = n_moments >= 2 ? load(state, shifted(span, count)) : Pack{};
    Pack weight = has_master ? load(state, master) : load(weights, span);
#pragma unroll
    for (int i = 0; i < PACK; i++)
        weight.at[i] =
            sim_update_weight(n_moments, weight.at[i], gradient.at[i], &first.at[i], &second.at[i]);
    if (n_moments >= 1)
        store(state, span, first);
    if (n_moments >= 2)
        store(state, shifted(span, count), second);
    if (has_master)
        store(state, master, weight);
    store(weights, span, weight);
}

#include "replay/cuda/bags.cuh"

struct Grid {
    int64_t x, y, threads;
};

template <typename... Parameters, typename... Arguments>
void start(void (*kernel)(Parameters...), Grid grid, Arguments... arguments)
{
    if (grid.x == 0 || grid.y == 0)
        return;
    dim3 blocks((unsigned)grid.x, (unsigned)grid.y);
    kernel<<<blocks, (unsigned)grid.threads, 0, sim_cuda_stream(0)>>>(arguments...);
    SIM_CUDA(cudaGetLastError());
}

Grid by_packs(int64_t count)
{
    return {divide_up(count, PACK * THREADS), 1, THREADS};
}

/* Two packs for each thread, or more in a long row. */
Grid by_rows(SimRowShape shape)
{
    return {shape.rows, 1,
            std::min<int64_t>(divide_up(shape.columns, 2 * PACK * WARP) * WARP, MAX_ROW_THREADS)};
}

void clear(void *data, int64_t size_bytes)
{
    SIM_CUDA(cudaMemsetAsync(data, 0, (size_t)size_bytes, sim_cuda_stream(0)));
}

void start_column_sum(const SimLaunch &launch)
{
    SimRowShape shape = launch.kernel.block;
    float *sums = (float *)sim_cuda_workspace();
    Grid grid = {divide_up(shape.columns, WARP * PACK), 1, THREADS};
    grid.y = std::min(divide_up(FILLING_BLOCKS, grid.x), divide_up(shape.rows, THREADS / WARP));
    clear(sums, shape.columns * (int64_t)sizeof *sums);
    start(add_columns, grid, launch.inputs[0], shape, sums);
    start(decay, by_packs(shape.columns), launch.outputs[0], shape.columns, sums,
          1 / sqrtf((float)shape.rows));
}

void start_square_sum(const SimLaunch &launch)
{
    Grid grid = by_packs(n_elements(launch));
    grid.x = std::min(grid.x, FILLING_BLOCKS);
    clear(launch.outputs[0].data, sizeof(float));
    start(add_squares, grid, launch.inputs[0], n_elements(launch), (float *)launch.outputs[0].data);
}

void start_embedding(const SimLaunch &launch)
{
    SimRowShape shape = launch.kernel.block;
    int64_t table_count = shape.depth * shape.columns;
    if (launch.kernel.is_backward)
        start(decay, by_packs(table_count), launch.outputs[0], table_count, (float *)nullptr, 0.0F);
    start(launch.kernel.is_backward ? add_to_table : look_up, by_rows(shape), launch.inputs[0],
          shape, launch.outputs[0]);
}

void start_embedding_bag(const SimLaunch &launch)
{
    SimBagShape shape = launch.kernel.bag;
    int64_t n_warps = launch.kernel.is_backward ? shape.touched_rows : shape.bags;
    Grid grid = {divide_up(n_warps * WARP, THREADS), 1, THREADS};
    if (launch.kernel.is_backward)
        start(update_bags, grid, launch.inputs[0], shape, launch.outputs[0], launch.outputs[1]);
    else
        start(pool_bags, grid, launch.inputs[0], shape, launch.outputs[0]);
}

using Loop = void (*)(SimLaunch);

Loop choose_loop(const SimKernel &kernel)
{
    bool back = kernel.is_backward;
    switch (kernel.function) {
    case SIM_FUNCTION_LAYER_NORM:
        return back ? row<SIM_FUNCTION_LAYER_NORM, true, 3>
                    : row<SIM_FUNCTION_LAYER_NORM, false, 2>;
    case SIM_FUNCTION_RMS_NORM:
        return back ? row<SIM_FUNCTION_RMS_NORM, true, 3> : row<SIM_FUNCTION_RMS_NORM, false, 2>;
    case SIM_FUNCTION_SOFTMAX:
        return back ? row<SIM_FUNCTION_SOFTMAX, true, 2> : row<SIM_FUNCTION_SOFTMAX, false, 1>;
    case SIM_FUNCTION_LOSS:
        return back ? map<SIM_FUNCTION_LOSS, true, 1, 1> : row<SIM_FUNCTION_SOFTMAX, false, 1>;
    case SIM_FUNCTION_GELU:
        return back ? map<SIM_FUNCTION_GELU, true, 2, 1> : map<SIM_FUNCTION_GELU, false, 1, 1>;
    case SIM_FUNCTION_GLU:
        return back ? map<SIM_FUNCTION_GLU, true, 3, 2> : map<SIM_FUNCTION_GLU, false, 2, 1>;
    case SIM_FUNCTION_DROPOUT:
        return back ? map<SIM_FUNCTION_DROPOUT, true, 2, 1>
                    : map<SIM_FUNCTION_DROPOUT, false, 1, 2>;
    case SIM_FUNCTION_ROTARY:
        return back ? map<SIM_FUNCTION_ROTARY, true, 1, 1> : map<SIM_FUNCTION_ROTARY, false, 1, 1>;
    case SIM_FUNCTION_ADD:
        return map<SIM_FUNCTION_ADD, false, 2, 1>;
    case SIM_FUNCTION_COPY:
        return map<SIM_FUNCTION_COPY, false, 1, 1>;
    case SIM_FUNCTION_OPTIMIZER:
        return update_weights;
    default:
        sim_backend_fail(SIM_BACKEND_FAILED, "the CUDA back end has no kernel for %s",
                         sim_function_name(kernel.function));
    }
}

} // namespace

void sim_cuda_prepare_block(const SimLaunch *launch)
{
    if (launch->kernel.function == SIM_FUNCTION_COLUMN_SUM)
        sim_cuda_reserve_workspace(launch->kernel.block.columns * (int64_t)sizeof(float));
}

void sim_cuda_launch_block(const SimLaunch *launch)
{
    const SimKernel &kernel = launch->kernel;
    if (kernel.function == SIM_FUNCTION_CLEAR)
        clear(launch->outputs[0].data,
              n_elements(*launch) * sim_dtype_bytes(launch->outputs[0].dtype));
    else if (kernel.function == SIM_FUNCTION_COLUMN_SUM)
        start_column_sum(*launch);
    else if (kernel.function == SIM_FUNCTION_SQUARE_SUM)
        start_square_sum(*launch);
    else if (kernel.function == SIM_FUNCTION_EMBEDDING)
        start_embedding(*launch);
    else if (kernel.function == SIM_FUNCTION_EMBEDDING_BAG)
        start_embedding_bag(*launch);
    else if (sim_is_row_kernel(kernel.function, kernel.is_backward))
        start(choose_loop(kernel), by_rows(kernel.block), *launch);
    else
        start(choose_loop(kernel), by_packs(n_elements(*launch)), *launch);
}
