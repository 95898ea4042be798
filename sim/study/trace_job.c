#include "study/trace_job.h"

#include "core/error.h"
#include "core/job/trace_job.h"
#include "input/schema.h"
#include "trace/import.h"

/* An export runs on the platform that it was made for, unless the user names another. */
static gboolean inherit_platform(SimWorkload *workload, const cJSON *section, GError **error)
{
    SimSettings *settings = workload->settings;
    if (!cJSON_IsObject(section) || sim_settings_is_given(settings, "platform.name"))
        return TRUE;
    g_autoptr(SimSettings) exported = sim_settings_new(settings->origin);
    sim_settings_put(exported, "platform", section, settings->origin);
    for (guint i = 0; i < exported->entries->len; i++) {
        const SimSetting *setting = exported->entries->pdata[i];
        if (!sim_settings_is_given(settings, setting->key))
            sim_settings_put(settings, setting->key, setting->value, setting->origin);
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, "platform") &&
            !sim_keys_read((SimKey[]){*key, {0}}, settings, "", workload, error))
            return FALSE;
    }
    sim_note(workload->notes, "the platform is the one that the trace was exported for");
    return TRUE;
}

gboolean sim_experiment_import(SimExperiment *experiment, GError **error)
{
    SimWorkload *workload = experiment->workload;
    const SimTraceJob *job = workload->details;
    SimImportRequest request = {
        job->paths,      job->step,           sim_settings_is_given(workload->settings, "platform"),
        workload->notes, (guint)job->n_ranks, &workload->platform};
    SimImport *import = sim_import(&request, error);
    if (import == NULL)
        return FALSE;
    experiment->plan = import;
    experiment->free_plan = (GDestroyNotify)sim_import_free;
    experiment->schedule = g_steal_pointer(&import->schedule);
    experiment->model = sim_model_new();
    workload->parallel.dp = workload->parallel.global_batch = experiment->schedule->n_ranks;
    if (job->n_ranks > 0 && job->n_ranks != experiment->schedule->n_ranks)
        return sim_settings_refuse(workload->settings, "trace.ranks", error,
                                   "a %s gives its own number of ranks; remove the key",
                                   import->format);
    return inherit_platform(workload, import->platform, error);
}

gboolean sim_experiment_ignores_device(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_TRACE &&
           ((const SimImport *)experiment->plan)->ignores_device;
}

gboolean sim_experiment_ignores_platform(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_TRACE &&
           ((const SimImport *)experiment->plan)->ignores_platform &&
           !sim_settings_is_given(experiment->workload->settings, "platform");
}

guint sim_experiment_first_rank(const SimExperiment *experiment)
{
    const SimSchedule *schedule = experiment->schedule;
    guint rank = 0;
    while (rank + 1 < schedule->n_ranks && sim_schedule_program(schedule, rank)->is_stand_in)
        rank++;
    return rank;
}

gboolean sim_experiment_place_trace(SimExperiment *experiment, G_GNUC_UNUSED GError **error)
{
    const SimImport *import = experiment->plan;
    GArray *devices = experiment->platform->devices;
    for (guint i = 0; import->includes_overlap && i < devices->len; i++)
        g_array_index(devices, SimDevice, i).collective_share = 0;
    return TRUE;
}
