/* The text of --explain: the critical path, what each resource is worth, and the busiest links. */
#include "report/text/sections.h"

enum { N_PRINTED = 5 };

static void print_path(GString *out, const cJSON *path)
{
    double length_s = sim_number_at(path, "length_s");
    sim_fill(out, path, "\nCritical path, {length_s:time}\n");
    for (const cJSON *part = sim_first_at(path, "parts"); part != NULL; part = part->next) {
        gboolean is_axis = g_str_equal(sim_text_at(part, "kind"), "messages");
        g_autofree char *label =
            g_strconcat(sim_text_at(part, "part"), is_axis ? " messages" : "", NULL);
        sim_print_bar(out, label, "time", sim_number_at(part, "time_s"), length_s);
    }
    sim_print(out, "\nOperations on it\ttime\tshare\tcalls\n");
    const cJSON *op = sim_first_at(path, "operations");
    for (guint i = 0; op != NULL && i < N_PRINTED; i++, op = op->next) {
        sim_fill(out, op, "  {part}\t{time_s:time}\t");
        sim_print(out, "%s\t%s\v%.48s\n",
                  sim_format_as("share", sim_number_at(op, "time_s") / length_s).text,
                  sim_format_count(sim_number_at(op, "count")).text, sim_text_at(op, "name"));
    }
    if (sim_number_at(path, "rank_count") > 1)
        sim_fill_first(out, path, "ranks", 1, "  It crosses {rank_count:count} ranks, ",
                       "and is longest on rank {rank} ({time_s/$length_s:share}).\n");
}

static void print_link(GString *out, const cJSON *link, double step_s)
{
    sim_fill(out, link, "  {busiest}\t{bytes_per_s:rate}");
    sim_print(out, "\t%.1f%%\t%.1f%%\v", 100 * sim_number_at(link, "busy_s") / step_s,
              100 * sim_number_at(link, "mean_busy_s") / step_s);
    const cJSON *axis = sim_first_at(link, "by_axis_s");
    for (guint n = 0; axis != NULL && n < N_PRINTED; n++, axis = axis->next)
        sim_print(out, "%s%s %.1f%%", n > 0 ? ", " : "", axis->string,
                  100 * axis->valuedouble / step_s);
    sim_print(out, "%s\n", axis != NULL ? ", ..." : "");
}

void sim_print_explanation(GString *out, const cJSON *result)
{
    if (sim_number_at(result, "critical_path.length_s") > 0)
        print_path(out, sim_json_member(result, "critical_path"));
    sim_fill_each(out, result, "worth", "\nSimulated again with\tstep\tsaves\n",
                  "  {with}\t{step_s:time}\t{saved_s/$step_s:share}\n");
    sim_fill(out, result, "[{links?}\nBusiest link of each kind\trate\tbusy\tmean\vwith\n]");
    const cJSON *link = sim_first_at(result, "links");
    for (guint i = 0; link != NULL && i < N_PRINTED; i++, link = link->next)
        print_link(out, link, sim_number_at(result, "step_s"));
}
