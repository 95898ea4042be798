#include "input/kinds/trace_job.h"

#define FILES "trace.files"

static const SimKey keys[] = {
    {FILES, SIM_KEY_FREE_FORM, .help = "traces, or folders of them; or name them as operands"},
    {"trace.step", SIM_KEY_COUNT, offsetof(SimWorkload, trace.step),
     .help = "the N of one ProfilerStep#N; -1 for all that is recorded", .min = -1,
     .max = G_MAXINT32, .fallback = "-1"},
    {"trace.ranks", SIM_KEY_COUNT, offsetof(SimWorkload, trace.n_ranks),
     .help = "the ranks of the job, where Chakra traces do not show them all", .min = 1,
     .max = SIM_MAX_DEVICES},
    {0},
};

static const char *const shared_keys[] = {NULL};

void sim_trace_job_add_file(SimSettings *settings, const char *path)
{
    const SimSetting *earlier = sim_settings_get(settings, FILES);
    if (earlier != NULL && cJSON_IsArray(earlier->value)) {
        cJSON_AddItemToArray(earlier->value, cJSON_CreateString(path));
        return;
    }
    g_autoptr(cJSON) list = cJSON_CreateArray();
    cJSON_AddItemToArray(list, cJSON_CreateString(path));
    sim_settings_put(settings, FILES, list, path);
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    SimTraceJob *job = &workload->trace;
    const SimSetting *files = sim_settings_get(workload->settings, FILES);
    const cJSON *list = files != NULL ? files->value : NULL;
    job->paths = g_ptr_array_new_with_free_func(g_free);
    for (const cJSON *item = cJSON_GetArrayItem(list, 0); cJSON_IsString(item); item = item->next)
        g_ptr_array_add(job->paths, g_strdup(item->valuestring));
    if (job->paths->len == 0 || job->paths->len != (guint)cJSON_GetArraySize(list))
        return sim_settings_refuse(workload->settings, FILES, error,
                                   "give a list of paths, such as [\"traces/\"]");
    static const char *const foreign_keys[] = {"framework", "model"};
    for (gsize i = 0; i < G_N_ELEMENTS(foreign_keys); i++) {
        if (sim_settings_is_given(workload->settings, foreign_keys[i]))
            return sim_settings_refuse(workload->settings, foreign_keys[i], error,
                                       "does not apply to a recorded trace; remove it");
    }
    return TRUE;
}

const SimInputKind sim_input_trace = {
    .title = "a recorded trace",
    .framework = "pytorch",
    .keys = keys,
    .is_chosen_by_keys = TRUE,
    .shared_keys = shared_keys,
    .finish = finish,
};
