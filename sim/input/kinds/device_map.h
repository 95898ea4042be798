/* device_map, max_memory and the offload modes, as accelerate and diffusers spell them. */
#pragma once

#include "input/workload.h"

/* Fills parallel.device_map, and sets parallel.dp to the number of GPUs. */
gboolean sim_device_map_read(SimWorkload *workload, GError **error);
