#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "report/text/schedule.h"
#include "study/result/schedule.h"

static struct {
    char *rank, *chakra_prefix;
} options;

/* The JSON of a listing has an operation on each line. */
static void print_json_start(GString *out, const cJSON *result)
{
    g_autofree char *text = sim_json_print(result);
    sim_print(out, "%.*s,\"operations\":[", (int)strlen(text) - 1, text);
}

static void print_json_operation(const cJSON *operation, gboolean is_first)
{
    g_autofree char *text = sim_json_print(operation);
    printf("%s\n%s", is_first ? "" : ",", text);
}

/* The operations are streamed, since there can be millions. */
static void print_listing(const SimExperiment *experiment, guint rank, gboolean wants_json)
{
    g_autoptr(cJSON) result = sim_schedule_result(experiment, rank, !wants_json);
    cli_print_text(result, wants_json ? print_json_start : sim_print_schedule_start);
    SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
    while (sim_cursor_next(&at) && !ferror(stdout)) {
        g_autoptr(cJSON) operation = sim_schedule_operation(experiment->schedule, &at);
        if (wants_json)
            print_json_operation(operation, at.n_visited == 1);
        else
            cli_print_text(operation, sim_print_operation);
    }
    if (wants_json)
        printf("\n]}\n");
    else
        cli_print_text(result, sim_print_schedule_end);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, NULL, error);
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
    print_listing(experiment, (guint)rank, arguments->wants_json);
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"rank", 0, 0, G_OPTION_ARG_FILENAME, &options.rank, "The rank to list; 0 if absent", "N"},
    {"chakra", 0, 0, G_OPTION_ARG_FILENAME, &options.chakra_prefix,
     "Write PREFIX.RANK.et, Chakra traces, for every rank or for --rank", "PREFIX"},
    {0},
};

const CliCommand cli_schedule = {
    .name = "schedule",
    .operands = "FILE...",
    .summary = "List one rank's kernels, collectives and waits, or export all ranks'",
    .example = "workloads/small-pipeline.json --rank 2",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
