#include "study/trace_job.h"

#include "core/trace_job.h"
#include "trace/import.h"

gboolean sim_experiment_import(SimExperiment *experiment, GError **error)
{
    SimWorkload *workload = experiment->workload;
    const SimTraceJob *job = workload->details;
    SimImportRequest request = {job->paths, job->step,
                                sim_settings_is_given(workload->settings, "platform"),
                                workload->notes};
    SimImport *import = sim_import(&request, error);
    if (import == NULL)
        return FALSE;
    experiment->plan = import;
    experiment->free_plan = (GDestroyNotify)sim_import_free;
    experiment->schedule = g_steal_pointer(&import->schedule);
    experiment->model = sim_model_new();
    workload->parallel.dp = workload->global_batch = experiment->schedule->n_ranks;
    return TRUE;
}

gboolean sim_experiment_place_trace(SimExperiment *experiment, G_GNUC_UNUSED GError **error)
{
    const SimImport *import = experiment->plan;
    GArray *devices = experiment->platform->devices;
    for (guint i = 0; import->includes_overlap && i < devices->len; i++)
        g_array_index(devices, SimDevice, i).collective_share = 0;
    return TRUE;
}
