#include "core/job/device.h"

#include <inttypes.h>

#define KEY(name, field, kind) name, SIM_KEY_##kind, offsetof(SimDevice, field)
#define FLOPS(name, field)                                                                         \
    KEY(name, field, NUMBER), .min = 1e3, .max = 1e21, .unit = SIM_UNIT_FLOPS_PER_S
#define POWER(name, field) KEY(name, field, NUMBER), .min = 1, .max = 1e6, .unit = SIM_UNIT_WATTS
#define TIME(name, field)                                                                          \
    KEY(name, field, NUMBER), .max = 1, .unit = SIM_UNIT_SECONDS, .fallback = "0"
#define EFFICIENCY(name, field) KEY(name, field, NUMBER), .min = 0.001, .max = 1
#define RATE(name, field)                                                                          \
    KEY(name, field, NUMBER), .min = 1e3, .max = 1e21, .unit = SIM_UNIT_BYTES_PER_S
#define FAMILY(name, family)                                                                       \
    RATE(name "_bandwidth", family_bytes_per_s[family]),                                           \
        .help = "the rate of these kernels' traffic, in place of the memory's"
#define FAMILY_SHARE(name, family)                                                                 \
    EFFICIENCY(name "_efficiency", family_efficiencies[family]),                                   \
        .help = "share of that rate which these kernels reach"
#define STARTUP(name, field)                                                                       \
    KEY(name "_startup_keys", field, NUMBER),                                                      \
        .max = 1e6,                                                                                \
        .help = "a tile of queries takes as long to start and store as to see this many keys"
#define TAIL(name, field)                                                                          \
    KEY(name "_tail_tiles", field, NUMBER),                                                        \
        .max = 100,                                                                                \
        .help = "how long units idle at the end, in times of the longest tile of queries"
#define SOFTMAX(name, field)                                                                       \
    KEY(name "_softmax_share", field, NUMBER),                                                     \
        .max = 1, .help = "share of its time, at heads of 128, that is the same at any head size"
#define SM_RATE(name, library)                                                                     \
    RATE(name "_sm_bandwidth", dispatch.library.sm_bytes_per_s),                                   \
        .help = "what one SM of its kernels moves"
#define COPY_TIME(name, library)                                                                   \
    TIME(name "_copy_time", dispatch.library.copy_s),                                              \
        .help = "what an SM takes besides for each copy of a token"
#define RELAY(name, library)                                                                       \
    TIME(name "_relay_latency", dispatch.library.relay_s),                                         \
        .help = "to fill its queues between the network and a domain's links"
#define COLLECTIVE(name, kind)                                                                     \
    EFFICIENCY(name "_efficiency", collective_efficiencies[kind]),                                 \
        .help = "share of the links' rate that it reaches"

const char *const sim_algorithm_names[] = {"auto", "ring", "tree", "nvls", "nvls_tree", NULL};
const char *const sim_protocol_names[] = {"auto", "simple", "ll128", "ll", NULL};
const char *const sim_all_to_all_names[] = {"direct", "pxn", NULL};
static const char *const layout_names[] = {"one", "any", NULL};
static const char *const half_names[] = {"both", "fp16", NULL};
static const char *const attention_names[] = {"all", "vendor", NULL};

