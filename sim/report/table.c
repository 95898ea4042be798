#include "report/table.h"

#include <math.h>
#include <string.h>

void sim_print_titles(GString *out, const SimColumn *columns)
{
    for (const SimColumn *column = columns; column->key != NULL; column++)
        sim_print(out, "%*s", column->width, column->title);
}

void sim_print_units(GString *out, const SimColumn *columns)
{
    for (const SimColumn *column = columns; column->key != NULL; column++)
        sim_print(out, "%*s", column->width, column->unit != NULL ? column->unit : "");
}

void sim_print_cells(GString *out, const SimColumn *columns, const cJSON *row)
{
    for (const SimColumn *column = columns; column->key != NULL; column++) {
        const cJSON *value = sim_json_find(row, column->key);
        SimText number = {"-"};
        if (isfinite(cJSON_GetNumberValue(value)))
            number = (column->format ? column->format : sim_format_exact)(value->valuedouble);
        sim_print(out, "%*s", column->width,
                  cJSON_IsString(value) ? value->valuestring : number.text);
    }
}

GPtrArray *sim_grid_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *sim_grid_add_row(GPtrArray *grid)
{
    GPtrArray *row = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(grid, row);
    return row;
}

void sim_print_grid(GString *out, const GPtrArray *grid, guint n_left, guint n_right)
{
    guint n_aligned = n_left + n_right;
    g_autofree int *widths = g_new0(int, n_aligned);
    for (guint i = 0; i < grid->len; i++) {
        const GPtrArray *row = grid->pdata[i];
        for (guint column = 0; column < MIN(row->len, n_aligned); column++)
            widths[column] = MAX(widths[column], (int)strlen(row->pdata[column]));
    }
    for (guint i = 0; i < grid->len; i++) {
        const GPtrArray *row = grid->pdata[i];
        g_autoptr(GString) line = g_string_new("");
        for (guint column = 0; column < row->len; column++)
            sim_print(line, column < n_left ? "%-*s  " : "%*s  ",
                      column < n_aligned ? widths[column] : 0, (const char *)row->pdata[column]);
        sim_print(out, "%s\n", g_strchomp(line->str));
    }
}
