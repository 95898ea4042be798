/* `shardsim validate` sets predictions against measured runs. */
#include "cli/command.h"
#include "cli/terminal.h"
#include "fit/results.h"

enum { DEFAULT_WORST = 5 };

static SimValidationOptions options = {.n_worst = DEFAULT_WORST,
                                       .workers.show_progress = cli_draw_progress};

static gboolean run(CliArguments *arguments, GError **error)
{
    if (cli_count_operands(arguments) == 0)
        return sim_refuse(error, "no runs; name a file, or see `%s --help`", g_get_prgname());
    return cli_answer(arguments, sim_validation_result(&arguments->sources, &options, error),
                      sim_print_validation);
}

static const SimOption table[] = {
    {"source", "NAME", "Only the runs of this source; may repeat", .list = &options.sources},
    {"worst", "N", "List this many of the largest errors; 5 if absent", .count = &options.n_worst,
     0, G_MAXINT},
    {"jobs", "N", "Runs to simulate at a time; one a core if absent",
     .count = &options.workers.n_jobs, 1, SIM_MAX_JOBS, .letter = 'j'},
    {0},
};

const CliCommand cli_validate = {
    .name = "validate",
    .operands = "RUNS.jsonl|RUNS.csv...",
    .summary = "Set predictions against measured runs",
    .example = "traces/runs/torchtitan.jsonl --worst 10",
    .takes_platform = TRUE,
    .options = table,
    .run = run,
};
