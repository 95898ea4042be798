#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cost/kernel_time.h"
#include "input/formats/kernel_list.h"
#include "input/load.h"
#include "platform/platform.h"

static SimKernelFields options;

static gboolean read_kernels(const CliArguments *arguments, GArray *kernels, GError **error)
{
    char **words = arguments->sources.files;
    guint n_words = cli_count_operands(arguments);
    if (n_words == 1 && strpbrk(words[0], "./") != NULL)
        return sim_kernel_list_load(words[0], &options, kernels, error);
    if (n_words != 2)
        return sim_refuse(error, "name a kernel and its shape, such as matmul 4096x4096x8192, or a "
                                 "file of them, such as kernels.csv");
    SimKernelFields fields = options;
    fields.texts[SIM_FIELD_KERNEL] = words[0];
    fields.texts[SIM_FIELD_SHAPE] = words[1];
    g_array_set_size(kernels, 1);
    return sim_kernel_parse(&fields, &g_array_index(kernels, SimKernel, 0), error);
}

static gboolean check_device(const SimPlatform *platform, const GArray *kernels, GError **error)
{
    const SimDevice *device = sim_platform_device(platform, 0);
    for (guint i = 0; i < kernels->len; i++) {
        const SimKernel *kernel = &g_array_index(kernels, SimKernel, i);
        gboolean has_arithmetic = sim_kernel_flops(kernel) > 0;
        if (has_arithmetic && sim_device_peak_flops_per_s(device, kernel->dtype) == 0)
            return sim_refuse(error,
                              "%s has no %s peak; choose another dtype, or set " SIM_DEVICE_PREFIX
                              "flops%s",
                              platform->name, sim_dtype_names[kernel->dtype],
                              kernel->dtype == SIM_FP8 ? "_fp8" : "");
        if (!has_arithmetic && sim_kernel_bytes_per_s(device, sim_kernel_family(kernel)) == 0)
            return sim_refuse(error,
                              "%s gives no memory bandwidth, which is all that %s needs; "
                              "set " SIM_DEVICE_PREFIX "memory_bandwidth",
                              platform->name, sim_function_name(kernel->function));
    }
    if (platform->devices->len > 1)
        sim_note(platform->notes, "the devices of %s differ; these times are for rank 0's",
                 platform->name);
    return TRUE;
}

static void print_text(const SimPlatform *platform, const GArray *kernels)
{
    printf("# %s\n# one device of %s\n#\n", PACKAGE_STRING, platform->name);
    printf("#%11s%12s%10s  kernel\n#%11s%12s%10s\n", "time", "rate", "traffic", "(us)", "(TFLOP/s)",
           "(GB/s)");
    for (guint i = 0; i < kernels->len; i++) {
        const SimKernel *kernel = &g_array_index(kernels, SimKernel, i);
        double time_s = sim_kernel_time_s(sim_platform_device(platform, 0), kernel);
        printf("%12.2f%12.2f%10.1f  %s%s\n", time_s * 1e6, sim_kernel_flops(kernel) / time_s / 1e12,
               (double)kernel->traffic_bytes / time_s / 1e9, sim_kernel_describe(kernel).text,
               kernel->is_backward ? " backward" : "");
    }
}

static cJSON *to_json(const SimPlatform *platform, const GArray *kernels, gboolean is_list)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "platform", platform->name);
    cJSON *rows = is_list ? cJSON_AddArrayToObject(root, "results") : NULL;
    for (guint i = 0; i < kernels->len; i++) {
        const SimKernel *kernel = &g_array_index(kernels, SimKernel, i);
        cJSON *row = is_list ? cli_append_object(rows) : root;
        cJSON_AddStringToObject(row, "kernel", sim_kernel_describe(kernel).text);
        cJSON_AddBoolToObject(row, "backward", kernel->is_backward);
        cJSON_AddNumberToObject(row, "time_s",
                                sim_kernel_time_s(sim_platform_device(platform, 0), kernel));
        cJSON_AddNumberToObject(row, "flops", sim_kernel_flops(kernel));
        cJSON_AddNumberToObject(row, "bytes", (double)kernel->traffic_bytes);
    }
    cli_add_notes(root, platform->notes);
    return root;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(GArray) kernels = g_array_new(FALSE, TRUE, sizeof(SimKernel));
    if (!read_kernels(arguments, kernels, error))
        return FALSE;

    SimSources sources = {.platform = arguments->sources.platform,
                          .assignments = arguments->sources.assignments};
    g_autoptr(SimWorkload) workload = sim_workload_load_platform(&sources, error);
    g_autoptr(SimPlatform) platform =
        workload != NULL ? sim_platform_open(&workload->platform, 1, workload->notes, error) : NULL;
    if (platform == NULL || !check_device(platform, kernels, error))
        return FALSE;

    if (arguments->wants_json) {
        cli_print_json(to_json(platform, kernels, cli_count_operands(arguments) == 1));
    } else {
        print_text(platform, kernels);
        cli_print_notes(workload->notes);
    }
    return TRUE;
}

#define OPTION(name, field) name, 0, 0, G_OPTION_ARG_FILENAME, &options.texts[SIM_FIELD_##field]

static const GOptionEntry entries[] = {
    {OPTION("dtype", DTYPE), "The operands' type; bf16 if absent", "TYPE"},
    {OPTION("direction", DIRECTION), "Forward if absent", "forward|backward"},
    {OPTION("bytes", BYTES), "Memory traffic; each operand and result once if absent", "SIZE"},
    {OPTION("method", METHOD), "Attention's; vendor if absent", "flash1|flash2|vendor"},
    {OPTION("kv-heads", KV_HEADS), "Attention's; the heads if absent", "N"},
    {OPTION("value-dim", VALUE_DIM), "Attention's; the head size if absent", "N"},
    {OPTION("window", WINDOW), "The most keys that a query of causal attention sees", "N"},
    {OPTION("keys", KEYS), "Attention without a mask, over this many keys", "N"},
    {0},
};

const CliCommand cli_kernel = {
    .name = "kernel",
    .operands =
        "matmul [BATCHx]MxNxK | attention BATCHxHEADSxSEQxDIM | NAME ROWSxCOLUMNS | FILE.csv",
    .summary = "Time one kernel by itself, or a CSV file of them",
    .example = "matmul 4096x4096x8192 --platform dgx-h100",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
