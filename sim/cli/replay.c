#include "cli/files.h"
#include "study/replay_results.h"
#include "study/result/run.h"

#define DEFAULT_TIMES_PATH "kernel-times.json"

static struct {
    char *backend, *trace_path, *steps, *warmup, *timeout, *solo, *times_path, *schedule_path,
        *worker_path;
    gboolean keeps_all, explains;
} options;

static gboolean read_options(SimReplayOptions *replay, GError **error)
{
    gint64 timeout_s = SIM_DEFAULT_TIMEOUT_S;
    *replay =
        (SimReplayOptions){sim_find_backend(options.backend, error), options.worker_path,
                           SIM_DEFAULT_WARMUP, SIM_DEFAULT_STEPS, .keeps_all = options.keeps_all};
    if (replay->backend == NULL ||
        !sim_parse_count("--steps", options.steps, 1, 10000, &replay->n_steps, error) ||
        !sim_parse_count("--warmup", options.warmup, 0, 10000, &replay->n_warmup, error) ||
        !sim_parse_count("--timeout", options.timeout, 1, 1000000, &timeout_s, error))
        return FALSE;
    replay->timeout_s = (double)timeout_s;

    if (options.times_path != NULL && options.solo == NULL)
        return sim_refuse(error, "--output: kernel times are kept only by --solo; add --solo RANK");
    if (options.explains && options.solo == NULL && options.schedule_path == NULL &&
        options.trace_path == NULL)
        return sim_refuse(error, "--explain: reads the measured timeline; add --trace OUT.json");
    if (options.schedule_path != NULL &&
        (options.solo || options.trace_path || options.steps || options.warmup || options.timeout ||
         options.keeps_all || options.worker_path || options.explains))
        return sim_refuse(error, "--write-schedule: runs nothing; give --trace, --steps, --warmup "
                                 "and --timeout to the worker, and leave out the rest");
    return TRUE;
}

/* Quantised gradients are reduced inside a node and then across nodes, so their schedule is the
 * simulated one only with the platform's nodes. */
static SimExperiment *load(CliArguments *arguments, const SimBackendKind *backend, GError **error)
{
    g_autofree char *backend_name = g_strdup_printf("the %s back end", backend->name);
    SimExperimentOptions loading = {backend_name, backend->only_precision,
                                    .has_no_platform = options.solo == NULL};
    SimExperiment *experiment = sim_experiment_load_for(&arguments->sources, &loading, error);
    if (experiment == NULL || !loading.has_no_platform ||
        !experiment->workload->runtime.zero_optimization.zero_quantized_gradients)
        return experiment;
    sim_experiment_free(experiment);
    loading.has_no_platform = FALSE;
    return sim_experiment_load_for(&arguments->sources, &loading, error);
}

static gboolean run_solo(CliArguments *arguments, SimExperiment *experiment,
                         const SimReplayOptions *replay, GError **error)
{
    const char *path = options.times_path != NULL ? options.times_path : DEFAULT_TIMES_PATH;
    SimRunRequest request = {.trace_path = options.trace_path, .explains = options.explains};
    gint64 rank = 0;
    return sim_parse_count("--solo", options.solo, 0, experiment->schedule->n_ranks - 1, &rank,
                           error) &&
           cli_check_writable(path, error) &&
           sim_measure_kernels(experiment, (guint)rank, replay, path, error) &&
           cli_answer(arguments, sim_run_experiment(experiment, &request, error), sim_print_run);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    SimReplayOptions replay;
    if (!read_options(&replay, error) || !cli_check_workload(arguments, error) ||
        !cli_check_writable(options.trace_path, error))
        return FALSE;
    g_autoptr(SimExperiment) experiment = load(arguments, replay.backend, error);
    if (experiment == NULL)
        return FALSE;
    if (options.solo != NULL)
        return run_solo(arguments, experiment, &replay, error);
    if (options.schedule_path != NULL)
        return cli_answer(
            arguments,
            sim_write_schedule_result(experiment, replay.backend, options.schedule_path, error),
            sim_print_written_schedule);
    replay.trace_path = options.trace_path;
    return cli_answer(arguments, sim_measured_result(experiment, &replay, options.explains, error),
                      sim_print_replay);
}

static const GOptionEntry entries[] = {
    {"backend", 0, 0, G_OPTION_ARG_FILENAME, &options.backend, "cpu if absent", "cpu|cuda"},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_path,
     "Write the median step for compare and Perfetto", "OUT"},
    {"explain", 0, 0, G_OPTION_ARG_NONE, &options.explains, "Add the critical path of that step",
     NULL},
    {"steps", 0, 0, G_OPTION_ARG_FILENAME, &options.steps, "Timed steps; 11 if absent", "N"},
    {"warmup", 0, 0, G_OPTION_ARG_FILENAME, &options.warmup, "Steps before those; 2 if absent",
     "N"},
    {"keep-all", 0, 0, G_OPTION_ARG_NONE, &options.keeps_all,
     "Count every step, and retake none that is disturbed", NULL},
    {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &options.timeout,
     "End the job if no rank moves for this long; 60 if absent", "SECONDS"},
    {"solo", 0, 0, G_OPTION_ARG_FILENAME, &options.solo,
     "Run this rank's kernels, and simulate the platform around them", "RANK"},
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &options.times_path,
     "Where --solo keeps the kernel times; " DEFAULT_TIMES_PATH " if absent", "FILE"},
    {"write-schedule", 0, 0, G_OPTION_ARG_FILENAME, &options.schedule_path,
     "Only write the schedule, for workers under mpirun or srun", "FILE"},
    {"worker", 0, 0, G_OPTION_ARG_FILENAME, &options.worker_path,
     "Start this program in place of the back end's own", "PATH"},
    {0},
};

const CliCommand cli_replay = {
    .name = "replay",
    .operands = "FILE...",
    .summary = "Run the schedule for real, with real kernels, buffers and messages",
    .example = "workloads/tiny-cpu.json --trace measured.json",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = entries,
    .run = run,
};
