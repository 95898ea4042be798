#include <stdio.h>

#include "cli/compare_profiles.h"
#include "cli/differences.h"
#include "cli/report.h"
#include "core/units.h"
#include "study/compare/comparison.h"
#include "study/picture/trace_picture.h"

enum { N_WORST = 8 };

static struct {
    char *report_path, *trace_path, *step;
} options;

/* Errors are of @first against @second, which is the measured one if only one is. */
typedef struct {
    const SimRecording *first, *second;
    const SimComparison *comparison;
    GPtrArray *notes;
} Answer;

static void print_row(const char *label, double first, double second, SimUnit unit,
                      const char *remark)
{
    cli_print_difference(label, first, second, unit);
    printf("%s%s\n", *remark != '\0' ? "  " : "", remark);
}

static void print_differences(const char *title, const GArray *rows, guint n_rows)
{
    if (rows->len > 0)
        printf("\n%s\n", title);
    for (guint i = 0; i < MIN(rows->len, n_rows); i++) {
        const SimDifference *row = &g_array_index(rows, SimDifference, i);
        g_autofree char *label = g_strconcat("  ", row->name != NULL ? row->name : row->kind, NULL);
        g_autofree char *remark =
            row->name != NULL ? g_strdup_printf("%s, %s", row->phase, row->what) : g_strdup("");
        print_row(label, row->first_s, row->second_s, SIM_UNIT_SECONDS, remark);
    }
}

static const char *source_of(const SimRecording *recording)
{
    return recording->is_measured ? "measured" : "simulated";
}

static void print_text(const Answer *answer)
{
    const SimComparison *comparison = answer->comparison;
    gboolean differ = answer->first->is_measured != answer->second->is_measured;
    printf("# %s\n# %s (%s) against %s (%s)\n\n", PACKAGE_STRING, answer->first->path,
           source_of(answer->first), answer->second->path, source_of(answer->second));
    printf("%-26s%12s%12s%10s\n", "", differ ? "simulated" : "first",
           differ ? "measured" : "second", differ ? "error" : "change");
    print_row("Step", answer->first->step_s, answer->second->step_s, SIM_UNIT_SECONDS, "");
    print_row("Peak buffer memory", comparison->first_peak_bytes, comparison->second_peak_bytes,
              SIM_UNIT_BYTES, "");
    print_differences("By kind, mean over ranks; messages include the wait for their peers",
                      comparison->kinds, G_MAXUINT);
    print_differences("Operations that differ most, summed over their calls",
                      comparison->operations, N_WORST);

    printf("\nMatched %s operations on %u rank%s%s.\n",
           sim_format_count((double)comparison->n_matched).text, comparison->n_ranks,
           comparison->n_ranks > 1 ? "s" : "",
           comparison->is_same_order ? ": all of them, in the same order" : "");
    if (options.trace_path != NULL)
        printf("Wrote %s; open it at https://ui.perfetto.dev\n", options.trace_path);
    if (options.report_path != NULL)
        printf("Wrote %s; open it in a browser\n", options.report_path);
    cli_print_notes(answer->notes);
}

static void add_differences(cJSON *list, const GArray *rows, guint n_rows)
{
    for (guint i = 0; i < MIN(rows->len, n_rows); i++) {
        const SimDifference *row = &g_array_index(rows, SimDifference, i);
        cJSON *object = cli_append_object(list);
        cJSON_AddStringToObject(object, "kind", row->kind);
        if (row->name != NULL) {
            cJSON_AddStringToObject(object, "name", row->name);
            cJSON_AddStringToObject(object, "phase", row->phase);
            cJSON_AddStringToObject(object, "what", row->what);
        }
        cJSON_AddNumberToObject(object, "count", row->count);
        cli_add_difference(object, "s", row->first_s, row->second_s);
    }
}

