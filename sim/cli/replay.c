/* `shardsim replay` runs a schedule on real hardware. */
#include "cli/files.h"
#include "study/replay_results.h"
#include "study/result/run.h"

#define DEFAULT_TIMES_PATH "kernel-times.json"

static SimReplayOptions replay = {.n_warmup = SIM_DEFAULT_WARMUP, .n_steps = SIM_DEFAULT_STEPS};
static struct {
    const char *backend, *trace_path, *solo, *times_path, *schedule_path;
    gint64 timeout_s;
    gboolean explains;
} options = {.times_path = DEFAULT_TIMES_PATH, .timeout_s = SIM_DEFAULT_TIMEOUT_S};

static gboolean check_options(const CliArguments *arguments, GError **error)
{
    if (cli_is_any_given(arguments, "output") && options.solo == NULL)
        return sim_refuse(error, "--output: kernel times are kept only by --solo; add --solo RANK");
    if (options.explains && !cli_is_any_given(arguments, "solo write-schedule trace"))
        return sim_refuse(error, "--explain: reads the measured timeline; add --trace OUT.json");
    if (options.schedule_path != NULL &&
        cli_is_any_given(arguments, "solo trace steps warmup timeout keep-all worker explain"))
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

static gboolean run_solo(CliArguments *arguments, SimExperiment *experiment, GError **error)
{
    SimRunRequest request = {.trace_path = options.trace_path, .explains = options.explains};
    gint64 rank = 0;
    return sim_parse_count("--solo", options.solo, 0, experiment->schedule->n_ranks - 1, &rank,
                           error) &&
           cli_check_writable(options.times_path, error) &&
           sim_measure_kernels(experiment, (guint)rank, &replay, options.times_path, error) &&
           cli_answer(arguments, sim_run_experiment(experiment, &request, error), sim_print_run);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    replay.timeout_s = (double)options.timeout_s;
    replay.backend = sim_find_backend(options.backend, error);
    if (replay.backend == NULL || !check_options(arguments, error) ||
        !cli_check_workload(arguments, error) || !cli_check_writable(options.trace_path, error))
        return FALSE;
    g_autoptr(SimExperiment) experiment = load(arguments, replay.backend, error);
    if (experiment == NULL)
        return FALSE;
    if (options.solo != NULL)
        return run_solo(arguments, experiment, error);
    if (options.schedule_path != NULL)
        return cli_answer(
            arguments,
            sim_write_schedule_result(experiment, replay.backend, options.schedule_path, error),
            sim_print_written_schedule);
    replay.trace_path = options.trace_path;
    return cli_answer(arguments, sim_measured_result(experiment, &replay, options.explains, error),
                      sim_print_replay);
}

static const SimOption table[] = {
    {"backend", "cpu|cuda", "cpu if absent", .text = &options.backend},
    {"trace", "OUT", "Write the median step for compare and Perfetto", .text = &options.trace_path},
    {"explain", NULL, "Add the critical path of that step", .flag = &options.explains},
    {"steps", "N", "Timed steps; 11 if absent", .count = &replay.n_steps, 1, 10000},
    {"warmup", "N", "Steps before those; 2 if absent", .count = &replay.n_warmup, 0, 10000},
    {"keep-all", NULL, "Count every step, and retake none that is disturbed",
     .flag = &replay.keeps_all},
    {"timeout", "SECONDS", "End the job if no rank moves for this long; 60 if absent",
     .count = &options.timeout_s, 1, 1000000},
    {"solo", "RANK", "Run this rank's kernels, and simulate the platform around them",
     .text = &options.solo},
    {"output", "FILE", "Where --solo keeps the kernel times; " DEFAULT_TIMES_PATH " if absent",
     .text = &options.times_path, .letter = 'o'},
    {"write-schedule", "FILE", "Only write the schedule, for workers under mpirun or srun",
     .text = &options.schedule_path},
    {"worker", "PATH", "Start this program in place of the back end's own",
     .text = &replay.worker_path},
    {0},
};

const CliCommand cli_replay = {
    .name = "replay",
    .operands = "FILE...",
    .summary = "Run the schedule for real, with real kernels, buffers and messages",
    .example = "workloads/tiny-cpu.json --trace measured.json",
    .takes_platform = TRUE,
    .takes_workload = TRUE,
    .options = table,
    .run = run,
};
