/* The result of a sweep as a table, as CSV and as the data of its page. */
#include <math.h>
#include <string.h>

#include "core/io/text.h"
#include "report/text/figures.h"
#include "study/result/result.h"

/* @counts is an object with a number for each text. */
static void count_texts(cJSON *counts, const cJSON *texts)
{
    for (const cJSON *text = cJSON_GetArrayItem(texts, 0); text != NULL; text = text->next)
        sim_add_to_sum(counts, text->valuestring, 1);
}

/* The sweep's own texts under @key, and then those of its points. */
static void add_notes(cJSON *summary, const cJSON *sweep, const char *key, const cJSON *counts,
                      int n_simulated)
{
    cJSON *list = cJSON_Duplicate(sim_json_member(sweep, key), TRUE);
    cJSON_AddItemToObject(summary, key, list);
    for (const cJSON *count = counts->child; count != NULL; count = count->next) {
        g_autoptr(GString) note = g_string_new(count->string);
        if (count->valueint < n_simulated)
            sim_print(note, " (at %d of %d points)", count->valueint, n_simulated);
        cJSON_AddItemToArray(list, cJSON_CreateString(note->str));
    }
}

/* The figure called @name at the first point that has it, or NAN. */
static double find_first(const cJSON *summary, const char *name)
{
    const cJSON *point = sim_first_at(summary, "points");
    while (point != NULL && sim_json_member(point, name) == NULL)
        point = point->next;
    return sim_json_number(point, name, NAN);
}

static gboolean varies_devices(const cJSON *summary)
{
    double first = find_first(summary, "devices");
    const cJSON *point = sim_first_at(summary, "points");
    while (point != NULL && !islessgreater(sim_json_number(point, "devices", NAN), first))
        point = point->next;
    return point != NULL;
}

static void add_extent(cJSON *summary, const cJSON *sweep)
{
    double n_done = sim_length_at(sweep, "results");
    double n_devices = varies_devices(summary) ? NAN : find_first(summary, "devices");
    g_autoptr(GString) text = g_string_new(sim_format_count(n_done).text);
    if (n_done < sim_number_at(sweep, "points"))
        sim_fill(text, sweep, " of {points:count}");
    if (sim_number_at(sweep, "parts") > 1)
        sim_fill(text, sweep, " (part {part}/{parts})");
    if (n_devices > 0)
        sim_print(text, ", each on %s device%s", sim_format_count(n_devices).text,
                  sim_plural(n_devices));
    sim_fill(text, sweep, "[; {kept:count} from earlier runs]");
    cJSON_AddStringToObject(summary, "extent", text->str);
}

/* Takes the "values" out of @run. */
static cJSON *summarise_point(cJSON *run, const cJSON *labels)
{
    cJSON *point = sim_take_figures(run);
    cJSON_AddItemToObject(point, "labels", cJSON_Duplicate(labels, TRUE));
    cJSON_AddItemToObject(point, "values", cJSON_DetachItemFromObject(run, "values"));
    cJSON_AddStringToObject(point, "status", sim_text_at(run, "status"));
    cJSON_AddStringToObject(point, "reason", sim_text_at(run, "reason"));
    return point;
}

/* Only one whole result is a tree at a time. */
cJSON *sim_summarise_sweep(const cJSON *sweep)
{
    cJSON *summary = cJSON_CreateObject();
    cJSON *points = cJSON_AddArrayToObject(summary, "points");
    g_autoptr(cJSON) warnings = cJSON_CreateObject();
    g_autoptr(cJSON) notes = cJSON_CreateObject();
    const char *items = "tokens";
    int n_simulated = 0;
    for (const cJSON *item = sim_first_at(sweep, "results"),
                     *labels = sim_first_at(sweep, "labels");
         item != NULL; item = item->next, labels = labels->next) {
        g_autoptr(cJSON) run =
            cJSON_IsRaw(item) ? cJSON_Parse(item->valuestring) : cJSON_Duplicate(item, TRUE);
        cJSON_AddItemToArray(points, summarise_point(run, labels));
        if (!isnan(sim_number_at(run, "step_s")) && n_simulated++ == 0)
            items = g_intern_string(sim_text_at(run, "items"));
        count_texts(warnings, sim_json_member(run, "warnings"));
        count_texts(notes, sim_json_member(run, "notes"));
    }
    cJSON_AddStringToObject(summary, "inputs", sim_text_at(sweep, "job.workload"));
    cJSON_AddItemToObject(summary, "keys", cJSON_Duplicate(sim_json_member(sweep, "varied"), TRUE));
    cJSON_AddStringToObject(summary, "items", items);
    add_extent(summary, sweep);
    add_notes(summary, sweep, "warnings", warnings, n_simulated);
    add_notes(summary, sweep, "notes", notes, n_simulated);
    return summary;
}

