#include <string.h>

#include "cli/command.h"
#include "input/formats/kernel_list.h"
#include "study/machine.h"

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

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(GArray) kernels = g_array_new(FALSE, TRUE, sizeof(SimKernel));
    gboolean is_list = cli_count_operands(arguments) == 1;
    return read_kernels(arguments, kernels, error) &&
           cli_answer(arguments, sim_kernel_result(&arguments->sources, kernels, is_list, error),
                      sim_print_kernels);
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
