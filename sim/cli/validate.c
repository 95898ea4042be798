#include "cli/command.h"
#include "cli/progress.h"
#include "cli/scores.h"
#include "core/io/text.h"
#include "search/tasks.h"
#include "study/result/run.h"

enum { DEFAULT_WORST = 5 };

static struct {
    char *jobs, *worst;
    char **sources;
} options;

typedef struct {
    const SimSources *overrides;
    GPtrArray *runs;
    guint n_done;
    SimWorkers workers;
} Validation;

static cJSON *predict(guint task, gpointer data, GError **error)
{
    const Validation *validation = data;
    const SimMeasuredRun *run = validation->runs->pdata[task];
    SimSources sources = {.object = run->workload,
                          .object_origin = run->place,
                          .platform = validation->overrides->platform,
                          .assignments = validation->overrides->assignments};
    g_autoptr(SimExperiment) experiment = sim_experiment_load(&sources, error);
    return experiment != NULL ? sim_predict(experiment, error) : NULL;
}

static void record(guint task, cJSON *answer, const char *reason, gpointer data)
{
    Validation *validation = data;
    SimMeasuredRun *run = validation->runs->pdata[task];
    run->predicted = answer;
    run->refusal = reason != NULL ? sim_text_join_lines(g_strdup(reason)) : NULL;
    sim_workers_report(&validation->workers, ++validation->n_done, validation->runs->len, "runs");
}

/* An option or a column that no run accepts is bad input, and no score of 100%. */
static gboolean check_any_accepted(const GPtrArray *runs, gboolean has_overrides, GError **error)
{
    const char *blame = NULL;
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (run->refusal == NULL)
            return TRUE;
        if (blame == NULL &&
            (run->is_row || (has_overrides && !g_str_has_prefix(run->refusal, run->place))))
            blame = run->refusal;
    }
    return blame == NULL || sim_refuse(error, "%s", blame);
}

static gboolean validate(CliArguments *arguments, GError **error)
{
    SimWorkers workers;
    gint64 n_worst = DEFAULT_WORST;
    if (!cli_set_up_workers(options.jobs, &workers, error) ||
        (options.worst && !cli_parse_count("--worst", options.worst, 0, G_MAXINT, &n_worst, error)))
        return FALSE;
    if (cli_count_operands(arguments) == 0)
        return sim_refuse(error, "no runs; name a file, or see `%s --help`", g_get_prgname());
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) runs = sim_measured_runs_load(arguments->sources.files, notes, error);
    if (runs == NULL || (options.sources && !sim_measured_runs_keep(runs, options.sources, error)))
        return FALSE;

    Validation validation = {&arguments->sources, runs, 0, workers};
    sim_workers_report(&workers, 0, runs->len, "runs");
    if (!sim_tasks_run(
            &(SimTasks){runs->len, sim_workers_count(&workers), predict, record, &validation, NULL},
            error))
        return FALSE;
    const SimSources *given = &arguments->sources;
    if (!check_any_accepted(runs, given->platform != NULL || given->assignments != NULL, error))
        return FALSE;
    if (arguments->wants_json) {
        cli_print_scores_json(runs, (guint)n_worst, notes);
    } else {
        cli_print_scores(runs, (guint)n_worst);
        cli_print_notes(notes);
    }
    return TRUE;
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
    .run = validate,
};
