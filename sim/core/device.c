#include "core/device.h"

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimDevice, field)
#define FLOPS(name, field)                                                                         \
    KEY(name, field, NUMBER), .min = 1e3, .max = 1e21, .unit = SIM_UNIT_FLOPS_PER_S
#define POWER(name, field) KEY(name, field, NUMBER), .min = 1, .max = 1e6, .unit = SIM_UNIT_WATTS
#define TIME(name, field)                                                                          \
    KEY(name, field, NUMBER), .max = 1, .unit = SIM_UNIT_SECONDS, .fallback = "0"
#define EFFICIENCY(name, field) KEY(name, field, NUMBER), .min = 0.001, .max = 1, .fallback = "1"

const SimKey sim_device_keys[] = {
    {KEY("name", name, TEXT), .help = "a label"},
    {KEY("preset", preset, TEXT), .help = "a catalogue platform whose device to start from"},
    {FLOPS("flops", flops_per_s),
     .help = "dense bf16 and fp16 peak; in a SimGrid file, the host's speed if absent"},
    {FLOPS("flops_fp32", fp32_flops_per_s), .help = "fp32 peak; flops if absent"},
    {FLOPS("flops_tf32", tf32_flops_per_s), .help = "tf32 peak; flops_fp32 if absent"},
    {FLOPS("flops_fp8", fp8_flops_per_s), .help = "fp8 peak; fp8 is refused if absent"},
    {KEY("memory", memory_bytes, NUMBER), .help = "capacity", .min = 1e6, .max = 1e18,
     .unit = SIM_UNIT_BYTES},
    {KEY("memory_bandwidth", memory_bytes_per_s, NUMBER), .help = "peak", .min = 1e6, .max = 1e21,
     .unit = SIM_UNIT_BYTES_PER_S},
    {POWER("rated_power", rated_power_w), .help = "the power at which the efficiencies hold"},
    {POWER("power_limit", power_limit_w), .help = "a cap below it, which lowers the clock"},
    {EFFICIENCY("matmul_efficiency", matmul_efficiency),
     .help = "share of the peak that full tiles sustain"},
    {EFFICIENCY("fp8_matmul_efficiency", fp8_matmul_efficiency), .help = "the same for fp8"},
    {EFFICIENCY("memory_efficiency", memory_efficiency),
     .help = "share of the bandwidth that kernels reach"},
    {EFFICIENCY("flash1_efficiency", flash1_efficiency),
     .help = "share of the peak in FlashAttention 1"},
    {EFFICIENCY("flash2_efficiency", flash2_efficiency), .help = "the same for FlashAttention 2"},
    {EFFICIENCY("vendor_attention_efficiency", vendor_attention_efficiency),
     .help = "the same for the device's best attention"},
    {KEY("compute_units", compute_units, COUNT), .help = "SMs or cores, each working on one tile",
     .min = 1, .max = 1e6, .fallback = "1"},
    {KEY("tile", tile, COUNT), .help = "side of a matmul's output tile", .min = 1, .max = 4096,
     .fallback = "1"},
    {TIME("kernel_latency", kernel_latency_s), .help = "device time to start and drain a kernel"},
    {TIME("collective_latency", collective_latency_s),
     .help = "the same for a collective or a transfer"},
    {KEY("collective_share", collective_share, NUMBER),
     .help = "share of the device that a running collective takes", .max = 0.99, .fallback = "0"},
    {0},
};

double sim_device_peak_flops_per_s(const SimDevice *device, SimDtype dtype)
{
    if (dtype == SIM_FP8)
        return device->fp8_flops_per_s;
    if (dtype == SIM_TF32 && device->tf32_flops_per_s > 0)
        return device->tf32_flops_per_s;
    if ((dtype == SIM_TF32 || dtype == SIM_FP32) && device->fp32_flops_per_s > 0)
        return device->fp32_flops_per_s;
    return device->flops_per_s;
}
