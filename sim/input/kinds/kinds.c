#include "input/kinds/kinds.h"

#include "core/job/device.h"
#include "input/blocks.h"
#include "input/schema.h"

const SimInputKind *const sim_input_kinds[] = {
    &sim_input_trace,
    &sim_input_dlrm,
    &sim_input_diffusion,
    &sim_input_mapped_model,
    &sim_input_mlp,
    &sim_input_einsums,
    NULL,
};

const SimInputKind *sim_input_kind_of(const SimSettings *settings)
{
    const SimInputKind *const *kind = sim_input_kinds;
    while (*kind != NULL && !(*kind)->claims(settings))
        kind++;
    return *kind;
}

const char *sim_layout_keys(const SimSettings *settings)
{
    const SimInputKind *kind = sim_input_kind_of(settings);
    return kind != NULL ? kind->layout_keys : "mesh.* micro_batch recompute";
}

gboolean sim_settings_train_layers(const SimSettings *settings)
{
    return sim_input_kind_of(settings) == NULL;
}

static gboolean is_shared(const SimInputKind *kind, const char *key)
{
    for (const char *const *shared = kind->shared_keys; *shared != NULL; shared++) {
        if (sim_key_is_within(key, *shared))
            return TRUE;
    }
    return sim_key_is_within(key, "platform") || g_str_equal(key, "framework") ||
           g_str_equal(key, "faults") || g_str_equal(key, "model.name");
}

static gboolean is_own(const SimInputKind *kind, const char *key)
{
    const SimKey *own = kind->keys;
    while (own->name != NULL && !sim_key_is_within(key, own->name) &&
           !sim_key_is_within(own->name, key))
        own++;
    return own->name != NULL;
}

/* Reads a transformer's @key into @workload as the kind has it, and lists it in @names if it
 * applies. */
static gboolean read_common_key(const SimInputKind *kind, const SimKey *key, SimWorkload *workload,
                                GPtrArray *names, GError **error)
{
    SimSettings *settings = workload->settings;
    SimKey rows[] = {*key, {0}};
    if (is_shared(kind, key->name)) {
        sim_keys_list(rows, "", names);
        return sim_keys_read(rows, settings, "", workload, error);
    }
    const SimSetting *setting =
        is_own(kind, key->name) ? NULL : sim_settings_get(settings, key->name);
    if (setting != NULL && !setting->is_default)
        return sim_settings_refuse(settings, key->name, error, "does not apply to %s; remove it",
                                   kind->title);
    if (setting != NULL)
        sim_settings_remove(settings, key->name);
    rows[0].fallback = key->is_required ? "1" : key->fallback;
    rows[0].is_required = FALSE;
    g_autoptr(SimSettings) none = sim_settings_new("");
    return sim_keys_read(rows, none, "", workload, error);
}

gboolean sim_input_kind_read(const SimInputKind *kind, SimWorkload *workload, GError **error)
{
    workload->items = kind->items;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "model.kind");
    sim_keys_list(kind->keys, "", names);
    sim_keys_list(sim_device_keys, SIM_DEVICE_PREFIX, names);
    if (is_shared(kind, "model.blocks")) {
        sim_list_block_keys(names);
        if (!sim_read_blocks(workload, error))
            return FALSE;
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (!read_common_key(kind, key, workload, names, error))
            return FALSE;
    }
    if (!sim_keys_check_known(workload->settings, names, error) ||
        !sim_keys_read(kind->keys, workload->settings, "", workload, error))
        return FALSE;
    sim_schema_derive_defaults(workload);
    return kind->finish(workload, error);
}
