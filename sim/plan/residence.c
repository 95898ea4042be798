#include "plan/residence.h"

struct SimResidence {
    SimTurns *turns;
    const SimNetwork *net;
    const SimDeviceMap *map;
    gboolean moves_components;
    guint *homes;                          /* by tensor: the buffer that it stays in */
    const SimModule *component, *streamed; /* on the GPU for now, or NULL */
    guint visiting;                        /* the buffer of either */
};

static const char *name_weights(const SimModule *module)
{
    g_autofree char *name =
        g_strconcat(module->path, module->parent != NULL ? " " : "", "weights", NULL);
    return g_intern_string(name);
}

static guint add_buffer(const SimResidence *residence, gint gpu, const SimModule *module,
                        SimBufferScope scope, gint64 size_bytes, SimTier tier)
{
    return sim_turns_add_buffer(residence->turns, gpu,
                                (SimBuffer){name_weights(module), SIM_MEMORY_WEIGHTS, scope,
                                            size_bytes, residence->net->weight_dtype, tier});
}

/* The buffers of a streamed module stay on the GPU. */
static gint location_of(const SimResidence *residence, const SimModule *tensor)
{
    return tensor->role == SIM_MODULE_PARAMETER || residence->moves_components
               ? residence->map->locations[tensor->index]
               : sim_device_map_gpu(residence->map, tensor);
}

/* One buffer for each place that the component has tensors in. */
static void house_component(SimResidence *residence, const SimModule *component)
{
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(component);
    gint64 sizes_bytes[SIM_N_LOCATIONS] = {0};
    for (guint i = 0; i < tensors->len; i++)
        sizes_bytes[location_of(residence, tensors->pdata[i])] +=
            sim_device_map_tensor_bytes(residence->map, tensors->pdata[i]);

    guint buffers[SIM_N_LOCATIONS] = {0};
    for (gint location = 0; location < SIM_N_LOCATIONS; location++) {
        SimTier tier = location == SIM_ON_CPU    ? SIM_TIER_HOST
                       : location == SIM_ON_DISK ? SIM_TIER_NVME
                                                 : SIM_TIER_DEVICE;
        if (sizes_bytes[location] > 0)
            buffers[location] =
                add_buffer(residence, tier == SIM_TIER_DEVICE ? location : residence->map->main_gpu,
                           component, SIM_SCOPE_RESIDENT, sizes_bytes[location], tier);
    }
    for (guint i = 0; i < tensors->len; i++)
        residence->homes[((const SimModule *)tensors->pdata[i])->index] =
            buffers[location_of(residence, tensors->pdata[i])];
}

SimResidence *sim_residence_new(SimTurns *turns, const SimNetwork *net, const SimDeviceMap *map,
                                gboolean moves_components)
{
    SimResidence *residence = g_new(SimResidence, 1);
    *residence = (SimResidence){turns, net, map, moves_components,
                                .homes = g_new0(guint, net->tree->modules->len)};
    for (guint i = 0; i < net->components->len; i++)
        house_component(residence, net->components->pdata[i]);
    return residence;
}

void sim_residence_free(SimResidence *residence)
{
    g_free(residence->homes);
    g_free(residence);
}

/* From the disk, a tensor passes through the host's memory. */
static void upload(const SimResidence *residence, const SimModule *tensor, gint64 size_bytes,
                   guint flags)
{
    SimTurns *turns = residence->turns;
    gint gpu = residence->map->main_gpu;
    SimBufferUse from = sim_turns_use(turns, residence->homes[tensor->index], SIM_USE_READ);
    if (residence->map->locations[tensor->index] == SIM_ON_DISK) {
        guint staging =
            add_buffer(residence, gpu, tensor->parent, SIM_SCOPE_STEP, size_bytes, SIM_TIER_HOST);
        sim_turns_copy(turns, gpu, "read weights", SIM_HOST_NVME_READ, from,
                       sim_turns_use(turns, staging, SIM_USE_ALLOCATE | SIM_USE_WRITE), size_bytes);
        from = sim_turns_use(turns, staging, SIM_USE_READ | SIM_USE_FREE);
    }
    sim_turns_copy(turns, gpu, "upload weights", SIM_HOST_LINK_IN, from,
                   sim_turns_use(turns, residence->visiting, SIM_USE_WRITE | flags), size_bytes);
}

static void evict(const SimResidence *residence)
{
    SimTurns *turns = residence->turns;
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(residence->component);
    for (guint i = 0; i < tensors->len; i++) {
        const SimModule *tensor = tensors->pdata[i];
        if (tensor->size_bytes > 0)
            sim_turns_copy(turns, residence->map->main_gpu, "evict weights", SIM_HOST_LINK_OUT,
                           sim_turns_use(turns, residence->visiting, SIM_USE_READ),
                           sim_turns_use(turns, residence->homes[tensor->index], SIM_USE_WRITE),
                           tensor->size_bytes);
    }
    sim_turns_release(turns, residence->map->main_gpu, residence->visiting);
}

void sim_residence_switch(SimResidence *residence, const SimModule *component)
{
    if (!residence->moves_components || component == residence->component)
        return;
    if (residence->component != NULL)
        evict(residence);
    residence->component = component;
    if (component == NULL)
        return;
    residence->visiting = add_buffer(residence, residence->map->main_gpu, component, SIM_SCOPE_STEP,
                                     component->size_bytes, SIM_TIER_DEVICE);
    g_autoptr(GPtrArray) tensors = sim_module_list_tensors(component);
    for (guint i = 0; i < tensors->len; i++) {
        const SimModule *tensor = tensors->pdata[i];
        if (tensor->size_bytes > 0)
            upload(residence, tensor, tensor->size_bytes, i == 0 ? SIM_USE_ALLOCATE : 0);
    }
}

static void stream_in(SimResidence *residence, const SimModule *module)
{
    gint64 size_bytes = 0;
    for (guint i = 0; i < module->children->len; i++)
        size_bytes += sim_tensor_storage_bytes(sim_module_child(module, i));
    residence->visiting = add_buffer(residence, residence->map->main_gpu, module, SIM_SCOPE_STEP,
                                     size_bytes, SIM_TIER_DEVICE);
    for (guint i = 0; i < module->children->len; i++)
        upload(residence, sim_module_child(module, i),
               sim_tensor_storage_bytes(sim_module_child(module, i)),
               i == 0 ? SIM_USE_ALLOCATE : 0);
}

SimBufferUse sim_residence_use(SimResidence *residence, const SimModule *module, gboolean is_last)
{
    if (sim_location_is_gpu(residence->map->locations[module->index]))
        return sim_turns_use(residence->turns, residence->homes[sim_module_child(module, 0)->index],
                             SIM_USE_READ);
    if (residence->moves_components)
        return sim_turns_use(residence->turns, residence->visiting, SIM_USE_READ);
    if (residence->streamed != module)
        stream_in(residence, module);
    residence->streamed = is_last ? NULL : module;
    return sim_turns_use(residence->turns, residence->visiting,
                         SIM_USE_READ | (is_last ? SIM_USE_FREE : 0));
}
