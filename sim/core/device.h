/* An accelerator's properties. The same keys serve catalogue files, the properties in SimGrid
 * files and platform.device in a workload. */
#pragma once

#include "core/kernel.h"
#include "core/keys.h"

#define SIM_DEVICE_PREFIX "platform.device."

/* device.c has the meaning of each field. A rate or a size of 0 is unknown. */
typedef struct {
    const char *name, *preset;
    double flops_per_s, fp32_flops_per_s, tf32_flops_per_s, fp8_flops_per_s;
    double memory_bytes, memory_bytes_per_s;
    double rated_power_w, power_limit_w;
    double matmul_efficiency, fp8_matmul_efficiency, memory_efficiency;
    double flash1_efficiency, flash2_efficiency, vendor_attention_efficiency;
    gint64 compute_units, tile;
    double kernel_latency_s, collective_latency_s, collective_share;
} SimDevice;

extern const SimKey sim_device_keys[];

/* The dense peak for matmuls in @dtype, or 0 if the device has none. */
double sim_device_peak_flops_per_s(const SimDevice *device, SimDtype dtype);
