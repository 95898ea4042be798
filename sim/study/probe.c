#include "study/probe.h"

#include "engine/channels.h"
#include "engine/engine.h"

SimSchedule *sim_probe_schedule(guint n_ranks, SimCollective collective, gint64 size_bytes)
{
    SimSchedule *schedule = sim_schedule_new(n_ranks);
    SimProgram *program = sim_program_new("probe");
    g_ptr_array_add(schedule->programs, program);
    guint slot = sim_program_add_slot(program, (SimSlot){"all", .group_size = n_ranks});
    SimMessage message = {slot, size_bytes};
    SimOp op = {SIM_OP_COLLECTIVE, .name = sim_collective_names[collective],
                .collective = collective, .messages = &message, .n_messages = 1};
    sim_program_issue(program, &op, SIM_NO_INDEX, SIM_NO_INDEX);
    sim_schedule_add_world(schedule, slot);
    return schedule;
}

static gboolean simulate(SimPlatform *platform, SimCollective collective, gint64 size_bytes,
                         double *time_s, GError **error)
{
    g_autoptr(SimSchedule) schedule =
        sim_probe_schedule(platform->n_devices, collective, size_bytes);
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, platform, &(SimRunOptions){0}, error);
    *time_s = timeline != NULL ? timeline->step_s : 0;
    return timeline != NULL;
}

gboolean sim_probe_plans(SimPlatform *platform, SimCollective collective, const gint64 *sizes_bytes,
                         guint n_sizes, SimFlowPlan *plans, double *times_s, GError **error)
{
    g_autoptr(SimSchedule) schedule =
        sim_probe_schedule(platform->n_devices, collective, sizes_bytes[0]);
    g_autoptr(SimChannels) channels = sim_channels_route(schedule, platform, error);
    if (channels == NULL)
        return FALSE;
    SimGroupCost cost = sim_channels_cost(channels, schedule, platform, 0);
    for (guint i = 0; i < n_sizes; i++) {
        plans[i] = sim_plan_collective(collective, &cost, (double)sizes_bytes[i]);
        times_s[i] = sim_collective_time_s(collective, &cost, (double)sizes_bytes[i]);
        if (platform->uses_actors &&
            !simulate(platform, collective, sizes_bytes[i], &times_s[i], error))
            return FALSE;
    }
    return TRUE;
}
