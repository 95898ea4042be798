#include "plan/device_map/weights.h"

static gint add_value(const SimMappedWeights *weights, gint gpu, const SimModule *module,
                      SimValue value)
{
    value.name = sim_join_name(module->path, module->parent != NULL ? " weights" : "weights");
    value.kind = SIM_MEMORY_WEIGHTS;
    value.dtype = weights->dtype;
    value.outlives_pass = TRUE;
    return sim_local_add_value(sim_gpus_local(weights->gpus, gpu), value);
}

/* The buffers of a streamed module stay on the GPU. */
static gint location_of(const SimMappedWeights *weights, const SimModule *tensor)
{
    return tensor->role == SIM_MODULE_PARAMETER || weights->moves_components
               ? weights->map->locations[tensor->index]
               : sim_device_map_gpu(weights->map, tensor);
}

/* One value for each place that the component has tensors in. */
void sim_place_component(SimMappedWeights *weights, const SimModule *component)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(component);
    gint64 sizes_bytes[SIM_N_LOCATIONS] = {0};
    for (guint i = 0; i < tensors->len; i++)
        sizes_bytes[location_of(weights, tensors->pdata[i])] +=
            sim_device_map_tensor_bytes(weights->map, tensors->pdata[i]);

    gint values[SIM_N_LOCATIONS] = {0};
    for (gint location = 0; location < SIM_N_LOCATIONS; location++) {
        SimTier tier = location == SIM_ON_CPU    ? SIM_TIER_HOST
                       : location == SIM_ON_DISK ? SIM_TIER_NVME
                                                 : SIM_TIER_DEVICE;
        if (sizes_bytes[location] > 0)
            values[location] = add_value(
                weights, tier == SIM_TIER_DEVICE ? location : weights->map->main_gpu, component,
                (SimValue){.size_bytes = sizes_bytes[location], .tier = tier, .is_resident = TRUE});
    }
    for (guint i = 0; i < tensors->len; i++)
        weights->resting_values[((const SimModule *)tensors->pdata[i])->index] =
            values[location_of(weights, tensors->pdata[i])];
}

/* From the disk, a tensor passes through the host's memory, which is never pinned. For each tensor
 * that it streams, accelerate builds a new parameter and empties the allocator's cache. */
static void upload(const SimMappedWeights *weights, const SimModule *tensor, gint64 size_bytes)
{
    gint gpu = weights->map->main_gpu;
    gint source = weights->resting_values[tensor->index];
    if (weights->map->locations[tensor->index] == SIM_ON_DISK) {
        gint staging = add_value(weights, gpu, tensor->parent,
                                 (SimValue){.size_bytes = size_bytes, .tier = SIM_TIER_HOST});
        sim_gpus_copy(weights->gpus, gpu, "read weights", SIM_HOST_NVME_READ, source, staging,
                      size_bytes, 0);
        source = staging;
    }
    sim_gpus_copy(weights->gpus, gpu, "upload weights", SIM_HOST_LINK_IN, source,
                  weights->loaded_value, size_bytes,
                  sim_staging_s(weights->habits, size_bytes, FALSE) +
                      (weights->moves_components ? 0 : weights->habits->hook_s));
}

static void make_room(SimMappedWeights *weights, const SimModule *module, gint64 size_bytes)
{
    weights->loaded_module = module;
    weights->loaded_value =
        add_value(weights, weights->map->main_gpu, module, (SimValue){.size_bytes = size_bytes});
}

static void move_component(const SimMappedWeights *weights, gboolean arrives)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(weights->loaded_module);
    for (guint i = 0; i < tensors->len; i++) {
        const SimModule *tensor = tensors->pdata[i];
        if (tensor->size_bytes > 0 && arrives)
            upload(weights, tensor, tensor->size_bytes);
        else if (tensor->size_bytes > 0)
            sim_gpus_copy(weights->gpus, weights->map->main_gpu, "evict weights", SIM_HOST_LINK_OUT,
                          weights->loaded_value, weights->resting_values[tensor->index],
                          tensor->size_bytes,
                          sim_staging_s(weights->habits, tensor->size_bytes, TRUE));
    }
    if (!arrives)
        sim_local_hold(sim_gpus_local(weights->gpus, weights->map->main_gpu),
                       weights->loaded_value);
}

void sim_switch_component(SimMappedWeights *weights, const SimModule *component)
{
    if (weights->moves_components && component == weights->loaded_module)
        return;
    if (weights->moves_components && weights->loaded_module != NULL)
        move_component(weights, FALSE);
    weights->loaded_module = NULL;
    if (weights->moves_components && component != NULL) {
        make_room(weights, component, component->size_bytes);
        move_component(weights, TRUE);
    }
}

/* accelerate uploads a module's own tensors when it is called, and drops them when it returns. */
static void stream_in(SimMappedWeights *weights, const SimModule *module)
{
    g_autoptr(GPtrArray) tensors = g_ptr_array_new();
    gint64 size_bytes = 0;
    for (guint i = 0; i < module->children->len; i++) {
        const SimModule *child = sim_module_child(module, i);
        if (child->role == SIM_MODULE_PARAMETER) {
            g_ptr_array_add(tensors, (gpointer)child);
            size_bytes += sim_tensor_storage_bytes(child);
        }
    }
    make_room(weights, module, size_bytes);
    for (guint i = 0; i < tensors->len; i++)
        upload(weights, tensors->pdata[i], sim_tensor_storage_bytes(tensors->pdata[i]));
}

gint sim_fetch_weights(SimMappedWeights *weights, const SimModule *tensor)
{
    if (sim_location_is_gpu(weights->map->locations[tensor->index]))
        return weights->resting_values[tensor->index];
    if (!weights->moves_components && weights->loaded_module != tensor->parent)
        stream_in(weights, tensor->parent);
    return weights->loaded_value;
}
