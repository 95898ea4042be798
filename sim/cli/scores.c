#include "cli/scores.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "core/units.h"
#include "fit/scores.h"

enum { MAX_NOTES = 5 };

#define TOTAL(name) #name, offsetof(SimScores, name)

static const struct {
    const char *key;
    gsize offset;
    const char *label, *meaning, *counted;
} totals[] = {
    {TOTAL(step_error), "Step error", "on average over sources", "source"},
    {TOTAL(memory_error), "Memory error", "in peak and reserved bytes, over sources", "source"},
    {TOTAL(peak_error), "Peak error", "in peak bytes, over runs", "run"},
    {TOTAL(fits_right), "Fits", "of the runs that fitted are predicted to", "run"},
    {TOTAL(oom_right), "Out of memory", "of those that did not are predicted not to", "run"},
    {TOTAL(pairs_ordered), "Pairs in order", "among layouts measured over 5% apart", "pair"},
    {TOTAL(regret), "Regret", "is lost with the layout predicted fastest", "job"},
};

static SimText percent(double share, gboolean has_sign)
{
    SimText text = {"-"};
    if (!isnan(share))
        g_snprintf(text.text, sizeof text.text, has_sign ? "%+.1f%%" : "%.1f%%", 100 * share);
    return text;
}

static int compare_errors(const void *a, const void *b)
{
    double first = fabs(sim_step_error(*(SimMeasuredRun *const *)a));
    double second = fabs(sim_step_error(*(SimMeasuredRun *const *)b));
    return (first < second) - (first > second);
}

/* Refused runs have a list of their own. */
static GPtrArray *find_worst(const GPtrArray *runs, guint n_worst)
{
    GPtrArray *worst = g_ptr_array_new();
    for (guint i = 0; i < runs->len; i++) {
        SimMeasuredRun *run = runs->pdata[i];
        if (run->predicted != NULL && run->measured.step_s > 0)
            g_ptr_array_add(worst, run);
    }
    g_ptr_array_sort(worst, compare_errors);
    g_ptr_array_set_size(worst, (gint)MIN(worst->len, n_worst));
    return worst;
}

static void print_sources(const GArray *sources)
{
    int width = 14;
    for (guint i = 0; i < sources->len; i++)
        width = MAX(width, (int)strlen(g_array_index(sources, SimSourceScore, i).name));
    printf("%-*s  runs timed     mean   median     bias      max   memory\n", width, "source");
    for (guint i = 0; i < sources->len; i++) {
        const SimSourceScore *row = &g_array_index(sources, SimSourceScore, i);
        printf("%-*s %5u %5u %8s %8s %8s %8s %8s\n", width, row->name, row->n_runs, row->n_timed,
               percent(row->mean, FALSE).text, percent(row->median, FALSE).text,
               percent(row->bias, TRUE).text, percent(row->max, FALSE).text,
               percent(row->memory_error, FALSE).text);
    }
    printf("\n");
}

static void print_worst(const GPtrArray *runs, guint n_worst)
{
    g_autoptr(GPtrArray) worst = find_worst(runs, n_worst);
    if (worst->len > 0)
        printf("\nWorst runs\n     error   measured  predicted\n");
    for (guint i = 0; i < worst->len; i++) {
        const SimMeasuredRun *run = worst->pdata[i];
        printf("%10s %10s %10s  %s\n", percent(sim_step_error(run), TRUE).text,
               sim_format_seconds(run->measured.step_s).text,
               sim_format_seconds(sim_predicted_step_s(run)).text, run->id);
    }
}

static void print_refusals(const GPtrArray *runs)
{
    const char *title = "\nRefused, and counted as errors of 100%\n";
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (run->refusal == NULL)
            continue;
        gboolean is_named = g_str_equal(run->id, run->place) && strstr(run->refusal, run->id);
        printf("%s  %s%s%s\n", title, is_named ? "" : run->id, is_named ? "" : ": ", run->refusal);
        title = "";
    }
}

static void print_wrong_verdicts(const GPtrArray *runs, guint n_most)
{
    guint n_wrong = 0;
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        const cJSON *fits = sim_json_member(run->predicted, "fits");
        if (cJSON_IsBool(fits) && cJSON_IsTrue(fits) != run->measured.fits && n_wrong++ < n_most)
            printf("%s  %-28s%s\n", n_wrong == 1 ? "\nWrong verdicts on memory\n" : "",
                   run->measured.fits ? "fitted, predicted not to" : "ran out, predicted to fit",
                   run->id);
    }
    if (n_wrong > n_most && n_most > 0)
        printf("  and %u more\n", n_wrong - n_most);
}