/* The figures that some point has beyond the usual ones, and @with_usual those too. */
static GPtrArray *list_columns(const cJSON *summary, gboolean with_usual)
{
    GPtrArray *columns = g_ptr_array_new();
    for (const SimFigure *figure = sim_figures; figure->name != NULL; figure++) {
        if (figure->format == NULL ? with_usual : !isnan(find_first(summary, figure->name)))
            g_ptr_array_add(columns, (gpointer)figure);
    }
    return columns;
}

void sim_print_sweep(GString *out, const cJSON *sweep)
{
    g_autoptr(cJSON) summary = sim_summarise_sweep(sweep);
    g_autoptr(GPtrArray) extras = list_columns(summary, FALSE);
    gboolean shows_devices = varies_devices(summary);
    double first_step_s = find_first(summary, "step_s");
    sim_fill(out, sweep, "# shardsim {version}\n");
    sim_fill(out, summary, "# workload\v{inputs}\n# points\v{extent}\n[\n{keys:\v}]");
    sim_print_figure_headings(g_string_append(out, shows_devices ? "\tdevices" : ""), summary);
    for (guint i = 0; i < extras->len; i++)
        sim_print(out, "\t%s", ((const SimFigure *)extras->pdata[i])->name);

    for (const cJSON *point = sim_first_at(summary, "points"); point != NULL; point = point->next) {
        sim_fill(out, point, "[\n{labels:\v}]");
        sim_fill(out, point, shows_devices ? "\t{devices:count}" : "");
        sim_print_figures(out, point, first_step_s);
        for (guint i = 0; i < extras->len; i++) {
            const SimFigure *extra = extras->pdata[i];
            sim_print(out, "\t%s",
                      sim_format_as(extra->format, sim_number_at(point, extra->name)).text);
        }
        sim_fill(out, point, "[{reason?}\v{status}: {reason}]");
    }
    sim_print_warnings_and_notes(g_string_append_c(out, '\n'), summary);
}

/* A spreadsheet takes text that starts with one of these signs for a formula, even in quotes,
 * unless an apostrophe leads. */
static void print_text_cell(GString *csv, const char *text)
{
    g_autofree char *visible = sim_text_escape_name(text);
    g_autoptr(GString) cell = g_string_new(visible);
    g_string_replace(cell, "\"", "\"\"", 0);
    char first = text[strspn(text, " \t\r\n")];
    sim_print(csv, "\"%s%s\",", first != '\0' && strchr("=+-@", first) ? "'" : "", cell->str);
}

static void print_csv_row(GString *csv, const cJSON *point, const GPtrArray *columns)
{
    for (const cJSON *value = sim_first_at(point, "values"); value != NULL; value = value->next) {
        g_autofree char *json = sim_json_print(value);
        if (cJSON_IsNumber(value))
            sim_print(csv, "%s,", json);
        else
            print_text_cell(csv, cJSON_IsString(value) ? value->valuestring : json);
    }
    for (guint i = 0; i < columns->len; i++) {
        const cJSON *figure = sim_json_member(point, ((const SimFigure *)columns->pdata[i])->name);
        sim_fill(csv, figure, figure != NULL ? "{}," : ",");
    }
    print_text_cell(csv, sim_text_at(point, "status"));
    print_text_cell(csv, sim_text_at(point, "reason"));
    sim_print(csv, "1\n");
}

/* A varied "devices" would share its heading with the figure. */
void sim_print_sweep_csv(GString *out, const cJSON *sweep)
{
    g_autoptr(cJSON) summary = sim_summarise_sweep(sweep);
    g_autoptr(GPtrArray) columns = list_columns(summary, TRUE);
    for (const cJSON *key = sim_first_at(sweep, "varied"); key != NULL; key = key->next)
        print_text_cell(out, g_str_equal(key->valuestring, "devices") ? "varied devices"
                                                                      : key->valuestring);
    for (guint i = 0; i < columns->len; i++)
        sim_print(out, "%s,", ((const SimFigure *)columns->pdata[i])->name);
    sim_print(out, "status,reason,format\n");
    for (const cJSON *point = sim_first_at(summary, "points"); point != NULL; point = point->next)
        print_csv_row(out, point, columns);
}
