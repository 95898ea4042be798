/* The text of --explain: the critical path, what each resource is worth, and the busiest links. */
#include <math.h>

#include "report/text/sections.h"

enum { N_PRINTED = 5 };

static void print_path(GString *out, const cJSON *path)
{
    double length_s = sim_number_at(path, "length_s");
    sim_print(out, "\nCritical path, %s\n", sim_format_seconds(length_s).text);
    for (const cJSON *part = sim_first_at(path, "parts"); part != NULL; part = part->next) {
        gboolean is_axis = g_str_equal(sim_text_at(part, "kind"), "messages");
        g_autofree char *label =
            g_strconcat(sim_text_at(part, "part"), is_axis ? " messages" : "", NULL);
        sim_print_bar(out, label, sim_seconds_at(part, "time_s").text,
                      sim_number_at(part, "time_s") / length_s);
    }
    sim_print(out, "\n%-38s%10s\n", "Operations on it", "calls");
    const cJSON *op = sim_first_at(path, "operations");
    for (guint i = 0; op != NULL && i < N_PRINTED; i++, op = op->next)
        sim_print(out, "  %-18s%10s %6.1f%%%10s  %.48s\n", sim_text_at(op, "part"),
                  sim_seconds_at(op, "time_s").text, 100 * sim_number_at(op, "time_s") / length_s,
                  sim_count_at(op, "count").text, sim_text_at(op, "name"));
    const cJSON *longest = sim_first_at(path, "ranks");
    if (sim_number_at(path, "rank_count") > 1)
        sim_print(out, "  It crosses %s ranks, and is longest on rank %.0f (%.1f%%).\n",
                  sim_count_at(path, "rank_count").text, sim_number_at(longest, "rank"),
                  100 * sim_number_at(longest, "time_s") / length_s);
}

static void print_worths(GString *out, const cJSON *worth, double step_s)
{
    sim_print(out, "\n%-38s%10s%10s\n", "Simulated again with", "step", "saves");
    for (; worth != NULL; worth = worth->next) {
        double share = 1 - sim_number_at(worth, "step_s") / step_s;
        sim_print(out, "  %-36s%10s%9.1f%%\n", sim_text_at(worth, "with"),
                  sim_seconds_at(worth, "step_s").text, fabs(share) < 5e-4 ? 0 : 100 * share);
    }
}

static void print_links(GString *out, const cJSON *link, double step_s)
{
    sim_print(out, "\n%-26s%12s%10s%10s  %s\n", "Busiest link of each kind", "rate", "busy", "mean",
              "with");
    for (guint i = 0; link != NULL && i < N_PRINTED; i++, link = link->next) {
        sim_print(out, "  %-24s%12s%9.1f%%%9.1f%% ", sim_text_at(link, "busiest"),
                  sim_format(sim_number_at(link, "bytes_per_s"), SIM_UNIT_BYTES_PER_S).text,
                  100 * sim_number_at(link, "busy_s") / step_s,
                  100 * sim_number_at(link, "mean_busy_s") / step_s);
        const cJSON *axis = sim_first_at(link, "by_axis_s");
        for (guint n = 0; axis != NULL && n < N_PRINTED; n++, axis = axis->next)
            sim_print(out, "%s %s %.1f%%", n > 0 ? "," : "", axis->string,
                      100 * axis->valuedouble / step_s);
        sim_print(out, "%s\n", axis != NULL ? ", ..." : "");
    }
}

void sim_print_explanation(GString *out, const cJSON *result)
{
    if (sim_number_at(result, "critical_path.length_s") > 0)
        print_path(out, sim_json_member(result, "critical_path"));
    if (sim_length_at(result, "worth") > 0)
        print_worths(out, sim_first_at(result, "worth"), sim_number_at(result, "step_s"));
    if (sim_length_at(result, "links") > 0)
        print_links(out, sim_first_at(result, "links"), sim_number_at(result, "step_s"));
}
