#include "fit/run_columns.h"

#include <string.h>

#include "core/error.h"
#include "input/formats/format.h"
#include "input/formats/readers.h"
#include "input/kinds/kinds.h"
#include "input/schema.h"

#define LEFT_OUT "%s: the column \"%s\" is no key, and is left out"

const char *const sim_run_members[] = {"id",      "source", "workload", "measured",
                                       "assumed", "origin", "about",    NULL};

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

const char **sim_find_foreign_columns(const SimCsv *csv, GPtrArray *notes)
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
