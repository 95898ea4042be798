/* The text of "training": a whole run, with its checkpoints, failures and cost. */
#include <math.h>

#include "report/text/sections.h"

static SimText format_number(double value)
{
    SimText result;
    g_snprintf(result.text, sizeof result.text, "%.3g", value);
    return value >= 99.5 && value < 1e21 ? sim_format_count(value) : result;
}

static SimText format_duration(double time_s)
{
    static const struct {
        double unit_s;
        const char *name;
    } units[] = {{86400, "days"}, {3600, "h"}, {60, "min"}};
    for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
        SimText result;
        g_snprintf(result.text, sizeof result.text, "%s %s",
                   format_number(time_s / units[i].unit_s).text, units[i].name);
        if (time_s >= 2 * units[i].unit_s)
            return result;
    }
    return sim_format_seconds(time_s);
}

static SimText number_at(const cJSON *run, const char *key)
{
    return format_number(sim_number_at(run, key));
}

static SimText duration_at(const cJSON *run, const char *key)
{
    return format_duration(sim_number_at(run, key));
}

static void print_checkpoints(GString *out, const cJSON *run)
{
    double interval = sim_number_at(run, "checkpoint_interval_steps");
    double best = sim_number_at(run, "best_checkpoint_interval_steps");
    sim_print(out, "  A checkpoint is %s", sim_bytes_at(run, "checkpoint_bytes").text);
    if (interval > 0)
        sim_print(out, " and takes %s, ",
                  format_duration(sim_json_number(run, "checkpoint_s", 0)).text);
    if (interval == sim_number_at(run, "steps"))
        sim_print(out, "once, at the end");
    else if (interval > 0)
        sim_print(out, "every %s steps (%s)", format_number(interval).text,
                  duration_at(run, "checkpoint_interval_s").text);
    if (best == interval)
        sim_print(out, ", which is best");
    else if (best > 0)
        sim_print(out, "; every %s (%s) is best", format_number(best).text,
                  duration_at(run, "best_checkpoint_interval_s").text);
    sim_print(out, ".\n");
}

static void print_times(GString *out, const cJSON *run)
{
    static const struct {
        const char *label, *key;
    } parts[] = {
        {"steps", "useful_s"}, {"checkpoints", "saving_s"}, {"lost to failures", "lost_s"}};
    sim_print(out, "%s, goodput %.1f%%\n", duration_at(run, "total_s").text,
              100 * sim_number_at(run, "goodput"));
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        sim_print_bar(out, parts[i].label, duration_at(run, parts[i].key).text,
                      sim_number_at(run, parts[i].key) / sim_number_at(run, "total_s"));
}

void sim_print_training(GString *out, const cJSON *result)
{
    const cJSON *run = sim_json_member(result, "training");
    if (run == NULL)
        return;
    gboolean finishes = isfinite(sim_number_at(run, "total_s"));
    sim_print(out, "\nWhole run of %s %s in %s steps: ", number_at(run, "tokens").text,
              sim_text_at(result, "items"), number_at(run, "steps").text);
    if (finishes)
        print_times(out, run);
    else
        sim_print(out, "NEVER FINISHES, since it fails before it can save its work\n");
    print_checkpoints(out, run);
    if (sim_number_at(run, "mtbf_s") > 0)
        sim_print(out, "  The job fails every %s on average.\n", duration_at(run, "mtbf_s").text);
    if (!finishes)
        return;
    sim_print(out, "  It takes %s device-hours", number_at(run, "device_hours").text);
    if (sim_number_at(run, "cost") > 0)
        sim_print(out, ", which cost %s at %s each", number_at(run, "cost").text,
                  sim_format(sim_number_at(run, "price"), SIM_UNIT_NONE).text);
    sim_print(out, ".\n");
}
