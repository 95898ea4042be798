#include "input/named_model.h"

#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "input/hub.h"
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

gboolean sim_model_load_named(SimSettings *settings, const char *name, const char *blame,
                              GPtrArray *notes, GError **error)
{
    g_autofree char *found = NULL;
    if (sim_is_hub_name(name) && !g_file_test(name, G_FILE_TEST_EXISTS)) {
        g_autofree char *remedy = sim_hub_describe_remedy(name);
        if ((found = sim_hub_find(name, blame, notes)) == NULL)
            return sim_refuse(error, "%s: \"%s\" is no file, and is %s", blame, name, remedy);
        name = found;
    }
    g_autofree char *in_folder = sim_model_find_config(name);
    if (in_folder != NULL)
        name = in_folder;
    g_autoptr(cJSON) root = sim_catalogue_load(SIM_CATALOGUE_MODELS, name, blame, error);
    const char *about = cJSON_GetStringValue(sim_json_member(root, "about"));
    if (about != NULL && strstr(about, "the text model") != NULL)
        sim_note(notes, "%s: %s has no vision tower here; name its config.json to count one", blame,
                 name);
    return root != NULL && sim_model_replace(settings, root, name, notes, error);
}
