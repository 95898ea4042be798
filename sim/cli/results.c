#include "cli/results.h"

#include <math.h>
#include <stdio.h>

#include "core/units.h"

GPtrArray *cli_table_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *cli_table_add_row(GPtrArray *table)
{
    GPtrArray *row = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(table, row);
    return row;
}

void cli_table_print(const GPtrArray *table, guint n_left, guint n_right)
{
    guint n_aligned = n_left + n_right;
    g_autofree int *widths = g_new0(int, n_aligned);
    for (guint i = 0; i < table->len; i++) {
        const GPtrArray *row = table->pdata[i];
        for (guint column = 0; column < MIN(row->len, n_aligned); column++)
            widths[column] = MAX(widths[column], (int)strlen(row->pdata[column]));
    }
    for (guint i = 0; i < table->len; i++) {
        const GPtrArray *row = table->pdata[i];
        g_autoptr(GString) line = g_string_new("");
        for (guint column = 0; column < row->len; column++)
            g_string_append_printf(line, column < n_left ? "%-*s  " : "%*s  ",
                                   column < n_aligned ? widths[column] : 0,
                                   (const char *)row->pdata[column]);
        puts(g_strchomp(line->str));
    }
}

double cli_result_number(const cJSON *result, const char *path)
{
    return cJSON_GetNumberValue(sim_json_find(result, path));
}

double cli_result_exposed_s(const cJSON *result)
{
    const cJSON *axes = sim_json_member(sim_json_member(result, "breakdown"), "exposed_s");
    double sum_s = axes != NULL ? 0 : NAN;
    for (const cJSON *axis = axes != NULL ? axes->child : NULL; axis != NULL; axis = axis->next)
        sum_s += axis->valuedouble;
    return sum_s;
}

void cli_add_figure_headings(GPtrArray *row, const char *items)
{
    g_autofree char *rate = *items != '\0' ? g_strconcat(items, "/s", NULL) : g_strdup("rate");
    const char *headings[CLI_N_FIGURES] = {"step",    "change", rate,    "MFU",
                                           "exposed", "bubble", "memory"};
    for (guint i = 0; i < CLI_N_FIGURES; i++)
        g_ptr_array_add(row, g_strdup(headings[i]));
}

static char *percent(double share)
{
    return g_strdup_printf("%.1f%%", 100 * share);
}

gboolean cli_result_is_tight(const cJSON *result)
{
    return cJSON_IsTrue(sim_json_member(sim_json_member(result, "memory"), "is_tight"));
}

/* As run gives it. */
static char *describe_memory(const cJSON *result)
{
    double reserved_bytes = cli_result_number(result, "memory.reserved_bytes");
    if (!(reserved_bytes > 0))
        return g_strdup("-");
    double size_bytes = reserved_bytes + cli_result_number(result, "memory.runtime_bytes");
    return g_strconcat(cli_result_is_tight(result) ? "tight " : "",
                       sim_format_bytes(size_bytes).text, NULL);
}

void cli_add_figures(GPtrArray *row, const cJSON *result, double reference_step_s)
{
    double step_s = cli_result_number(result, "step_s");
    if (isnan(step_s)) {
        for (guint i = 0; i < CLI_N_FIGURES; i++)
            g_ptr_array_add(row, g_strdup("-"));
        return;
    }
    double rate = cli_result_number(result, "tokens_per_s");
    char *cells[CLI_N_FIGURES] = {
        g_strdup(sim_format_seconds(step_s).text),
        step_s == reference_step_s
            ? g_strdup("")
            : g_strdup_printf("%+.1f%%", 100 * (step_s / reference_step_s - 1)),
        isnan(rate)
            ? g_strdup("-")
            : g_strdup(
                  (rate < 100 ? sim_format(rate, SIM_UNIT_NONE) : sim_format_count(rate)).text),
        isnan(rate) ? g_strdup("-") : percent(cli_result_number(result, "mfu")),
        percent(cli_result_exposed_s(result) / step_s),
        percent(cli_result_number(result, "breakdown.bubble_s") / step_s),
        describe_memory(result),
    };
    for (guint i = 0; i < CLI_N_FIGURES; i++)
        g_ptr_array_add(row, cells[i]);
}

char *cli_describe_value(const cJSON *value)
{
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : sim_json_print(value);
}
