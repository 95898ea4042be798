#include "report/text.h"

#include <math.h>
#include <string.h>

enum { FULL_BAR_WIDTH = 40, COLUMN_GAP = 2 };

static const char column_starts[] = "\t\v";

/* Widens @widths, of int, to the cells of @line. */
static void measure_row(GArray *widths, const char *line)
{
    g_auto(GStrv) cells = g_strsplit_set(line, column_starts, -1);
    g_array_set_size(widths, MAX(widths->len, g_strv_length(cells)));
    for (guint i = 0; cells[i] != NULL; i++) {
        int *width = &g_array_index(widths, int, i);
        *width = MAX(*width, (int)g_utf8_strlen(cells[i], -1));
    }
}

static void print_row(GString *out, const int *width, const char *line)
{
    g_autoptr(GString) row = g_string_new("");
    for (char start = '\v'; start != '\0'; width++) {
        int length = (int)strcspn(line, column_starts);
        int padding = *width - (int)g_utf8_strlen(line, length);
        int before = start == '\t' ? padding : 0;
        sim_print(row, "%*s%.*s%*s", before, "", length, line, padding - before + COLUMN_GAP, "");
        start = line[length];
        line += length + 1;
    }
    g_string_append(out, g_strchomp(row->str));
}

char *sim_render(SimRenderer render, const cJSON *result)
{
    GString *out = g_string_new("");
    render(out, result);
    g_auto(GStrv) lines = g_strsplit_set(out->str, "\n", -1);
    g_string_truncate(out, 0);
    g_autoptr(GArray) widths = g_array_new(FALSE, TRUE, sizeof(int));
    for (char **line = lines, **table_end = lines; *line != NULL; line++) {
        if (line >= table_end) {
            g_array_set_size(widths, 0);
            for (table_end = line; *table_end && strpbrk(*table_end, column_starts); table_end++)
                measure_row(widths, *table_end);
        }
        if (line < table_end)
            print_row(out, (const int *)widths->data, *line);
        else
            g_string_append(out, *line);
        g_string_append(out, line[1] != NULL ? "\n" : "");
    }
    return g_string_free(out, FALSE);
}

double sim_number_at(const cJSON *json, const char *path)
{
    return cJSON_GetNumberValue(sim_json_find(json, path));
}

const char *sim_text_at(const cJSON *json, const char *path)
{
    const char *text = cJSON_GetStringValue(sim_json_find(json, path));
    return text != NULL ? text : "";
}

gboolean sim_is_true_at(const cJSON *json, const char *path)
{
    return cJSON_IsTrue(sim_json_find(json, path));
}

int sim_length_at(const cJSON *json, const char *path)
{
    return cJSON_GetArraySize(sim_json_find(json, path));
}

const cJSON *sim_first_at(const cJSON *json, const char *path)
{
    return cJSON_GetArrayItem(sim_json_find(json, path), 0);
}

void sim_print_header(GString *out, const cJSON *result)
{
    sim_fill(out, result, "# shardsim {version}\n");
    sim_fill_each(out, result, "job", "", "# {#}\v{}\n");
    sim_fill_each(out, result, "faults", "", "# fault\v{}\n");
    sim_print(out, "\n");
}

void sim_print_warnings(GString *out, const cJSON *result)
{
    sim_fill_each(out, result, "warnings", "\n", "warning: {}\n");
}

void sim_print_notes(GString *out, const cJSON *result)
{
    sim_fill_each(out, result, "notes", "\n", "note: {}\n");
}

void sim_print_warnings_and_notes(GString *out, const cJSON *result)
{
    sim_print_warnings(out, result);
    sim_print_notes(out, result);
}

void sim_print_written_files(GString *out, const cJSON *result)
{
    sim_fill(out, result,
             "[Wrote {trace_file}; open it at https://ui.perfetto.dev\n]"
             "[Wrote {paje_file}; open it with ViTE or pj_dump\n]"
             "[Wrote {report_file}; open it in a browser\n]");
}

void sim_print_bar(GString *out, const char *label, const char *format, double value, double whole)
{
    g_autofree char *bar = g_strnfill((gsize)lround(FULL_BAR_WIDTH * value / whole), '#');
    sim_print(out, "  %-18s%10s %6.1f%%%s%s\n", label, sim_format_as(format, value).text,
              100 * value / whole, *bar != '\0' ? "  " : "", bar);
}
