/* Each rate is total work over total time. A step is a sum of such operations, so that is the rate
 * at which their errors cancel. */
#include "replay/calibration/fit.h"

#include <math.h>

#include "cost/collective.h"
#include "cost/kernel_time.h"
#include "replay/statistics.h"

typedef struct {
    const SimProbes *probes;
    const SimProgram *program;
    const SimOpTiming *timings;
    SimDevice *device;
} Fit;

/* A measured time less a fixed part. At least a tenth is kept, in case noise made the fixed part
 * too large. */
static double time_beyond_s(double time_s, double fixed_s)
{
    return MAX(time_s - fixed_s, time_s / 10);
}

typedef struct {
    const SimKernel *kernel;
    double time_s; /* less the latency */
    double work;   /* in FLOP, padded as the cost model pads it */
} Sample;

/* The probes of @family, in @dtype unless that is SIM_N_DTYPES. */
static GArray *list_samples(const Fit *fit, SimKernelFamily family, SimDtype dtype)
{
    SimDevice unit = sim_unit_device();
    unit.compute_units = fit->device->compute_units;
    unit.tile = fit->device->tile;
    GArray *samples = g_array_new(FALSE, FALSE, sizeof(Sample));
    for (guint op = fit->probes->kernels.first; op < fit->probes->kernels.end; op++) {
        const SimKernel *kernel = &sim_program_op(fit->program, op)->kernel;
        Sample sample = {kernel,
                         time_beyond_s(fit->timings[op].duration_s, fit->device->kernel_latency_s),
                         sim_kernel_time_s(&unit, kernel)};
        if (sim_kernel_family(kernel) == family &&
            (dtype == SIM_N_DTYPES || kernel->dtype == dtype))
            g_array_append_val(samples, sample);
    }
    return samples;
}

/* FLOP/s for matmuls and attention, and bytes/s for the rest; 0 without probes. */
static double mean_rate(const Fit *fit, SimKernelFamily family, SimDtype dtype)
{
    g_autoptr(GArray) samples = list_samples(fit, family, dtype);
    double packing_s_per_byte = family == SIM_KERNEL_MATMUL && fit->device->packing_bytes_per_s > 0
                                    ? 1 / fit->device->packing_bytes_per_s
                                    : 0;
    double amount = 0;
    double time_s = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        amount +=
            family <= SIM_KERNEL_ATTENTION ? sample->work : (double)sample->kernel->traffic_bytes;
        time_s += time_beyond_s(sample->time_s,
                                packing_s_per_byte * (double)sample->kernel->traffic_bytes);
    }
    return time_s > 0 ? amount / time_s : 0;
}

/* Least squares for time = a work + b traffic, on relative errors. Returns 1 / b, or 0 if a or b is
 * not positive. */
static double fit_packing_rate(const Fit *fit, SimDtype dtype)
{
    g_autoptr(GArray) samples = list_samples(fit, SIM_KERNEL_MATMUL, dtype);
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double x_sum = 0;
    double y_sum = 0;
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        double x = sample->work / sample->time_s;
        double y = (double)sample->kernel->traffic_bytes / sample->time_s;
        xx += x * x;
        xy += x * y;
        yy += y * y;
        x_sum += x;
        y_sum += y;
    }
    double a = (x_sum * yy - y_sum * xy) / (xx * yy - xy * xy);
    double b = (y_sum * xx - x_sum * xy) / (xx * yy - xy * xy);
    return a > 0 && b > 0 ? 1 / b : 0;
}

static double matmul_error(const Fit *fit, SimDtype dtype)
{
    g_autoptr(GArray) samples = list_samples(fit, SIM_KERNEL_MATMUL, dtype);
    g_autofree double *errors = g_new(double, samples->len);
    for (guint i = 0; i < samples->len; i++) {
        const Sample *sample = &g_array_index(samples, Sample, i);
        errors[i] = fabs(sim_kernel_time_s(fit->device, sample->kernel) /
                             (sample->time_s + fit->device->kernel_latency_s) -
                         1);
    }
    return sim_median(errors, samples->len);
}

/* Only what is sustained can be measured, so that stands as the peak. */
static void fit_kernels(const Fit *fit, SimDtype dtype)
{
    SimDevice *device = fit->device;
    SimOpTiming tiny = fit->timings[fit->probes->tiny_kernel];
    device->kernel_latency_s = tiny.duration_s;
    device->launch_s = MAX(tiny.duration_s + tiny.gap_s, 1e-9);

    device->packing_bytes_per_s = fit_packing_rate(fit, dtype);
    device->flops_per_s = mean_rate(fit, SIM_KERNEL_MATMUL, dtype);
    device->fp32_flops_per_s = dtype != SIM_FP32 ? mean_rate(fit, SIM_KERNEL_MATMUL, SIM_FP32) : 0;
    device->tf32_flops_per_s = mean_rate(fit, SIM_KERNEL_MATMUL, SIM_TF32);
    device->fp8_flops_per_s = mean_rate(fit, SIM_KERNEL_MATMUL, SIM_FP8);
    device->matmul_efficiency = 1;
    double attention_share =
        CLAMP(mean_rate(fit, SIM_KERNEL_ATTENTION, dtype) / device->flops_per_s, 0.001, 1);
    device->flash1.efficiency = device->flash2.efficiency = device->vendor_attention.efficiency =
        attention_share;

    for (SimKernelFamily family = SIM_KERNEL_NORM; family < SIM_N_KERNEL_FAMILIES; family++)
        device->family_bytes_per_s[family] = mean_rate(fit, family, SIM_N_DTYPES);
    device->memory_bytes_per_s = device->family_bytes_per_s[SIM_KERNEL_OPTIMIZER];
}

