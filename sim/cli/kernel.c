/* `shardsim kernel` times one kernel, or a file of them. */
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

#define FIELD(name) ((const char **)&options.texts[SIM_FIELD_##name])

static const SimOption table[] = {
    {"dtype", "TYPE", "The operands' type; bf16 if absent", .text = FIELD(DTYPE)},
    {"direction", "forward|backward", "Forward if absent", .text = FIELD(DIRECTION)},
    {"bytes", "SIZE", "Memory traffic; each operand and result once if absent",
     .text = FIELD(BYTES)},
    {"recipe", "tensorwise|blockwise", "An fp8 matmul's; tensorwise if absent",
     .text = FIELD(RECIPE)},
    {"method", "flash1|flash2|vendor", "Attention's; vendor if absent", .text = FIELD(METHOD)},
    {"kv-heads", "N", "Attention's; the heads if absent", .text = FIELD(KV_HEADS)},
    {"value-dim", "N", "Attention's; the head size if absent", .text = FIELD(VALUE_DIM)},
    {"window", "N", "The most keys that a query of causal attention sees", .text = FIELD(WINDOW)},
    {"keys", "N", "Attention without a mask, over this many keys", .text = FIELD(KEYS)},
    {0},
};

const CliCommand cli_kernel = {
    .name = "kernel",
    .operands =
        "matmul [BATCHx]MxNxK | attention BATCHxHEADSxSEQxDIM | NAME ROWSxCOLUMNS | FILE.csv",
    .summary = "Time one kernel by itself, or a CSV file of them",
    .example = "matmul 4096x4096x8192 --platform dgx-h100",
    .takes_platform = TRUE,
    .options = table,
    .run = run,
};
