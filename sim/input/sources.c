#include "input/sources.h"

#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/file.h"
#include "core/io/json_reader.h"
#include "core/io/text.h"
#include "core/job/keys.h"
#include "input/formats/readers.h"
#include "input/formats/syntax.h"
#include "input/frameworks/flags.h"
#include "input/hub.h"
#include "input/huggingface/config.h"
#include "input/kinds/trace_job.h"
#include "input/named_model.h"
#include "input/schema.h"

typedef struct {
    SimSettings *settings;
    SimReaders *readers;
    GPtrArray *notes;
} Merge;

static void put_text(SimSettings *settings, const char *key, const char *text, const char *origin)
{
    g_autoptr(cJSON) value = cJSON_CreateString(text);
    sim_settings_put(settings, key, value, origin);
}

static const char *get_text(const SimSettings *settings, const char *key)
{
    const SimSetting *setting = sim_settings_get(settings, key);
    return setting != NULL ? cJSON_GetStringValue(setting->value) : NULL;
}

/* A path in a file is relative to that file, or failing that to the working directory. */
static void resolve_path(SimSettings *source, const char *key, const char *catalogue)
{
    const char *name = get_text(source, key);
    if (name == NULL || g_path_is_absolute(name) || sim_catalogue_find(catalogue, name) != NULL)
        return;
    g_autofree char *folder = g_path_get_dirname(source->origin);
    g_autofree char *beside = g_build_filename(folder, name, NULL);
    if (!g_str_equal(folder, ".") && g_file_test(beside, G_FILE_TEST_EXISTS))
        put_text(source, key, beside, source->origin);
}

/* "model": "llama3-8b" is short for "model": {"name": "llama3-8b"}, and so for the platform. */
static void expand_short_form(SimSettings *source, const char *section, const char *key)
{
    g_autofree char *name = g_strdup(get_text(source, section));
    if (name != NULL)
        put_text(source, key, name, source->origin);
}

static gboolean check_named_once(const cJSON *root, const char *origin, const char *section,
                                 GError **error)
{
    g_autofree char *key = g_strconcat(section, ".name", NULL);
    return sim_json_text(root, section) == NULL || sim_json_member(root, key) == NULL ||
           sim_refuse(error, "%s: %s: given twice, also as %s; keep one", origin, key, section);
}

static gboolean has_whole_shape(const SimSettings *source)
{
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (key->is_required && sim_key_is_within(key->name, "model") &&
            sim_settings_get(source, key->name) == NULL)
            return FALSE;
    }
    return TRUE;
}

static gboolean load_named_model(const Merge *merge, const SimSettings *source, GError **error)
{
    const char *name = get_text(source, "model.name");
    if (name == NULL)
        return TRUE;
    gboolean is_file = g_file_test(name, G_FILE_TEST_EXISTS) && !has_whole_shape(source);
    if (!is_file && sim_catalogue_find(SIM_CATALOGUE_MODELS, name) == NULL &&
        (sim_settings_get(source, "model.hidden") != NULL ||
         sim_settings_get(source, "model.kind") != NULL))
        return TRUE; /* a label for the shape beside it */

    g_autofree char *blame = g_strconcat(source->origin, ": model", NULL);
    return sim_model_load_named(merge->settings, name, blame, merge->notes, error);
}

/* A workload's model may be the object of a config.json. It is then named by its type. */
static gboolean take_inline_config(const Merge *merge, const cJSON *root, SimSettings *source,
                                   GError **error)
{
    const cJSON *config = sim_json_member(root, "model");
    const char *type = sim_json_text(config, "model_type");
    if (type == NULL)
        return TRUE;
    sim_settings_remove(source, "model");
    if (!sim_model_replace(merge->settings, config, source->origin, merge->notes, error))
        return FALSE;
    put_text(merge->settings, "model.name", type, source->origin);
    return TRUE;
}

