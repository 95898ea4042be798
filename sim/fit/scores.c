#include "fit/scores.h"

#include <math.h>
#include <string.h>

#include "core/job/settings.h"
#include "core/sorting.h"
#include "input/formats/format.h"

typedef struct {
    double sum, count;
} Mean;

/* Passes over NAN. */
static void mean_add(Mean *mean, double value)
{
    if (!isnan(value))
        *mean = (Mean){mean->sum + value, mean->count + 1};
}

/* NAN if there is no value. */
static double mean_of(Mean mean)
{
    return mean.count > 0 ? mean.sum / mean.count : NAN;
}

static double error_of(double predicted, double measured)
{
    if (measured == 0)
        return NAN;
    return isnan(predicted) ? 1 : predicted / measured - 1;
}

double sim_step_error(const SimMeasuredRun *run)
{
    return error_of(sim_predicted_step_s(run), run->measured.step_s);
}

static double memory_error(const SimMeasuredRun *run, const char *key, double measured_bytes)
{
    const cJSON *memory = sim_json_member(run->predicted, "memory");
    return fabs(error_of(cJSON_GetNumberValue(sim_json_member(memory, key)), measured_bytes));
}

static double device_error(const SimMeasuredRun *run)
{
    const cJSON *memory = sim_json_member(run->predicted, "memory");
    return fabs(error_of(sim_json_number(memory, "reserved_bytes", NAN) +
                             sim_json_number(memory, "runtime_bytes", NAN),
                         run->measured.device_bytes));
}

static void add_source(cJSON *object, const GPtrArray *runs, const char *name)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    guint n_runs = 0;
    Mean mean = {0};
    Mean bias = {0};
    Mean memory = {0};
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (!g_str_equal(run->source, name))
            continue;
        n_runs++;
        double size = fabs(sim_step_error(run));
        if (!isnan(size))
            g_array_append_val(sizes, size);
        mean_add(&mean, size);
        if (run->predicted != NULL)
            mean_add(&bias, sim_step_error(run));
        mean_add(&memory, memory_error(run, "peak_bytes", run->measured.peak_bytes));
        mean_add(&memory, memory_error(run, "reserved_bytes", run->measured.reserved_bytes));
        mean_add(&memory, device_error(run));
    }
    cJSON_AddNumberToObject(object, "runs", n_runs);
    cJSON_AddNumberToObject(object, "timed", sizes->len);
    cJSON_AddNumberToObject(object, "mean", mean_of(mean));
    cJSON_AddNumberToObject(object, "median", sim_sort_for_median(sizes));
    cJSON_AddNumberToObject(object, "bias", mean_of(bias));
    cJSON_AddNumberToObject(object, "max",
                            sizes->len > 0 ? g_array_index(sizes, double, sizes->len - 1) : NAN);
    cJSON_AddNumberToObject(object, "memory_error", mean_of(memory));
}

static void add_figure(cJSON *result, const char *key, Mean mean)
{
    cJSON_AddNumberToObject(result, key, mean_of(mean));
    cJSON_AddNumberToObject(cJSON_GetObjectItem(result, "counts"), key, mean.count);
}

/* Every source weighs the same, however many runs it has. */
static void add_means_over_sources(cJSON *result, const GPtrArray *runs)
{
    cJSON *sources = cJSON_AddObjectToObject(result, "by_source");
    Mean step = {0};
    Mean memory = {0};
    g_autofree const char **names = sim_measured_sources(runs);
    for (const char **name = names; *name != NULL; name++) {
        cJSON *source = cJSON_AddObjectToObject(sources, *name);
        add_source(source, runs, *name);
        mean_add(&step, sim_json_number(source, "mean", NAN));
        mean_add(&memory, sim_json_number(source, "memory_error", NAN));
    }
    add_figure(result, "step_error", step);
    add_figure(result, "memory_error", memory);
}

static void add_means_over_runs(cJSON *result, const GPtrArray *runs)
{
    guint n_refused = 0;
    Mean peak = {0};
    Mean fits_right = {0};
    Mean oom_right = {0};
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        const cJSON *verdict = sim_json_member(run->predicted, "fits");
        n_refused += run->predicted == NULL;
        mean_add(&peak, memory_error(run, "peak_bytes", run->measured.peak_bytes));
        if (run->measured.fits)
            mean_add(&fits_right, cJSON_IsTrue(verdict));
        else
            mean_add(&oom_right, cJSON_IsFalse(verdict));
    }
    cJSON_AddNumberToObject(result, "runs", runs->len);
    cJSON_AddNumberToObject(result, "refused", n_refused);
    add_figure(result, "peak_error", peak);
    add_figure(result, "fits_right", fits_right);
    add_figure(result, "oom_right", oom_right);
}

/* A job is five or more timed runs of one source with the same model, sequence length, global
 * batch, platform and device count. */
enum { MIN_JOB_RUNS = 5 };
static const double distinct_ratio = 1.05;

/* Goes by the workload as it is written, so that a refused run has a job too. */
static double count_devices(const SimSettings *settings)
{
    const SimSetting *stated = sim_settings_get(settings, "devices");
    if (stated != NULL && sim_json_as_number(stated->value) > 0)
        return sim_json_as_number(stated->value);
    double n_devices = 1;
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_list_has("parallel.dp parallel.tp parallel.pp parallel.cp mesh.*", setting->key) &&
            sim_json_as_number(setting->value) > 0)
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
    g_autoptr(SimSettings) settings = sim_settings_new("");
    sim_settings_put(settings, "", run->workload, "");
    g_ptr_array_sort(settings->entries, compare_settings);

    GString *name = g_string_new(run->source);
    g_string_append_printf(name, "\n%.0f", count_devices(settings));
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (!sim_list_has("model model.* seq global_batch platform platform.*", setting->key))
            continue;
        g_autofree char *value = sim_json_print(setting->value);
        g_string_append_printf(name, "\n%s=%s", setting->key, value);
    }
    return g_string_free(name, FALSE);
}

/* A pair with a refused run is in the wrong order. */
static void judge_pairs(const GPtrArray *job, Mean *ordered)
{
    for (guint i = 0; i < job->len; i++) {
        const SimMeasuredRun *fast = job->pdata[i];
        for (guint j = 0; j < job->len; j++) {
            const SimMeasuredRun *slow = job->pdata[j];
            if (slow->measured.step_s > distinct_ratio * fast->measured.step_s)
                mean_add(ordered, sim_predicted_step_s(fast) < sim_predicted_step_s(slow));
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

/* "pairs_ordered": the share of pairs within a job, measured over 5% apart, that are predicted in
 * the same order. "regret": how much slower than the fastest the run predicted fastest really is,
 * as a mean over jobs. Both stay empty if there is no such pair. */
static void add_ranking(cJSON *result, const GPtrArray *runs)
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

    Mean pairs_ordered = {0};
    Mean regret = {0};
    for (guint i = 0; i < jobs->len; i++) {
        const GPtrArray *job = jobs->pdata[i];
        if (job->len >= MIN_JOB_RUNS) {
            judge_pairs(job, &pairs_ordered);
            mean_add(&regret, regret_of(job));
        }
    }
    add_figure(result, "pairs_ordered", pairs_ordered);
    add_figure(result, "regret", pairs_ordered.count > 0 ? regret : (Mean){0});
}

void sim_add_scores(cJSON *result, const GPtrArray *runs)
{
    cJSON_AddObjectToObject(result, "counts");
    add_means_over_sources(result, runs);
    add_means_over_runs(result, runs);
    add_ranking(result, runs);
}
