#include "fit/measured_runs.h"

#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/json_reader.h"
#include "core/io/text.h"
#include "core/job/keys.h"
#include "fit/run_table.h"
#include "input/formats/csv.h"

#define FIELD(name) offsetof(SimRunFigures, name)

static const SimKey measured_keys[] = {
    {"step_s", SIM_KEY_NUMBER, FIELD(step_s), "the time of a step", .min = 1e-9, .max = 1e9,
     .unit = SIM_UNIT_SECONDS},
    {"peak_bytes", SIM_KEY_NUMBER, FIELD(peak_bytes), "live tensors on the fullest rank",
     .min = 1e3, .max = 1e18, .unit = SIM_UNIT_BYTES},
    {"reserved_bytes", SIM_KEY_NUMBER, FIELD(reserved_bytes), "what its allocator holds",
     .min = 1e3, .max = 1e18, .unit = SIM_UNIT_BYTES},
    {"device_bytes", SIM_KEY_NUMBER, FIELD(device_bytes), "all that is in use on that device",
     .min = 1e3, .max = 1e18, .unit = SIM_UNIT_BYTES},
    {"fits", SIM_KEY_FLAG, FIELD(fits), "false if it ran out of memory", .fallback = "true"},
    {0},
};

static void free_run(gpointer data)
{
    SimMeasuredRun *run = data;
    g_free(run->id);
    g_free(run->source);
    g_free(run->place);
    g_free(run->refusal);
    cJSON_Delete(run->workload);
    cJSON_Delete(run->predicted);
    g_free(run);
}

static gboolean read_measured(SimMeasuredRun *run, const cJSON *record, GError **error)
{
    g_autoptr(SimSettings) settings = sim_settings_new(run->place);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const cJSON *measured = sim_json_member(record, "measured");
    if (cJSON_IsObject(measured))
        sim_settings_put(settings, "measured", measured, run->place);
    sim_keys_list(measured_keys, "measured.", names);
    if (!sim_keys_check_known(settings, names, error))
        return FALSE;
    if (!sim_settings_is_given(settings, "measured"))
        return sim_refuse(error,
                          "%s: measured: missing; give measured.step_s, measured.peak_bytes, "
                          "measured.reserved_bytes or measured.fits",
                          run->place);
    return sim_keys_read(measured_keys, settings, "measured.", &run->measured, error);
}

/* Leaves *@label as it is if the record has none. */
static gboolean read_label(const cJSON *record, const char *key, const char *place, char **label,
                           GError **error)
{
    const cJSON *value = sim_json_member(record, key);
    if (value == NULL || cJSON_IsNull(value))
        return TRUE;
    if (!cJSON_IsString(value) && !cJSON_IsNumber(value))
        return sim_refuse(error, "%s: %s: not a name; give text in quotes", place, key);
    g_free(*label);
    *label = g_strdup(cJSON_IsString(value) ? value->valuestring
                                            : sim_format_exact(value->valuedouble).text);
    sim_text_join_lines(*label);
    return TRUE;
}

static gboolean check_members(const cJSON *record, const char *place, GError **error)
{
    if (!sim_json_check_members(record, sim_run_members, place, "not a part of a run", error))
        return FALSE;
    return cJSON_IsObject(sim_json_member(record, "workload")) ||
           sim_refuse(error, "%s: workload: missing; give the job's keys as \"workload\": {...}",
                      place);
}

static char *name_without_suffix(const char *path)
{
    char *name = g_filename_display_basename(path);
    char *dot = strrchr(name, '.');
    if (dot != NULL && dot != name)
        *dot = '\0';
    return sim_text_join_lines(name);
}

static gboolean add_run(cJSON *record, const char *path, guint line, gpointer runs, GError **error)
{
    SimMeasuredRun *run = g_new0(SimMeasuredRun, 1);
    g_ptr_array_add(runs, run);
    run->place = g_strdup_printf("%s:%u", path, line);
    run->id = sim_text_join_lines(g_strdup(run->place));
    run->source = name_without_suffix(path);
    if (!sim_json_check_object(record, run->place, error) ||
        !check_members(record, run->place, error))
        return FALSE;
    run->workload = cJSON_DetachItemFromObjectCaseSensitive(record, "workload");
    return read_label(record, "id", run->place, &run->id, error) &&
           read_label(record, "source", run->place, &run->source, error) &&
           read_measured(run, record, error);
}

/* One run after another, by themselves or as one list. */
static gboolean read_records(SimJsonReader *reader, GPtrArray *runs, GError **error)
{
    gboolean is_in_list = sim_json_peek(reader) == '[';
    reader->at += is_in_list;
    for (guint n_read = 0; sim_json_peek(reader) != '\0' || is_in_list;) {
        if (*reader->at == ',' || (is_in_list && *reader->at == ']')) {
            is_in_list &= *reader->at++ == ',';
            continue;
        }
        if (++n_read > SIM_MAX_TABLE_ROWS)
            return sim_refuse(error, "%s: is over the limit of 100,000 runs; split it",
                              reader->origin);
        guint line = sim_json_line(reader);
        reader->depth = is_in_list ? 1 : 0;
        g_autoptr(cJSON) record = sim_json_read(reader, error);
        if (record == NULL || !add_run(record, reader->origin, line, runs, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_file(const char *path, GPtrArray *runs, GPtrArray *notes, GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    if (text == NULL)
        return FALSE;
    guint n_before = runs->len;
    g_auto(SimJsonReader) reader = sim_json_start(text, path);
    char first = sim_json_peek(&reader);
    gboolean is_table = first != '{' && first != '[';
    if (is_table ? !sim_run_table_read(text, path, add_run, runs, notes, error)
                 : !read_records(&reader, runs, error))
        return FALSE;
    for (guint i = n_before; i < runs->len; i++)
        ((SimMeasuredRun *)runs->pdata[i])->is_row = is_table;
    return runs->len > n_before ||
           sim_refuse(error, "%s: has no runs; give one a line, as JSON or below a CSV header",
                      path);
}

GPtrArray *sim_measured_runs_load(char *const *paths, GPtrArray *notes, GError **error)
{
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func(free_run);
    for (char *const *path = paths; *path != NULL; path++) {
        if (!read_file(*path, runs, notes, error))
            return NULL;
    }
    return g_steal_pointer(&runs);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char **sim_measured_sources(const GPtrArray *runs)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++)
        g_hash_table_add(seen, ((SimMeasuredRun *)runs->pdata[i])->source);
    guint n_names = 0;
    gpointer *names = g_hash_table_get_keys_as_array(seen, &n_names);
    qsort((void *)names, n_names, sizeof *names, compare_names);
    return (const char **)names;
}

gboolean sim_measured_runs_keep(GPtrArray *runs, char *const *names, GError **error)
{
    g_autofree const char **sources = sim_measured_sources(runs);
    for (char *const *name = names; *name != NULL; name++) {
        if (!g_strv_contains(sources, *name)) {
            g_autofree char *choices = sim_describe_choices(*name, sources);
            return sim_refuse(error, "--source: no run is from \"%s\"; %s", *name, choices);
        }
    }
    for (guint i = runs->len; i-- > 0;) {
        const SimMeasuredRun *run = runs->pdata[i];
        if (!g_strv_contains((const char *const *)names, run->source))
            g_ptr_array_remove_index(runs, i);
    }
    return TRUE;
}
