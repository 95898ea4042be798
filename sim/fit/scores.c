#include "fit/scores.h"

#include <math.h>

#include "core/sorting.h"
#include "fit/ranking.h"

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

static void add_source(cJSON *object, const GPtrArray *runs, const char *name)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    guint n_runs = 0;
    SimMean mean = {0};
    SimMean bias = {0};
    SimMean memory = {0};
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (!g_str_equal(run->source, name))
            continue;
        n_runs++;
        double size = fabs(sim_step_error(run));
        if (!isnan(size))
            g_array_append_val(sizes, size);
        sim_mean_add(&mean, size);
        if (run->predicted != NULL)
            sim_mean_add(&bias, sim_step_error(run));
        sim_mean_add(&memory, memory_error(run, "peak_bytes", run->measured.peak_bytes));
        sim_mean_add(&memory, memory_error(run, "reserved_bytes", run->measured.reserved_bytes));
    }
    cJSON_AddNumberToObject(object, "runs", n_runs);
    cJSON_AddNumberToObject(object, "timed", sizes->len);
    cJSON_AddNumberToObject(object, "mean", sim_mean_of(mean));
    cJSON_AddNumberToObject(object, "median", sim_sort_for_median(sizes));
    cJSON_AddNumberToObject(object, "bias", sim_mean_of(bias));
    cJSON_AddNumberToObject(object, "max",
                            sizes->len > 0 ? g_array_index(sizes, double, sizes->len - 1) : NAN);
    cJSON_AddNumberToObject(object, "memory_error", sim_mean_of(memory));
}

static void add_figure(cJSON *result, const char *key, SimMean mean)
{
    cJSON_AddNumberToObject(result, key, sim_mean_of(mean));
    cJSON_AddNumberToObject(cJSON_GetObjectItem(result, "counts"), key, mean.count);
}

/* Every source weighs the same, however many runs it has. */
static void add_means_over_sources(cJSON *result, const GPtrArray *runs)
{
    cJSON *sources = cJSON_AddObjectToObject(result, "by_source");
    SimMean step = {0};
    SimMean memory = {0};
    g_autofree const char **names = sim_measured_sources(runs);
    for (const char **name = names; *name != NULL; name++) {
        cJSON *source = cJSON_AddObjectToObject(sources, *name);
        add_source(source, runs, *name);
        sim_mean_add(&step, sim_json_number(source, "mean", NAN));
        sim_mean_add(&memory, sim_json_number(source, "memory_error", NAN));
    }
    add_figure(result, "step_error", step);
    add_figure(result, "memory_error", memory);
}

static void add_means_over_runs(cJSON *result, const GPtrArray *runs)
{
    guint n_refused = 0;
    SimMean peak = {0};
    SimMean fits_right = {0};
    SimMean oom_right = {0};
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        const cJSON *verdict = sim_json_member(run->predicted, "fits");
        n_refused += run->predicted == NULL;
        sim_mean_add(&peak, memory_error(run, "peak_bytes", run->measured.peak_bytes));
        if (run->measured.fits)
            sim_mean_add(&fits_right, cJSON_IsTrue(verdict));
        else
            sim_mean_add(&oom_right, cJSON_IsFalse(verdict));
    }
    cJSON_AddNumberToObject(result, "runs", runs->len);
    cJSON_AddNumberToObject(result, "refused", n_refused);
    add_figure(result, "peak_error", peak);
    add_figure(result, "fits_right", fits_right);
    add_figure(result, "oom_right", oom_right);
}

void sim_add_scores(cJSON *result, const GPtrArray *runs)
{
    cJSON_AddObjectToObject(result, "counts");
    add_means_over_sources(result, runs);
    add_means_over_runs(result, runs);
    SimMean pairs_ordered = {0};
    SimMean regret = {0};
    sim_score_ranking(runs, &pairs_ordered, &regret);
    add_figure(result, "pairs_ordered", pairs_ordered);
    add_figure(result, "regret", regret);
}
