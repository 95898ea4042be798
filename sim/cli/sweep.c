/* `shardsim sweep` simulates a grid of settings, and writes its table and page. */
#include <stdio.h>
#include <string.h>

#include "cli/endings.h"
#include "cli/files.h"
#include "cli/terminal.h"
#include "search/result.h"

static SimSweepOptions sweep = {.workers.show_progress = cli_draw_progress};
static const char *csv_path, *report_path;

/* With a result on each line. A large sweep is not copied once more to be printed. */
static void print_json(cJSON *sweep)
{
    g_autoptr(cJSON) results = cJSON_DetachItemFromObject(sweep, "results");
    g_autofree char *head = sim_json_print(sweep);
    printf("%.*s,\"results\":[", (int)strlen(head) - 1, head);
    for (const cJSON *result = results->child; result != NULL; result = result->next)
        printf("\n%s%s", result->valuestring, result->next != NULL ? "," : "");
    printf("\n]}\n");
    cJSON_Delete(sweep);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    gboolean prints_csv = g_strcmp0(csv_path, "-") == 0;
    if (arguments->wants_json && prints_csv)
        return sim_refuse(error, "--csv: --json has standard output; name a file");
    g_autoptr(SimOutput) csv = NULL;
    g_autoptr(SimOutput) page = NULL;
    if (!cli_open_file(arguments, prints_csv ? NULL : csv_path, &csv, error) ||
        !cli_open_file(arguments, report_path, &page, error))
        return FALSE;
    sweep.stops = cli_defer_interruption();
    cJSON *result = sim_sweep_result(&arguments->sources, &sweep, error);
    if (result == NULL)
        return FALSE;
    if (*error == NULL && cli_write_file(csv, result, sim_print_sweep_csv, error))
        cli_write_file(page, result, sim_print_sweep_page, error);

    /* The rows are printed also after a failure, as they hold its reasons or the work so far. */
    if (*error != NULL)
        cli_add_error(result, *error);
    if (arguments->wants_json)
        print_json(result);
    else
        cli_answer(arguments, result, prints_csv ? sim_print_sweep_csv : sim_print_sweep);
    return *error == NULL;
}

static void add_options(GArray *options)
{
    sim_add_sweep_options(options, &sweep);
}

static const SimOption table[] = {
    {"csv", "OUT.csv", "Write the table for a spreadsheet; - prints it", .text = &csv_path},
    {"report", "OUT.html", "Write a page with plots", .text = &report_path},
    {0},
};

const CliCommand cli_sweep = {
    .name = "sweep",
    .operands = "FILE... --vary KEY=A,B,C",
    .summary = "Simulate every combination of some keys' values",
    .example = "workloads/llama3-70b-h100.json --vary micro_batch=1,2 --vary recompute=none,full",
    .takes_platform = TRUE,
    .simulates = TRUE,
    .takes_workload = TRUE,
    .add_options = add_options,
    .options = table,
    .run = run,
};