/* The version that `search -o` writes into a workload. */
static gboolean take_format(SimSettings *source, GError **error)
{
    const SimSetting *format = sim_settings_get(source, "format");
    if (format != NULL && sim_json_as_number(format->value) != 1)
        return sim_settings_refuse(
            source, "format", error,
            "this version reads format 1; use a later one, or remove the key");
    sim_settings_remove(source, "format");
    return TRUE;
}

static gboolean add_object(const Merge *merge, const cJSON *root, const char *origin,
                           gboolean is_file, GError **error)
{
    SimSettings *settings = merge->settings;
    settings->turn++;
    /* Recipes of axolotl have a model_type too. */
    if (sim_is_huggingface_config(root) && !cJSON_HasObjectItem(root, "base_model") &&
        !cJSON_HasObjectItem(root, "peft_type"))
        return sim_model_replace(settings, root, origin, merge->notes, error);
    if (cJSON_HasObjectItem(root, "kernel_times_s")) {
        put_text(settings, "kernels.times", origin, origin);
        return TRUE;
    }

    g_autoptr(SimSettings) source = sim_settings_new(origin);
    source->turn = settings->turn;
    sim_settings_put(source, "", root, origin);
    if (!take_inline_config(merge, root, source, error))
        return FALSE;
    sim_settings_remove(source, "about");
    sim_settings_remove(source, "$schema");
    if (!take_format(source, error) || !check_named_once(root, origin, "model", error) ||
        !check_named_once(root, origin, "platform", error))
        return FALSE;
    sim_readers_take(merge->readers, source, is_file);
    expand_short_form(source, "model", "model.name");
    expand_short_form(source, "platform", "platform.name");
    resolve_path(source, "model.name", SIM_CATALOGUE_MODELS);
    resolve_path(source, "platform.name", SIM_CATALOGUE_PLATFORMS);
    resolve_path(source, "framework", SIM_CATALOGUE_FRAMEWORKS);
    resolve_path(source, "kernels.times", "");
    resolve_path(source, "platform.node_topology", "");
    resolve_path(source, "platform.switches", "");
    resolve_path(source, "platform.hostfile", "");
    resolve_path(source, "platform.device.preset", SIM_CATALOGUE_PLATFORMS);
    if (!load_named_model(merge, source, error))
        return FALSE;

    for (guint i = 0; i < source->entries->len; i++) {
        const SimSetting *setting = source->entries->pdata[i];
        sim_settings_put(settings, setting->key, setting->value, origin);
    }
    return TRUE;
}

static gboolean add_file(const Merge *merge, const char *path, GError **error)
{
    g_autofree char *config = sim_model_find_config(path);
    path = config != NULL ? config : path;
    g_autofree char *text = sim_text_load(path, error);
    if (text == NULL)
        return FALSE;
    if (text[strspn(text, " \t\n")] == '<')
        return sim_refuse(error, "%s: XML is not a workload; pass a platform as --platform %s",
                          path, path);
    SimSyntax syntax = sim_syntax_of(text, path);
    g_autoptr(cJSON) root = syntax == SIM_SYNTAX_OTHER && sim_is_flag_list(text)
                                ? sim_flags_parse(text, path, merge->notes, error)
                                : sim_syntax_parse(syntax, text, path, merge->notes, error);
    if (cJSON_HasObjectItem(root, "traceEvents"))
        return sim_refuse(error, "%s: a trace is read only from a file, in UTF-8; save it so",
                          path);
    return root != NULL && add_object(merge, root, path, TRUE, error);
}

static gboolean add_assignment(const Merge *merge, const char *assignment, GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (equals == NULL || equals == assignment)
        return sim_refuse(error, "--set: %s: expected KEY=VALUE, such as parallel.dp=8",
                          assignment);

    g_autofree char *key = g_strstrip(g_strndup(assignment, (gsize)(equals - assignment)));
    g_autoptr(cJSON) root = cJSON_CreateObject();
    g_autofree char *origin = g_strconcat("--set ", key, NULL);
    cJSON *value = equals[1] == '{' ? sim_json_parse_object(equals + 1, origin, error)
                                    : sim_parse_bare_value(equals + 1);
    return value != NULL && cJSON_AddItemToObject(root, key, value) &&
           sim_json_check_object(root, "--set", error) &&
           add_object(merge, root, "--set", FALSE, error);
}

