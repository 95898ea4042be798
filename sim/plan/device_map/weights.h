/* Where a mapped model's weights lie, and the copies that bring offloaded ones to a GPU. It gives
 * each kernel the value that it reads its weights from. */
#pragma once

#include "plan/device_map/gpus.h"
#include "shard/device_map/device_map.h"

typedef struct {
    SimGpus *gpus;
    const SimDeviceMap *map;
    SimDtype dtype;
    gboolean moves_components; /* whole, for as long as each runs */
    const SimHabits *habits;

    gint *resting_values;           /* by tensor of the tree: the value that it rests in */
    const SimModule *loaded_module; /* the component or module now on the GPU, or NULL */
    gint loaded_value;              /* its value there */
} SimMappedWeights;

/* Gives the tensors of @component their resting places. */
void sim_place_component(SimMappedWeights *weights, const SimModule *component);

/* Before each call, and with NULL after the last. Model offload sends the previous component back
 * to the host, and fetches this one. */
void sim_switch_component(SimMappedWeights *weights, const SimModule *component);

/* The value in which a kernel finds @tensor, after any upload that it needs. */
gint sim_fetch_weights(SimMappedWeights *weights, const SimModule *tensor);
