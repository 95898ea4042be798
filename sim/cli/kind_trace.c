#include <stdio.h>

#include "cli/command.h"
#include "cli/kinds.h"
#include "trace/import.h"

static void print_job(const SimExperiment *experiment)
{
    const SimImport *import = experiment->plan;
    guint n_ranks = experiment->schedule->n_ranks;
    printf("# trace     %s: %u file%s, %s rank%s", import->format, import->n_files,
           import->n_files > 1 ? "s" : "", sim_format_count(n_ranks).text, n_ranks > 1 ? "s" : "");
    if (import->device != NULL)
        printf(", on %s", import->device);
    printf("\n");
    if (import->n_steps > 1)
        printf("# steps     %u of the profiler, which count as one step below\n", import->n_steps);
}

static void print_plan(const SimExperiment *experiment)
{
    const SimImport *import = experiment->plan;
    printf("\nThe trace\n");
    if (import->span_s > 0)
        printf("  %-18s%10s\n", "recorded span", sim_format_seconds(import->span_s).text);
    if (import->peak_bytes > 0)
        printf("  %-18s%10s\n", "peak allocated", sim_format_bytes(import->peak_bytes).text);
    printf("  %-18s%10s timed on the platform, %s as recorded\n", "collectives",
           sim_format_count(import->n_retimed).text, sim_format_count(import->n_kept).text);
}

static void add_plan(cJSON *root, const SimExperiment *experiment)
{
    const SimImport *import = experiment->plan;
    cJSON *trace = cJSON_AddObjectToObject(root, "trace");
    cJSON_AddStringToObject(trace, "format", import->format);
    cJSON_AddNumberToObject(trace, "files", import->n_files);
    cJSON_AddItemToObject(trace, "device",
                          import->device ? cJSON_CreateString(import->device) : cJSON_CreateNull());
    cli_add_if_known(trace, "span_s", import->span_s);
    cli_add_if_known(trace, "profiler_steps", import->n_steps);
    cli_add_if_known(trace, "peak_bytes", import->peak_bytes);
    cJSON_AddNumberToObject(trace, "collectives_retimed", import->n_retimed);
    cJSON_AddNumberToObject(trace, "collectives_as_recorded", import->n_kept);
}

const CliKind cli_kind_trace = {
    .print_job = print_job,
    .print_plan = print_plan,
    .add_plan = add_plan,
};
