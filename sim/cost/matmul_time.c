/* A compute unit takes one tile of the result, so work comes in whole tiles and whole waves. */
#include <math.h>

#include "cost/arithmetic.h"

enum {
    VECTOR_BYTES = 16,     /* the load that feeds tensor cores */
    PARTIAL_SUM_BYTES = 8, /* in fp32, written and read back */
};

/* Rows and columns, in units of the device's tile: from 256 x 128 to 64 x 64 on a GPU. */
static const double tile_shapes[][2] = {{2, 1}, {1, 2}, {1, 1}, {1, 0.5}, {0.5, 1}, {0.5, 0.5}};
static const double k_splits[] = {1, 2, 3, 4, 6, 8, 12, 16, 32};

typedef struct {
    const SimDevice *device;
    double batch, m, n, k, element_bytes;
    double flops_per_s;
} Matmul;

static double count_tiles(const Matmul *matmul, double rows, double columns)
{
    return matmul->batch * ceil(matmul->m / rows) * ceil(matmul->n / columns);
}

/* The time to fill the pipeline and store the result, for @n_tiles square tiles. */
static double startup_s(const Matmul *matmul, double n_tiles)
{
    return n_tiles * matmul->device->tile_latency_s;
}

/* One tile size, as in a systolic array. With fewer tiles than units, the idle ones share k. */
static double fixed_tile_time_s(const Matmul *matmul)
{
    double tile = (double)matmul->device->tile;
    double units = (double)matmul->device->compute_units;
    double n_tiles = count_tiles(matmul, tile, tile);
    double n_waves = ceil(n_tiles / units);
    double depth = tile * ceil(matmul->k / MAX(floor(units / n_tiles), 1) / tile);
    return n_waves * units * 2 * tile * tile * depth / matmul->flops_per_s +
           startup_s(matmul, n_waves);
}

/* A second kernel adds up the parts of a split k. */
static double reduction_s(const Matmul *matmul, double n_splits)
{
    const SimDevice *device = matmul->device;
    double size_bytes = n_splits * matmul->m * matmul->n * PARTIAL_SUM_BYTES;
    if (n_splits == 1)
        return 0;
    return device->kernel_latency_s +
           (device->memory_bytes_per_s > 0 ? size_bytes / device->memory_bytes_per_s : 0);
}

/* A step along k does 2 rows columns FLOP on rows + columns operands, so a small tile wastes less
 * at the edges but waits for its operands. */
static double tiled_time_s(const Matmul *matmul, const double shape[2], double n_splits)
{
    const SimDevice *device = matmul->device;
    double tile = (double)device->tile;
    double units = (double)device->compute_units;
    double rows = ceil(shape[0] * tile);
    double columns = ceil(shape[1] * tile);
    double n_waves = ceil(count_tiles(matmul, rows, columns) * n_splits / units);
    double depth = tile / 2 * ceil(matmul->k / n_splits / (tile / 2));
    double step_s = MAX(2 * rows * columns / matmul->flops_per_s,
                        (rows + columns) * matmul->element_bytes / device->tile_bytes_per_s);
    return n_waves * units * depth * step_s + startup_s(matmul, n_waves * shape[0] * shape[1]) +
           reduction_s(matmul, n_splits);
}

/* A library takes the fastest of its kernels. It does not split k in a batch. */
static double best_tile_time_s(const Matmul *matmul)
{
    gsize n_choices = matmul->batch > 1 ? 1 : G_N_ELEMENTS(k_splits);
    double best_s = INFINITY;
    for (gsize i = 0; i < G_N_ELEMENTS(tile_shapes); i++)
        for (gsize j = 0; j < n_choices; j++)
            best_s = fmin(best_s, tiled_time_s(matmul, tile_shapes[i], k_splits[j]));
    return best_s;
}

/* Only the lengths of rows in memory matter. The number of tokens is never such a length: it is k
 * in a weight's gradient, and m elsewhere. Four-byte types lose nothing in the measurements. */
static gboolean is_aligned(const SimKernel *kernel)
{
    const SimMatmulShape *shape = &kernel->matmul;
    gint64 element_bytes = sim_dtype_bytes(kernel->dtype);
    gint64 multiple = VECTOR_BYTES / element_bytes;
    gint64 other = kernel->function == SIM_FUNCTION_WEIGHT_GRADIENT ? shape->m : shape->k;
    return element_bytes > 2 || (shape->n % multiple == 0 && other % multiple == 0);
}

static double efficiency_of(const SimDevice *device, const SimKernel *kernel)
{
    SimDtype dtype = kernel->dtype;
    if (kernel->is_blockwise && device->blockwise_matmul_efficiency > 0)
        return device->blockwise_matmul_efficiency;
    return dtype == SIM_FP8     ? device->fp8_matmul_efficiency
           : dtype == SIM_MXFP8 ? device->mxfp8_matmul_efficiency
           : dtype == SIM_NVFP4 ? device->nvfp4_matmul_efficiency
                                : device->matmul_efficiency;
}

double sim_matmul_arithmetic_s(const SimDevice *device, const SimKernel *kernel)
{
    const SimMatmulShape *shape = &kernel->matmul;
    double efficiency = efficiency_of(device, kernel);
    Matmul matmul = {
        .device = device,
        .batch = (double)shape->batch,
        .m = (double)shape->m,
        .n = (double)shape->n,
        .k = (double)shape->k,
        .element_bytes = sim_element_bytes(kernel->dtype),
        .flops_per_s =
            sim_device_peak_flops_per_s(device, kernel->dtype) * sim_efficiency(efficiency),
    };
    double time_s =
        device->tile_bytes_per_s > 0 ? best_tile_time_s(&matmul) : fixed_tile_time_s(&matmul);
    return is_aligned(kernel) ? time_s : time_s / sim_efficiency(device->unaligned_efficiency);
}
