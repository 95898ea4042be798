#include "study/listings.h"

#include "core/io/catalogue.h"
#include "core/job/device.h"
#include "input/faults.h"
#include "input/kinds/kinds.h"
#include "input/schema.h"
#include "study/result/result.h"

static void add_catalogue(cJSON *root, const char *key, const char *folder)
{
    cJSON *list = cJSON_AddArrayToObject(root, key);
    g_autofree const char **names = sim_catalogue_names(folder);
    for (const char **name = names; *name != NULL; name++) {
        g_autoptr(cJSON) entry = cJSON_Parse(sim_catalogue_find(folder, *name)->text);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", *name);
        cJSON_AddStringToObject(object, "about", sim_json_text(entry, "about"));
    }
}

static void add_keys(cJSON *list, const SimKey *keys, const char *prefix, const char *title)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", name);
        cJSON_AddStringToObject(object, "section", title);
        cJSON_AddStringToObject(object, "local_name", key->name);
        cJSON_AddStringToObject(object, "help", key->help);
        cJSON_AddBoolToObject(object, "required", key->is_required);
        if (key->fallback != NULL) {
            cJSON_AddItemToObject(object, "default", sim_parse_bare_value(key->fallback));
            cJSON_AddStringToObject(object, "default_text", key->fallback);
        }
        if (key->choices != NULL)
            cJSON_AddItemToObject(
                object, "choices",
                cJSON_CreateStringArray(key->choices, (int)g_strv_length((char **)key->choices)));
    }
}

static char *describe_kind(const SimInputKind *kind)
{
    gboolean takes_most = kind->shared_keys == NULL;
    g_autofree char *keys =
        g_strjoinv(", ", (char **)(takes_most ? kind->unshared_keys : kind->shared_keys));
    return g_strdup_printf("Keys of %s, which also takes %s%s", kind->title,
                           takes_most ? "the workload keys other than " : "",
                           *keys != '\0' ? keys : "platform");
}

cJSON *sim_keys_result(void)
{
    cJSON *root = sim_result_new();
    cJSON *list = cJSON_AddArrayToObject(root, "keys");
    add_keys(list, sim_workload_keys, "",
             "Workload keys, with [defaults] that a framework may change");
    for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++) {
        g_autofree char *title = describe_kind(*kind);
        add_keys(list, (*kind)->keys, "", title);
    }
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        g_autofree char *prefix = g_strdup_printf("model.%s.", (*type)->name);
        g_autofree char *title =
            g_strdup_printf("Keys of %s blocks, under model.%s", (*type)->name, (*type)->name);
        if ((*type)->keys != NULL)
            add_keys(list, (*type)->keys, prefix, title);
    }
    add_keys(list, sim_fault_keys, "faults.", "Keys of a fault");
    add_keys(
        list, sim_device_keys, SIM_DEVICE_PREFIX,
        "Device keys: under platform.device in a workload, or as properties in a SimGrid file");
    add_catalogue(root, "models", SIM_CATALOGUE_MODELS);
    add_catalogue(root, "frameworks", SIM_CATALOGUE_FRAMEWORKS);
    return root;
}

cJSON *sim_platforms_result(void)
{
    cJSON *root = sim_result_new();
    add_catalogue(root, "platforms", SIM_CATALOGUE_PLATFORMS);
    return root;
}
