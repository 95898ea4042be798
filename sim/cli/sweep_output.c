#include "cli/sweep_output.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/endings.h"
#include "cli/results.h"
#include "core/io/json.h"
#include "core/io/text.h"
#include "core/units.h"
#include "report/page.h"

/* The figures of a CSV row and of the plots. */
static const struct {
    const char *name, *path; /* NULL for the sum over the axes */
} figures[] = {
    {"devices", "devices"},
    {"step_s", "step_s"},
    {"tokens_per_s", "tokens_per_s"},
    {"mfu", "mfu"},
    {"compute_s", "breakdown.compute_s"},
    {"exposed_s", NULL},
    {"bubble_s", "breakdown.bubble_s"},
    {"host_s", "breakdown.host_s"},
    {"peak_bytes", "memory.peak_bytes"},
    {"reserved_bytes", "memory.reserved_bytes"},
    {"runtime_bytes", "memory.runtime_bytes"},
    {"capacity_bytes", "memory.capacity_bytes"},
};

/* Columns of the table and of the CSV that are there only if some point has them. */
static const struct {
    const char *name, *path, *format;
    double scale;
} extras[] = {
    {"slowdown", "change.slowdown", "%.3f", 1},
    {"days", "training.days", "%.4g", 1},
    {"goodput", "training.goodput", "%.1f", 100},
    {"cost", "training.cost", NULL, 1},
};

static double read_figure(const cJSON *result, gsize figure)
{
    return figures[figure].path != NULL ? cli_result_number(result, figures[figure].path)
                                        : cli_result_exposed_s(result);
}

/* Frees *@result, and puts the next one there: for (...; next_result(sweep, &point, &result);) */
static gboolean next_result(const SimSweep *sweep, guint *point, cJSON **result)
{
    g_clear_pointer(result, cJSON_Delete);
    while (*result == NULL && *point < sweep->results->len)
        *result = cJSON_Parse(sweep->results->pdata[(*point)++]);
    return *result != NULL;
}

static const char *key_at(const SimSweep *sweep, guint which)
{
    return ((const SimVariation *)sweep->variations->pdata[which])->key;
}

/* A bit for each of the extras that is there. */
static guint find_extras(const SimSweep *sweep)
{
    guint found = 0;
    cJSON *result = NULL;
    for (guint point = 0; next_result(sweep, &point, &result);) {
        for (guint i = 0; i < G_N_ELEMENTS(extras); i++)
            found |= (guint)!isnan(cli_result_number(result, extras[i].path)) << i;
    }
    return found;
}

static char *format_extra(const cJSON *result, gint which)
{
    double value = extras[which].scale * cli_result_number(result, extras[which].path);
    if (isnan(value))
        return g_strdup("-");
    if (extras[which].format == NULL && value >= 100 && value < 1e21)
        return g_strdup(sim_format_count(value).text);
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(text, sizeof text, extras[which].format != NULL ? extras[which].format : "%.3g",
                    value);
    return g_strconcat(text, extras[which].scale == 100 ? "%" : "", NULL);
}

/* What all results have in common, and the step that the others are set against. */
typedef struct {
    GPtrArray *notes;
    const char *items;
    double first_step_s, devices;
    gboolean varies_devices;
    guint extras;
} Overview;

static void count_notes(const cJSON *result, GPtrArray *texts, GArray *counts)
{
    g_autoptr(GPtrArray) notes = cli_list_notes(result);
    for (guint i = 0; i < notes->len; i++) {
        guint place = texts->len;
        if (!g_ptr_array_find_with_equal_func(texts, notes->pdata[i], g_str_equal, &place))
            g_ptr_array_add(texts, g_strdup(notes->pdata[i]));
        g_array_index(g_array_set_size(counts, texts->len), guint, place)++;
    }
}

/* The caller frees its notes. */
static Overview survey(const SimSweep *sweep, const GPtrArray *own_notes)
{
    Overview overview = {g_ptr_array_new_with_free_func(g_free), .items = "tokens",
                         .extras = find_extras(sweep)};
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) counts = g_array_new(FALSE, TRUE, sizeof(guint));
    guint n_simulated = 0;
    cJSON *result = NULL;
    for (guint point = 0; next_result(sweep, &point, &result);) {
        if (isnan(cli_result_number(result, "step_s")))
            continue;
        if (n_simulated++ == 0) {
            overview.first_step_s = cli_result_number(result, "step_s");
            overview.devices = cli_result_number(result, "devices");
            overview.items = g_intern_string(sim_json_text_or_empty(result, "items"));
        }
        overview.varies_devices |= cli_result_number(result, "devices") != overview.devices;
        count_notes(result, texts, counts);
    }
    for (guint i = 0; i < own_notes->len; i++)
        sim_note(overview.notes, "%s", (const char *)own_notes->pdata[i]);
    for (guint i = 0; i < texts->len; i++) {
        guint count = g_array_index(counts, guint, i);
        g_autofree char *share = g_strdup_printf(" (at %u of %u points)", count, n_simulated);
        g_ptr_array_add(overview.notes,
                        g_strconcat(texts->pdata[i], count < n_simulated ? share : "", NULL));
    }
    return overview;
}

