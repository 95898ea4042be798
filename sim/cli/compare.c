#include "cli/files.h"
#include "study/compare/result.h"
#include "trace/import.h"

static struct {
    char *report_path, *trace_path, *step;
} options;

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
    if (has_profile && options.trace_path != NULL)
        return sim_refuse(error, "--trace: needs two timelines from --trace; turn the profile into "
                                 "one with `shardsim run PROFILE --trace OUT`");
    if (!has_profile && options.step != NULL)
        return sim_refuse(error, "--step: is for traces of PyTorch's profiler; remove it");
    SimComparisonRequest request = {
        {paths[0], paths[1]}, -1, options.trace_path, options.report_path != NULL};
    g_autoptr(SimOutput) page = NULL;
    if (!sim_parse_count("--step", options.step, 0, G_MAXINT32, &request.step, error) ||
        !cli_open_file(arguments, options.report_path, &page, error))
        return FALSE;
    g_autoptr(cJSON) result =
        (has_profile ? sim_compare_profiles : sim_compare_recordings)(&request, error);
    return result != NULL &&
           cli_write_page(page, options.report_path, result, sim_print_comparison_page, error) &&
           cli_answer(arguments, g_steal_pointer(&result), sim_print_comparison);
}

static const GOptionEntry entries[] = {
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &options.report_path,
     "Write one page with the differences and both timelines", "OUT.html"},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_path,
     "Write both timelines into one file for Perfetto", "OUT"},
    {"step", 0, 0, G_OPTION_ARG_FILENAME, &options.step,
     "One step of a PyTorch profile; the mean of all if absent", "N"},
    {0},
};

const CliCommand cli_compare = {
    .name = "compare",
    .operands = "A B",
    .summary = "Show where two timelines differ, simulated or measured",
    .example = "simulated.json measured.json --trace both.json",
    .options = entries,
    .run = run,
};
