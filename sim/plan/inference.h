/* The schedule of a forward-only job under a device map: a program for each GPU. */
#pragma once

#include "core/schedule.h"
#include "model/network.h"
#include "shard/device_map/device_map.h"

SimSchedule *sim_plan_inference(const SimWorkload *workload, const SimNetwork *net,
                                const SimDeviceMap *map, GError **error);
