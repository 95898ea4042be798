/* The SimGrid engine: an actor for each rank runs that rank's program, in a child process. It hands
 * on a timeline with a lane for each rank. */
#pragma once

#include "engine/lanes.h"

SimTimeline *sim_run_actors(const SimSchedule *schedule, SimPlatform *platform,
                            const SimRunOptions *options, GError **error);
