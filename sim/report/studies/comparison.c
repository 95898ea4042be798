/* The text and the page of `compare`. */
#include <math.h>

#include "report/page.h"
#include "report/studies/formats.h"
#include "report/studies/renderers.h"

/* @row has first_s and second_s, or else bytes. The line is not ended. */
static void print_pair(GString *out, int indent, const char *label, const cJSON *row)
{
    gboolean is_time = sim_json_member(row, "first_s") != NULL;
    double error = sim_number_at(row, "error");
    sim_print(out, "%*s%-*s%12s%12s%10s", indent, "", 26 - indent, label,
              (is_time ? sim_seconds_at(row, "first_s") : sim_bytes_at(row, "first_bytes")).text,
              (is_time ? sim_seconds_at(row, "second_s") : sim_bytes_at(row, "second_bytes")).text,
              sim_format_change(fabs(error) < 0.0005 ? 0 : error).text); /* never -0.0% */
}

static void print_rows(GString *out, const char *title, const cJSON *row)
{
    gboolean has_calls = sim_json_member(row, "first_count") != NULL;
    if (row != NULL)
        sim_print(out, has_calls ? "\n%-73scalls\n" : "\n%s\n", title);
    for (; row != NULL; row = row->next) {
        const char *name = sim_json_text(row, "name");
        print_pair(out, 2, name != NULL ? name : sim_text_at(row, "kind"), row);
        if (name != NULL)
            sim_print(out, "  %s, %s", sim_text_at(row, "phase"), sim_text_at(row, "what"));
        if (has_calls)
            sim_print(out, "%9.0f%9.0f", sim_number_at(row, "first_count"),
                      sim_number_at(row, "second_count"));
        sim_print(out, "\n");
    }
}

static void print_recordings(GString *out, const cJSON *result, double n_ranks)
{
    print_pair(out, 0, "Peak buffer memory", sim_json_member(result, "memory"));
    sim_print(out, "\n");
    print_rows(out, "By kind, mean over ranks; messages include the wait for their peers",
               sim_first_at(result, "kinds"));
    print_rows(out, "Operations that differ most, summed over their calls",
               sim_first_at(result, "worst"));
    sim_print(out, "\nMatched %s operations on %.0f rank%s%s.\n",
              sim_count_at(result, "matched").text, n_ranks, sim_plural(n_ranks),
              sim_is_true_at(result, "same_operations") ? ": all of them, in the same order" : "");
}

static void print_profiles(GString *out, const cJSON *result, double n_ranks)
{
    static const char *const parts[][2] = {
        {"compute", "compute"},
        {"exposed communication", "exposed_communication"},
        {"exposed host copies", "exposed_copies"},
        {"idle", "idle"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        const cJSON *part = sim_json_member(result, parts[i][1]);
        if (sim_number_at(part, "first_s") + sim_number_at(part, "second_s") == 0)
            continue;
        print_pair(out, 2, parts[i][0], part);
        sim_print(out, "\n");
    }
    sim_print(out, "%-26s%11.1f%%%11.1f%%\n", "Communication overlapped",
              100 * sim_number_at(result, "overlap.first"),
              100 * sim_number_at(result, "overlap.second"));
    print_rows(out, "By class of kernel", sim_first_at(result, "kinds"));
    print_rows(out, "By collective, with the wait for peers", sim_first_at(result, "collectives"));
    sim_print(out, "\nFor one step, as the mean over %.0f rank%s.\n", n_ranks, sim_plural(n_ranks));
}

void sim_print_comparison(GString *out, const cJSON *result)
{
    const cJSON *label = sim_first_at(result, "labels");
    sim_print(out, "# shardsim %s\n# %s (%s) against %s (%s)\n\n", sim_text_at(result, "version"),
              sim_text_at(result, "first"), sim_text_at(result, "first_source"),
              sim_text_at(result, "second"), sim_text_at(result, "second_source"));
    sim_print(out, "%38s%12s%10s\n", label->valuestring, label->next->valuestring,
              g_str_equal(label->valuestring, "simulated") ? "error" : "change");
    print_pair(out, 0, "Step", sim_json_member(result, "step"));
    sim_print(out, "\n");
    if (sim_json_member(result, "matched") != NULL)
        print_recordings(out, result, sim_number_at(result, "ranks"));
    else
        print_profiles(out, result, sim_number_at(result, "ranks"));
    if (sim_json_member(result, "trace_file") != NULL)
        sim_print(out, "Wrote %s; open it at https://ui.perfetto.dev\n",
                  sim_text_at(result, "trace_file"));
    if (sim_json_member(result, "report_file") != NULL)
        sim_print(out, "Wrote %s; open it in a browser\n", sim_text_at(result, "report_file"));
    sim_print_warnings_and_notes(out, result);
}

void sim_write_comparison_page(SimOutput *output, const cJSON *result)
{
    g_autofree char *first = g_path_get_basename(sim_text_at(result, "first"));
    g_autofree char *second = g_path_get_basename(sim_text_at(result, "second"));
    g_autofree char *title = g_strdup_printf("%s against %s", first, second);
    sim_write_page(output, title, result,
                   (const char *const[]){"colours.js", "tracks.js", "timeline.js", "memory.js",
                                         "compare.js", NULL});
}
