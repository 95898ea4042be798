#include "input/load.h"

#include "core/error.h"
#include "core/job/device.h"
#include "input/blocks.h"
#include "input/consistency.h"
#include "input/frameworks/framework.h"
#include "input/kinds/kinds.h"
#include "input/kinds/logical_axes.h"
#include "input/resolved.h"
#include "input/schema.h"
#include "input/training.h"

/* For a workload that no entry of sim_input_kinds has claimed. */
static gboolean check_is_transformer(SimSettings *settings, GError **error)
{
    static const char *const kinds[] = {"transformer", "mlp", "einsums", "dlrm", "diffusion", NULL};
    const SimSetting *kind = sim_settings_get(settings, "model.kind");
    const char *name = kind != NULL ? cJSON_GetStringValue(kind->value) : NULL;
    if (sim_find_name(name, kinds) == 0)
        sim_settings_remove(settings, "model.kind");
    if (!sim_settings_is_given(settings, "model.kind"))
        return TRUE;
    g_autofree char *quoted = sim_json_quote(kind != NULL ? kind->value : NULL);
    g_autofree char *choices = sim_describe_choices(name != NULL ? name : "?", kinds);
    return sim_settings_refuse(settings, "model.kind", error, "%s is not modelled; %s", quoted,
                               choices);
}

/* @names are interned. */
static gboolean reject_other_kinds(const SimSettings *settings, GPtrArray *names, GError **error)
{
    for (const SimInputKind *const *kind = sim_input_kinds; *kind != NULL; kind++) {
        for (const SimKey *key = (*kind)->keys; key->name != NULL; key++) {
            if (sim_settings_get(settings, key->name) != NULL &&
                !g_ptr_array_find(names, g_intern_string(key->name), NULL))
                return sim_settings_refuse(settings, key->name, error,
                                           "belongs to %s; set model.kind, or remove the key",
                                           (*kind)->title);
        }
    }
    return TRUE;
}

static gboolean check_keys(SimSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(sim_workload_keys, "", names);
    sim_list_block_keys(names);
    sim_keys_list(sim_device_keys, SIM_DEVICE_PREFIX, names);
    return check_is_transformer(settings, error) && reject_other_kinds(settings, names, error) &&
           sim_keys_check_known(settings, names, error);
}

static SimWorkload *merge(const SimSources *sources, SimSettings *missing, GError **error)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimSettings *settings = sim_sources_merge(sources, missing, notes, error);
    if (settings == NULL)
        return NULL;
    SimWorkload *workload = sim_workload_new(settings);
    g_ptr_array_extend_and_steal(workload->notes, g_steal_pointer(&notes));

    return workload;
}

static void add_missing(SimSettings *missing, const char *key, const char *hint)
{
    g_autoptr(cJSON) value = cJSON_CreateString(hint);
    sim_settings_put_default(missing, key, value, "");
}

/* Names all that is missing at once. */
static gboolean check_complete(const SimSettings *settings, SimSettings *missing, GError **error)
{
    if (!sim_settings_is_given(settings, "model"))
        add_missing(missing, "model",
                    "a catalogue name such as llama3-8b, a config.json or a shape");
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (key->is_required && sim_settings_get(settings, key->name) == NULL)
            add_missing(missing, key->name, key->help);
    }

    g_autoptr(GString) list = g_string_new("");
    for (guint i = 0; i < missing->entries->len; i++) {
        const SimSetting *entry = missing->entries->pdata[i];
        g_string_append_printf(list, "%s%s (%s)", i > 0 ? ", " : "", entry->key,
                               entry->value->valuestring);
    }
    return list->len == 0 ||
           sim_refuse(error, "%s: missing: %s; add %s to a file, or use --set", settings->origin,
                      list->str, missing->entries->len > 1 ? "them" : "it");
}

static gboolean complete(SimWorkload *workload, SimSettings *missing, GError **error)
{
    SimSettings *settings = workload->settings;
    const SimInputKind *kind = sim_input_kind_of(settings);
    if (kind != NULL || sim_settings_is_given(settings, "mesh")) {
        g_autoptr(cJSON) framework = cJSON_CreateString(kind != NULL ? kind->framework : "xla");
        sim_settings_put_default(settings, "framework", framework, settings->origin);
    }
    if (!sim_framework_apply(settings, workload->notes, error))
        return FALSE;
    if (kind != NULL)
        return sim_input_kind_read(kind, workload, error);

    if (!check_keys(settings, error) || !sim_read_blocks(workload, error) ||
        !check_complete(settings, missing, error) ||
        !sim_keys_read(sim_workload_keys, settings, "", workload, error) ||
        !sim_read_logical_axes(workload, error))
        return FALSE;
    sim_schema_derive_defaults(workload);
    if (!sim_check_consistency(workload, error))
        return FALSE;
    if (workload->transformer.experts == 0) /* they then need no grid of their own */
        workload->parallel.expert_tp = workload->parallel.tp;
    workload->items = "tokens";
    workload->model = sim_transformer_for_training(&workload->transformer, workload->seq);
    return TRUE;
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
