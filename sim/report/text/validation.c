/* The text of `validate`. */
#include <string.h>

#include "report/renderers.h"

enum { MAX_NOTES = 5 };

static void print_totals(GString *out, const cJSON *result)
{
    static const struct {
        const char *key, *label, *meaning, *counted;
    } totals[] = {
        {"step_error", "Step error", "on average over sources", "source"},
        {"memory_error", "Memory error", "in peak and reserved bytes, over sources", "source"},
        {"peak_error", "Peak error", "in peak bytes, over runs", "run"},
        {"fits_right", "Fits", "of the runs that fitted are predicted to", "run"},
        {"oom_right", "Out of memory", "of those that did not are predicted not to", "run"},
        {"pairs_ordered", "Pairs in order", "among layouts measured over 5% apart", "pair"},
        {"regret", "Regret", "is lost with the layout predicted fastest", "job"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(totals); i++) {
        double count = sim_number_at(sim_json_member(result, "counts"), totals[i].key);
        if (count > 0)
            sim_print(out, "%s\t%s\v%s (%s %s%s)\n", totals[i].label,
                      sim_format_as("share", sim_number_at(result, totals[i].key)).text,
                      totals[i].meaning, sim_format_count(count).text, totals[i].counted,
                      sim_plural(count));
    }
}

static void print_worst(GString *out, const cJSON *result)
{
    sim_fill(out, result, "[{worst?}\nWorst runs\n\terror\tmeasured\tpredicted\n]");
    for (const cJSON *at = sim_first_at(result, "worst_indexes"); at != NULL; at = at->next)
        sim_fill(out, cJSON_GetArrayItem(sim_json_member(result, "results"), at->valueint),
                 "\t{error:change}\t{measured.step_s:time}\t{predicted.step_s:time}\v{id}\n");
}

static void print_wrong_verdicts(GString *out, const cJSON *run, guint n_most)
{
    guint n_wrong = 0;
    for (; run != NULL; run = run->next) {
        const cJSON *fits = sim_json_find(run, "predicted.fits");
        gboolean has_fitted = sim_is_true_at(run, "measured.fits");
        if (cJSON_IsBool(fits) && cJSON_IsTrue(fits) != has_fitted && n_wrong++ < n_most)
            sim_print(out, "%s  %-28s%s\n", n_wrong == 1 ? "\nWrong verdicts on memory\n" : "",
                      has_fitted ? "fitted, predicted not to" : "ran out, predicted to fit",
                      sim_text_at(run, "id"));
    }
    if (n_wrong > n_most && n_most > 0)
        sim_print(out, "  and %u more\n", n_wrong - n_most);
}

static void print_refusals(GString *out, const cJSON *run)
{
    const char *title = "\nRefused, and counted as errors of 100%\n";
    for (; run != NULL; run = run->next) {
        const char *refusal = sim_json_text(run, "refusal");
        const char *id = sim_text_at(run, "id");
        if (refusal == NULL)
            continue;
        gboolean is_named = g_str_equal(id, sim_text_at(run, "place")) && strstr(refusal, id);
        sim_print(out, "%s  %s%s%s\n", title, is_named ? "" : id, is_named ? "" : ": ", refusal);
        title = "";
    }
}

static void print_new_notes(GString *out, const cJSON *run, const char *path, const char *label,
                            GHashTable *seen)
{
    for (const cJSON *note = sim_first_at(run, path); note != NULL; note = note->next) {
        guint n_before = g_hash_table_size(seen);
        if (g_hash_table_add(seen, note->valuestring) && n_before < MAX_NOTES)
            sim_print(out, "%s%s: %s (first in %s)\n", n_before == 0 ? "\n" : "", label,
                      note->valuestring, sim_text_at(run, "id"));
    }
}

/* Each text once, and only the first few. */
static void print_notes_of_runs(GString *out, const cJSON *run)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (; run != NULL; run = run->next) {
        print_new_notes(out, run, "predicted.warnings", "warning", seen);
        print_new_notes(out, run, "predicted.notes", "note", seen);
    }
    if (g_hash_table_size(seen) > MAX_NOTES)
        sim_print(out, "note: and %u more; --json has each run's\n",
                  g_hash_table_size(seen) - MAX_NOTES);
}

void sim_print_validation(GString *out, const cJSON *result)
{
    const cJSON *runs = sim_first_at(result, "results");
    sim_fill(
        out, result,
        "# shardsim {version}\n"
        "# {runs:count} run{runs:s}, {refused} refused; an error is predicted / measured - 1\n\n");
    sim_fill_each(out, result, "by_source",
                  "source\truns\ttimed\tmean\tmedian\tbias\tmax\tmemory\n",
                  "{#}\t{runs}\t{timed}\t{mean:share}\t{median:share}\t{bias:change}\t{max:share}"
                  "\t{memory_error:share}\n");
    sim_print(out, "\n");
    print_totals(out, result);
    print_worst(out, result);
    print_wrong_verdicts(out, runs, (guint)sim_number_at(result, "worst_limit"));
    print_refusals(out, runs);
    print_notes_of_runs(out, runs);
    sim_print_warnings_and_notes(out, result);
}
