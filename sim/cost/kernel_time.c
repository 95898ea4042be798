/* A roofline: start-up latency, then the slower of arithmetic and memory traffic. */
#include "cost/kernel_time.h"

#include <math.h>

/* Dynamic power goes as the cube of the clock, since the voltage follows it. */
static double clock_ratio(const SimDevice *device)
{
    if (device->power_limit_w == 0 || device->power_limit_w >= device->rated_power_w)
        return 1;
    return cbrt(device->power_limit_w / device->rated_power_w);
}

static double sustained_flops_per_s(const SimDevice *device, SimDtype dtype, double efficiency)
{
    return sim_device_peak_flops_per_s(device, dtype) * sim_efficiency(efficiency) *
           clock_ratio(device) * sim_efficiency(device->sustained_clock);
}

/* Each compute unit takes one output tile, so work comes in whole tiles and whole waves of them.
 * With fewer tiles than units, k is split among the idle ones. */
static double matmul_time_s(const SimDevice *device, const SimKernel *kernel)
{
    const SimMatmulShape *shape = &kernel->matmul;
    double tile = (double)device->tile;
    double units = (double)device->compute_units;
    double n_tiles =
        (double)shape->batch * ceil((double)shape->m / tile) * ceil((double)shape->n / tile);
    double depth = tile * ceil((double)shape->k / MAX(floor(units / n_tiles), 1) / tile);
    double padded_flops = ceil(n_tiles / units) * units * 2 * tile * tile * depth;

    double efficiency =
        kernel->dtype == SIM_FP8 ? device->fp8_matmul_efficiency : device->matmul_efficiency;
    return padded_flops / sustained_flops_per_s(device, kernel->dtype, efficiency);
}

/* Two matmuls over the unmasked pairs going forward, and five going back (Dao, 2023). The tiles
 * on the diagonal are computed whole, and a unit takes one tile of queries. */
static double attention_time_s(const SimDevice *device, const SimKernel *kernel)
{
    const SimAttentionShape *shape = &kernel->attention;
    double seq = (double)shape->seq;
    double tile = MIN((double)device->tile, seq);
    double n_heads = (double)(shape->batch * shape->heads);
    double pairs = shape->n_unmasked_keys > 0
                       ? seq * (double)shape->n_unmasked_keys
                       : sim_attention_pairs(shape->seq, shape->window) + seq * (tile - 1) / 2;
    double key_dim = (double)shape->head_dim;
    double value_dim = (double)sim_attention_value_dim(shape);
    double flops = 2 * n_heads * pairs *
                   (kernel->is_backward ? 3 * key_dim + 2 * value_dim : key_dim + value_dim);
    double busy_share = MIN(n_heads * ceil(seq / tile) / (double)device->compute_units, 1);

    double efficiency = shape->method == SIM_ATTENTION_FLASH1 ? device->flash1_efficiency
                        : shape->method == SIM_ATTENTION_FLASH2
                            ? device->flash2_efficiency
                            : device->vendor_attention_efficiency;
    return flops / (sustained_flops_per_s(device, kernel->dtype, efficiency) * busy_share);
}

static double traffic_time_s(const SimKernel *kernel, double bytes_per_s)
{
    return bytes_per_s > 0 ? (double)kernel->traffic_bytes / bytes_per_s : 0;
}

double sim_kernel_time_s(const SimDevice *device, const SimKernel *kernel)
{
    SimKernelFamily family = sim_kernel_family(kernel);
    double arithmetic_s = 0;
    if (family == SIM_KERNEL_MATMUL)
        arithmetic_s =
            matmul_time_s(device, kernel) + traffic_time_s(kernel, device->packing_bytes_per_s);
    else if (family == SIM_KERNEL_ATTENTION)
        arithmetic_s = attention_time_s(device, kernel);

    double bytes_per_s = device->family_bytes_per_s[family];
    if (bytes_per_s == 0)
        bytes_per_s = device->memory_bytes_per_s * sim_efficiency(device->memory_efficiency);
    return device->kernel_latency_s + MAX(arithmetic_s, traffic_time_s(kernel, bytes_per_s));
}

double sim_offload_bytes_per_s(const SimDevice *device, SimHostResource resource, guint n_ranks)
{
    double n_sharers = (double)MIN(MAX(device->host_devices, 1), n_ranks);
    if (resource == SIM_HOST_LINK_OUT || resource == SIM_HOST_LINK_IN)
        return device->host_link_bytes_per_s;
    return (resource == SIM_HOST_CPU ? device->host_cpu_bytes_per_s : device->nvme_bytes_per_s) /
           n_sharers;
}
