#include "fit/run_table.h"

#include <string.h>

#include "core/error.h"
#include "core/job/keys.h"
#include "input/formats/csv.h"
#include "input/formats/format.h"
#include "input/formats/readers.h"
#include "input/kinds/kinds.h"
#include "input/schema.h"

#define LEFT_OUT "%s: the column \"%s\" is no key, and is left out"

const char *const sim_run_members[] = {"id",      "source",   "workload", "measured",
                                       "assumed", "origin",   "about",    "published",
                                       "repeats", "settings", "unkeyed",  NULL};

/* Many short words are near some key by chance: user and seq, nodes and model. */
enum { MIN_DISTINCT_LENGTH = 6 };

/* The keys of every kind of workload. The caller frees the array alone. */
static const char **list_keys(void)
{
    GPtrArray *names = g_ptr_array_new();
    sim_keys_list(sim_workload_keys, "", names);
    for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++)
        sim_keys_list((*kind)->keys, "", names);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

/* The columns that are not keys of another program's format, such as DeepSpeed's. */
static SimSettings *find_untaken(const SimCsv *csv)
{
    SimSettings *columns = sim_settings_new(csv->path);
    g_autoptr(cJSON) value = cJSON_CreateNumber(1);
    for (guint i = 0; i < csv->columns->len; i++) {
        const char *column = csv->columns->pdata[i];
        if (*column != '\0')
            sim_settings_put(columns, column, value, csv->path);
    }
    g_autoptr(SimSettings) unused = sim_settings_new("");
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(SimReaders) readers = sim_readers_new(unused, unused, notes);
    sim_readers_take(readers, columns, TRUE);
    return columns;
}

/* A key, a section, or anything with the dot of a key in it. */
static gboolean is_meant_as_key(const char *column, const char *const *keys)
{
    for (; *keys != NULL; keys++) {
        if (sim_key_is_within(*keys, column))
            return TRUE;
    }
    return g_strv_contains(sim_run_members, column) ||
           g_regex_match_simple("^\\w+\\.\\w", column, G_REGEX_RAW, 0);
}

static gboolean is_lookalike(const char *column, const char *key)
{
    gsize length = strlen(column);
    return length >= MIN_DISTINCT_LENGTH ? strlen(key) <= length + 3
                                         : strlen(key) == length && *key == *column;
}

/* Such as recomptue, or tp for parallel.tp, where the table lacks the key itself. */
static gboolean is_misspelt(const SimCsv *csv, const char *column, const char *closest)
{
    if (closest == NULL ||
        g_ptr_array_find_with_equal_func(csv->columns, closest, g_str_equal, NULL))
        return FALSE;
    const char *dot = strrchr(closest, '.');
    if (dot != NULL && g_ascii_strcasecmp(dot + 1, column) == 0)
        return g_str_has_prefix(closest, "parallel.");
    return is_lookalike(column, closest);
}

static gboolean may_describe_job(const char *column, const char *const *keys)
{
    g_autofree char *name = g_strdelimit(g_ascii_strdown(column, -1), " -", '_');
    for (; *keys != NULL; keys++) {
        const char *dot = strrchr(*keys, '.');
        if (g_str_equal(name, dot != NULL ? dot + 1 : *keys))
            return !g_str_equal(name, "name");
    }
    return sim_formats_know(name) ||
           sim_list_has("*batch* *seq* *parallel* *layers* *gpu* *node* *device* *dtype* mbs gbs",
                        name);
}

/* The columns that are no key, such as dates and owners; each gets a note or a warning. One that is
 * most likely a misspelt key is not among them, so that the workload refuses it. The caller frees
 * the NULL-terminated array alone. */
static const char **find_foreign_columns(const SimCsv *csv, GPtrArray *notes)
{
    g_autofree const char **keys = list_keys();
    g_autoptr(SimSettings) untaken = find_untaken(csv);
    GPtrArray *foreign = g_ptr_array_new();
    for (guint i = 0; i < csv->columns->len; i++) {
        char *column = csv->columns->pdata[i];
        const char *closest = sim_closest_name(column, keys);
        if (sim_settings_get(untaken, column) == NULL || is_meant_as_key(column, keys) ||
            is_misspelt(csv, column, closest))
            continue;
        if (may_describe_job(column, keys))
            sim_warn(notes, LEFT_OUT "; if it describes the job, name it as `shardsim keys` does",
                     csv->path, column);
        else
            sim_note(notes, LEFT_OUT, csv->path, column);
        g_ptr_array_add(foreign, column);
    }
    g_ptr_array_add(foreign, NULL);
    return (const char **)g_ptr_array_free(foreign, FALSE);
}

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
    g_autofree const char **left_out = find_foreign_columns(csv, notes);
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
