/* A roofline: start-up latency, then the slower of arithmetic and memory traffic. */
#include "cost/kernel_time.h"

#include <math.h>

#include "cost/arithmetic.h"

/* The power above the static part goes as clock x voltage^2. The voltage follows the clock down to
 * its floor, so the power falls first as the cube of the clock, and then only as the clock. */
static double clock_ratio(const SimDevice *device)
{
    if (device->power_limit_w == 0 || device->power_limit_w >= device->rated_power_w)
        return 1;
    double dynamic_share = (device->power_limit_w - device->static_power_w) /
                           (device->rated_power_w - device->static_power_w);
    double voltage_share = fmax(cbrt(dynamic_share), device->min_voltage_share);
    return dynamic_share / (voltage_share * voltage_share);
}

/* Collectives keep the ranks in step, so all run at the clock of the straggler. The largest of n
 * exponentially distributed delays grows as ln n. */
static double slowest_clock(const SimDevice *device, SimKernelFamily family)
{
    double clock = sim_efficiency(device->sustained_clock);
    if (family == SIM_KERNEL_ATTENTION)
        clock += device->attention_relief * (1 - clock);

    return clock / (1 + device->clock_spread * log(MAX(device->n_in_step, 1)));
}

static double traffic_time_s(const SimKernel *kernel, double bytes_per_s)
{
    return bytes_per_s > 0 ? (double)kernel->traffic_bytes / bytes_per_s : 0;
}

static double arithmetic_time_s(const SimDevice *device, const SimKernel *kernel)
{
    SimKernelFamily family = sim_kernel_family(kernel);
    double clock = clock_ratio(device) * slowest_clock(device, family);
    if (kernel->is_strided)
        return (double)kernel->block.rows * (double)kernel->block.columns *
               device->strided_element_s / (double)MAX(device->compute_units, 1);
    if (family == SIM_KERNEL_MATMUL)
        return sim_matmul_arithmetic_s(device, kernel) / clock +
               traffic_time_s(kernel, device->packing_bytes_per_s);
    return family == SIM_KERNEL_ATTENTION ? sim_attention_arithmetic_s(device, kernel) / clock : 0;
}

double sim_kernel_bytes_per_s(const SimDevice *device, SimKernelFamily family)
{
    if (device->family_bytes_per_s[family] > 0)
        return device->family_bytes_per_s[family];
    return device->memory_bytes_per_s * sim_efficiency(device->memory_efficiency) *
           sim_efficiency(device->family_efficiencies[family]);
}

/* A weight's gradient is added to the accumulated one after each tile's arithmetic, so part of that
 * traffic does not overlap with it. */
static double accumulation_s(const SimDevice *device, const SimKernel *kernel, double bytes_per_s)
{
    const SimMatmulShape *shape = &kernel->matmul;
    if (kernel->function != SIM_FUNCTION_WEIGHT_GRADIENT || bytes_per_s == 0)
        return 0;
    double operand_bytes = (double)shape->batch * (double)shape->k * (double)(shape->m + shape->n) *
                           sim_element_bytes(kernel->dtype);
    return device->accumulation_share * fmax((double)kernel->traffic_bytes - operand_bytes, 0) /
           bytes_per_s;
}

static double launch_time_s(const SimDevice *device, const SimKernel *kernel)
{
    SimKernelFamily family = sim_kernel_family(kernel);
    double bytes_per_s = sim_kernel_bytes_per_s(device, family);
    if (kernel->function == SIM_FUNCTION_SCAN)
        bytes_per_s *= sim_efficiency(device->scan_efficiency);
    gboolean is_tiled = family == SIM_KERNEL_MATMUL || family == SIM_KERNEL_ATTENTION;
    return device->kernel_latency_s + (is_tiled ? device->matmul_latency_s : 0) +
           fmax(arithmetic_time_s(device, kernel) + accumulation_s(device, kernel, bytes_per_s),
                traffic_time_s(kernel, bytes_per_s));
}

double sim_kernel_time_s(const SimDevice *device, const SimKernel *kernel)
{
    if (!kernel->is_looped)
        return launch_time_s(device, kernel);
    SimKernel one = *kernel;
    one.matmul.batch = 1;
    one.traffic_bytes /= kernel->matmul.batch;
    return (double)kernel->matmul.batch * launch_time_s(device, &one);
}

double sim_kernel_flops(const SimKernel *kernel)
{
    const SimDevice unit = sim_unit_device();
    return arithmetic_time_s(&unit, kernel);
}

double sim_offload_bytes_per_s(const SimDevice *device, SimHostResource resource, guint n_ranks)
{
    double n_sharers = (double)MIN(MAX(device->host_devices, 1), n_ranks);
    if (resource == SIM_HOST_LINK_OUT || resource == SIM_HOST_LINK_IN)
        return device->host_link_bytes_per_s;
    return (resource == SIM_HOST_CPU ? device->host_cpu_bytes_per_s : device->nvme_bytes_per_s) /
           n_sharers;
}