const SimKey sim_device_keys[] = {
    {KEY("name", name, TEXT), .help = "a label"},
    {KEY("preset", preset, TEXT),
     .help = "a catalogue platform or a SimGrid file whose device to start from"},
    {FLOPS("flops", flops_per_s),
     .help = "dense bf16 and fp16 peak; in a SimGrid file, the host's speed if absent"},
    {FLOPS("flops_fp32", fp32_flops_per_s), .help = "fp32 peak; flops if absent"},
    {FLOPS("flops_tf32", tf32_flops_per_s), .help = "tf32 peak; flops_fp32 if absent"},
    {FLOPS("flops_fp8", fp8_flops_per_s), .help = "fp8 peak; fp8 is refused if absent"},
    {FLOPS("flops_mxfp8", mxfp8_flops_per_s), .help = "the same for mxfp8"},
    {FLOPS("flops_nvfp4", nvfp4_flops_per_s), .help = "the same for nvfp4"},
    {KEY("fp8_layouts", fp8_layouts, CHOICE), .choices = layout_names,
     .help = "that fp8 matmuls take; with one, the backward pass needs transposed copies"},
    {KEY("half_types", half_types, CHOICE), .choices = half_names,
     .help = "its 16-bit types; with fp16 alone, bf16 is refused and fp16 is the default"},
    {KEY("attention_kernels", attention_kernels, CHOICE), .choices = attention_names,
     .help = "its fused attention; with vendor alone, FlashAttention is refused"},
    {KEY("memory", memory_bytes, NUMBER), .help = "capacity", .min = 1e6, .max = 1e18,
     .unit = SIM_UNIT_BYTES},
    {KEY("runtime_memory", runtime_bytes, NUMBER),
     .help = "what the driver and the libraries take of it", .max = 1e18, .unit = SIM_UNIT_BYTES},
    {KEY("memory_bandwidth", memory_bytes_per_s, NUMBER), .help = "peak", .min = 1e6, .max = 1e21,
     .unit = SIM_UNIT_BYTES_PER_S},
    {POWER("rated_power", rated_power_w), .help = "the power at which the efficiencies hold"},
    {POWER("power_limit", power_limit_w), .help = "a cap below it, which lowers the clock"},
    {POWER("min_power_limit", min_power_limit_w), .help = "the lowest cap that can be set"},
    {POWER("static_power", static_power_w),
     .help = "what memory, links and leakage draw at any clock"},
    {EFFICIENCY("min_voltage_share", min_voltage_share),
     .help = "the cores' lowest voltage, as a share of that at the rated power"},
    {EFFICIENCY("sustained_clock", sustained_clock),
     .help = "share of a short run's arithmetic rate that a long job keeps; 1 if absent"},
    {KEY("attention_relief", attention_relief, NUMBER), .max = 1,
     .help = "share of that loss which attention is spared, as it draws less power than matmuls"},
    {KEY("clock_spread", clock_spread, NUMBER), .max = 1,
     .help = "the slowest of n devices takes 1 + this x ln n times as long over its arithmetic"},
    {EFFICIENCY("matmul_efficiency", matmul_efficiency),
     .help = "share of the peak that full tiles sustain"},
    {EFFICIENCY("fp8_matmul_efficiency", fp8_matmul_efficiency), .help = "the same for fp8"},
    {EFFICIENCY("blockwise_matmul_efficiency", blockwise_matmul_efficiency),
     .help = "the same under the blockwise recipe; fp8_matmul_efficiency if absent"},
    {EFFICIENCY("mxfp8_matmul_efficiency", mxfp8_matmul_efficiency), .help = "the same for mxfp8"},
    {EFFICIENCY("nvfp4_matmul_efficiency", nvfp4_matmul_efficiency), .help = "the same for nvfp4"},
    {EFFICIENCY("unaligned_efficiency", unaligned_efficiency),
     .help = "share of a matmul's rate that is left when its rows are not multiples of 16 bytes"},
    {KEY("accumulation_share", accumulation_share, NUMBER), .max = 1,
     .help = "share of the time to read and write a summed gradient that its matmul does not hide"},
    {EFFICIENCY("scan_efficiency", scan_efficiency),
     .help = "share of a matmul's rate of memory traffic that a chunked scan reaches"},
    {TIME("strided_element_time", strided_element_s),
     .help = "what a compute unit takes for an element of a concatenation or a broadcast"},
    {EFFICIENCY("memory_efficiency", memory_efficiency),
     .help = "share of the bandwidth that a plain copy or sum reaches"},
    {FAMILY_SHARE("matmul_memory", SIM_KERNEL_MATMUL)},
    {"permute_efficiency", SIM_KEY_FREE_FORM, .help = "of older files; dropped, with a note"},
    {FAMILY_SHARE("norm", SIM_KERNEL_NORM)},
    {FAMILY_SHARE("softmax", SIM_KERNEL_SOFTMAX)},
    {FAMILY_SHARE("activation", SIM_KERNEL_ACTIVATION)},
    {FAMILY_SHARE("embedding", SIM_KERNEL_EMBEDDING)},
    {FAMILY_SHARE("optimizer", SIM_KERNEL_OPTIMIZER)},
    {EFFICIENCY("flash1_efficiency", flash1.efficiency),
     .help = "share of the peak in FlashAttention 1, forward, on long sequences and heads of 128"},
    {EFFICIENCY("flash2_efficiency", flash2.efficiency), .help = "the same for FlashAttention 2"},
    {EFFICIENCY("vendor_attention_efficiency", vendor_attention.efficiency),
     .help = "the same for the device's best attention"},
    {EFFICIENCY("attention_backward_efficiency", attention_backward_efficiency),
     .help = "share of attention's forward rate that its backward pass reaches"},
    {STARTUP("flash1", flash1.startup_keys)},
    {STARTUP("flash2", flash2.startup_keys)},
    {STARTUP("vendor_attention", vendor_attention.startup_keys)},
    {TAIL("flash2", flash2.tail_tiles)},
    {TAIL("vendor_attention", vendor_attention.tail_tiles)},
    {KEY("flash1_reload_share", flash1.reload_share, NUMBER), .max = 1,
     .help = "share of its time, at heads of 128, that goes as the square of the head size"},
    {SOFTMAX("flash2", flash2.softmax_share)},
    {SOFTMAX("vendor_attention", vendor_attention.softmax_share)},
    {KEY("head_dim_multiple", head_dim_multiple, COUNT), .min = 1, .max = 4096,
     .help = "attention pads a head to a multiple of this"},
    {KEY("compute_units", compute_units, COUNT), .help = "SMs or cores, each working on one tile",
     .min = 1, .max = 1e6, .fallback = "1"},
    {KEY("tile", tile, COUNT), .help = "side of a matmul's output tile", .min = 1, .max = 4096,
     .fallback = "1"},
    {TIME("tile_latency", tile_latency_s), .help = "time to start a matmul's tile and to store it"},
    {RATE("tile_bandwidth", tile_bytes_per_s),
     .help =
         "the rate at which all units load their tiles' operands; with it, tiles vary in shape"},
    {TIME("kernel_latency", kernel_latency_s), .help = "device time to start and drain a kernel"},
    {TIME("matmul_latency", matmul_latency_s), .help = "what a matmul or attention adds to that"},
    {TIME("collective_latency", collective_latency_s),
     .help = "device time to start and drain a collective or a transfer"},
    {KEY("collective_share", collective_share, NUMBER),
     .help = "share of the device that a running collective takes; at 1 nothing runs beside it",
     .max = 1, .fallback = "0"},
    {EFFICIENCY("overlap_efficiency", overlap_efficiency),
     .help = "share of its rate that a collective keeps while kernels run beside it"},
    {KEY("nccl.algorithm", nccl.algorithm, CHOICE), .choices = sim_algorithm_names,
     .help = "forces one, as NCCL_ALGO does"},
    {KEY("nccl.protocol", nccl.protocol, CHOICE), .choices = sim_protocol_names,
     .help = "forces one, as NCCL_PROTO does"},
    {KEY("nccl.all_to_all", nccl.all_to_all, CHOICE), .choices = sim_all_to_all_names,
     .help = "pxn changes rails over NVLink, not over the spine"},
    {EFFICIENCY("nccl.tree_efficiency", nccl.tree_efficiency),
     .help = "share of the links' rate that trees reach; no trees if absent"},
    {EFFICIENCY("nccl.nvls_efficiency", nccl.nvls_efficiency),
     .help = "the same for reduction in the switch"},
    {EFFICIENCY("nccl.ll_efficiency", nccl.ll_efficiency), .help = "the same for the protocol LL"},
    {EFFICIENCY("nccl.ll128_efficiency", nccl.ll128_efficiency), .help = "the same for LL128"},
    {TIME("nccl.nvls_latency", nccl.nvls_latency_s), .help = "of a reduction in the switch"},
    {TIME("nccl.step_latency", nccl.step_latency_s),
     .help = "what LL128 and Simple add to each step"},
    {KEY("nccl.simple_trips", nccl.simple_trips, NUMBER), .min = 1, .max = 100,
     .help = "a step of Simple over several domains, in latencies of its route"},
    {TIME("nccl.chunk_latency", nccl.chunk_latency_s),
     .help = "filling the pipeline adds sqrt(this x the time on the links)"},
    {RATE("nccl.copy_bandwidth", nccl.copy_bytes_per_s),
     .help = "at which a collective copies a member's own share"},
    {TIME("nccl.peer_latency", nccl.peer_latency_s),
     .help = "what each peer in another domain adds to an all-to-all"},
    {RATE("nccl.peer_bandwidth", nccl.peer_bytes_per_s),
     .help = "the most that a sendrecv over more than two domains reaches"},
    {EFFICIENCY("nccl.light_occupancy", nccl.light_occupancy),
     .help = "the part of collective_share that NVLS, sendrecv and pipeline transfers take"},
    {EFFICIENCY("dispatch_efficiency", dispatch.efficiency),
     .help = "share of the links' rate that DeepEP and HybridEP reach"},
    {TIME("dispatch_latency", dispatch.latency_s),
     .help = "what they take to exchange counts and to meet at a barrier"},
    {SM_RATE("deepep", deepep)},
    {SM_RATE("deepepv2", deepep_v2)},
    {SM_RATE("hybridep", hybridep)},
    {COPY_TIME("deepep", deepep)},
    {COPY_TIME("deepepv2", deepep_v2)},
    {COPY_TIME("hybridep", hybridep)},
    {RELAY("deepep", deepep)},
    {RELAY("deepepv2", deepep_v2)},
    {RELAY("hybridep", hybridep)},
    {KEY("host_devices", host_devices, COUNT), .help = "devices that share one host", .min = 1,
     .max = 1e4, .fallback = "1"},
    {RATE("host_bandwidth", host_link_bytes_per_s),
     .help = "what copies between one device and its host sustain, each way"},
    {KEY("host_memory", host_memory_bytes, NUMBER), .help = "of the whole host", .min = 1e6,
     .max = 1e18, .unit = SIM_UNIT_BYTES},
    {RATE("host_memory_bandwidth", host_memory_bytes_per_s),
     .help = "of the whole host, for reads and writes together"},
    {RATE("host_optimizer_bandwidth", host_cpu_bytes_per_s),
     .help = "the memory traffic that an optimizer sustains on all the host's cores"},
    {RATE("nvme_bandwidth", nvme_bytes_per_s), .help = "of all the host's drives, each way"},
    {KEY("only_precision", only_precision, TEXT),
     .help = "replaces the workload's types, on a device with one"},
    {TIME("launch_time", launch_s), .help = "replaces the framework's launch time"},
    {RATE("packing_bandwidth", packing_bytes_per_s),
     .help = "a matmul first copies its operands at this rate, as on a CPU"},
    {FAMILY("norm", SIM_KERNEL_NORM)},
    {FAMILY("softmax", SIM_KERNEL_SOFTMAX)},
    {FAMILY("activation", SIM_KERNEL_ACTIVATION)},
    {FAMILY("pointwise", SIM_KERNEL_POINTWISE)},
    {FAMILY("embedding", SIM_KERNEL_EMBEDDING)},
    {FAMILY("optimizer", SIM_KERNEL_OPTIMIZER)},
    {COLLECTIVE("all_reduce", SIM_ALL_REDUCE)},
    {COLLECTIVE("all_gather", SIM_ALL_GATHER)},
    {COLLECTIVE("reduce_scatter", SIM_REDUCE_SCATTER)},
    {COLLECTIVE("all_to_all", SIM_ALL_TO_ALL)},
    {COLLECTIVE("broadcast", SIM_BROADCAST)},
    {COLLECTIVE("reduce", SIM_REDUCE)},
    {COLLECTIVE("sendrecv", SIM_SENDRECV)},
    {0},
};

