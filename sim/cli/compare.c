/* `shardsim compare` sets two timelines against each other. */
#include "cli/files.h"
#include "study/compare/result.h"
#include "trace/import.h"

static SimComparisonRequest request = {.step = -1};
static const char *report_path;

/* A trace, or a folder, that --trace did not write. */
static gboolean is_profile(const char *path)
{
    return sim_is_trace(path) && sim_trace_format_of(path) != &sim_format_timeline;
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (cli_count_operands(arguments) != 2)
        return sim_refuse(
            error,
            "name two traces, from PyTorch's profiler or the --trace option of run or replay");
    char **paths = arguments->sources.files;
    gboolean has_profile = is_profile(paths[0]) || is_profile(paths[1]);
    if (has_profile && request.trace_path != NULL)
        return sim_refuse(error, "--trace: needs two timelines from --trace; turn the profile into "
                                 "one with `shardsim run PROFILE --trace OUT`");
    if (!has_profile && request.step >= 0)
        return sim_refuse(error, "--step: is for traces of PyTorch's profiler; remove it");
    request.paths[0] = paths[0];
    request.paths[1] = paths[1];
    request.draws_timeline = report_path != NULL;
    g_autoptr(SimOutput) page = NULL;
    if (!cli_open_file(arguments, report_path, &page, error))
        return FALSE;
    g_autoptr(cJSON) result =
        (has_profile ? sim_compare_profiles : sim_compare_recordings)(&request, error);
    return result != NULL &&
           cli_write_page(page, report_path, result, sim_print_comparison_page, error) &&
           cli_answer(arguments, g_steal_pointer(&result), sim_print_comparison);
}

static const SimOption table[] = {
    {"report", "OUT.html", "Write one page with the differences and both timelines",
     .text = &report_path},
    {"trace", "OUT", "Write both timelines into one file for Perfetto",
     .text = &request.trace_path},
    {"step", "N", "One step of a PyTorch profile; the mean of all if absent",
     .count = &request.step, 0, G_MAXINT32},
    {0},
};

const CliCommand cli_compare = {
    .name = "compare",
    .operands = "A B",
    .summary = "Show where two timelines differ, simulated or measured",
    .example = "simulated.json measured.json --trace both.json",
    .options = table,
    .run = run,
};
