#include "input/named_model.h"

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/file.h"
#include "input/huggingface/config.h"

gboolean sim_model_replace(SimSettings *settings, const cJSON *root, const char *origin,
                           GPtrArray *notes, GError **error)
{
    g_autoptr(cJSON) converted = NULL;
    const cJSON *shape = sim_json_member(root, "model");
    const cJSON *config = sim_is_huggingface_config(root) ? root : shape;
    if (sim_is_huggingface_config(config)) {
        shape = converted = sim_huggingface_to_model(config, origin, notes, error);
        if (shape == NULL)
            return FALSE;
    } else if (!cJSON_IsObject(shape)) {
        return sim_refuse(error,
                          "%s: holds no model; name a config.json or a file with a \"model\" shape",
                          origin);
    }
    g_autoptr(cJSON) name = cJSON_CreateString(origin);
    sim_settings_remove(settings, "model");
    sim_settings_put(settings, "model", shape, origin);
    sim_settings_put(settings, "model.name", name, origin);
    return TRUE;
}

/* The hub's cache keeps a model's files in snapshots/REVISION, and names one in refs/main. */
static char *find_snapshot(const char *folder)
{
    g_autofree char *reference = g_build_filename(folder, "refs", "main", NULL);
    g_autofree char *revision =
        g_file_test(reference, G_FILE_TEST_IS_REGULAR) ? sim_text_load(reference, NULL) : NULL;
    return revision != NULL ? g_build_filename(folder, "snapshots", g_strstrip(revision), NULL)
                            : g_strdup(folder);
}

char *sim_model_find_config(const char *folder)
{
    g_autofree char *snapshot = find_snapshot(folder);
    /* An adapter makes another job of the config beside it. */
    static const char *const names[] = {"adapter_config.json", "config.json"};
    for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *config = g_build_filename(snapshot, names[i], NULL);
        if (g_file_test(config, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&config);
    }
    return NULL;
}

gboolean sim_model_load_named(SimSettings *settings, const char *name, const char *blame,
                              GPtrArray *notes, GError **error)
{
    g_autofree char *in_folder = sim_model_find_config(name);
    if (in_folder != NULL)
        name = in_folder;
    g_autoptr(cJSON) root = sim_catalogue_load(SIM_CATALOGUE_MODELS, name, blame, error);
    return root != NULL && sim_model_replace(settings, root, name, notes, error);
}