/* Of one rank, over the resources from @first to @last. */
static double offload_rate(const Fit *fit, SimHostResource first, SimHostResource last)
{
    double total_bytes = 0;
    double total_s = 0;
    for (SimHostResource resource = first; resource <= last; resource++) {
        guint op = fit->probes->offloads[resource];
        total_bytes += (double)sim_program_op(fit->program, op)->kernel.traffic_bytes;
        total_s += time_beyond_s(fit->timings[op].duration_s, fit->device->kernel_latency_s);
    }
    return total_bytes / total_s;
}

/* A device has its own link. The host's cores and drives serve all its devices at once. */
static void fit_host(const Fit *fit)
{
    SimDevice *device = fit->device;
    guint n_devices = fit->probes->n_host_devices;
    device->host_devices = n_devices;
    device->host_link_bytes_per_s = offload_rate(fit, SIM_HOST_LINK_OUT, SIM_HOST_LINK_IN);
    device->nvme_bytes_per_s =
        n_devices * offload_rate(fit, SIM_HOST_NVME_WRITE, SIM_HOST_NVME_READ);
    device->host_cpu_bytes_per_s = n_devices * offload_rate(fit, SIM_HOST_CPU, SIM_HOST_CPU);
}

/* If the kernel did not even start until the collective was nearly over, nothing overlaps. */
static double overlap_cost(const Fit *fit)
{
    SimOpTiming overlapped = fit->timings[fit->probes->overlapped_kernel];
    double collective_s = fit->timings[fit->probes->overlapping_collective].duration_s;
    if (overlapped.gap_s > 0.75 * collective_s)
        return 1;
    double lost_s = overlapped.duration_s - fit->timings[fit->probes->lone_kernel].duration_s;
    return CLAMP(lost_s / MIN(collective_s, overlapped.duration_s), 0, 0.9);
}

/* The bus bandwidth of the probes of @collective that are stored from @first up to @end: what each
 * rank sends, over the time beyond the latency. */
static double bus_rate(const Fit *fit, SimCollective collective, guint first, guint end)
{
    double bus_factor = sim_bus_factor(collective, fit->probes->bench.schedule->n_ranks);
    double total_bytes = 0;
    double total_s = 0;
    for (guint i = first; i < end; i++) {
        const SimOp *op = sim_program_op(fit->program, i);
        if (op->collective != collective)
            continue;
        total_bytes += (double)op->messages->size_bytes * bus_factor;
        total_s += time_beyond_s(fit->timings[i].duration_s, fit->device->collective_latency_s);
    }
    return total_bytes / total_s;
}

/* The fastest of the three ring collectives gives the link's rate. */
static void fit_messages(const Fit *fit, SimCalibration *calibration)
{
    SimDevice *device = fit->device;
    guint first = fit->probes->collectives.first;
    guint end = fit->probes->collectives.end;
    device->collective_latency_s = fit->timings[fit->probes->tiny_collective].duration_s;
    device->collective_share = overlap_cost(fit);
    double rates[SIM_N_COLLECTIVES];
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++)
        rates[collective] = bus_rate(fit, collective, first, end);
    calibration->link_bytes_per_s =
        MAX(MAX(rates[SIM_ALL_REDUCE], rates[SIM_ALL_GATHER]), rates[SIM_REDUCE_SCATTER]);
    for (SimCollective collective = 0; collective < SIM_N_COLLECTIVES; collective++)
        device->collective_efficiencies[collective] =
            CLAMP(rates[collective] / calibration->link_bytes_per_s, 0.001, 1);

    g_autofree double *errors = g_new(double, end - first);
    for (guint i = first; i < end; i++) {
        SimCollective collective = sim_program_op(fit->program, i)->collective;
        errors[i - first] = fabs(bus_rate(fit, collective, i, i + 1) / rates[collective] - 1);
    }
    calibration->collective_error = sim_median(errors, end - first);
}

SimCalibration sim_fit_calibration(const SimProbes *probes, const cJSON *result)
{
    const SimBench *bench = &probes->bench;
    SimCalibration calibration = {
        .device = {.name = g_intern_string(sim_json_text(result, "device")),
                   .memory_bytes =
                       sim_json_number(sim_json_member(result, "memory"), "capacity_bytes", 0),
                   .compute_units = (gint64)sim_json_number(result, "compute_units", 0),
                   .tile = (gint64)sim_json_number(result, "tile", 0)},
        .n_ranks = bench->schedule->n_ranks,
        .spread = sim_json_number(result, "spread", 0),
    };
    g_autofree SimOpTiming *timings = sim_bench_timings(bench->program, result);
    Fit fit = {probes, bench->program, timings, &calibration.device};
    fit_kernels(&fit, bench->schedule->precision);
    fit_host(&fit);
    calibration.matmul_error = matmul_error(&fit, bench->schedule->precision);
    for (guint op = probes->kernels.first; op < probes->kernels.end; op++)
        calibration.probes_s += timings[op].duration_s;
    if (calibration.n_ranks > 1)
        fit_messages(&fit, &calibration);
    return calibration;
}
