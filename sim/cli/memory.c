#include "study/result/memory.h"
#include "cli/command.h"

static SimMemoryRequest request;

static gboolean run(CliArguments *arguments, GError **error)
{
    request.is_brief = !arguments->wants_json;
    return cli_answer(arguments, sim_memory_result(&arguments->sources, &request, error),
                      sim_print_memory);
}

static const SimOption table[] = {
    {"total-params", "N", "For DeepSpeed's estimates, in place of a model; such as 2851e6",
     .text = &request.total_params},
    {"largest-layer-params", "N", "The most parameters that one module owns directly",
     .text = &request.largest_layer_params},
    {"gpus-per-node", "N", "For the estimates; the job's if absent, or 1",
     .text = &request.gpus_per_node},
    {"nodes", "N", "For the estimates; the job's if absent, or 1", .text = &request.nodes},
    {"buffer-factor", "F", "DeepSpeed's margin on the host's memory; 1.5 if absent",
     .text = &request.buffer_factor},
    {0},
};

const CliCommand cli_memory = {
    .name = "memory",
    .operands = "[FILE...]",
    .summary = "Peak memory by stage and by kind, beside DeepSpeed's estimates",
    .example = "workloads/llama3-70b-h100.json --set recompute=selective",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = table,
    .run = run,
};
