#include "report/studies/figures.h"

#include <math.h>

#include "report/studies/formats.h"

double sim_sum_exposed_s(const cJSON *run)
{
    const cJSON *axes = sim_json_find(run, "breakdown.exposed_s");
    double sum_s = axes != NULL ? 0 : NAN;
    for (const cJSON *axis = cJSON_GetArrayItem(axes, 0); axis != NULL; axis = axis->next)
        sum_s += axis->valuedouble;
    return sum_s;
}

void sim_add_figure_headings(GPtrArray *row, const char *items)
{
    g_autofree char *rate = *items != '\0' ? g_strconcat(items, "/s", NULL) : g_strdup("rate");
    const char *headings[SIM_N_FIGURES] = {"step",    "change", rate,    "MFU",
                                           "exposed", "bubble", "memory"};
    for (guint i = 0; i < SIM_N_FIGURES; i++)
        g_ptr_array_add(row, g_strdup(headings[i]));
}

static char *format_rate(double rate)
{
    if (isnan(rate))
        return g_strdup("-");
    return g_strdup((rate < 100 ? sim_format(rate, SIM_UNIT_NONE) : sim_format_count(rate)).text);
}

/* With the allocator's slack and the runtime, as run gives it. */
static char *format_memory(const cJSON *run)
{
    double reserved_bytes = sim_number_at(run, "memory.reserved_bytes");
    if (!(reserved_bytes > 0))
        return g_strdup("-");
    double size_bytes = reserved_bytes + sim_number_at(run, "memory.runtime_bytes");
    return g_strconcat(sim_is_true_at(run, "memory.is_tight") ? "tight " : "",
                       sim_format_bytes(size_bytes).text, NULL);
}

void sim_add_figures(GPtrArray *row, const cJSON *run, double first_step_s)
{
    double step_s = sim_number_at(run, "step_s");
    char *cells[SIM_N_FIGURES] = {
        g_strdup(sim_seconds_at(run, "step_s").text),
        g_strdup(step_s != first_step_s ? sim_format_change(step_s / first_step_s - 1).text : ""),
        format_rate(sim_number_at(run, "tokens_per_s")),
        g_strdup(sim_format_share(sim_number_at(run, "mfu")).text),
        g_strdup(sim_format_share(sim_sum_exposed_s(run) / step_s).text),
        g_strdup(sim_format_share(sim_number_at(run, "breakdown.bubble_s") / step_s).text),
        format_memory(run),
    };
    for (guint i = 0; i < SIM_N_FIGURES; i++)
        g_ptr_array_add(row, cells[i]);
}

char *sim_format_value(const cJSON *value)
{
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : sim_json_print(value);
}
