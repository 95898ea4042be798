#include "study/run_table.h"

#include <string.h>

#include "core/error.h"
#include "core/keys.h"
#include "study/csv.h"

const char *const sim_run_members[] = {"id",      "source", "workload", "measured",
                                       "assumed", "origin", "about",    NULL};

static gboolean is_blank(const GPtrArray *cells)
{
    for (guint i = 0; i < cells->len; i++) {
        if (*(const char *)cells->pdata[i] != '\0')
            return FALSE;
    }
    return TRUE;
}

static gboolean check_header(const SimCsv *csv, const GPtrArray *columns, GError **error)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    gboolean has_measured = FALSE;
    for (guint i = 0; i < columns->len; i++) {
        char *column = columns->pdata[i];
        if (*column != '\0' && !g_hash_table_add(seen, column))
            return sim_refuse(error, "%s:%u: %s: given twice; keep one column", csv->path,
                              csv->row_line, column);
        has_measured |= g_str_has_prefix(column, "measured.");
    }
    return has_measured ||
           sim_refuse(error,
                      "%s:%u: no column such as measured.step_s; begin with a row of keys, such "
                      "as model,seq,global_batch,parallel.dp,measured.step_s",
                      csv->path, csv->row_line);
}

/* Spreadsheets write TRUE, and a decimal comma where they separate cells by semicolons. */
static cJSON *parse_cell(const char *cell, char separator)
{
    g_autofree char *lower = g_ascii_strdown(cell, -1);
    if (g_str_equal(lower, "true") || g_str_equal(lower, "false"))
        return sim_parse_bare_value(lower);
    g_autofree char *text = g_strdup(cell);
    if (separator == ';' && g_regex_match_simple("^\\d+,\\d+[^,.]*$", text, 0, 0))
        g_strdelimit(text, ",", '.');
    return sim_parse_bare_value(text);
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

    g_autoptr(cJSON) value = parse_cell(cell, csv->separator);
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

static cJSON *make_record(const SimCsv *csv, const GPtrArray *columns, const GPtrArray *cells,
                          GError **error)
{
    if (cells->len != columns->len) {
        (void)sim_refuse(error,
                         "%s:%u: %u cells under %u columns; give each column a cell, and quote "
                         "any cell with a separator in it",
                         csv->path, csv->row_line, cells->len, columns->len);
        return NULL;
    }
    g_autoptr(cJSON) record = cJSON_Parse("{\"workload\": {}, \"measured\": {}}");
    for (guint i = 0; i < cells->len; i++) {
        const char *column = columns->pdata[i];
        const char *cell = cells->pdata[i];
        if (*cell != '\0' && *column == '\0') {
            (void)sim_refuse(error, "%s:%u: column %u has no key; name it in the first row",
                             csv->path, csv->row_line, i + 1);
            return NULL;
        }
        if (*cell != '\0' && !add_cell(csv, record, column, cell, error))
            return NULL;
    }
    return g_steal_pointer(&record);
}

gboolean sim_run_table_read(const char *text, const char *path, SimRunVisitor visit, gpointer data,
                            GError **error)
{
    g_autoptr(GPtrArray) columns = NULL;
    for (SimCsv csv = sim_csv_start(text, path); sim_csv_has_more(&csv);) {
        g_autoptr(GPtrArray) cells = sim_csv_read_row(&csv, error);
        if (cells == NULL)
            return FALSE;
        if (is_blank(cells))
            continue;
        if (columns == NULL) {
            columns = g_steal_pointer(&cells);
            if (!check_header(&csv, columns, error))
                return FALSE;
            continue;
        }
        g_autoptr(cJSON) record = make_record(&csv, columns, cells, error);
        if (record == NULL || !visit(record, path, csv.row_line, data, error))
            return FALSE;
    }
    return TRUE;
}
