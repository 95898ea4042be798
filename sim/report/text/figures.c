#include "report/text/figures.h"

#include <math.h>

const SimFigure sim_figures[] = {
    {"devices", .path = "devices"},
    {"step_s", .path = "step_s"},
    {"tokens_per_s", .path = "tokens_per_s"},
    {"mfu", .path = "mfu"},
    {"compute_s", .path = "breakdown.compute_s"},
    {"exposed_s", .path = NULL},
    {"bubble_s", .path = "breakdown.bubble_s"},
    {"host_s", .path = "breakdown.host_s"},
    {"peak_bytes", .path = "memory.peak_bytes"},
    {"reserved_bytes", .path = "memory.reserved_bytes"},
    {"runtime_bytes", .path = "memory.runtime_bytes"},
    {"capacity_bytes", .path = "memory.capacity_bytes"},
    {"slowdown", "change.slowdown", "%.3f"},
    {"days", "training.days", "%.4g"},
    {"goodput", "training.goodput", "share"},
    {"cost", "training.cost", "figure"},
    {0},
};

static double sum_exposed_s(const cJSON *run)
{
    double sum_s = sim_json_member(run, "breakdown") != NULL ? 0 : NAN;
    for (const cJSON *axis = sim_first_at(run, "breakdown.exposed_s"); axis; axis = axis->next)
        sum_s += axis->valuedouble;
    return sum_s;
}

cJSON *sim_take_figures(const cJSON *run)
{
    cJSON *figures = cJSON_CreateObject();
    for (const SimFigure *figure = sim_figures; figure->name != NULL; figure++) {
        double value = figure->path != NULL ? sim_number_at(run, figure->path) : sum_exposed_s(run);
        if (!isnan(value))
            cJSON_AddNumberToObject(figures, figure->name, value);
    }
    cJSON_AddBoolToObject(figures, "is_tight", sim_is_true_at(run, "memory.is_tight"));
    return figures;
}

void sim_print_figure_headings(GString *out, const cJSON *json)
{
    sim_fill(out, json, "\tstep\tchange\t[{items}/s|rate]\tMFU\texposed\tbubble\tmemory");
}

/* The memory includes the allocator's slack and the runtime, as run gives it. */
void sim_print_figures(GString *out, const cJSON *figures, double first_step_s)
{
    double change = sim_number_at(figures, "step_s") / first_step_s - 1;
    sim_fill(out, figures, "\t{step_s:time}\t");
    g_string_append(out, change != 0 ? sim_format_as("change", change).text : "");
    sim_fill(
        out, figures,
        "\t{tokens_per_s:figure}\t{mfu:share}\t{exposed_s/step_s:share}\t{bubble_s/step_s:share}"
        "\t[{is_tight?}tight ][{reserved_bytes?}{reserved_bytes+runtime_bytes:bytes}|-]");
}
