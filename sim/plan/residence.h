/* The buffers of a mapped model's weights, and the copies that bring them to a GPU. */
#pragma once

#include "model/network.h"
#include "plan/turns.h"
#include "shard/device_map/device_map.h"

typedef struct SimResidence SimResidence;

SimResidence *sim_residence_new(SimTurns *turns, const SimNetwork *net, const SimDeviceMap *map,
                                gboolean moves_components);
void sim_residence_free(SimResidence *residence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimResidence, sim_residence_free)

/* Model offload sends the last component back to the host and fetches this one, which may be NULL.
 */
void sim_residence_switch(SimResidence *residence, const SimModule *component);

/* How a kernel reads the weights of @module, after writing any upload that it needs. Streamed
 * weights are dropped by the kernel that @is_last to use them in a call. */
SimBufferUse sim_residence_use(SimResidence *residence, const SimModule *module, gboolean is_last);
