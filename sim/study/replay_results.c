#include "study/replay_results.h"

#include <inttypes.h>

#include "core/error.h"
#include "plan/memory.h"
#include "replay/calibration/solo.h"
#include "study/explain/explanation.h"
#include "study/result/job.h"
#include "trace/schedule_file.h"

static gboolean uses_nvme(const SimSchedule *schedule)
{
    for (guint i = 0; i < schedule->programs->len; i++) {
        if (sim_find_tier_peak_bytes(schedule->programs->pdata[i], SIM_TIER_NVME) > 0)
            return TRUE;
    }
    return FALSE;
}

static void warn_of_missing_techniques(const SimWorkload *workload)
{
    const SimRuntime *runtime = &workload->runtime;
    if (runtime->cuda_graphs != 0)
        sim_warn(workload->notes,
                 "cuda_graphs: a replay has no graphs, and launches each kernel by itself");
    if (sim_deduplicates(runtime->moe.dispatcher) && workload->parallel.ep > 1)
        sim_warn(workload->notes,
                 "moe.dispatcher: a replay has no %s, and sends its bytes in a plain all-to-all, "
                 "which crosses the network once for each rank and not once for each node",
                 sim_dispatcher_names[runtime->moe.dispatcher]);
}

/* Notes say which of the settings a replay cannot follow. */
static cJSON *start_result(const SimExperiment *experiment, const SimBackendKind *backend)
{
    const SimWorkload *workload = experiment->workload;
    cJSON *root = sim_job_result(experiment, FALSE);
    cJSON_AddStringToObject(root, "backend", backend->name);
    if (sim_settings_is_given(workload->settings, "faults") || workload->training.tokens > 0)
        sim_note(workload->notes, "faults and the training keys have no effect on a replay, which "
                                  "runs one step on the devices as they are");
    if (sim_json_member(root, "embedding_plan") != NULL)
        sim_note(workload->notes,
                 "tables are placed for %s; the platform has no other effect on a replay",
                 experiment->platform->name);
    else if (workload->runtime.zero_optimization.zero_quantized_gradients)
        sim_note(workload->notes,
                 "quantised gradients are reduced as on %s, whose host_devices is %" PRId64
                 "; the platform has no other effect on a replay",
                 experiment->platform->name, workload->parallel.node_devices);
    else if (sim_settings_is_given(workload->settings, "platform"))
        sim_note(workload->notes,
                 "the platform has no effect on a replay, which runs on real devices");
    if (uses_nvme(experiment->schedule))
        sim_note(workload->notes,
                 "NVMe is replayed as host memory, so its copies run at memory's speed");
    warn_of_missing_techniques(workload);
    return root;
}

cJSON *sim_write_schedule_result(const SimExperiment *experiment, const SimBackendKind *backend,
                                 const char *path, GError **error)
{
    if (g_str_has_suffix(path, ".gz")) {
        (void)sim_refuse(error, "%s: workers do not read gzipped files; choose another name", path);
        return NULL;
    }
    if (!sim_schedule_save(experiment->schedule, path, error))
        return NULL;
    cJSON *root = start_result(experiment, backend);
    cJSON_AddStringToObject(root, "schedule", path);
    sim_result_add_notes(root, experiment->workload->notes);
    return root;
}

/* "summary" has the lines that a worker prints when the user starts it. */
static void add_measurements(cJSON *root, cJSON *measured, const SimWorkload *workload)
{
    static const char *const keys[] = {
        "device",       "step_s",           "spread", "steps_s", "disturbed_steps_s",
        "warmup_steps", "payloads_checked", "memory", "summary"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
        cJSON_AddItemToObject(root, keys[i], cJSON_DetachItemFromObject(measured, keys[i]));
    cJSON_AddNumberToObject(root, "tokens_per_s",
                            sim_step_tokens(workload) / sim_json_number(root, "step_s", 0));
}

cJSON *sim_measured_result(const SimExperiment *experiment, const SimReplayOptions *options,
                           gboolean explains, GError **error)
{
    const SimSchedule *schedule = experiment->schedule;
    GPtrArray *notes = experiment->workload->notes;
    g_autoptr(cJSON) root = start_result(experiment, options->backend);
    g_autoptr(cJSON) measured = sim_replay(schedule, options, notes, error);
    if (measured == NULL)
        return NULL;
    add_measurements(root, measured, experiment->workload);
    sim_result_add_traffic(root, schedule, 0);
    if (explains) {
        g_autoptr(SimExplanation) explanation =
            sim_explain_measured(schedule, options->trace_path, error);
        if (explanation == NULL)
            return NULL;
        sim_result_add_explanation(root, explanation);
    }
    sim_add_text_if_known(root, "trace_file", options->trace_path);
    sim_result_add_notes(root, notes);
    return g_steal_pointer(&root);
}

gboolean sim_measure_kernels(SimExperiment *experiment, guint rank, const SimReplayOptions *options,
                             const char *path, GError **error)
{
    GPtrArray *notes = experiment->workload->notes;
    g_autoptr(SimKernelTable) table = sim_kernel_table_new();
    g_autoptr(cJSON) measured =
        sim_replay_solo(experiment->schedule, rank, options, table, notes, error);
    g_autoptr(SimOutput) output = measured != NULL ? sim_output_open(path, error) : NULL;
    if (output == NULL)
        return FALSE;
    const char *device = sim_json_text(measured, "device");
    sim_kernel_table_write(table, (SimKernelSource){device, options->backend->only_precision},
                           output);
    sim_kernel_table_apply(table, experiment->schedule);
    experiment->kernel_times = g_intern_string(path);
    sim_note(notes,
             "rank %u ran for real on %s; messages, offloads, memory capacity and the peak behind "
             "MFU are those of %s",
             rank, device, experiment->platform->name);
    sim_note(notes,
             "the times of its %u kinds of kernel are in %s; name that file after the workload to "
             "run with them",
             sim_kernel_table_size(table), path);
    return sim_output_commit(output, error);
}
