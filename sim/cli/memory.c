/* `shardsim memory` reports the peak memory of a job. */
#include "study/result/memory.h"
#include "cli/command.h"

static SimMemoryRequest request;

static gboolean run(CliArguments *arguments, GError **error)
{
    request.is_brief = !arguments->wants_json;
    return cli_answer(arguments, sim_memory_result(&arguments->sources, &request, error),
                      sim_print_memory);
}

static void add_options(GArray *options)
{
    sim_add_memory_options(options, &request);
}

const CliCommand cli_memory = {
    .name = "memory",
    .operands = "[FILE...]",
    .summary = "Peak memory by stage and by kind, beside DeepSpeed's estimates",
    .example = "workloads/llama3-70b-h100.json --set recompute=selective",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .add_options = add_options,
    .run = run,
};
