#include "report/text.h"

#include <math.h>

enum { FULL_BAR_WIDTH = 40 };

void sim_print(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(out, format, arguments);
    va_end(arguments);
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

static SimText format_if_known(SimText (*format)(double), double value)
{
    return isfinite(value) ? format(value) : (SimText){"-"};
}

SimText sim_bytes_at(const cJSON *json, const char *path)
{
    return format_if_known(sim_format_bytes, sim_number_at(json, path));
}

SimText sim_seconds_at(const cJSON *json, const char *path)
{
    return format_if_known(sim_format_seconds, sim_number_at(json, path));
}

SimText sim_count_at(const cJSON *json, const char *path)
{
    return format_if_known(sim_format_count, sim_number_at(json, path));
}

char *sim_join_texts(const cJSON *list, const char *if_empty)
{
    const cJSON *item = cJSON_GetArrayItem(list, 0);
    GString *text = g_string_new(item == NULL ? if_empty : "");
    for (; item != NULL; item = item->next)
        sim_print(text, "%s%s", item->valuestring, item->next != NULL ? ", " : "");
    return g_string_free(text, FALSE);
}

void sim_print_header(GString *out, const cJSON *result)
{
    sim_print(out, "# shardsim %s\n", sim_text_at(result, "version"));
    for (const cJSON *line = sim_first_at(result, "job"); line != NULL; line = line->next)
        sim_print(out, "# %-9s %s\n", line->string, line->valuestring);
    sim_print_lines(out, "# fault     ", sim_json_member(result, "faults"));
    sim_print(out, "\n");
}

void sim_print_lines(GString *out, const char *prefix, const cJSON *list)
{
    for (const cJSON *line = cJSON_GetArrayItem(list, 0); line != NULL; line = line->next)
        sim_print(out, "%s%s\n", prefix, line->valuestring);
}

static void print_paragraph(GString *out, const char *prefix, const cJSON *list)
{
    if (cJSON_GetArraySize(list) > 0)
        sim_print(out, "\n");
    sim_print_lines(out, prefix, list);
}

void sim_print_warnings(GString *out, const cJSON *result)
{
    print_paragraph(out, "warning: ", sim_json_member(result, "warnings"));
}

void sim_print_notes(GString *out, const cJSON *result)
{
    print_paragraph(out, "note: ", sim_json_member(result, "notes"));
}

void sim_print_warnings_and_notes(GString *out, const cJSON *result)
{
    sim_print_warnings(out, result);
    sim_print_notes(out, result);
}

void sim_print_bar(GString *out, const char *label, const char *value, double share)
{
    g_autofree char *bar = g_strnfill((gsize)lround(FULL_BAR_WIDTH * share), '#');
    sim_print(out, "  %-18s%10s %6.1f%%%s%s\n", label, value, 100 * share, *bar != '\0' ? "  " : "",
              bar);
}
