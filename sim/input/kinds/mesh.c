#include "input/kinds/mesh.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/job/keys.h"

static gboolean add_axis(SimWorkload *workload, const char *name, GError **error)
{
    SimNamedMesh *mesh = &workload->parallel.mesh;
    const SimKey keys[] = {{name, SIM_KEY_COUNT, .min = 1, .max = SIM_MAX_DEVICES}, {0}};
    gint64 size = 0;
    if (!sim_keys_read(keys, workload->settings, "mesh.", &size, error))
        return FALSE;
    if (size * sim_named_mesh_size(mesh) > SIM_MAX_DEVICES)
        return sim_settings_refuse(workload->settings, "mesh", error,
                                   "is over the limit of %d devices; shorten an axis",
                                   SIM_MAX_DEVICES);
    if (size > 1 && mesh->n_axes == SIM_MAX_NAMED_AXES)
        return sim_settings_refuse(workload->settings, "mesh", error,
                                   "has over %d axes of more than one device; merge some",
                                   SIM_MAX_NAMED_AXES);
    if (size > 1)
        mesh->axes[mesh->n_axes++] = (SimNamedAxis){g_intern_string(name), size};
    return TRUE;
}

gboolean sim_read_mesh(SimWorkload *workload, GError **error)
{
    if (sim_settings_get(workload->settings, "mesh") != NULL)
        return sim_settings_refuse(
            workload->settings, "mesh", error,
            "give each axis with its size, such as {\"data\": 4, \"model\": 2}");
    g_autoptr(cJSON) axes = sim_settings_section(workload->settings, "mesh");
    workload->parallel.mesh.is_given = axes->child != NULL;
    for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next) {
        if (!add_axis(workload, axis->string, error))
            return FALSE;
    }
    static const char *const dependents[] = {"sharding", "mesh_mapping", "indivisible"};
    for (gsize i = 0; i < G_N_ELEMENTS(dependents) && !workload->parallel.mesh.is_given; i++) {
        if (sim_settings_is_given(workload->settings, dependents[i]))
            return sim_settings_refuse(
                workload->settings, dependents[i], error,
                "needs a mesh; add one, such as {\"data\": 4, \"model\": 2}");
    }
    return TRUE;
}

static gboolean append_axis(const SimWorkload *workload, const char *key, const cJSON *name,
                            SimTuple *tuple, guint *used, GError **error)
{
    const SimNamedMesh *mesh = &workload->parallel.mesh;
    g_autoptr(cJSON) axes = sim_settings_section(workload->settings, "mesh");
    if (!cJSON_IsString(name) || sim_json_member(axes, name->valuestring) == NULL) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (const cJSON *axis = axes->child; axis != NULL; axis = axis->next)
            g_ptr_array_add(names, axis->string);
        g_ptr_array_add(names, NULL);
        g_autofree char *quoted = sim_json_quote(name);
        g_autofree char *choices = sim_describe_choices(
            cJSON_IsString(name) ? name->valuestring : "?", (const char *const *)names->pdata);
        return sim_settings_refuse(workload->settings, key, error,
                                   "%s is not an axis of the mesh; %s", quoted, choices);
    }
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        if (!g_str_equal(mesh->axes[axis].name, name->valuestring))
            continue;
        if (*used & (1U << axis))
            return sim_settings_refuse(workload->settings, key, error,
                                       "names the axis %s twice; an axis splits one dimension",
                                       name->valuestring);
        *used |= 1U << axis;
        *tuple = sim_tuple_append(*tuple, axis);
    }
    return TRUE;
}

gboolean sim_read_tuple(const SimWorkload *workload, const char *key, const cJSON *entry,
                        SimTuple *tuple, guint *used, GError **error)
{
    *tuple = 0;
    if (!cJSON_IsArray(entry))
        return cJSON_IsNull(entry) || append_axis(workload, key, entry, tuple, used, error);
    for (const cJSON *name = entry->child; name != NULL; name = name->next) {
        if (!append_axis(workload, key, name, tuple, used, error))
            return FALSE;
    }
    return TRUE;
}

gboolean sim_check_divisible(const SimWorkload *workload, const char *key, const char *what,
                             gint64 extent, SimTuple tuple, GError **error)
{
    gint64 n_parts = sim_tuple_size(&workload->parallel.mesh, tuple);
    if (extent % n_parts == 0 || workload->parallel.mesh.indivisible == SIM_INDIVISIBLE_PAD)
        return TRUE;
    g_autofree char *axes = sim_tuple_describe(&workload->parallel.mesh, tuple);
    return sim_settings_refuse(workload->settings, key, error,
                               "%s (%" PRId64 ") does not divide into the %" PRId64
                               " parts of %s; change the spec, or set indivisible to pad",
                               what, extent, n_parts, axes);
}