/* A line break in a name would pass for a line of the answer. A file's name must stay whole, but
 * the model has been read, and its name is now a label. */
static void join_lines(SimSettings *settings)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        SimSetting *setting = settings->entries->pdata[i];
        const char *text = cJSON_GetStringValue(setting->value);
        sim_text_join_lines(setting->key);
        if (!g_str_equal(setting->key, "trace.files") &&
            (text == NULL || g_str_equal(setting->key, "model.name") ||
             strpbrk(text, "\t\n") == NULL || !g_file_test(text, G_FILE_TEST_EXISTS)))
            sim_json_join_lines(setting->value);
    }
}

static gboolean add_engine(SimSettings *settings, const SimSources *sources, GError **error)
{
    if (sources->engine != NULL)
        put_text(settings, "engine", sources->engine, "--engine");
    for (char **option = sources->simgrid_options; option != NULL && *option != NULL; option++) {
        const char *colon = strchr(*option, ':');
        if (colon == NULL || colon == *option)
            return sim_refuse(
                error, "--cfg: \"%s\" is not valid; give NAME:VALUE, such as network/model:LV08",
                *option);
        g_autofree char *key = g_strdup_printf("simgrid.%.*s", (int)(colon - *option), *option);
        const char *earlier = g_str_equal(key, "simgrid.plugin") ? get_text(settings, key) : NULL;
        g_autofree char *value =
            earlier != NULL ? g_strconcat(earlier, ",", colon + 1, NULL) : g_strdup(colon + 1);
        put_text(settings, key, value, "--cfg");
    }
    return TRUE;
}

SimSettings *sim_sources_merge(const SimSources *sources, SimSettings *missing, GPtrArray *notes,
                               GError **error)
{
    gboolean has_files = sources->files != NULL && sources->files[0] != NULL;
    const char *fallback = sources->object != NULL ? sources->object_origin : "command line";
    g_autofree char *origin = has_files ? g_strjoinv(", ", sources->files) : g_strdup(fallback);
    g_autoptr(SimSettings) settings = sim_settings_new(origin);
    g_autoptr(SimSettings) unwanted_hints = sim_settings_new("");
    g_autoptr(GPtrArray) unwanted_notes = g_ptr_array_new_with_free_func(g_free);
    notes = notes != NULL ? notes : unwanted_notes;
    g_autoptr(SimReaders) readers =
        sim_readers_new(settings, missing != NULL ? missing : unwanted_hints, notes);
    Merge merge = {settings, readers, notes};

    if (sources->object != NULL &&
        !add_object(&merge, sources->object, sources->object_origin, TRUE, error))
        return NULL;
    for (char **path = sources->files; path != NULL && *path != NULL; path++) {
        if (sources->is_trace != NULL && sources->is_trace(*path))
            sim_trace_job_add_file(settings, *path);
        else if (!add_file(&merge, *path, error))
            return NULL;
    }
    for (guint i = 0; sources->edits != NULL && i < sources->edits->len; i++)
        sim_readers_edit(readers, &g_array_index(sources->edits, SimEdit, i));
    for (char **assignment = sources->assignments; assignment != NULL && *assignment != NULL;
         assignment++) {
        if (!add_assignment(&merge, *assignment, error))
            return NULL;
    }
    const SimSetting *named = sim_settings_get(settings, "platform.name");
    if (sources->platform != NULL && named != NULL && g_str_equal(named->origin, "--set"))
        sim_note(notes, "--set platform.name gives way to --platform");
    if (sources->platform != NULL)
        put_text(settings, "platform.name", sources->platform, "--platform");
    if (!add_engine(settings, sources, error) ||
        !sim_readers_translate(readers, sources->is_layout_open ? unwanted_notes : notes, error))
        return NULL;
    join_lines(settings);
    return g_steal_pointer(&settings);
}
