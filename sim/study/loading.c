#include "study/loading.h"

#include "core/error.h"
#include "cost/kernel_table.h"
#include "cost/kernel_time.h"
#include "platform/open.h"
#include "study/adapt.h"
#include "study/faults.h"
#include "study/memory/map_warnings.h"

static gboolean import_trace(SimExperiment *experiment, SimWorkload *workload,
                             const SimExperimentOptions *options, GError **error)
{
    const SimTraceJob *job = &workload->trace;
    if (options->backend_name != NULL)
        return sim_refuse(error, "%s: a recorded trace has no shapes to replay; give a workload",
                          workload->settings->origin);
    SimImportRequest request = {
        job->paths,      job->step,           sim_settings_is_given(workload->settings, "platform"),
        workload->notes, (guint)job->n_ranks, &workload->platform};
    experiment->trace = sim_import(&request, error);
    if (experiment->trace == NULL || !sim_adapt_to_trace(workload, experiment->trace, error))
        return FALSE;
    experiment->schedule = g_steal_pointer(&experiment->trace->schedule);
    experiment->model = sim_model_new();
    return TRUE;
}

/* Devices that take turns never wait for a straggler, and a trace's times may include what overlap
 * costs. */
static gboolean open_platform(SimExperiment *experiment, SimWorkload *workload, GError **error)
{
    const SimImport *trace = experiment->trace;
    g_autoptr(GPtrArray) notes = sim_experiment_ignores_platform(experiment)
                                     ? g_ptr_array_new_with_free_func(g_free)
                                     : g_ptr_array_ref(workload->notes);
    SimPlatform *platform = experiment->platform = sim_platform_open_for(workload, notes, error);
    if (platform == NULL)
        return FALSE;
    gboolean ignores_device = trace != NULL && trace->ignores_device;
    for (guint i = 0; i < platform->devices->len; i++) {
        SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        if (!ignores_device && !workload->parallel.device_map.is_given)
            device->n_in_step = sim_count_devices(&workload->parallel);
        if (trace != NULL && trace->includes_overlap)
            device->collective_share = 0;
    }
    return ignores_device || sim_adapt_to_platform(workload, platform, error);
}

/* Refuses an offload over a resource for which some device gives no rate. */
static gboolean check_host_resources(const SimExperiment *experiment, GError **error)
{
    static const char *const keys[] = {"host_bandwidth", "host_bandwidth", "nvme_bandwidth",
                                       "nvme_bandwidth", "host_optimizer_bandwidth"};
    const SimPlatform *platform = experiment->platform;
    for (guint resource = 0; resource < SIM_N_HOST_RESOURCES; resource++) {
        gpointer stream = (gpointer)g_intern_string(sim_host_resource_names[resource]);
        gboolean is_used = FALSE;
        for (guint i = 0; i < experiment->schedule->programs->len; i++)
            is_used |= g_ptr_array_find(
                ((SimProgram *)experiment->schedule->programs->pdata[i])->streams, stream, NULL);
        for (guint i = 0; is_used && i < platform->devices->len; i++) {
            if (sim_offload_bytes_per_s(&g_array_index(platform->devices, SimDevice, i), resource,
                                        1) == 0)
                return sim_refuse(
                    error,
                    "%s: %s: missing, and this job's offload needs it; set " SIM_DEVICE_PREFIX "%s",
                    platform->name, keys[resource], keys[resource]);
        }
    }
    return TRUE;
}

static void use_kernel_times(const SimExperiment *experiment, const SimKernelTable *table,
                             SimKernelSource source)
{
    const SimWorkload *workload = experiment->workload;
    guint n_missing = sim_kernel_table_apply(table, experiment->schedule);
    sim_note(workload->notes,
             "kernel times are those measured on %s, from %s; the platform's rates and power limit "
             "do not change them",
             source.device, experiment->kernel_times);
    if (n_missing > 0)
        sim_warn(workload->notes,
                 "%u kinds of kernel are not in %s, and are modelled on the platform's "
                 "device; measure this workload with replay --solo",
                 n_missing, experiment->kernel_times);
}

/* Sets *@table if the job names kernel times that apply. */
static gboolean load_kernel_times(SimExperiment *experiment, SimWorkload *workload,
                                  const SimExperimentOptions *options, SimKernelTable **table,
                                  SimKernelSource *source, GError **error)
{
    const char *path = workload->runtime.kernels.times;
    if (path != NULL && options->backend_name != NULL)
        sim_note(workload->notes, "kernels.times has no effect on a replay");
    if (path == NULL || options->backend_name != NULL)
        return TRUE;
    experiment->kernel_times = path;
    *table = sim_kernel_table_load(path, source, error);
    return *table != NULL && sim_adapt_precision(workload, source->only_precision, path, error);
}

static gboolean plan(SimExperiment *experiment, GError **error)
{
    experiment->schedule = sim_plan_job(experiment->workload, experiment->platform,
                                        &experiment->placing, &experiment->model, error);
    if (experiment->schedule != NULL && experiment->placing.device_map != NULL)
        sim_warn_of_device_map(experiment);
    return experiment->schedule != NULL;
}

SimExperiment *sim_experiment_load_for(const SimSources *sources,
                                       const SimExperimentOptions *options, GError **error)
{
    SimWorkload *workload = sim_workload_load(sources, error);
    if (workload == NULL)
        return NULL;
    g_autoptr(SimExperiment) experiment = g_new0(SimExperiment, 1);
    g_autoptr(SimKernelTable) table = NULL;
    SimKernelSource source = {0};
    experiment->workload = workload;
    gboolean is_trace = workload->trace.paths != NULL;
    gboolean needs_platform =
        !options->has_no_platform || is_trace || workload->parallel.embeddings.tables != NULL;
    if (!sim_adapt_precision(workload, options->only_precision, options->backend_name, error) ||
        !load_kernel_times(experiment, workload, options, &table, &source, error) ||
        (is_trace && !import_trace(experiment, workload, options, error)) ||
        (needs_platform && !open_platform(experiment, workload, error)) ||
        (!is_trace && !plan(experiment, error)))
        return NULL;

    if (table != NULL)
        use_kernel_times(experiment, table, source);
    if (!sim_apply_faults(workload, experiment->schedule, &experiment->platform, error) ||
        (experiment->platform != NULL && !check_host_resources(experiment, error)))
        return NULL;
    return g_steal_pointer(&experiment);
}
