#include "cli/faults.h"

#include <math.h>
#include <stdio.h>

#include "cli/kinds.h"

/* Rounding errors are no change. */
static double change_s(double time_s, double healthy_s, double step_s)
{
    return fabs(time_s - healthy_s) > 1e-9 * step_s ? time_s - healthy_s : 0;
}

static double exposed_s(const SimBreakdown *breakdown, const char *axis)
{
    for (guint i = 0; i < breakdown->exposed->len; i++) {
        const SimAxisTime *exposed = &g_array_index(breakdown->exposed, SimAxisTime, i);
        if (exposed->axis == axis)
            return exposed->time_s;
    }
    return 0;
}

static void print_row(const char *label, double time_s, double healthy_s, double step_s)
{
    double more_s = change_s(time_s, healthy_s, step_s);
    g_autofree char *more =
        g_strconcat(more_s < 0 ? "-" : "+", sim_format_seconds(fabs(more_s)).text, NULL);
    printf("  %-18s%10s%10s%10s %+7.1f%%\n", label, sim_format_seconds(healthy_s).text,
           sim_format_seconds(time_s).text, more, 100 * more_s / step_s);
}

void cli_print_faults(const SimExperiment *experiment, const SimBreakdown *breakdown,
                      const SimBreakdown *healthy)
{
    if (healthy == NULL)
        return;
    double step_s = healthy->step_s;
    printf("\n%-20s%10s%10s%10s%9s\n", "With faults", "healthy", "faulty", "change", "of step");
    print_row("step", breakdown->step_s, step_s, step_s);
    print_row("compute", breakdown->compute_s, healthy->compute_s, step_s);
    for (guint i = 0; i < breakdown->exposed->len; i++) {
        const SimAxisTime *exposed = &g_array_index(breakdown->exposed, SimAxisTime, i);
        g_autofree char *label = g_strconcat("exposed ", exposed->axis, NULL);
        print_row(label, exposed->time_s, exposed_s(healthy, exposed->axis), step_s);
    }
    if (breakdown->bubble_s + healthy->bubble_s > 0)
        print_row(experiment->schedule->takes_turns ? "awaiting its turn" : "pipeline bubble",
                  breakdown->bubble_s, healthy->bubble_s, step_s);
    print_row("host", breakdown->host_s, healthy->host_s, step_s);
}

void cli_add_faults(cJSON *root, const SimExperiment *experiment, const SimBreakdown *breakdown,
                    const SimBreakdown *healthy)
{
    if (healthy == NULL)
        return;
    double step_s = healthy->step_s;
    gboolean has_rates = cli_kind_of(experiment)->items != NULL;
    cJSON *before = cJSON_AddObjectToObject(root, "healthy");
    cJSON_AddNumberToObject(before, "step_s", step_s);
    cJSON_AddNumberToObject(before, "tokens_per_s", has_rates ? healthy->tokens_per_s : NAN);
    cJSON_AddNumberToObject(before, "mfu", has_rates ? healthy->mfu : NAN);

    cJSON *change = cJSON_AddObjectToObject(root, "change");
    cJSON_AddNumberToObject(change, "slowdown", breakdown->step_s / step_s);
    cJSON_AddNumberToObject(change, "step_s", change_s(breakdown->step_s, step_s, step_s));
    cJSON_AddNumberToObject(change, "compute_s",
                            change_s(breakdown->compute_s, healthy->compute_s, step_s));
    cJSON *by_axis = cJSON_AddObjectToObject(change, "exposed_s");
    for (guint i = 0; i < breakdown->exposed->len; i++) {
        const SimAxisTime *exposed = &g_array_index(breakdown->exposed, SimAxisTime, i);
        cJSON_AddNumberToObject(
            by_axis, exposed->axis,
            change_s(exposed->time_s, exposed_s(healthy, exposed->axis), step_s));
    }
    cJSON_AddNumberToObject(change, "bubble_s",
                            change_s(breakdown->bubble_s, healthy->bubble_s, step_s));
    cJSON_AddNumberToObject(change, "host_s", change_s(breakdown->host_s, healthy->host_s, step_s));
}
