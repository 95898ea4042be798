#include "fit/run_table.h"

#include <string.h>

#include "core/error.h"
#include "core/job/keys.h"
#include "fit/run_columns.h"
#include "input/formats/csv.h"
#include "input/formats/format.h"

static gboolean check_header(const SimCsv *csv, GError **error)
{
    const GPtrArray *columns = csv->columns;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_measured = FALSE;
    for (guint i = 0; i < columns->len; i++) {
        char *column = columns->pdata[i];
        if (*column != '\0' && !g_hash_table_add(seen, column))
            return sim_refuse(error, "%s:%u: %s: given twice; keep one column", csv->path,
                              csv->row_line, column);
        has_measured |= g_str_has_prefix(column, "measured.");
    }
    return has_measured || columns->len == 0 ||
           sim_refuse(error,
                      "%s:%u: no column such as measured.step_s; begin with a row of keys, such "
                      "as model,seq,global_batch,parallel.dp,measured.step_s",
                      csv->path, csv->row_line);
}

/* A name in the column "model" or "platform" goes together with columns such as model.layers. */
static const char *workload_key(const char *column, const cJSON *value)
{
    const char *key = column + (g_str_has_prefix(column, "workload.") ? strlen("workload.") : 0);
    if (cJSON_IsString(value) && g_str_equal(key, "model"))
        return "model.name";
    return cJSON_IsString(value) && g_str_equal(key, "platform") ? "platform.name" : key;
}

static gboolean add_cell(const SimCsv *csv, cJSON *record, const char *column, const char *cell,
                         GError **error)
{
    if (g_strv_contains(sim_run_members, column) && !cJSON_HasObjectItem(record, column))
        return cJSON_AddStringToObject(record, column, cell) != NULL;

    g_autofree char *plain = sim_csv_plain_number(csv, column, cell, error);
    if (plain == NULL)
        return FALSE;
    g_autoptr(cJSON) value = sim_parse_bare_value(plain);
    gboolean is_measured = g_str_has_prefix(column, "measured.");
    cJSON *part = cJSON_GetObjectItem(record, is_measured ? "measured" : "workload");
    const char *key = is_measured ? column + strlen("measured.") : workload_key(column, value);
    for (const cJSON *other = part->child; other != NULL; other = other->next) {
        if (sim_key_is_within(key, other->string) || sim_key_is_within(other->string, key))
            return sim_refuse(error, "%s:%u: %s: would replace %s; leave one of the cells empty",
                              csv->path, csv->row_line, column, other->string);
    }
    return cJSON_AddItemToObject(part, key, g_steal_pointer(&value));
}

/* A run may be called "total", but it then names a model. @label matches a summary's label. */
static const char *find_summary_label(const SimCsv *csv, const GPtrArray *cells,
                                      const GRegex *label)
{
    const char *found = NULL;
    for (guint i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        const char *column = csv->columns->pdata[i];
        if (g_regex_match(label, cell, 0, NULL))
            found = found != NULL ? found : cell;
        else if (*cell != '\0' && *cell != '-' && sim_list_has("model *.model *model.name", column))
            return NULL;
    }
    return found;
}

static cJSON *read_record(const SimCsv *csv, const GPtrArray *cells, const char *const *left_out,
                          GError **error)
{
    g_autoptr(cJSON) record = cJSON_Parse("{\"workload\": {}, \"measured\": {}}");
    for (guint i = 0; i < cells->len; i++) {
        const char *cell = cells->pdata[i];
        const char *column = csv->columns->pdata[i];
        if (*cell != '\0' && !g_strv_contains(left_out, column) &&
            !add_cell(csv, record, column, cell, error))
            return NULL;
    }
    return g_steal_pointer(&record);
}

/* A date or a version says nothing about the decimal mark. */
static void find_decimal_mark(SimCsv *csv, const char *const *left_out)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (guint i = 0; i < csv->columns->len; i++) {
        const char *column = csv->columns->pdata[i];
        if (g_strv_contains(left_out, column) || g_strv_contains(sim_run_members, column))
            g_strv_builder_add(builder, column);
    }
    g_auto(GStrv) labels = g_strv_builder_end(builder);
    csv->decimal_mark = sim_csv_find_decimal_mark(csv, (const char *const *)labels);
}

gboolean sim_run_table_read(const char *text, const char *path, SimRunVisitor visit, gpointer data,
                            GPtrArray *notes, GError **error)
{
    g_autoptr(SimCsv) csv = sim_csv_open(text, path, "measured\\.\\w+", sim_run_members, error);
    if (csv == NULL || !check_header(csv, error))
        return FALSE;
    g_autofree const char **left_out = sim_find_foreign_columns(csv, notes);
    if (*left_out != NULL)
        find_decimal_mark(csv, left_out);
    g_autoptr(GRegex) summary =
        g_regex_new("^(?:(?:grand |sub-?)?totals?|sum|average|avg|mean|median|overall)\\b[ :.(\\d]*"
                    "(?:(?:of )?(?:all|runs?)[ )]*)*\\)?$",
                    G_REGEX_CASELESS, 0, NULL);
    while (sim_csv_has_row(csv)) {
        g_autoptr(GPtrArray) cells = sim_csv_read_row(csv, error);
        const char *label = cells != NULL ? find_summary_label(csv, cells, summary) : NULL;
        if (label != NULL) {
            sim_note(notes, "%s: the row \"%s\" is no run, and is left out", path, label);
            continue;
        }
        g_autoptr(cJSON) record = cells != NULL ? read_record(csv, cells, left_out, error) : NULL;
        if (record == NULL || !visit(record, path, csv->row_line, data, error))
            return FALSE;
    }
    return TRUE;
}
