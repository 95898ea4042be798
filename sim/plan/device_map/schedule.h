/* The schedule of a forward-only job under a device map. It lowers the model's graph as for one
 * device, dispatches the kernels to the GPUs of their modules, and gives each GPU a program. */
#pragma once

#include "core/schedule.h"
#include "model/model.h"
#include "shard/device_map/device_map.h"
#include "shard/layout.h"

/* @layout splits nothing. */
SimSchedule *sim_plan_mapped(const SimModel *model, const SimLayout *layout,
                             const SimDeviceMap *map, const SimRuntime *runtime, GError **error);
