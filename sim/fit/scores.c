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

double sim_predicted_step_s(const SimMeasuredRun *run)
{
    return cJSON_GetNumberValue(sim_json_member(run->predicted, "step_s"));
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

static void summarise_sizes(GArray *sizes, SimSourceScore *score)
{
    score->median = sim_sort_for_median(sizes);
    const double *sorted = (const double *)sizes->data;
    guint n = score->n_timed = sizes->len;
    SimMean mean = {0};
    for (guint i = 0; i < n; i++)
        sim_mean_add(&mean, sorted[i]);
    score->mean = sim_mean_of(mean);
    score->max = n > 0 ? sorted[n - 1] : NAN;
}

static SimSourceScore score_source(const GPtrArray *runs, const char *name)
{
    SimSourceScore score = {.name = name};
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(double));
    SimMean bias = {0};
    SimMean memory = {0};
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (!g_str_equal(run->source, name))
            continue;
        score.n_runs++;
        double size = fabs(sim_step_error(run));
        if (!isnan(size))
            g_array_append_val(sizes, size);
        if (run->predicted != NULL)
            sim_mean_add(&bias, sim_step_error(run));
        sim_mean_add(&memory, memory_error(run, "peak_bytes", run->measured.peak_bytes));
        sim_mean_add(&memory, memory_error(run, "reserved_bytes", run->measured.reserved_bytes));
    }
    summarise_sizes(sizes, &score);
    score.bias = sim_mean_of(bias);
    score.memory_error = sim_mean_of(memory);
    return score;
}

static void score_sources(const GPtrArray *runs, SimScores *scores)
{
    g_autofree const char **names = sim_measured_sources(runs);
    for (const char **name = names; *name != NULL; name++) {
        SimSourceScore source = score_source(runs, *name);
        g_array_append_val(scores->sources, source);
        sim_mean_add(&scores->step_error, source.mean);
        sim_mean_add(&scores->memory_error, source.memory_error);
    }
}

SimScores *sim_score_runs(const GPtrArray *runs)
{
    SimScores *scores = g_new0(SimScores, 1);
    scores->n_runs = runs->len;
    scores->sources = g_array_new(FALSE, FALSE, sizeof(SimSourceScore));
    score_sources(runs, scores);

    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        const cJSON *verdict = sim_json_member(run->predicted, "fits");
        scores->n_refused += run->predicted == NULL;
        sim_mean_add(&scores->peak_error,
                     memory_error(run, "peak_bytes", run->measured.peak_bytes));
        if (run->measured.fits)
            sim_mean_add(&scores->fits_right, cJSON_IsTrue(verdict));
        else
            sim_mean_add(&scores->oom_right, cJSON_IsFalse(verdict));
    }
    sim_score_ranking(runs, &scores->pairs_ordered, &scores->regret);
    return scores;
}

void sim_scores_free(SimScores *scores)
{
    g_array_unref(scores->sources);
    g_free(scores);
}