static char *describe_inputs(const SimSources *sources)
{
    GString *text = g_string_new("");
    for (char **path = sources->files; path != NULL && *path != NULL; path++)
        g_string_append_printf(text, " %s", *path);
    for (char **item = sources->assignments; item != NULL && *item != NULL; item++)
        g_string_append_printf(text, " --set %s", *item);
    if (sources->platform != NULL)
        g_string_append_printf(text, " --platform %s", sources->platform);
    return g_strchug(sim_text_join_lines(g_string_free(text, FALSE)));
}

static char *describe_extent(const SimSweep *sweep, const Overview *overview)
{
    GString *text = g_string_new(sim_format_count(sweep->n_done).text);
    if (sweep->n_done < sweep->results->len)
        g_string_append_printf(text, " of %s", sim_format_count(sweep->results->len).text);
    if (sweep->n_parts > 1)
        g_string_append_printf(text, " (part %u/%u)", sweep->part + 1, sweep->n_parts);
    if (!overview->varies_devices && overview->devices > 0)
        g_string_append_printf(text, ", each on %s device%s",
                               sim_format_count(overview->devices).text,
                               overview->devices > 1 ? "s" : "");
    if (sweep->n_kept > 0)
        g_string_append_printf(text, "; %s from earlier runs",
                               sim_format_count(sweep->n_kept).text);
    return g_string_free(text, FALSE);
}

static void add_row(GPtrArray *row, const SimSweep *sweep, guint point, const cJSON *result,
                    const Overview *overview)
{
    double devices = cli_result_number(result, "devices");
    for (guint i = 0; i < sweep->variations->len; i++)
        g_ptr_array_add(row, g_strdup(sim_variations_value(sweep->variations, i, point)));
    if (overview->varies_devices)
        g_ptr_array_add(row, g_strdup(isnan(devices) ? "-" : sim_format_count(devices).text));
    cli_add_figures(row, result, overview->first_step_s);
    for (guint left = overview->extras; left != 0; left &= left - 1)
        g_ptr_array_add(row, format_extra(result, __builtin_ctz(left)));
    const char *reason = sim_json_text_or_empty(result, "reason");
    if (*reason != '\0')
        g_ptr_array_add(row,
                        g_strconcat(sim_json_text_or_empty(result, "status"), ": ", reason, NULL));
    for (guint i = 0; i < row->len; i++)
        sim_text_join_lines(row->pdata[i]);
}

void cli_print_sweep(const SimSweep *sweep, const GPtrArray *notes)
{
    Overview overview = survey(sweep, notes);
    g_autofree char *inputs = describe_inputs(sweep->sources);
    g_autofree char *extent = describe_extent(sweep, &overview);
    printf("# %s\n# workload  %s\n# points    %s\n\n", PACKAGE_STRING, inputs, extent);

    g_autoptr(GPtrArray) table = cli_table_new();
    GPtrArray *heading = cli_table_add_row(table);
    for (guint i = 0; i < sweep->variations->len; i++)
        g_ptr_array_add(heading, g_strdup(key_at(sweep, i)));
    if (overview.varies_devices)
        g_ptr_array_add(heading, g_strdup("devices"));
    cli_add_figure_headings(heading, overview.items);
    for (guint left = overview.extras; left != 0; left &= left - 1)
        g_ptr_array_add(heading, g_strdup(extras[__builtin_ctz(left)].name));
    cJSON *result = NULL;
    for (guint next = 0; next_result(sweep, &next, &result);)
        add_row(cli_table_add_row(table), sweep, next - 1, result, &overview);
    cli_table_print(table, sweep->variations->len, heading->len - sweep->variations->len);
    cli_print_notes(overview.notes);
    g_ptr_array_unref(overview.notes);
}

void cli_print_sweep_json(const SimSweep *sweep, const GPtrArray *notes, const GError *failure)
{
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "version", PACKAGE_VERSION);
    cJSON_AddNumberToObject(root, "points", sweep->results->len);
    cJSON_AddNumberToObject(root, "kept", sweep->n_kept);
    cli_add_notes(root, notes);
    if (failure != NULL)
        cli_add_error(root, failure);
    g_autofree char *text = cli_describe_value(root);
    g_autofree char *start = g_utf8_make_valid(text, (gssize)strlen(text) - 1);
    printf("%s,\"results\":[", start);
    for (guint point = 0, n_printed = 0; point < sweep->results->len; point++) {
        const char *result = sweep->results->pdata[point];
        if (result != NULL)
            printf("%s\n%s", n_printed++ > 0 ? "," : "", result);
    }
    printf("\n]}\n");
}

