#include "input/sources.h"

#include <string.h>

#include "core/catalogue.h"
#include "core/error.h"
#include "core/keys.h"
#include "input/huggingface.h"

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

static gboolean replace_model(SimSettings *settings, const cJSON *root, const char *origin,
                              GPtrArray *notes, GError **error)
{
    g_autoptr(cJSON) converted = NULL;
    const cJSON *shape = sim_json_member(root, "model");
    if (sim_is_huggingface_config(root)) {
        shape = converted = sim_huggingface_to_model(root, origin, notes, error);
        if (shape == NULL)
            return FALSE;
    } else if (!cJSON_IsObject(shape)) {
        return sim_refuse(error,
                          "%s: holds no model; name a config.json or a file with a \"model\" shape",
                          origin);
    }
    sim_settings_remove(settings, "model");
    sim_settings_put(settings, "model", shape, origin);
    put_text(settings, "model.name", origin, origin);
    return TRUE;
}

static gboolean load_named_model(SimSettings *settings, const SimSettings *source, GPtrArray *notes,
                                 GError **error)
{
    const char *name = get_text(source, "model.name");
    if (name == NULL)
        return TRUE;
    gboolean exists =
        sim_catalogue_find(SIM_CATALOGUE_MODELS, name) || g_file_test(name, G_FILE_TEST_EXISTS);
    if (!exists && sim_settings_get(source, "model.hidden") != NULL)
        return TRUE; /* a label for the shape beside it */

    g_autofree char *in_folder = g_build_filename(name, "config.json", NULL);
    if (g_file_test(in_folder, G_FILE_TEST_EXISTS))
        name = in_folder;
    g_autofree char *blame = g_strconcat(source->origin, ": model", NULL);
    g_autoptr(cJSON) root = sim_catalogue_load(SIM_CATALOGUE_MODELS, name, blame, error);
    return root != NULL && replace_model(settings, root, name, notes, error);
}

gboolean sim_sources_add(SimSettings *settings, const cJSON *root, const char *origin,
                         GPtrArray *notes, GError **error)
{
    if (sim_is_huggingface_config(root))
        return replace_model(settings, root, origin, notes, error);
    if (cJSON_HasObjectItem(root, "kernel_times_s")) {
        put_text(settings, "kernels.times", origin, origin);
        return TRUE;
    }
    if (cJSON_HasObjectItem(root, "zero_optimization"))
        return sim_refuse(
            error,
            "%s: zero_optimization: DeepSpeed files are not read; set framework=deepspeed and "
            "parallel.zero instead",
            origin);

    g_autoptr(SimSettings) source = sim_settings_new(origin);
    sim_settings_put(source, "", root, origin);
    sim_settings_remove(source, "about");
    expand_short_form(source, "model", "model.name");
    expand_short_form(source, "platform", "platform.name");
    resolve_path(source, "model.name", SIM_CATALOGUE_MODELS);
    resolve_path(source, "platform.name", SIM_CATALOGUE_PLATFORMS);
    resolve_path(source, "framework", SIM_CATALOGUE_FRAMEWORKS);
    resolve_path(source, "kernels.times", "");
    resolve_path(source, "platform.device.preset", SIM_CATALOGUE_PLATFORMS);
    if (!load_named_model(settings, source, notes, error))
        return FALSE;

    for (guint i = 0; i < source->entries->len; i++) {
        const SimSetting *setting = source->entries->pdata[i];
        sim_settings_put(settings, setting->key, setting->value, origin);
    }
    return TRUE;
}

static gboolean add_file(SimSettings *settings, const char *path, GPtrArray *notes, GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    if (text == NULL)
        return FALSE;
    if (*text == '<')
        return sim_refuse(error, "%s: XML is not a workload; pass a platform as --platform %s",
                          path, path);
    if (*text != '{' && strstr(text, "--num-layers") != NULL)
        return sim_refuse(
            error,
            "%s: Megatron flags are not read; write the job as a workload, with framework megatron",
            path);
    g_autoptr(cJSON) root = sim_json_parse_object(text, path, error);
    return root != NULL && sim_sources_add(settings, root, path, notes, error);
}

static gboolean add_assignment(SimSettings *settings, const char *assignment, GPtrArray *notes,
                               GError **error)
{
    const char *equals = strchr(assignment, '=');
    if (equals == NULL || equals == assignment)
        return sim_refuse(error, "--set: %s: expected KEY=VALUE, such as parallel.dp=8",
                          assignment);

    g_autofree char *key = g_strstrip(g_strndup(assignment, (gsize)(equals - assignment)));
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddItemToObject(root, key, sim_parse_bare_value(equals + 1));
    return sim_sources_add(settings, root, "--set", notes, error);
}

SimSettings *sim_sources_merge(const SimSources *sources, GPtrArray *notes, GError **error)
{
    gboolean has_files = sources->files != NULL && sources->files[0] != NULL;
    g_autofree char *origin =
        has_files ? g_strjoinv(", ", sources->files) : g_strdup("command line");
    g_autoptr(SimSettings) settings = sim_settings_new(origin);

    for (char **path = sources->files; path != NULL && *path != NULL; path++) {
        if (!add_file(settings, *path, notes, error))
            return NULL;
    }
    for (char **assignment = sources->assignments; assignment != NULL && *assignment != NULL;
         assignment++) {
        if (!add_assignment(settings, *assignment, notes, error))
            return NULL;
    }
    if (sources->platform != NULL)
        put_text(settings, "platform.name", sources->platform, "--platform");
    return g_steal_pointer(&settings);
}
