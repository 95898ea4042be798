#include "cli/prediction.h"

static CliPredictionOptions options;

static gboolean run(CliArguments *arguments, GError **error)
{
    if (options.trace_ranks != NULL && options.trace_path == NULL && options.kineto_folder == NULL)
        return sim_refuse(error, "--trace-ranks: needs a trace; add --trace OUT.json");
    options.wants_json = arguments->wants_json;
    g_autoptr(SimExperiment) experiment = cli_load_experiment(arguments, NULL, error);
    return experiment != NULL && cli_predict(experiment, &options, error);
}

static const GOptionEntry entries[] = {
    {"explain", 0, 0, G_OPTION_ARG_NONE, &options.explains,
     "Add the critical path, what each resource is worth and the busiest links", NULL},
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &options.report_path,
     "Explain, and write it all as one page with a timeline", "OUT.html"},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_path,
     "Write a timeline for Perfetto, gzipped if it ends in .gz", "OUT"},
    {"kineto", 0, 0, G_OPTION_ARG_FILENAME, &options.kineto_folder,
     "Write a PyTorch profiler trace of each rank, for Holistic Trace Analysis", "FOLDER"},
    {"trace-ranks", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_ranks,
     "The ranks in them; if absent, one of each class, or all for --kineto", "all|0,8-15"},
    {"no-fold", 0, 0, G_OPTION_ARG_NONE, &options.no_fold,
     "Simulate every rank: slower, with the same answer", NULL},
    {0},
};

const CliCommand cli_run = {
    .name = "run",
    .operands = "FILE...",
    .summary = "Simulate a step: whether it fits, how long it takes and where the time goes",
    .example = "workloads/llama3-70b-h100.json --set parallel.dp=16 --trace step.json.gz",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
