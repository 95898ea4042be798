#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "plan/memory.h"
#include "replay/calibration/solo.h"
#include "report/text/run.h"
#include "report/text/sections.h"
#include "study/result/explanation.h"
#include "study/result/job.h"
#include "study/result/run.h"
#include "trace/schedule_file.h"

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
        (options.steps != NULL &&
         !cli_parse_count("--steps", options.steps, 1, 10000, &replay->n_steps, error)) ||
        (options.warmup != NULL &&
         !cli_parse_count("--warmup", options.warmup, 0, 10000, &replay->n_warmup, error)) ||
        (options.timeout != NULL &&
         !cli_parse_count("--timeout", options.timeout, 1, 1000000, &timeout_s, error)))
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

/* Finds out before a long run, and leaves nothing behind. */
static gboolean check_writable(const char *path, GError **error)
{
    g_autoptr(SimOutput) output = path != NULL ? sim_output_open(path, error) : NULL;
    return path == NULL || output != NULL;
}

static cJSON *start_json(const SimExperiment *experiment, const SimBackendKind *backend)
{
    cJSON *root = sim_job_result(experiment, FALSE);
    cJSON_AddStringToObject(root, "backend", backend->name);
    return root;
}

static void finish_json(cJSON *root, const SimExperiment *experiment)
{
    cli_add_notes(root, experiment->workload->notes);
    cli_print_json(root);
}

static gboolean write_schedule(const SimExperiment *experiment, const SimBackendKind *backend,
                               gboolean wants_json, GError **error)
{
    if (g_str_has_suffix(options.schedule_path, ".gz"))
        return sim_refuse(error, "%s: workers do not read gzipped files; choose another name",
                          options.schedule_path);
    if (!sim_schedule_save(experiment->schedule, options.schedule_path, error))
        return FALSE;
    if (wants_json) {
        cJSON *root = start_json(experiment, backend);
        cJSON_AddStringToObject(root, "schedule", options.schedule_path);
        finish_json(root, experiment);
        return TRUE;
    }
    g_autofree char *quoted = g_shell_quote(options.schedule_path);
    cli_answer(&(CliArguments){0}, sim_job_result(experiment, TRUE), sim_print_header);
    printf("Wrote %s. Replay it with mpirun or srun:\n  mpirun -n %u shardsim-worker-%s %s --trace "
           "measured.json\n",
           options.schedule_path, experiment->schedule->n_ranks, backend->name, quoted);
    cli_print_notes(experiment->workload->notes);
    return TRUE;
}

static gboolean replay_all(const SimExperiment *experiment, SimReplayOptions *replay,
                           gboolean wants_json, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    replay->trace_path = options.trace_path;
    g_autoptr(SimReplayResult) result =
        sim_replay(experiment->schedule, replay, workload->notes, error);
    g_autoptr(SimExplanation) explanation = NULL;
    if (result == NULL ||
        (options.explains && (explanation = sim_explain_measured(
                                  experiment->schedule, options.trace_path, error)) == NULL))
        return FALSE;
    if (wants_json) {
        cJSON *root = start_json(experiment, replay->backend);
        sim_replay_result_summarise(result, root);
        double step_s = g_array_index(result->steps_s, double, sim_replay_median_step(result));
        cJSON_AddNumberToObject(root, "tokens_per_s",
                                (double)workload->parallel.global_batch * (double)workload->seq /
                                    step_s);
        sim_result_add_traffic(root, sim_schedule_program(experiment->schedule, 0));
        if (explanation != NULL)
            sim_result_add_explanation(root, explanation);
        finish_json(root, experiment);
        return TRUE;
    }
    g_autofree char *summary = sim_replay_result_describe(result);
    cli_answer(&(CliArguments){0}, sim_job_result(experiment, TRUE), sim_print_header);
    (void)fputs(summary, stdout);
    if (explanation != NULL) {
        cJSON *explained = cJSON_CreateObject();
        sim_result_add_explanation(explained, explanation);
        cli_answer(&(CliArguments){0}, explained, sim_print_explanation);
    }
    if (options.trace_path != NULL)
        printf("\nWrote %s, the median step; give it to compare, or open it at "
               "https://ui.perfetto.dev\n",
               options.trace_path);
    cli_print_notes(workload->notes);
    return TRUE;
}

