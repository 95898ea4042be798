/* Where each module's weights lie, and which GPU runs it. */
#pragma once

#include "core/job/parallelism.h"
#include "model/modules.h"

typedef struct {
    gint *locations;    /* by module; SIM_NO_LOCATION for one that is split */
    GArray *entries;    /* SimMapEntry: the map as hf_device_map gives it */
    SimBudgets budgets; /* as the strategy used them */
    gint main_gpu;      /* runs the modules whose weights are on the CPU or the disk */
    gint home_gpu;      /* has the inputs, and runs the code around the models */
    gint64 held_bytes[SIM_N_LOCATIONS];
} SimDeviceMap;

/* Places a model, or with @is_pipeline the components that are the children of the tree's root.
 * @capacities stand in for max_memory, and are SIM_NO_BUDGET where unknown. */
SimDeviceMap *sim_device_map_new(const SimParallelism *parallel, const SimModuleTree *tree,
                                 gboolean is_pipeline, const SimBudgets *capacities,
                                 GError **error);
void sim_device_map_free(SimDeviceMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimDeviceMap, sim_device_map_free)

/* What @tensor adds to its location. Tied tensors in two places each take their room. */
gint64 sim_device_map_tensor_bytes(const SimDeviceMap *map, const SimModule *tensor);

/* SIM_NO_LOCATION for a module that is split. */
static inline gint sim_device_map_gpu(const SimDeviceMap *map, const SimModule *module)
{
    return map->locations[module->index] >= SIM_ON_CPU ? map->main_gpu
                                                       : map->locations[module->index];
}
