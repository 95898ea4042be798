#include "input/load.h"

#include "core/device.h"
#include "core/error.h"
#include "input/consistency.h"
#include "input/framework.h"
#include "input/schema.h"

/* Keys of the workload format that ask for something that is not modelled. */
typedef struct {
    const char *key;
    const char *harmless; /* the value, in JSON, that asks for nothing; NULL if there is none */
    const char *feature;
} Unmodelled;

static const Unmodelled unmodelled[] = {
    {"model.kind", "\"transformer\"", "any model but a transformer"},
    {"parallel.sharding_group_size", NULL, "embedding sharding"},
    {"parallel.use_inter_host_allreduce", NULL, "embedding sharding"},
    {"mesh", NULL, "a named mesh"},
    {"sharding", NULL, "a named mesh"},
    {"faults", "[]", "a fault"},
};

static gboolean reject_unmodelled(SimSettings *settings, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(unmodelled); i++) {
        const Unmodelled *entry = &unmodelled[i];
        const SimSetting *setting = sim_settings_get(settings, entry->key);
        g_autoptr(cJSON) harmless = cJSON_Parse(entry->harmless);
        if (setting != NULL && cJSON_Compare(setting->value, harmless, TRUE))
            sim_settings_remove(settings, entry->key);
        else if (sim_settings_is_given(settings, entry->key))
            return sim_settings_refuse(settings, entry->key, error,
                                       "%s is not modelled; remove the key", entry->feature);
    }
    return TRUE;
}

static gboolean check_keys(SimSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_workload_keys, "", names);
    sim_keys_list(sim_device_keys, SIM_DEVICE_PREFIX, names);
    return reject_unmodelled(settings, error) && sim_keys_check_known(settings, names, error);
}

static SimWorkload *merge(const SimSources *sources, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimSettings *settings = sim_sources_merge(sources, notes, error);
    if (settings == NULL)
        return NULL;
    SimWorkload *workload = sim_workload_new(settings);
    g_ptr_array_extend_and_steal(workload->notes, g_steal_pointer(&notes));

    return workload;
}

SimWorkload *sim_workload_load(const SimSources *sources, GError **error)
{
    g_autoptr(SimWorkload) workload = merge(sources, error);
    if (workload == NULL)
        return NULL;
    SimSettings *settings = workload->settings;
    if (!sim_framework_apply(settings, workload->notes, error) || !check_keys(settings, error))
        return NULL;
    if (!sim_settings_is_given(settings, "model")) {
        sim_settings_set_error(
            settings, "model", error,
            "missing; give a catalogue name such as llama3-8b, a config.json or a shape");
        return NULL;
    }
    if (!sim_schema_read(workload, error) || !sim_check_consistency(workload, error))
        return NULL;
    return g_steal_pointer(&workload);
}

SimWorkload *sim_workload_load_platform(const SimSources *sources, GError **error)
{
    g_autoptr(SimWorkload) workload = merge(sources, error);
    if (workload == NULL || !check_keys(workload->settings, error))
        return NULL;
    for (guint i = 0; i < workload->settings->entries->len; i++) {
        const SimSetting *setting = workload->settings->entries->pdata[i];
        if (!sim_key_is_within(setting->key, "platform")) {
            sim_settings_set_error(workload->settings, setting->key, error,
                                   "this command takes platform keys only; remove it");
            return NULL;
        }
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, "platform") &&
            !sim_keys_read((SimKey[]){*key, {0}}, workload->settings, "", workload, error))
            return NULL;
    }
    return g_steal_pointer(&workload);
}
