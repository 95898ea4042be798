#include "shard/device_map/device_map.h"

#include <string.h>

#include "core/error.h"
#include "shard/device_map/accelerate.h"

static gboolean refuse_unknown(const SimParallelism *parallel, const SimModuleTree *tree,
                               const char *path, GError **error)
{
    const SimModule *known = NULL;
    g_autofree char *outer = g_strdup(path);
    while (known == NULL) {
        char *dot = strrchr(outer, '.');
        *(dot != NULL ? dot : outer) = '\0';
        known = g_hash_table_lookup(tree->by_path, outer);
    }
    g_autoptr(GString) parts = g_string_new("");
    for (guint i = 0, n = known->children->len; i < n; i++) {
        if (n <= 12 || i == 0 || i + 1 == n)
            g_string_append_printf(parts, "%s %s",
                                   i == 0    ? ""
                                   : n <= 12 ? ","
                                             : " to",
                                   sim_module_child(known, i)->path);
    }
    g_autofree char *key = g_strconcat("device_map.", path, NULL);
    return sim_settings_refuse(parallel->settings, key, error, "there is no such module; use%s%s",
                               parts->len > 0 ? "" : " ", parts->len > 0 ? parts->str : outer);
}

static gboolean place_as_told(const SimParallelism *parallel, const SimModuleTree *tree,
                              gint *locations, GError **error)
{
    const GArray *entries = parallel->device_map.entries;
    for (guint i = 0; i < entries->len; i++) {
        SimMapEntry entry = g_array_index(entries, SimMapEntry, i);
        const SimModule *module = g_hash_table_lookup(tree->by_path, entry.path);
        if (module == NULL)
            return refuse_unknown(parallel, tree, entry.path, error);
        locations[module->index] = entry.location;
    }
    return TRUE;
}

static gboolean choose_budgets(const SimParallelism *parallel, const SimBudgets *capacities,
                               SimBudgets *budgets, GError **error)
{
    const SimDeviceMapRequest *request = &parallel->device_map;
    *budgets = request->has_max_memory ? request->max_memory : *capacities;
    for (gint gpu = 0; gpu < SIM_MAX_MAPPED_GPUS; gpu++) {
        if (budgets->bytes[gpu] != SIM_NO_BUDGET)
            return TRUE;
    }
    return sim_settings_refuse(parallel->settings, "max_memory", error,
                               "%s; give a budget for each GPU, such as {\"0\": \"16GiB\"}",
                               request->has_max_memory
                                   ? "lists no GPU"
                                   : "missing, and no platform says how much memory the GPUs have");
}

static gboolean place_by_strategy(const SimParallelism *parallel, const SimModuleTree *tree,
                                  gboolean is_pipeline, const SimBudgets *capacities,
                                  SimDeviceMap *map, GError **error)
{
    const SimDeviceMapRequest *request = &parallel->device_map;
    if (!choose_budgets(parallel, capacities, &map->budgets, error))
        return FALSE;
    map->budgets.bytes[SIM_ON_DISK] = SIM_NO_BUDGET;
    if (is_pipeline) {
        map->budgets.bytes[SIM_ON_CPU] = SIM_NO_BUDGET;
        sim_assign_components(tree, &map->budgets, map->locations);
        return TRUE;
    }
    if (request->strategy != SIM_MAP_SEQUENTIAL) {
        /* A lone GPU with no max_memory keeps a tenth free. */
        if (!request->has_max_memory && parallel->dp == 1)
            map->budgets.bytes[0] = (gint64)(0.9 * (double)map->budgets.bytes[0]);
        sim_balance_budgets(tree, request->balancer, request->strategy == SIM_MAP_BALANCED_LOW_0,
                            &map->budgets);
    }
    sim_fill_devices(tree, &map->budgets, map->locations);
    return TRUE;
}

static gboolean spread_downward(const SimParallelism *parallel, const SimModuleTree *tree,
                                gint *locations, GError **error)
{
    for (guint i = 1; i < tree->modules->len; i++) {
        const SimModule *module = tree->modules->pdata[i];
        if (locations[i] == SIM_NO_LOCATION)
            locations[i] = locations[module->parent->index];
        if (module->role == SIM_MODULE)
            continue;
        if (locations[i] == SIM_NO_LOCATION)
            return sim_settings_refuse(
                parallel->settings, "device_map", error,
                "gives no device to %s; add it or a module around it, or \"\" for all the rest",
                module->path);
        const SimModule *first = sim_module_child(module->parent, 0);
        if (first->role == module->role && locations[first->index] != locations[i])
            return sim_settings_refuse(parallel->settings, "device_map", error,
                                       "separates %s from %s; give one device to %s", module->path,
                                       first->path, module->parent->path);
    }
    return TRUE;
}

