/* `shardsim schedule` lists one rank's operations, or writes Chakra traces. */
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "study/result/schedule.h"

static struct {
    const char *rank, *chakra_prefix;
} options;

/* @separator points to what comes before the line. */
static gboolean print_json_line(const cJSON *operation, gpointer separator)
{
    char *text = cJSON_PrintUnformatted(operation);
    printf("%s\n%s", *(const char **)separator, text);
    cJSON_free(text);
    *(const char **)separator = ",";
    return !ferror(stdout);
}

/* The operations are streamed, a line each, since there can be millions. */
static void print_json(const SimExperiment *experiment, guint rank)
{
    g_autoptr(cJSON) result = sim_schedule_result(experiment, rank, FALSE);
    g_autofree char *text = sim_json_print(result);
    printf("%.*s,\"operations\":[", (int)strlen(text) - 1, text);
    sim_visit_operations(experiment->schedule, rank, print_json_line, &(const char *){""});
    printf("\n]}\n");
}

static gboolean print_line(const cJSON *operation, gpointer line)
{
    sim_print_operation(g_string_truncate(line, 0), operation);
    return fputs(((GString *)line)->str, stdout) >= 0;
}

static void print_text(const SimExperiment *experiment, guint rank)
{
    g_autoptr(cJSON) result = sim_schedule_result(experiment, rank, TRUE);
    g_autoptr(GString) line = g_string_new("");
    cli_print_text(result, sim_print_schedule_start);
    sim_visit_operations(experiment->schedule, rank, print_line, line);
    cli_print_text(result, sim_print_schedule_end);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, error);
    if (experiment == NULL)
        return FALSE;
    guint n_ranks = experiment->schedule->n_ranks;
    gint64 rank = 0;
    if (!sim_parse_count("--rank", options.rank, 0, n_ranks - 1, &rank, error))
        return FALSE;
    if (options.chakra_prefix != NULL)
        return cli_answer(arguments,
                          sim_chakra_result(experiment, options.chakra_prefix, (guint)rank,
                                            options.rank != NULL ? 1 : n_ranks, error),
                          sim_print_chakra_files);
    (arguments->wants_json ? print_json : print_text)(experiment, (guint)rank);
    return TRUE;
}

static const SimOption table[] = {
    {"rank", "N", "The rank to list; 0 if absent", .text = &options.rank},
    {"chakra", "PREFIX", "Write PREFIX.RANK.et, Chakra traces, for every rank or for --rank",
     .text = &options.chakra_prefix},
    {0},
};

const CliCommand cli_schedule = {
    .name = "schedule",
    .operands = "FILE...",
    .summary = "List one rank's kernels, collectives and waits, or export all ranks'",
    .example = "workloads/small-pipeline.json --rank 2",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = table,
    .run = run,
};