/* A spreadsheet takes text that starts with one of these signs for a formula, even in quotes,
 * unless an apostrophe leads. */
static void append_text_cell(GString *csv, const char *text, char end)
{
    g_autofree char *visible = sim_text_escape_name(text);
    g_autoptr(GString) cell = g_string_new(visible);
    g_string_replace(cell, "\"", "\"\"", 0);
    char first = text[strspn(text, " \t\r\n")];
    g_string_append_printf(csv, "\"%s%s\"%c", first != '\0' && strchr("=+-@", first) ? "'" : "",
                           cell->str, end);
}

static void append_csv_row(GString *csv, const cJSON *result, guint present)
{
    for (const cJSON *value = sim_json_member(result, "values")->child; value;
         value = value->next) {
        g_autofree char *text = cli_describe_value(value);
        if (cJSON_IsNumber(value))
            g_string_append_printf(csv, "%s,", text);
        else
            append_text_cell(csv, text, ',');
    }
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++) {
        double figure = read_figure(result, i);
        g_string_append_printf(csv, "%s,", isnan(figure) ? "" : sim_format_exact(figure).text);
    }
    for (; present != 0; present &= present - 1) {
        double figure = cli_result_number(result, extras[__builtin_ctz(present)].path);
        g_string_append_printf(csv, "%s,", isnan(figure) ? "" : sim_format_exact(figure).text);
    }
    append_text_cell(csv, sim_json_text_or_empty(result, "status"), ',');
    append_text_cell(csv, sim_json_text_or_empty(result, "reason"), ',');
    g_string_append(csv, "1\n");
}

/* A varied "devices" would share its heading with the figure. */
char *cli_format_sweep_csv(const SimSweep *sweep)
{
    GString *csv = g_string_new("");
    for (guint i = 0; i < sweep->variations->len; i++) {
        const char *key = key_at(sweep, i);
        append_text_cell(csv, g_str_equal(key, "devices") ? "varied devices" : key, ',');
    }
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
        g_string_append_printf(csv, "%s,", figures[i].name);
    guint present = find_extras(sweep);
    for (guint left = present; left != 0; left &= left - 1)
        g_string_append_printf(csv, "%s,", extras[__builtin_ctz(left)].name);
    g_string_append(csv, "status,reason,format\n");
    cJSON *result = NULL;
    for (guint point = 0; next_result(sweep, &point, &result);)
        append_csv_row(csv, result, present);
    return g_string_free(csv, FALSE);
}

static void add_plotted_point(cJSON *object, const SimSweep *sweep, guint point,
                              const cJSON *result)
{
    cJSON *values = cJSON_AddArrayToObject(object, "values");
    for (guint i = 0; i < sweep->variations->len; i++)
        cJSON_AddItemToArray(values,
                             cJSON_CreateString(sim_variations_value(sweep->variations, i, point)));
    for (gsize i = 0; i < G_N_ELEMENTS(figures); i++)
        cJSON_AddNumberToObject(object, figures[i].name, read_figure(result, i));
    cJSON_AddStringToObject(object, "status", sim_json_text_or_empty(result, "status"));
    cJSON_AddStringToObject(object, "reason", sim_json_text_or_empty(result, "reason"));
}

void cli_write_sweep_page(SimOutput *output, const SimSweep *sweep, const GPtrArray *notes)
{
    Overview overview = survey(sweep, notes);
    g_autofree char *inputs = describe_inputs(sweep->sources);
    g_autofree char *extent = describe_extent(sweep, &overview);
    g_autoptr(cJSON) data = cJSON_CreateObject();
    cJSON_AddStringToObject(data, "inputs", inputs);
    cJSON_AddStringToObject(data, "extent", extent);
    cJSON_AddStringToObject(data, "items", overview.items);
    cli_add_notes(data, overview.notes);
    g_ptr_array_unref(overview.notes);

    cJSON *keys = cJSON_AddArrayToObject(data, "keys");
    for (guint i = 0; i < sweep->variations->len; i++)
        cJSON_AddItemToArray(keys, cJSON_CreateString(key_at(sweep, i)));
    cJSON *points = cJSON_AddArrayToObject(data, "points");
    cJSON *result = NULL;
    for (guint next = 0; next_result(sweep, &next, &result);)
        add_plotted_point(cli_append_object(points), sweep, next - 1, result);
    sim_write_page(output, "Sweep", data, (const char *[]){"sweep.js", NULL});
}
