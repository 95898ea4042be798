/* An accelerator's properties. The same keys serve catalogue files, the properties in SimGrid
 * files and platform.device in a workload. */
#pragma once

#include "core/collective.h"
#include "core/dispatch.h"
#include "core/job/host.h"
#include "core/job/keys.h"
#include "core/job/nccl.h"
#include "core/kernel.h"

#define SIM_DEVICE_PREFIX "platform.device."

typedef enum { SIM_FP8_ONE_LAYOUT, SIM_FP8_ANY_LAYOUT } SimFp8Layouts;
typedef enum { SIM_HALF_BOTH, SIM_HALF_FP16 } SimHalfTypes;
typedef enum { SIM_ATTENTION_KERNELS_ALL, SIM_ATTENTION_KERNELS_VENDOR } SimAttentionKernels;

/* One implementation of fused attention. */
typedef struct {
    double efficiency, startup_keys, tail_tiles, softmax_share, reload_share;
} SimAttentionCosts;

/* device.c has the meaning of each field. A 0 is absent; an efficiency then counts as 1. */
typedef struct {
    const char *name, *preset;
    double flops_per_s, fp32_flops_per_s, tf32_flops_per_s, fp8_flops_per_s;
    double mxfp8_flops_per_s, nvfp4_flops_per_s;
    SimFp8Layouts fp8_layouts;
    SimHalfTypes half_types;
    SimAttentionKernels attention_kernels;
    double memory_bytes, runtime_bytes, memory_bytes_per_s;
    double rated_power_w, power_limit_w, min_power_limit_w, static_power_w, min_voltage_share;
    double sustained_clock, attention_relief, clock_spread;
    double matmul_efficiency, fp8_matmul_efficiency, unaligned_efficiency;
    double blockwise_matmul_efficiency, mxfp8_matmul_efficiency, nvfp4_matmul_efficiency;
    double accumulation_share, scan_efficiency, strided_element_s;
    double memory_efficiency, family_efficiencies[SIM_N_KERNEL_FAMILIES];
    SimAttentionCosts flash1, flash2, vendor_attention;
    double attention_backward_efficiency;
    gint64 compute_units, tile, head_dim_multiple;
    double matmul_latency_s, tile_latency_s, tile_bytes_per_s;
    double kernel_latency_s, collective_latency_s, collective_share;
    double overlap_efficiency;
    SimNccl nccl;
    SimDispatchCosts dispatch;
    gint64 host_devices;
    double host_link_bytes_per_s, host_memory_bytes, host_memory_bytes_per_s, host_cpu_bytes_per_s,
        nvme_bytes_per_s;

    /* What calibration adds. */
    const char *only_precision;
    double launch_s, packing_bytes_per_s;
    double family_bytes_per_s[SIM_N_KERNEL_FAMILIES];
    double collective_efficiencies[SIM_N_COLLECTIVES];

    guint n_in_step; /* no key: the devices that wait for one another in this job, or 0 */
} SimDevice;

extern const SimKey sim_device_keys[];

/* The dense peak for matmuls in @dtype, or 0 if the device has none. */
double sim_device_peak_flops_per_s(const SimDevice *device, SimDtype dtype);

gboolean sim_device_has_type(const SimDevice *device, SimDtype dtype);
gboolean sim_device_has_attention(const SimDevice *device, SimAttentionMethod method);

/* One unit that does a FLOP a second in every type, so that a kernel's time is its FLOPs. */
SimDevice sim_unit_device(void);

static inline double sim_efficiency(double share)
{
    return share > 0 ? share : 1;
}

/* Whether a collective holds up all else that its rank does, as on a CPU core. */
static inline gboolean sim_device_is_serial(const SimDevice *device)
{
    return device->collective_share >= 1;
}

/* Calls @visit with the name and the text of each property that @device has. */
void sim_device_for_each_property(const SimDevice *device,
                                  void (*visit)(const char *name, const char *text, gpointer data),
                                  gpointer data);