/* Each text once, and only the first few. */
static void print_notes(const GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < runs->len; i++) {
        const SimMeasuredRun *run = runs->pdata[i];
        g_autoptr(GPtrArray) notes = cli_list_notes(run->predicted);
        for (guint n = 0; n < notes->len; n++) {
            guint n_before = g_hash_table_size(seen);
            char *line = cli_label_note(notes->pdata[n]);
            if (g_hash_table_add(seen, line) && n_before < MAX_NOTES)
                printf("%s%s (first in %s)\n", n_before == 0 ? "\n" : "", line, run->id);
        }
    }
    if (g_hash_table_size(seen) > MAX_NOTES)
        printf("note: and %u more; --json has each run's\n", g_hash_table_size(seen) - MAX_NOTES);
}

void cli_print_scores(const GPtrArray *runs, guint n_worst)
{
    g_autoptr(SimScores) scores = sim_score_runs(runs);
    printf("# %s\n# %s run%s, %u refused; an error is predicted / measured - 1\n\n", PACKAGE_STRING,
           sim_format_count(runs->len).text, runs->len > 1 ? "s" : "", scores->n_refused);
    print_sources(scores->sources);
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) {
        SimMean total = G_STRUCT_MEMBER(SimMean, scores, totals[i].offset);
        if (total.count > 0)
            printf("%-15s%7s  %s (%s %s%s)\n", totals[i].label,
                   percent(sim_mean_of(total), FALSE).text, totals[i].meaning,
                   sim_format_count(total.count).text, totals[i].counted,
                   total.count > 1 ? "s" : "");
    }
    print_worst(runs, n_worst);
    print_wrong_verdicts(runs, n_worst);
    print_refusals(runs);
    print_notes(runs);
}

/* cJSON prints NAN as null. */
static void add_source(cJSON *object, const SimSourceScore *source)
{
    cJSON_AddNumberToObject(object, "runs", source->n_runs);
    cJSON_AddNumberToObject(object, "timed", source->n_timed);
    cJSON_AddNumberToObject(object, "mean", source->mean);
    cJSON_AddNumberToObject(object, "median", source->median);
    cJSON_AddNumberToObject(object, "bias", source->bias);
    cJSON_AddNumberToObject(object, "max", source->max);
    cJSON_AddNumberToObject(object, "memory_error", source->memory_error);
}

static void add_run(cJSON *object, const SimMeasuredRun *run)
{
    cJSON_AddStringToObject(object, "id", run->id);
    cJSON_AddStringToObject(object, "source", run->source);
    cJSON_AddNumberToObject(object, "error", sim_step_error(run));
    cJSON *measured = cJSON_AddObjectToObject(object, "measured");
    cJSON_AddBoolToObject(measured, "fits", run->measured.fits);
    cli_add_if_known(measured, "step_s", run->measured.step_s);
    cli_add_if_known(measured, "peak_bytes", run->measured.peak_bytes);
    cli_add_if_known(measured, "reserved_bytes", run->measured.reserved_bytes);
    if (run->predicted != NULL) {
        cJSON_AddItemReferenceToObject(object, "predicted", run->predicted);
        cJSON_AddNullToObject(object, "refusal");
    } else {
        cJSON_AddNullToObject(object, "predicted");
        cJSON_AddStringToObject(object, "refusal", run->refusal);
    }
}

void cli_print_scores_json(const GPtrArray *runs, guint n_worst, const GPtrArray *notes)
{
    g_autoptr(SimScores) scores = sim_score_runs(runs);
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", PACKAGE_VERSION);
    cJSON_AddNumberToObject(root, "runs", scores->n_runs);
    cJSON_AddNumberToObject(root, "refused", scores->n_refused);
    cJSON *counts = cJSON_CreateObject();
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) {
        SimMean total = G_STRUCT_MEMBER(SimMean, scores, totals[i].offset);
        cJSON_AddNumberToObject(root, totals[i].key, sim_mean_of(total));
        cJSON_AddNumberToObject(counts, totals[i].key, total.count);
    }
    cJSON_AddItemToObject(root, "counts", counts);

    cJSON *sources = cJSON_AddObjectToObject(root, "by_source");
    for (guint i = 0; i < scores->sources->len; i++) {
        const SimSourceScore *source = &g_array_index(scores->sources, SimSourceScore, i);
        add_source(cJSON_AddObjectToObject(sources, source->name), source);
    }
    g_autoptr(GPtrArray) worst = find_worst(runs, n_worst);
    cJSON *ids = cJSON_AddArrayToObject(root, "worst");
    for (guint i = 0; i < worst->len; i++)
        cJSON_AddItemToArray(ids, cJSON_CreateString(((SimMeasuredRun *)worst->pdata[i])->id));
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (guint i = 0; i < runs->len; i++)
        add_run(cli_append_object(results), runs->pdata[i]);
    cli_add_notes(root, notes);
    cli_print_json(root);
}