/* A module lies where all its tensors do. Returns whether it has any. */
static gboolean merge_upward(SimDeviceMap *map, const SimModule *module)
{
    gint *location = &map->locations[module->index];
    gboolean has_tensors = module->role != SIM_MODULE;
    if (has_tensors)
        map->held_bytes[*location] += sim_device_map_tensor_bytes(map, module);
    for (guint i = 0; i < module->children->len; i++) {
        const SimModule *child = sim_module_child(module, i);
        if (!merge_upward(map, child))
            continue;
        *location = !has_tensors || *location == map->locations[child->index]
                        ? map->locations[child->index]
                        : SIM_NO_LOCATION;
        has_tensors = TRUE;
    }
    return has_tensors;
}

static void list_entries(SimDeviceMap *map, const SimModule *module, gboolean lists_parts)
{
    if (!lists_parts && map->locations[module->index] != SIM_NO_LOCATION) {
        SimMapEntry entry = {g_intern_string(module->path), map->locations[module->index]};
        g_array_append_val(map->entries, entry);
        return;
    }
    for (guint i = 0; i < module->children->len; i++)
        list_entries(map, sim_module_child(module, i), FALSE);
}

static gint find_first_gpu(const SimDeviceMap *map, const SimModule *module)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(module);
    for (guint i = 0; i < tensors->len; i++) {
        gint location = map->locations[((const SimModule *)tensors->pdata[i])->index];
        if (sim_location_is_gpu(location))
            return location;
    }
    return SIM_NO_LOCATION;
}

/* A pipeline streams to GPU 0, and works on the device of the component that it registers first. */
static gboolean choose_gpus(const SimParallelism *parallel, const SimModuleTree *tree,
                            gboolean is_pipeline, SimDeviceMap *map, GError **error)
{
    const SimDeviceMapRequest *request = &parallel->device_map;
    gboolean is_offloaded =
        request->model_cpu_offload || request->sequential_cpu_offload || request->disk_offload;
    gint first_gpu = find_first_gpu(map, tree->root);
    map->main_gpu = is_pipeline ? 0 : MAX(first_gpu, 0);
    map->home_gpu =
        is_pipeline ? MAX(find_first_gpu(map, sim_module_child(tree->root, 0)), 0) : map->main_gpu;
    return first_gpu != SIM_NO_LOCATION || is_offloaded ||
           (is_pipeline && request->strategy != SIM_MAP_EXPLICIT) ||
           sim_settings_refuse(
               parallel->settings, "device_map", error,
               "puts nothing on a GPU, so the CPU would compute, which is not modelled; %s, or use "
               "enable_sequential_cpu_offload",
               request->strategy == SIM_MAP_EXPLICIT
                   ? "name a GPU"
                   : "raise max_memory above the first layer and the largest together");
}

SimDeviceMap *sim_device_map_new(const SimParallelism *parallel, const SimModuleTree *tree,
                                 gboolean is_pipeline, const SimBudgets *capacities, GError **error)
{
    g_autoptr(SimDeviceMap) map = g_new0(SimDeviceMap, 1);
    map->entries = g_array_new(FALSE, FALSE, sizeof(SimMapEntry));
    map->locations = g_new0(gint, tree->modules->len);
    for (guint i = 0; i < tree->modules->len; i++)
        map->locations[i] = SIM_NO_LOCATION;
    for (gint location = 0; location < SIM_N_LOCATIONS; location++)
        map->budgets.bytes[location] = SIM_NO_BUDGET;

    gboolean is_placed =
        parallel->device_map.strategy == SIM_MAP_EXPLICIT
            ? place_as_told(parallel, tree, map->locations, error)
            : place_by_strategy(parallel, tree, is_pipeline, capacities, map, error);
    if (!is_placed || !spread_downward(parallel, tree, map->locations, error))
        return NULL;
    merge_upward(map, tree->root);
    list_entries(map, tree->root, is_pipeline);
    return choose_gpus(parallel, tree, is_pipeline, map, error) ? g_steal_pointer(&map) : NULL;
}

void sim_device_map_free(SimDeviceMap *map)
{
    g_array_unref(map->entries);
    g_free(map->locations);
    g_free(map);
}

gint64 sim_device_map_tensor_bytes(const SimDeviceMap *map, const SimModule *tensor)
{
    gboolean is_apart = tensor->tied != NULL &&
                        map->locations[tensor->tied->index] != map->locations[tensor->index];
    return is_apart ? sim_tensor_storage_bytes(tensor) : tensor->size_bytes;
}