double sim_device_peak_flops_per_s(const SimDevice *device, SimDtype dtype)
{
    if (dtype == SIM_FP8)
        return device->fp8_flops_per_s;
    if (dtype == SIM_MXFP8)
        return device->mxfp8_flops_per_s;
    if (dtype == SIM_NVFP4)
        return device->nvfp4_flops_per_s;
    if (dtype == SIM_TF32 && device->tf32_flops_per_s > 0)
        return device->tf32_flops_per_s;
    if ((dtype == SIM_TF32 || dtype == SIM_FP32) && device->fp32_flops_per_s > 0)
        return device->fp32_flops_per_s;
    return device->flops_per_s;
}

gboolean sim_device_has_type(const SimDevice *device, SimDtype dtype)
{
    return sim_device_peak_flops_per_s(device, dtype) > 0 &&
           (dtype != SIM_BF16 || device->half_types == SIM_HALF_BOTH);
}

gboolean sim_device_has_attention(const SimDevice *device, SimAttentionMethod method)
{
    return device->attention_kernels == SIM_ATTENTION_KERNELS_ALL ||
           (method != SIM_ATTENTION_FLASH1 && method != SIM_ATTENTION_FLASH2);
}

SimDevice sim_unit_device(void)
{
    return (SimDevice){.flops_per_s = 1,
                       .fp8_flops_per_s = 1,
                       .mxfp8_flops_per_s = 1,
                       .nvfp4_flops_per_s = 1,
                       .compute_units = 1,
                       .tile = 1};
}

