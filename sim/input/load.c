#include "input/load.h"

#include "core/error.h"
#include "input/consistency.h"
#include "input/frameworks/framework.h"
#include "input/kinds/kinds.h"
#include "input/resolved.h"
#include "input/schema.h"

static SimWorkload *merge(const SimSources *sources, SimSettings *missing, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimSettings *settings = sim_sources_merge(sources, missing, notes, error);
    if (settings == NULL)
        return NULL;
    if (sources->defaults_to_fp16) {
        g_autoptr(cJSON) fp16 = cJSON_CreateString("fp16");
        sim_settings_remove(settings, "precision");
        sim_settings_put_default(settings, "precision", fp16, settings->origin);
        sim_note(notes, "the device has no bf16, so the precision is fp16");
    }
    SimWorkload *workload = sim_workload_new(settings);
    g_ptr_array_extend_and_steal(workload->notes, g_steal_pointer(&notes));
    return workload;
}

static gboolean complete(SimWorkload *workload, SimSettings *missing, GError **error)
{
    SimSettings *settings = workload->settings;
    const SimInputKind *kind = sim_input_kind_of(settings);
    if (kind->framework != NULL || sim_settings_is_given(settings, "mesh")) {
        g_autoptr(cJSON) framework =
            cJSON_CreateString(kind->framework != NULL ? kind->framework : "xla");
        sim_settings_put_default(settings, "framework", framework, settings->origin);
    }
    return sim_framework_apply(settings, workload->notes, error) &&
           sim_input_kind_read(kind, workload, missing, error);
}

SimWorkload *sim_workload_load(const SimSources *sources, GError **error)
{
    g_autoptr(SimSettings) missing = sim_settings_new("");
    g_autoptr(SimWorkload) workload = merge(sources, missing, error);
    return workload != NULL && complete(workload, missing, error) &&
                   sim_training_check(workload, error)
               ? g_steal_pointer(&workload)
               : NULL;
}

cJSON *sim_workload_resolve(const SimSources *sources, GPtrArray *notes, GError **error)
{
    g_autoptr(SimSettings) missing = sim_settings_new("");
    g_autoptr(SimWorkload) workload = merge(sources, missing, error);
    if (workload == NULL)
        return NULL;
    g_autoptr(cJSON) root = sim_settings_to_json(workload->settings, "");
    if (!complete(workload, missing, error) || !sim_resolved_pin_files(root, workload, error))
        return NULL;
    for (guint i = 0; i < workload->notes->len; i++)
        sim_note(notes, "%s", (const char *)workload->notes->pdata[i]);
    return g_steal_pointer(&root);
}

SimWorkload *sim_workload_load_platform(const SimSources *sources, GError **error)
{
    g_autoptr(SimSettings) missing = sim_settings_new("");
    g_autoptr(SimWorkload) workload = merge(sources, missing, error);
    if (workload == NULL ||
        !sim_input_kind_check_keys(&sim_input_transformer, workload->settings, error))
        return NULL;
    for (guint i = 0; i < workload->settings->entries->len; i++) {
        const SimSetting *setting = workload->settings->entries->pdata[i];
        if (!sim_is_platform_key(setting->key)) {
            sim_settings_set_error(workload->settings, setting->key, error,
                                   "this command takes platform keys only; remove it");
            return NULL;
        }
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_is_platform_key(key->name) &&
            !sim_keys_read((SimKey[]){*key, {0}}, workload->settings, "", workload, error))
            return NULL;
    }
    return g_steal_pointer(&workload);
}
