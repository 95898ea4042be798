/* Turns offloads into messages, so that they cross the platform's PCIe, memory and NVMe links, and
 * share them with each other and with collectives. */
#pragma once

#include "core/schedule.h"
#include "platform/platform.h"

/* A copy of @schedule in which each rank has a communicator of its own for each resource of its
 * host that it uses. Operations keep their positions, and slots their numbers. NULL if nothing
 * would change: the offloads are then timed by the device's rates alone. */
SimSchedule *sim_route_offloads(const SimSchedule *schedule, SimPlatform *platform);
