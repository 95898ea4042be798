#include "engine/engine.h"

#include "engine/actors/actors.h"
#include "engine/folded/loop.h"
#include "engine/host_traffic.h"

SimTimeline *sim_simulate(const SimSchedule *schedule, SimPlatform *platform,
                          const SimRunOptions *options, GError **error)
{
    g_autoptr(SimSchedule) routed = sim_route_offloads(schedule, platform);
    return (sim_platform_base(platform)->uses_actors ? sim_run_actors : sim_run_folded)(
        routed != NULL ? routed : schedule, platform, options, error);
}
