/* The folded engine. It simulates one rank of each class in the calling thread, with each
 * collective as a fluid flow. */
#pragma once

#include "engine/lanes.h"

SimTimeline *sim_run_folded(const SimSchedule *schedule, SimPlatform *platform,
                            const SimRunOptions *options, GError **error);
