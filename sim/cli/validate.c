#include "cli/command.h"
#include "cli/terminal.h"
#include "fit/results.h"

enum { DEFAULT_WORST = 5 };

static struct {
    char *jobs, *worst;
    char **sources;
} options;

static gboolean run(CliArguments *arguments, GError **error)
{
    SimWorkers workers;
    gint64 n_worst = DEFAULT_WORST;
    if (!sim_parse_jobs(options.jobs, &workers, error) ||
        !sim_parse_count("--worst", options.worst, 0, G_MAXINT, &n_worst, error))
        return FALSE;
    if (cli_count_operands(arguments) == 0)
        return sim_refuse(error, "no runs; name a file, or see `%s --help`", g_get_prgname());
    workers.show_progress = cli_draw_progress;
    SimValidationOptions validation = {options.sources, (guint)n_worst, workers};
    return cli_answer(arguments, sim_validation_result(&arguments->sources, &validation, error),
                      sim_print_validation);
}

static const GOptionEntry entries[] = {
    {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options.sources,
     "Only the runs of this source; may repeat", "NAME"},
    {"worst", 0, 0, G_OPTION_ARG_FILENAME, &options.worst,
     "List this many of the largest errors; 5 if absent", "N"},
    {"jobs", 'j', 0, G_OPTION_ARG_FILENAME, &options.jobs,
     "Runs to simulate at a time; one a core if absent", "N"},
    {0},
};

const CliCommand cli_validate = {
    .name = "validate",
    .operands = "RUNS.jsonl|RUNS.csv...",
    .summary = "Set predictions against measured runs",
    .example = "traces/runs/torchtitan.jsonl --worst 10",
    .takes_platform = TRUE,
    .options = entries,
    .run = run,
};
