#include "input/kinds/kinds.h"

#include "core/error.h"
#include "core/integers.h"
#include "core/job/device.h"
#include "input/batch.h"
#include "input/blocks.h"
#include "input/formats/format.h"
#include "input/kinds/logical_axes.h"
#include "input/schema.h"
#include "input/towers.h"

const SimInputKind *const sim_input_kinds[] = {
    &sim_input_trace,
    &sim_input_dlrm,
    &sim_input_diffusion_training,
    &sim_input_diffusion,
    &sim_input_mapped_model,
    &sim_input_mlp,
    &sim_input_einsums,
    NULL,
};

const char *const sim_model_kind_names[] = {"transformer", "mlp",       "einsums",
                                            "dlrm",        "diffusion", NULL};

/* NULL if model.kind is none of those. */
static const char *model_kind(const SimSettings *settings)
{
    const SimSetting *kind = sim_settings_get(settings, "model.kind");
    int index = kind != NULL
                    ? sim_find_name(cJSON_GetStringValue(kind->value), sim_model_kind_names)
                : sim_settings_is_given(settings, "model.kind") ? -1
                                                                : 0;
    return index >= 0 ? sim_model_kind_names[index] : NULL;
}

static gboolean is_chosen(const SimInputKind *kind, const SimSettings *settings)
{
    gboolean has_key = !kind->is_chosen_by_keys && kind->choosing_keys == NULL;
    for (const SimKey *key = kind->keys; kind->is_chosen_by_keys && key->name != NULL; key++)
        has_key |= sim_settings_is_given(settings, key->name);
    for (const char *const *key = kind->choosing_keys; key != NULL && *key != NULL; key++)
        has_key |= sim_settings_is_given(settings, *key);
    return has_key && (kind->name == NULL || g_strcmp0(kind->name, model_kind(settings)) == 0);
}

const SimInputKind *sim_input_kind_of(const SimSettings *settings)
{
    const SimInputKind *const *kind = sim_input_kinds;
    while (*kind != NULL && !is_chosen(*kind, settings))
        kind++;
    return *kind != NULL ? *kind : &sim_input_transformer;
}

static gboolean is_within_any(const char *key, const char *const *sections)
{
    while (sections != NULL && *sections != NULL && !sim_key_is_within(key, *sections))
        sections++;
    return sections != NULL && *sections != NULL;
}

static gboolean is_shared(const SimInputKind *kind, const char *key)
{
    gboolean is_listed = kind->shared_keys == NULL || is_within_any(key, kind->shared_keys);
    return (is_listed && !is_within_any(key, kind->unshared_keys)) || sim_is_platform_key(key) ||
           g_str_equal(key, "framework") || g_str_equal(key, "faults") ||
           g_str_equal(key, "model.name");
}

static gboolean is_own(const SimInputKind *kind, const char *key)
{
    const SimKey *own = kind->keys;
    while (own->name != NULL && !sim_key_is_within(key, own->name) &&
           !sim_key_is_within(own->name, key))
        own++;
    return own->name != NULL;
}

static gboolean check_model_kind(SimSettings *settings, GError **error)
{
    const SimSetting *kind = sim_settings_get(settings, "model.kind");
    if (model_kind(settings) != NULL)
        return TRUE;
    const char *name = kind != NULL ? cJSON_GetStringValue(kind->value) : NULL;
    g_autofree char *quoted = sim_json_quote(kind != NULL ? kind->value : NULL);
    g_autofree char *choices =
        sim_describe_choices(name != NULL ? name : "?", sim_model_kind_names);
    return sim_settings_refuse(settings, "model.kind", error, "%s is not modelled; %s", quoted,
                               choices);
}

/* @names are interned. */
static gboolean refuse_other_kinds(const SimSettings *settings, GPtrArray *names, GError **error)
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

gboolean sim_input_kind_check_keys(const SimInputKind *kind, SimSettings *settings, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list(kind->keys, "", names);
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        const SimSetting *setting = NULL;
        if (is_shared(kind, key->name))
            sim_keys_list((SimKey[]){*key, {0}}, "", names);
        else if (!is_own(kind, key->name))
            setting = sim_settings_get(settings, key->name);
        if (setting != NULL && !setting->is_default)
            return sim_settings_refuse(settings, key->name, error,
                                       "does not apply to %s; remove it", kind->title);
        if (setting != NULL)
            sim_settings_remove(settings, key->name);
    }
    if (is_shared(kind, "model.blocks"))
        sim_list_block_keys(names);
    for (const SimKeySection *section = sim_encoder_sections; section->name != NULL; section++) {
        if (is_shared(kind, section->name))
            sim_keys_list(section->keys, sim_join_name(section->name, "."), names);
    }
    sim_keys_list(sim_device_keys, SIM_DEVICE_PREFIX, names);
    g_ptr_array_add(names, "model.kind");
    return check_model_kind(settings, error) && refuse_other_kinds(settings, names, error) &&
           sim_keys_check_known(settings, names, error);
}

