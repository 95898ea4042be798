#include "study/probe.h"

#include "core/check.h"
#include "engine/engine.h"
#include "engine/fold.h"

static SimSchedule *build_schedule(guint n_ranks, SimCollective collective,
                                   const gint64 *sizes_bytes, guint n_sizes)
{
    SimSchedule *schedule = sim_schedule_new(n_ranks);
    SimProgram *program = sim_program_new("probe");
    g_ptr_array_add(schedule->programs, program);
    guint slot = sim_program_add_slot(program, (SimSlot){"all", .group_size = n_ranks});
    for (guint i = 0; i < n_sizes; i++) {
        SimMessage message = {slot, sizes_bytes[i]};
        SimOp op = {SIM_OP_COLLECTIVE, .name = sim_collective_names[collective],
                    .collective = collective, .messages = &message, .n_messages = 1};
        sim_program_issue(program, &op, SIM_NO_INDEX, SIM_NO_INDEX);
    }
    sim_schedule_add_world(schedule, slot);
    return schedule;
}

gboolean sim_probe_collective(SimPlatform *platform, SimCollective collective,
                              const gint64 *sizes_bytes, guint n_sizes, double *times_s,
                              GError **error)
{
    g_autoptr(SimSchedule) schedule =
        build_schedule(platform->n_devices, collective, sizes_bytes, n_sizes);
    if (!sim_schedule_check(schedule, error))
        return FALSE;
    g_autoptr(SimTimeline) timeline =
        sim_simulate(schedule, platform, &(SimRunOptions){.records_spans = TRUE}, error);
    for (guint i = 0; timeline != NULL && i < n_sizes; i++)
        times_s[i] = timeline->lanes[0].spans[i].end_s - timeline->lanes[0].spans[i].start_s;
    return timeline != NULL;
}

gboolean sim_probe_plans(SimPlatform *platform, SimCollective collective, const gint64 *sizes_bytes,
                         guint n_sizes, SimFlowPlan *plans, double *times_s, GError **error)
{
    g_autoptr(SimSchedule) schedule =
        build_schedule(platform->n_devices, collective, sizes_bytes, 1);
    g_autoptr(SimFold) fold = sim_fold(schedule, platform, FALSE, error);
    for (guint i = 0; fold != NULL && i < n_sizes; i++) {
        const SimFoldedGroup *group = &fold->groups[0];
        plans[i] = sim_plan_collective(collective, &group->model,
                                       group->slowdowns[collective] * (double)sizes_bytes[i]);
        times_s[i] = group->latency_s + sim_plan_time_s(&plans[i], &group->model);
    }
    return fold != NULL;
}
