#include "input/resolved.h"

#include <string.h>

#include "core/error.h"
#include "core/io/catalogue.h"
#include "core/io/json.h"
#include "core/io/json_reader.h"
#include "input/schema.h"

static guint place_in_schema(const SimSetting *setting)
{
    guint place = 0;
    while (sim_workload_keys[place].name != NULL &&
           !sim_key_is_within(setting->key, sim_workload_keys[place].name))
        place++;
    return place;
}

static gint compare_places(gconstpointer a, gconstpointer b)
{
    return (gint)place_in_schema(*(SimSetting *const *)a) -
           (gint)place_in_schema(*(SimSetting *const *)b);
}

cJSON *sim_settings_to_json(const SimSettings *settings, const char *section)
{
    g_autoptr(GPtrArray) sorted = g_ptr_array_new();
    g_ptr_array_extend(sorted, settings->entries, NULL, NULL);
    g_ptr_array_sort(sorted, compare_places);

    cJSON *root = cJSON_CreateObject();
    gsize skipped = *section != '\0' ? strlen(section) + 1 : 0;
    for (guint i = 0; i < sorted->len; i++) {
        const SimSetting *setting = sorted->pdata[i];
        if (skipped == 0 ||
            (sim_key_is_within(setting->key, section) && strlen(setting->key) > skipped))
            sim_json_set(root, setting->key + skipped, cJSON_Duplicate(setting->value, TRUE));
    }
    return root;
}

static void pin_path(cJSON *root, const SimWorkload *workload, const char *key, const char *name)
{
    if (name == NULL)
        return;
    gboolean is_file = sim_catalogue_find(SIM_CATALOGUE_PLATFORMS, name) == NULL &&
                       g_file_test(name, G_FILE_TEST_EXISTS);
    g_autofree char *pinned = is_file ? g_canonicalize_filename(name, NULL) : g_strdup(name);
    sim_json_set(root, key, cJSON_CreateString(pinned));
    if (is_file)
        sim_note(workload->notes, "%s: the resolved workload still needs %s", key, pinned);
}

static gboolean pin_framework(cJSON *root, const char *name, GError **error)
{
    if (cJSON_IsObject(sim_json_member(root, "framework")))
        return TRUE;
    gboolean is_file = sim_catalogue_find(SIM_CATALOGUE_FRAMEWORKS, name) == NULL;
    cJSON *framework = is_file ? sim_json_load_object(name, error) : cJSON_CreateString(name);
    if (framework == NULL)
        return FALSE;
    if (is_file)
        sim_json_set(framework, "name", cJSON_CreateString(name));
    sim_json_set(root, "framework", framework);
    return TRUE;
}

static void pin_platform(cJSON *root, const SimWorkload *workload)
{
    const SimSetting *preset = sim_settings_get(workload->settings, "platform.device.preset");
    pin_path(root, workload, "platform.name", workload->platform.name);
    pin_path(root, workload, "platform.node_topology", workload->platform.node_topology);
    pin_path(root, workload, "platform.switches", workload->platform.switches);
    pin_path(root, workload, "platform.hostfile", workload->platform.hostfile);
    if (preset != NULL)
        pin_path(root, workload, preset->key, cJSON_GetStringValue(preset->value));
}

/* To name a platform is to ask a what-if, so a trace gets none that the user did not name. */
static void pin_trace(cJSON *root, const SimWorkload *workload)
{
    const GPtrArray *paths = workload->trace.paths;
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *pinned = g_canonicalize_filename(paths->pdata[i], NULL);
        cJSON_AddItemToArray(list, cJSON_CreateString(pinned));
    }
    sim_json_set(root, "trace.files", list);
    if (sim_settings_is_given(workload->settings, "platform.name"))
        pin_platform(root, workload);
}

gboolean sim_resolved_pin_files(cJSON *root, const SimWorkload *workload, GError **error)
{
    if (workload->trace.paths != NULL) {
        pin_trace(root, workload);
        return TRUE;
    }
    pin_platform(root, workload);
    pin_path(root, workload, "kernels.times", workload->runtime.kernels.times);
    return pin_framework(root, workload->framework, error);
}

cJSON *sim_resolved_platform(const SimWorkload *workload)
{
    g_autoptr(cJSON) root = sim_settings_to_json(workload->settings, "");
    pin_platform(root, workload);
    return cJSON_DetachItemFromObjectCaseSensitive(root, "platform");
}