static cJSON *describe(const Answer *answer)
{
    const SimComparison *comparison = answer->comparison;
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "first", answer->first->path);
    cJSON_AddStringToObject(root, "second", answer->second->path);
    cli_add_difference(cJSON_AddObjectToObject(root, "step"), "s", answer->first->step_s,
                       answer->second->step_s);
    cli_add_difference(cJSON_AddObjectToObject(root, "memory"), "bytes",
                       comparison->first_peak_bytes, comparison->second_peak_bytes);
    add_differences(cJSON_AddArrayToObject(root, "kinds"), comparison->kinds, G_MAXUINT);
    add_differences(cJSON_AddArrayToObject(root, "worst"), comparison->operations, N_WORST);
    cJSON_AddNumberToObject(root, "ranks", comparison->n_ranks);
    cJSON_AddNumberToObject(root, "matched", (double)comparison->n_matched);
    cJSON_AddNumberToObject(root, "only_in_first", (double)comparison->n_only_first);
    cJSON_AddNumberToObject(root, "only_in_second", (double)comparison->n_only_second);
    cJSON_AddBoolToObject(root, "same_operations", comparison->is_same_order);
    cli_add_notes(root, answer->notes);
    return root;
}

static void note_mismatches(const Answer *answer)
{
    const SimComparison *comparison = answer->comparison;
    if (comparison->n_only_first + comparison->n_only_second > 0)
        sim_warn(answer->notes,
                 "these are not the same job: %s operations are only in %s, and %s only in %s",
                 sim_format_count((double)comparison->n_only_first).text, answer->first->path,
                 sim_format_count((double)comparison->n_only_second).text, answer->second->path);
    if (answer->first->precision != answer->second->precision)
        sim_warn(answer->notes,
                 "one is in %s and the other in %s; simulate on the platform from calibrate, or "
                 "with --set precision=%s",
                 answer->first->precision, answer->second->precision, answer->second->precision);
}

static gboolean write_both(const Answer *answer, GError **error)
{
    g_autoptr(SimOutput) output = sim_output_open(options.trace_path, error);
    return output != NULL && sim_write_side_by_side(output, answer->first, answer->second, error) &&
           sim_output_commit(output, error);
}

static gboolean write_report(const Answer *answer, const cJSON *result, GError **error)
{
    const SimRecording *sides[] = {answer->first, answer->second};
    const char *const *labels = cli_label_sides(sides[0]->is_measured != sides[1]->is_measured);
    return cli_write_comparison(options.report_path, result,
                                sim_picture_recordings(sides, labels, error), labels, error);
}

static gboolean run(CliArguments *arguments, GError **error)
{
    if (cli_count_operands(arguments) != 2)
        return sim_refuse(
            error,
            "name two traces, from PyTorch's profiler or the --trace option of run or replay");
    gboolean has_profile = cli_compares_profiles(arguments);
    if (has_profile && options.trace_path != NULL)
        return sim_refuse(error, "--trace: needs two timelines from --trace; turn the profile into "
                                 "one with `shardsim run PROFILE --trace OUT`");
    if (has_profile)
        return cli_compare_profiles(arguments, options.step, options.report_path, error);
    if (options.step != NULL)
        return sim_refuse(error, "--step: is for traces of PyTorch's profiler; remove it");
    g_autoptr(SimRecording) a = sim_recording_load(arguments->sources.files[0], error);
    g_autoptr(SimRecording) b =
        a != NULL ? sim_recording_load(arguments->sources.files[1], error) : NULL;
    if (b == NULL)
        return FALSE;
    gboolean swaps = a->is_measured && !b->is_measured;
    g_autoptr(SimComparison) comparison = sim_compare(swaps ? b : a, swaps ? a : b, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    Answer answer = {swaps ? b : a, swaps ? a : b, comparison, notes};
    if (comparison == NULL || (options.trace_path != NULL && !write_both(&answer, error)))
        return FALSE;
    note_mismatches(&answer);
    g_autoptr(cJSON) result = describe(&answer);
    if (options.report_path != NULL && !write_report(&answer, result, error))
        return FALSE;
    if (arguments->wants_json)
        cli_print_json(g_steal_pointer(&result));
    else
        print_text(&answer);
    return TRUE;
}

static const GOptionEntry entries[] = {
    {"report", 0, 0, G_OPTION_ARG_FILENAME, &options.report_path,
     "Write one page with the differences and both timelines", "OUT.html"},
    {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options.trace_path,
     "Write both timelines into one file for Perfetto", "OUT"},
    {"step", 0, 0, G_OPTION_ARG_FILENAME, &options.step,
     "One step of a PyTorch profile; the mean of all if absent", "N"},
    {0},
};

const CliCommand cli_compare = {
    .name = "compare",
    .operands = "A B",
    .summary = "Show where two timelines differ, simulated or measured",
    .example = "simulated.json measured.json --trace both.json",
    .options = entries,
    .run = run,
};
