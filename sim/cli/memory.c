#include "study/result/memory.h"
#include "cli/command.h"

static SimMemoryRequest request;

static gboolean run(CliArguments *arguments, GError **error)
{
    request.is_brief = !arguments->wants_json;
    return cli_answer(arguments, sim_memory_result(&arguments->sources, &request, error),
                      sim_print_memory);
}

static const GOptionEntry entries[] = {
    {"total-params", 0, 0, G_OPTION_ARG_FILENAME, &request.total_params,
     "For DeepSpeed's estimates, in place of a model; such as 2851e6", "N"},
    {"largest-layer-params", 0, 0, G_OPTION_ARG_FILENAME, &request.largest_layer_params,
     "The most parameters that one module owns directly", "N"},
    {"gpus-per-node", 0, 0, G_OPTION_ARG_FILENAME, &request.gpus_per_node,
     "For the estimates; the job's if absent, or 1", "N"},
    {"nodes", 0, 0, G_OPTION_ARG_FILENAME, &request.nodes,
     "For the estimates; the job's if absent, or 1", "N"},
    {"buffer-factor", 0, 0, G_OPTION_ARG_FILENAME, &request.buffer_factor,
     "DeepSpeed's margin on the host's memory; 1.5 if absent", "F"},
    {0},
};

const CliCommand cli_memory = {
    .name = "memory",
    .operands = "[FILE...]",
    .summary = "Peak memory by stage and by kind, beside DeepSpeed's estimates",
    .example = "workloads/llama3-70b-h100.json --set recompute=selective",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