static gboolean emulate(SimExperiment *experiment, const SimReplayOptions *replay,
                        gboolean wants_json, GError **error)
{
    const char *path = options.times_path != NULL ? options.times_path : DEFAULT_TIMES_PATH;
    GPtrArray *notes = experiment->workload->notes;
    gint64 rank = 0;
    if (!cli_parse_count("--solo", options.solo, 0, experiment->schedule->n_ranks - 1, &rank,
                         error) ||
        !check_writable(path, error))
        return FALSE;
    g_autoptr(SimKernelTable) table = sim_kernel_table_new();
    g_autoptr(SimReplayResult) result =
        sim_replay_solo(experiment->schedule, (guint)rank, replay, table, notes, error);
    g_autoptr(SimOutput) output = result != NULL ? sim_output_open(path, error) : NULL;
    if (output == NULL)
        return FALSE;
    sim_kernel_table_write(
        table, (SimKernelSource){result->device.name, replay->backend->only_precision}, output);
    if (!sim_output_commit(output, error))
        return FALSE;

    sim_kernel_table_apply(table, experiment->schedule);
    experiment->workload->runtime.kernels.times = g_intern_string(path);
    sim_note(notes,
             "rank %s ran for real on %s; messages, offloads, memory capacity and the peak behind "
             "MFU are those of %s",
             options.solo, result->device.name, experiment->platform->name);
    sim_note(notes,
             "the times of its %u kinds of kernel are in %s; name that file after the workload to "
             "run with them",
             sim_kernel_table_size(table), path);
    SimRunRequest request = {.trace_path = options.trace_path, .explains = options.explains};
    return cli_answer(&(CliArguments){.wants_json = wants_json},
                      sim_run_experiment(experiment, &request, error), sim_print_run);
}

static gboolean uses_nvme(const SimSchedule *schedule)
{
    for (guint i = 0; i < schedule->programs->len; i++) {
        if (sim_find_tier_peak_bytes(schedule->programs->pdata[i], SIM_TIER_NVME) > 0)
            return TRUE;
    }
    return FALSE;
}

/* Quantised gradients are reduced inside a node and then across nodes, so their schedule is the
 * simulated one only with the platform's nodes. */
static SimExperiment *load(CliArguments *arguments, const SimBackendKind *backend, GError **error)
{
    g_autofree char *backend_name = g_strdup_printf("the %s back end", backend->name);
    SimExperimentOptions loading = {backend_name, backend->only_precision,
                                    .has_no_platform = options.solo == NULL};
    SimExperiment *experiment = cli_load_experiment(arguments, &loading, error);
    if (experiment == NULL || !loading.has_no_platform ||
        !experiment->workload->runtime.zero_optimization.zero_quantized_gradients)
        return experiment;
    sim_experiment_free(experiment);
    loading.has_no_platform = FALSE;
    return cli_load_experiment(arguments, &loading, error);
}

static void note_platform(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    if (sim_settings_is_given(workload->settings, "faults") || workload->training.tokens > 0)
        sim_note(workload->notes, "faults and the training keys have no effect on a replay, which "
                                  "runs one step on the devices as they are");
    if (workload->kind == SIM_WORKLOAD_DLRM)
        sim_note(workload->notes,
                 "tables are placed for %s; the platform has no other effect on a replay",
                 experiment->platform->name);
    else if (experiment->platform != NULL)
        sim_note(workload->notes,
                 "quantised gradients are reduced as on %s, whose host_devices is %" PRId64
                 "; the platform has no other effect on a replay",
                 experiment->platform->name, workload->parallel.node_devices);
    else if (sim_settings_is_given(workload->settings, "platform"))
        sim_note(workload->notes,
                 "the platform has no effect on a replay, which runs on real devices");
}

static gboolean run(CliArguments *arguments, GError **error)
{
    SimReplayOptions replay;
    if (!read_options(&replay, error) || !check_writable(options.trace_path, error))
        return FALSE;
    g_autoptr(SimExperiment) experiment = load(arguments, replay.backend, error);
    if (experiment == NULL)
        return FALSE;
    if (options.solo != NULL)
        return emulate(experiment, &replay, arguments->wants_json, error);

    note_platform(experiment);
    if (uses_nvme(experiment->schedule))
        sim_note(experiment->workload->notes,
                 "NVMe is replayed as host memory, so its copies run at memory's speed");
    if (options.schedule_path != NULL)
        return write_schedule(experiment, replay.backend, arguments->wants_json, error);
    return replay_all(experiment, &replay, arguments->wants_json, error);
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
