/* Runs a schedule on a platform, with the platform's engine, and hands on a timeline. */
#pragma once

#include "engine/lanes.h"

/* @schedule must have passed sim_schedule_check(). */
SimTimeline *sim_simulate(const SimSchedule *schedule, SimPlatform *platform,
                          const SimRunOptions *options, GError **error);

static inline const char *sim_engine_name(const SimPlatform *platform)
{
    return sim_engine_names[sim_platform_base(platform)->uses_actors ? SIM_ENGINE_SIMGRID
                                                                     : SIM_ENGINE_FOLDED];
}
