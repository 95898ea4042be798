/* The result of a sweep as a table, as CSV and as a page. */
#include <math.h>
#include <string.h>

#include "core/io/text.h"
#include "report/page.h"
#include "report/studies/figures.h"
#include "report/studies/formats.h"
#include "report/studies/renderers.h"

static SimText format_slowdown(double slowdown)
{
    return sim_format_as("%.3f", slowdown);
}

static SimText format_days(double days)
{
    return sim_format_as("%.4g", days);
}

static SimText format_cost(double cost)
{
    return cost >= 100 && cost < 1e21 ? sim_format_count(cost) : sim_format_as("%.3g", cost);
}

/* The columns of the CSV, and what the page plots. One with a format is there only if some point
 * has it, and is then in the text too. */
static const struct {
    const char *name, *path; /* NULL for the sum over the axes */
    SimText (*format)(double value);
} columns[] = {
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
    {"slowdown", "change.slowdown", format_slowdown},
    {"days", "training.days", format_days},
    {"goodput", "training.goodput", sim_format_share},
    {"cost", "training.cost", format_cost},
};

enum { N_COLUMNS = G_N_ELEMENTS(columns) };

static double read_column(const cJSON *run, guint column)
{
    const char *path = columns[column].path;
    return path != NULL ? sim_number_at(run, path) : sim_sum_exposed_s(run);
}

/* Walks "results" and "labels" together. Only one result is a tree at a time. */
typedef struct {
    const cJSON *item, *labels;
    cJSON *run; /* NULL at the end */
} Point;

static Point open_point(const cJSON *item, const cJSON *labels)
{
    cJSON *run = cJSON_IsRaw(item) ? cJSON_Parse(item->valuestring) : cJSON_Duplicate(item, TRUE);
    return (Point){item, labels, run};
}

static Point first_point(const cJSON *sweep)
{
    return open_point(sim_first_at(sweep, "results"), sim_first_at(sweep, "labels"));
}

static Point next_point(Point point)
{
    cJSON_Delete(point.run);
    return open_point(point.item->next, point.labels->next);
}

/* What the points that have figures share. */
typedef struct {
    guint n_simulated;
    double first_step_s, devices;
    gboolean varies_devices;
    gboolean is_known[N_COLUMNS]; /* at some point, of the columns that have a format */
    cJSON *head; /* "items", "extent", and the "warnings" and "notes" of the sweep and its points */
} Overview;

static void clear_overview(Overview *overview)
{
    cJSON_Delete(overview->head);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overview, clear_overview)

/* @counts is an object with a number for each text. */
static void count_texts(cJSON *counts, const cJSON *texts)
{
    for (const cJSON *text = cJSON_GetArrayItem(texts, 0); text != NULL; text = text->next) {
        cJSON *count = cJSON_GetObjectItemCaseSensitive(counts, text->valuestring);
        if (count == NULL)
            cJSON_AddNumberToObject(counts, text->valuestring, 1);
        else
            cJSON_SetNumberHelper(count, count->valuedouble + 1);
    }
}

static void add_notes(Overview *overview, const cJSON *sweep, const char *key, const cJSON *counts)
{
    cJSON *list = cJSON_Duplicate(sim_json_member(sweep, key), TRUE);
    cJSON_AddItemToObject(overview->head, key, list);
    for (const cJSON *count = counts->child; count != NULL; count = count->next) {
        g_autoptr(GString) note = g_string_new(count->string);
        if (count->valuedouble < overview->n_simulated)
            sim_print(note, " (at %d of %u points)", count->valueint, overview->n_simulated);
        cJSON_AddItemToArray(list, cJSON_CreateString(note->str));
    }
}

static void add_extent(Overview *overview, const cJSON *sweep)
{
    double n_done = sim_length_at(sweep, "results");
    g_autoptr(GString) text = g_string_new(sim_format_count(n_done).text);
    if (n_done < sim_number_at(sweep, "points"))
        sim_print(text, " of %s", sim_count_at(sweep, "points").text);
    if (sim_number_at(sweep, "parts") > 1)
        sim_print(text, " (part %.0f/%.0f)", sim_number_at(sweep, "part"),
                  sim_number_at(sweep, "parts"));
    if (!overview->varies_devices && overview->devices > 0)
        sim_print(text, ", each on %s device%s", sim_format_count(overview->devices).text,
                  sim_plural(overview->devices));
    if (sim_number_at(sweep, "kept") > 0)
        sim_print(text, "; %s from earlier runs", sim_count_at(sweep, "kept").text);
    cJSON_AddStringToObject(overview->head, "extent", text->str);
}

static Overview survey(const cJSON *sweep)
{
    Overview overview = {.head = cJSON_CreateObject()};
    g_autoptr(cJSON) warnings = cJSON_CreateObject();
    g_autoptr(cJSON) notes = cJSON_CreateObject();
    const char *items = "tokens";
    for (Point point = first_point(sweep); point.run != NULL; point = next_point(point)) {
        const cJSON *run = point.run;
        for (guint i = 0; i < N_COLUMNS; i++)
            overview.is_known[i] |= columns[i].format != NULL && !isnan(read_column(run, i));
        if (isnan(sim_number_at(run, "step_s")))
            continue;
        if (overview.n_simulated++ == 0) {
            overview.first_step_s = sim_number_at(run, "step_s");
            overview.devices = sim_number_at(run, "devices");
            items = g_intern_string(sim_text_at(run, "items"));
        }
        overview.varies_devices |= sim_number_at(run, "devices") != overview.devices;
        count_texts(warnings, sim_json_member(run, "warnings"));
        count_texts(notes, sim_json_member(run, "notes"));
    }
    cJSON_AddStringToObject(overview.head, "items", items);
    add_extent(&overview, sweep);
    add_notes(&overview, sweep, "warnings", warnings);
    add_notes(&overview, sweep, "notes", notes);
    return overview;
}

