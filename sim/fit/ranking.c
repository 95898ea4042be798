#include "fit/ranking.h"

#include <math.h>
#include <string.h>

#include "core/io/json.h"
#include "core/job/settings.h"
#include "fit/measured_runs.h"

enum { MIN_JOB_RUNS = 5 };
static const double distinct_ratio = 1.05;

static gboolean is_within_any(const char *key, const char *const *sections)
{
    while (*sections != NULL && !sim_key_is_within(key, *sections))
        sections++;
    return *sections != NULL;
}

/* Goes by the workload as it is written, so that a refused run has a job too. */
static double count_devices(const SimSettings *settings)
{
    static const char *const degrees[] = {"parallel.dp", "parallel.tp", "parallel.pp",
                                          "parallel.cp", "mesh",        NULL};
    const SimSetting *stated = sim_settings_get(settings, "devices");
    if (stated != NULL && sim_json_as_number(stated->value) > 0)
        return sim_json_as_number(stated->value);
    double n_devices = 1;
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (is_within_any(setting->key, degrees) && sim_json_as_number(setting->value) > 0)
            n_devices *= sim_json_as_number(setting->value);
    }
    return n_devices;
}

static int compare_settings(const void *a, const void *b)
{
    return strcmp((*(SimSetting *const *)a)->key, (*(SimSetting *const *)b)->key);
}

static char *name_job(const SimMeasuredRun *run)
{
    static const char *const shared[] = {"model", "seq", "global_batch", "platform", NULL};
    g_autoptr(SimSettings) settings = sim_settings_new("");
    sim_settings_put(settings, "", run->workload, "");
    g_ptr_array_sort(settings->entries, compare_settings);

    GString *name = g_string_new(run->source);
    g_string_append_printf(name, "\n%.0f", count_devices(settings));
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (!is_within_any(setting->key, shared))
            continue;
        g_autofree char *value = sim_json_print(setting->value);
        g_string_append_printf(name, "\n%s=%s", setting->key, value);
    }
    return g_string_free(name, FALSE);
}

/* A pair with a refused run is in the wrong order. */
static void judge_pairs(const GPtrArray *job, SimMean *ordered)
{
    for (guint i = 0; i < job->len; i++) {
        const SimMeasuredRun *fast = job->pdata[i];
        for (guint j = 0; j < job->len; j++) {
            const SimMeasuredRun *slow = job->pdata[j];
            if (slow->measured.step_s > distinct_ratio * fast->measured.step_s)
                sim_mean_add(ordered, sim_predicted_step_s(fast) < sim_predicted_step_s(slow));
        }
    }
}

/* If all were refused, the pick is the slowest. */
static double regret_of(const GPtrArray *job)
{
    double fastest_s = INFINITY;
    double slowest_s = 0;
    double promised_s = INFINITY;
    double picked_s = 0;
    for (guint i = 0; i < job->len; i++) {
        const SimMeasuredRun *run = job->pdata[i];
        fastest_s = MIN(fastest_s, run->measured.step_s);
        slowest_s = MAX(slowest_s, run->measured.step_s);
        if (sim_predicted_step_s(run) < promised_s) {
            promised_s = sim_predicted_step_s(run);
            picked_s = run->measured.step_s;
        }
    }
    return (picked_s > 0 ? picked_s : slowest_s) / fastest_s - 1;
}

void sim_score_ranking(const GPtrArray *runs, SimMean *pairs_ordered, SimMean *regret)
{
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        SimMeasuredRun *run = runs->pdata[i];
        if (run->measured.step_s == 0)
            continue;
        char *name = name_job(run);
        GPtrArray *job = g_hash_table_lookup(by_name, name);
        if (job == NULL)
            g_ptr_array_add(jobs, job = g_ptr_array_new());
        g_hash_table_insert(by_name, name, job);
        g_ptr_array_add(job, run);
    }

    SimMean lost = {0};
    for (guint i = 0; i < jobs->len; i++) {
        const GPtrArray *job = jobs->pdata[i];
        if (job->len >= MIN_JOB_RUNS) {
            judge_pairs(job, pairs_ordered);
            sim_mean_add(&lost, regret_of(job));
        }
    }
    if (pairs_ordered->count > 0)
        *regret = lost;
}