/* With its unit where that is exact, and NULL if it is absent. The caller frees it. */
static char *format_property(const SimKey *key, gconstpointer field)
{
    if (key->type == SIM_KEY_FREE_FORM)
        return NULL;
    if (key->type == SIM_KEY_TEXT)
        return g_strdup(*(const char *const *)field);
    if (key->type == SIM_KEY_CHOICE)
        return *(const int *)field == 0 ? NULL : g_strdup(key->choices[*(const int *)field]);
    if (key->type == SIM_KEY_COUNT)
        return *(const gint64 *)field == 0 ? NULL
                                           : g_strdup_printf("%" PRId64, *(const gint64 *)field);

    double value = *(const double *)field;
    double read_back = 0;
    SimText rounded = sim_format(value, key->unit);
    gboolean is_exact =
        sim_parse_quantity(rounded.text, key->unit, &read_back) && read_back == value;
    return value == 0 ? NULL : g_strdup(is_exact ? rounded.text : sim_format_exact(value).text);
}

/* A preset has been applied by the time there is a device. */
void sim_device_for_each_property(const SimDevice *device,
                                  void (*visit)(const char *name, const char *text, gpointer data),
                                  gpointer data)
{
    for (const SimKey *key = sim_device_keys; key->name != NULL; key++) {
        g_autofree char *text = format_property(key, (const char *)device + key->offset);
        if (text != NULL && key->offset != offsetof(SimDevice, preset))
            visit(key->name, text, data);
    }
}
