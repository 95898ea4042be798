#include "study/adapt.h"

#include "core/error.h"
#include "input/schema.h"

static void adapt_tables(SimWorkload *workload, SimDtype dtype)
{
    SimEmbeddings *embeddings = &workload->parallel.embeddings;
    if (embeddings->tables != NULL &&
        (embeddings->table_dtype != dtype || embeddings->output_dtype != dtype))
        sim_note(
            workload->notes,
            "there is only %s here, which replaces embeddings.dtype and embeddings.output_dtype",
            sim_dtype_names[dtype]);
    embeddings->table_dtype = embeddings->output_dtype = dtype;
}

gboolean sim_adapt_precision(SimWorkload *workload, const char *name, const char *who,
                             GError **error)
{
    if (name == NULL)
        return TRUE;
    int index = sim_find_name(name, sim_dtype_names);
    if (index < 0 || sim_dtype_is_for_matmuls((SimDtype)index))
        return sim_refuse(error, "%s: only_precision: \"%s\" is not valid; use fp32, fp16 or bf16",
                          who, name);

    SimDtype dtype = (SimDtype)index;
    if (workload->runtime.precision != dtype || workload->runtime.grad_dtype != dtype)
        sim_note(
            workload->notes,
            "%s has only %s, which replaces %s in every kernel, buffer and message", who,
            sim_dtype_names[dtype],
            sim_dtype_names[workload->runtime.precision != dtype ? workload->runtime.precision
                                                                 : workload->runtime.grad_dtype]);
    workload->runtime.precision = workload->runtime.grad_dtype =
        workload->runtime.communication_data_type = dtype;
    workload->runtime.has_one_dtype = TRUE;
    adapt_tables(workload, dtype);
    return TRUE;
}

static gboolean adapt_to_device(SimWorkload *workload, const SimPlatform *platform,
                                const SimDevice *device, GError **error)
{
    if (!sim_adapt_precision(workload, device->only_precision, platform->name, error))
        return FALSE;
    workload->parallel.node_devices = device->host_devices;
    if (device->launch_s > 0 && !sim_settings_is_given(workload->settings, "habits.launch_time")) {
        workload->runtime.habits.launch_s = device->launch_s;
        if (!sim_settings_is_given(workload->settings, "habits.message_launch_time"))
            workload->runtime.habits.message_launch_s = device->launch_s;
    }

    if (sim_device_peak_flops_per_s(device, workload->runtime.precision) == 0)
        return sim_settings_refuse(workload->settings, "precision", error,
                                   "%s has no fp8 matmuls; use bf16, or set " SIM_DEVICE_PREFIX
                                   "flops_fp8",
                                   platform->name);
    if (device->memory_bytes == 0)
        sim_warn(
            workload->notes,
            "%s gives no device memory, so whether the job fits is unknown; set " SIM_DEVICE_PREFIX
            "memory, or take a whole device with " SIM_DEVICE_PREFIX "preset=dgx-h100",
            platform->name);
    if (device->memory_bytes_per_s == 0)
        sim_warn(workload->notes,
                 "%s gives no memory bandwidth, so memory traffic is free and the step is too "
                 "short; set " SIM_DEVICE_PREFIX "memory_bandwidth",
                 platform->name);
    if (device->matmul_efficiency == 0)
        sim_warn(workload->notes,
                 "matmuls on %s run at the full peak; set " SIM_DEVICE_PREFIX
                 "matmul_efficiency to what the device sustains",
                 platform->name);
    return TRUE;
}

/* A torus's ranks are row-major over its slices, axes and dies; other machines' over their domains.
 * Where the job does not fill such a grid, it is left unknown. */
static void find_physical_axes(SimNamedMesh *mesh, const SimPlatform *platform)
{
    const SimPlace *last = &platform->places[platform->n_devices - 1];
    gint64 n_domains = last->domain + 1;
    const guint16 *at = last->coordinates;
    const SimNamedAxis torus[] = {{"dcn", n_domains},
                                  {"x", at[0] + 1},
                                  {"y", at[1] + 1},
                                  {"z", at[2] + 1},
                                  {"die", at[SIM_DIE_AXIS] + 1}};
    const SimNamedAxis switched[] = {{"network", n_domains},
                                     {"nvlink", platform->n_devices / n_domains}};
    const SimNamedAxis *axes = last->is_on_torus ? torus : switched;
    gint64 size = 1;
    for (gsize i = 0; i < (last->is_on_torus ? G_N_ELEMENTS(torus) : G_N_ELEMENTS(switched)); i++) {
        size *= axes[i].size;
        if (axes[i].size > 1)
            mesh->physical_axes[mesh->n_physical_axes++] = axes[i];
    }
    if (size != platform->n_devices ||
        platform->places[platform->n_devices / n_domains - 1].domain != 0) {
        mesh->physical_axes[0] = (SimNamedAxis){"ranks", platform->n_devices};
        mesh->n_physical_axes = 1;
    }
}

gboolean sim_adapt_to_platform(SimWorkload *workload, const SimPlatform *platform, GError **error)
{
    for (guint i = 0; i < platform->devices->len; i++) {
        if (!adapt_to_device(workload, platform, &g_array_index(platform->devices, SimDevice, i),
                             error))
            return FALSE;
    }
    if (workload->parallel.mesh.is_given)
        find_physical_axes(&workload->parallel.mesh, platform);
    return TRUE;
}

static gboolean inherit_platform(SimWorkload *workload, const cJSON *section, GError **error)
{
    SimSettings *settings = workload->settings;
    if (!cJSON_IsObject(section) || sim_settings_is_given(settings, "platform.name"))
        return TRUE;
    g_autoptr(SimSettings) exported = sim_settings_new(settings->origin);
    sim_settings_put(exported, "platform", section, settings->origin);
    for (guint i = 0; i < exported->entries->len; i++) {
        const SimSetting *setting = exported->entries->pdata[i];
        if (!sim_settings_is_given(settings, setting->key))
            sim_settings_put(settings, setting->key, setting->value, setting->origin);
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, "platform") &&
            !sim_keys_read((SimKey[]){*key, {0}}, settings, "", workload, error))
            return FALSE;
    }
    sim_note(workload->notes, "the platform is the one that the trace was exported for");
    return TRUE;
}

gboolean sim_adapt_to_trace(SimWorkload *workload, const SimImport *trace, GError **error)
{
    guint n_ranks = trace->schedule->n_ranks;
    workload->parallel.dp = workload->parallel.global_batch = n_ranks;
    if (workload->trace.n_ranks > 0 && workload->trace.n_ranks != n_ranks)
        return sim_settings_refuse(workload->settings, "trace.ranks", error,
                                   "a %s gives its own number of ranks; remove the key",
                                   trace->format);
    return inherit_platform(workload, trace->platform, error);
}