static void add_texts(GPtrArray *row, const cJSON *texts)
{
    for (const cJSON *text = texts->child; text != NULL; text = text->next)
        g_ptr_array_add(row, sim_text_join_lines(g_strdup(text->valuestring)));
}

static void add_row(GPtrArray *row, Point point, const Overview *overview)
{
    add_texts(row, point.labels);
    if (overview->varies_devices)
        g_ptr_array_add(row, g_strdup(sim_count_at(point.run, "devices").text));
    sim_add_figures(row, point.run, overview->first_step_s);
    for (guint i = 0; i < N_COLUMNS; i++) {
        if (overview->is_known[i])
            g_ptr_array_add(row, g_strdup(columns[i].format(read_column(point.run, i)).text));
    }
    const char *reason = sim_text_at(point.run, "reason");
    if (*reason != '\0')
        g_ptr_array_add(row, sim_text_join_lines(g_strconcat(sim_text_at(point.run, "status"), ": ",
                                                             reason, NULL)));
}

void sim_print_sweep(GString *out, const cJSON *sweep)
{
    g_auto(Overview) overview = survey(sweep);
    sim_print(out, "# shardsim %s\n# workload  %s\n# points    %s\n\n",
              sim_text_at(sweep, "version"), sim_text_at(sweep, "job.workload"),
              sim_text_at(overview.head, "extent"));

    g_autoptr(GPtrArray) grid = sim_grid_new();
    GPtrArray *heading = sim_grid_add_row(grid);
    add_texts(heading, sim_json_member(sweep, "varied"));
    guint n_keys = heading->len;
    if (overview.varies_devices)
        g_ptr_array_add(heading, g_strdup("devices"));
    sim_add_figure_headings(heading, sim_text_at(overview.head, "items"));
    for (guint i = 0; i < N_COLUMNS; i++) {
        if (overview.is_known[i])
            g_ptr_array_add(heading, g_strdup(columns[i].name));
    }
    for (Point point = first_point(sweep); point.run != NULL; point = next_point(point))
        add_row(sim_grid_add_row(grid), point, &overview);
    sim_print_grid(out, grid, n_keys, heading->len - n_keys);
    sim_print_warnings_and_notes(out, overview.head);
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

static void print_csv_row(GString *csv, const cJSON *run, const Overview *overview)
{
    for (const cJSON *value = sim_first_at(run, "values"); value != NULL; value = value->next) {
        g_autofree char *text = sim_format_value(value);
        if (cJSON_IsNumber(value))
            sim_print(csv, "%s,", text);
        else
            print_text_cell(csv, text);
    }
    for (guint i = 0; i < N_COLUMNS; i++) {
        double figure = read_column(run, i);
        if (columns[i].format == NULL || overview->is_known[i])
            sim_print(csv, "%s,", isnan(figure) ? "" : sim_format_exact(figure).text);
    }
    print_text_cell(csv, sim_text_at(run, "status"));
    print_text_cell(csv, sim_text_at(run, "reason"));
    sim_print(csv, "1\n");
}

/* A varied "devices" would share its heading with the figure. */
void sim_print_sweep_csv(GString *out, const cJSON *sweep)
{
    g_auto(Overview) overview = survey(sweep);
    for (const cJSON *key = sim_first_at(sweep, "varied"); key != NULL; key = key->next)
        print_text_cell(out, g_str_equal(key->valuestring, "devices") ? "varied devices"
                                                                      : key->valuestring);
    for (guint i = 0; i < N_COLUMNS; i++) {
        if (columns[i].format == NULL || overview.is_known[i])
            sim_print(out, "%s,", columns[i].name);
    }
    sim_print(out, "status,reason,format\n");
    for (Point point = first_point(sweep); point.run != NULL; point = next_point(point))
        print_csv_row(out, point.run, &overview);
}

static cJSON *describe_for_page(Point point)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToObject(object, "values", cJSON_Duplicate(point.labels, TRUE));
    for (guint i = 0; i < N_COLUMNS && columns[i].format == NULL; i++)
        cJSON_AddNumberToObject(object, columns[i].name, read_column(point.run, i));
    cJSON_AddStringToObject(object, "status", sim_text_at(point.run, "status"));
    cJSON_AddStringToObject(object, "reason", sim_text_at(point.run, "reason"));
    return object;
}

void sim_write_sweep_page(SimOutput *output, const cJSON *sweep)
{
    g_auto(Overview) overview = survey(sweep);
    cJSON *data = overview.head;
    cJSON_AddStringToObject(data, "inputs", sim_text_at(sweep, "job.workload"));
    cJSON_AddItemToObject(data, "keys", cJSON_Duplicate(sim_json_member(sweep, "varied"), TRUE));
    cJSON *points = cJSON_AddArrayToObject(data, "points");
    for (Point point = first_point(sweep); point.run != NULL; point = next_point(point))
        cJSON_AddItemToArray(points, describe_for_page(point));
    sim_write_page(output, "Sweep", data, (const char *[]){"sweep.js", NULL});
}
