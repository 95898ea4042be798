/* `shardsim search` finds the fastest layouts, and writes the winner. */
#include "cli/files.h"
#include "cli/terminal.h"
#include "search/result.h"

static SimSearchOptions search = {.workers.show_progress = cli_draw_progress};
static const char *output_path, *export_path;

static gboolean write_winner(cJSON *result, SimOutput *workload, SimOutput *export, GError **error)
{
    if (sim_length_at(result, "results") > 0)
        return cli_write_file(workload, result, sim_print_winner, error) &&
               cli_write_file(export, result, sim_print_export, error);
    if (workload != NULL || export != NULL)
        cJSON_AddItemToArray(cJSON_GetObjectItem(result, "notes"),
                             cJSON_CreateString("there is no winner, so no file is written"));
    return TRUE;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    g_autoptr(SimOutput) workload = NULL;
    g_autoptr(SimOutput) export = NULL;
    if (!cli_check_workload(arguments, error) ||
        !cli_open_file(arguments, output_path, &workload, error) ||
        !cli_open_file(arguments, export_path, &export, error))
        return FALSE;
    search.needs_export = export_path != NULL;
    g_autoptr(cJSON) result = sim_search_result(&arguments->sources, &search, error);
    return result != NULL && write_winner(result, workload, export, error) &&
           cli_answer(arguments, g_steal_pointer(&result), sim_print_search);
}

static void add_options(GArray *options)
{
    sim_add_search_options(options, &search);
}

static const SimOption table[] = {
    {"output", "OUT.json", "Write the winner as a workload", .text = &output_path, .letter = 'o'},
    {"export", "OUT", "Write it as Megatron flags or a DeepSpeed config", .text = &export_path},
    {0},
};

const CliCommand cli_search = {
    .name = "search",
    .operands = "FILE... --devices N",
    .summary = "Find the fastest layouts that fit; keys given with --set stay fixed",
    .example = "workloads/llama3-70b-h100.json --devices 512 -o best.json",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .add_options = add_options,
    .options = table,
    .run = run,
};