static void add_missing(SimSettings *missing, const char *key, const char *hint)
{
    g_autoptr(cJSON) value = cJSON_CreateString(hint);
    sim_settings_put_default(missing, key, value, "");
}

static gint64 multiply(const SimSettings *settings, const char *const *keys)
{
    g_autoptr(GError) refused_later = NULL;
    gint64 product = 1;
    for (; *keys != NULL; keys++)
        product =
            CLAMP(product * sim_batch_read_count(settings, *keys, &refused_later), 1, G_MAXINT);
    return product;
}

/* A value that suits the other settings. The caller frees it. */
static char *make_example(const SimSettings *settings, const char *key)
{
    static const char *const world[] = {"parallel.dp", "parallel.tp", "parallel.pp", "parallel.cp",
                                        NULL};
    static const char *const pass[] = {"parallel.dp", "micro_batch", NULL};
    if (sim_list_has("devices global_batch", key))
        return g_strdup_printf("%" G_GINT64_FORMAT,
                               sim_lcm(8, multiply(settings, *key == 'd' ? world : pass)));
    return g_strdup(sim_list_look_up(
        "model=llama3-8b seq=2048 micro_batch=1 parallel.zero=3 lora.rank=16 *=VALUE", key));
}

/* Names all the shared keys that are missing at once. */
static gboolean check_complete(const SimInputKind *kind, const SimSettings *settings,
                               SimSettings *missing, GError **error)
{
    /* A file has named a model that is not here, for which no other may stand in. */
    gboolean names_model = sim_settings_get(missing, "model") != NULL;
    if (kind->name != NULL && !sim_settings_is_given(settings, "model"))
        add_missing(missing, "model",
                    "a catalogue name such as llama3-8b, a config.json or a shape");
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (key->is_required && is_shared(kind, key->name) &&
            sim_settings_get(settings, key->name) == NULL)
            add_missing(missing, key->name, key->help);
    }

    g_autoptr(GString) list = g_string_new("");
    g_autoptr(GString) options = g_string_new("");
    for (guint i = 0; i < missing->entries->len; i++) {
        const SimSetting *entry = missing->entries->pdata[i];
        g_string_append_printf(list, "%s%s (%s)", i > 0 ? ", " : "", entry->key,
                               entry->value->valuestring);
        g_autofree char *example = names_model && g_str_equal(entry->key, "model")
                                       ? g_strdup("PATH/config.json")
                                       : make_example(settings, entry->key);
        g_string_append_printf(options, " --set %s=%s", entry->key, example);
    }
    return list->len == 0 ||
           sim_refuse(error, "%s: missing: %s; add %s to a file, or to the command, as in:%s",
                      settings->origin, list->str, missing->entries->len > 1 ? "them" : "it",
                      options->str);
}

static gboolean read_shared_keys(const SimInputKind *kind, SimWorkload *workload, GError **error)
{
    g_autoptr(SimSettings) none = sim_settings_new("");
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        SimKey rows[] = {*key, {0}};
        rows[0].fallback = key->is_required ? "1" : key->fallback;
        rows[0].is_required = FALSE;
        if (!sim_keys_read(rows, is_shared(kind, key->name) ? workload->settings : none, "",
                           workload, error))
            return FALSE;
    }
    return TRUE;
}

gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, SimSettings *missing,
                             GError **error)
{
    SimSettings *settings = workload->settings;
    workload->kind_name = kind->name;
    workload->items = kind->items;
    if (!sim_input_kind_check_keys(kind, settings, error) || !sim_read_blocks(workload, error))
        return FALSE;
    if (kind->add_defaults != NULL)
        kind->add_defaults(settings);
    if (!check_complete(kind, settings, missing, error) ||
        !read_shared_keys(kind, workload, error) ||
        !sim_keys_read(kind->keys, settings, "", workload, error) ||
        (kind == &sim_input_transformer && !sim_read_logical_axes(workload, error)))
        return FALSE;
    sim_schema_derive_defaults(workload);
    return kind->finish(workload, error);
}
