/* `shardsim memory` reports the peak memory of a job. */
#include "study/result/memory.h"
#include "cli/command.h"
#include "search/remedies/result.h"

static SimMemoryRequest request;
static gboolean skips_remedies;

static gboolean run(CliArguments *arguments, GError **error)
{
    request.is_brief = !arguments->wants_json;
    cJSON *result = sim_memory_result(&arguments->sources, &request, error);
    if (!skips_remedies)
        sim_result_add_remedies(result, &arguments->sources);
    return cli_answer(arguments, result, sim_print_memory);
}

static void add_options(GArray *options)
{
    const SimOption table[] = {
        {"no-remedies", NULL, "Do not look for changes that would make the job fit",
         .flag = &skips_remedies},
        {0},
    };
    sim_add_memory_options(options, &request);
    sim_options_add(options, table);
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
