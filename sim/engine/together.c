#include "engine/together.h"

#include <math.h>

#include "core/error.h"
#include "core/units.h"

static const double max_ops = 2e7; /* of a rank, over all its steps */

/* The merged schedule has no host times of its own, so each operation carries its job's. */
static SimProgram *repeat_program(const SimProgram *program, const SimSchedule *schedule,
                                  guint n_steps)
{
    SimProgram *copy = sim_program_copy_frame(program);
    for (guint i = 0; i < program->ops->len; i++) {
        SimOp op = *sim_program_op(program, i);
        op.host_s = sim_op_host_s(&op, schedule->launch_s, schedule->message_extra_s);
        op.n_uses = 0;
        sim_program_store(copy, &op);
    }
    /* A barrier that takes no time keeps each step as it is by itself. */
    SimMessage message = {
        sim_program_add_slot(copy, (SimSlot){"step", .group_size = schedule->n_ranks}), 1};
    SimOp barrier = {SIM_OP_COLLECTIVE, .wait_streams = SIM_ALL_STREAMS,
                     .name = "barrier", .messages = &message,
                     .n_messages = 1,   .measured_s = 1e-12};
    guint first = sim_program_store(copy, &barrier);
    sim_program_store(copy, &(SimOp){SIM_OP_HOST_WAIT, .name = "barrier"});
    for (guint step = 0; step < n_steps; step++) {
        sim_program_repeat_calls(copy, program);
        sim_program_call(copy, (SimCall){first, 2, SIM_NO_INDEX, SIM_NO_INDEX});
    }
    return copy;
}

static void add_tenant(SimSchedule *merged, const SimTenant *tenant, guint n_steps)
{
    const SimSchedule *schedule = tenant->schedule;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(SimMember));
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        merged->program_of_rank[tenant->first_rank + rank] =
            merged->programs->len + schedule->program_of_rank[rank];
        g_array_append_vals(members,
                            &(SimMember){tenant->first_rank + rank,
                                         sim_schedule_program(schedule, rank)->slots->len},
                            1);
    }
    sim_schedule_add_communicator(merged, (SimMember *)members->data, members->len);
    for (guint i = 0; i < schedule->programs->len; i++)
        g_ptr_array_add(merged->programs,
                        repeat_program(schedule->programs->pdata[i], schedule, n_steps));
    for (guint communicator = 0; communicator < schedule->communicators->len; communicator++) {
        guint n_members = 0;
        const SimMember *own = sim_schedule_members(schedule, communicator, &n_members);
        g_array_set_size(members, n_members);
        for (guint i = 0; i < n_members; i++)
            g_array_index(members, SimMember, i) =
                (SimMember){tenant->first_rank + own[i].rank, own[i].slot};
        sim_schedule_add_communicator(merged, (SimMember *)members->data, n_members);
    }
}

static gboolean check_length(const SimSchedule *schedule, double n_steps, GError **error)
{
    for (guint i = 0; n_steps > 2 && i < schedule->programs->len; i++) {
        if (n_steps * (double)((SimProgram *)schedule->programs->pdata[i])->length > max_ops)
            return sim_refuse(
                error,
                "--beside: one job would take %s steps during another's one, which is over the "
                "limit of %s operations a rank; give the slower job fewer micro-batches",
                sim_format_count(n_steps).text, sim_format_count(max_ops).text);
    }
    return TRUE;
}

static SimTimeline *simulate_steps(const SimTenant *tenants, guint n_tenants, const double *n_steps,
                                   SimPlatform *platform, GError **error)
{
    g_autoptr(SimSchedule) merged = sim_schedule_new(platform->n_devices);
    g_ptr_array_add(merged->programs, sim_program_new("idle"));
    for (guint i = 0; i < n_tenants; i++) {
        if (!check_length(tenants[i].schedule, n_steps[i], error))
            return NULL;
        if (n_steps[i] > 0)
            add_tenant(merged, &tenants[i], (guint)n_steps[i]);
    }
    return sim_simulate(merged, platform, &(SimRunOptions){0}, error);
}

static double find_end_s(const SimTimeline *all, const SimTenant *tenant)
{
    return all->lanes[all->lane_of_rank[tenant->first_rank]].end_s;
}

/* Waits at the barrier are those of a rank that is done early. */
static SimLane mean_lane(const SimTimeline *all, const SimLane *lane, const SimTenant *tenant,
                         double n_steps)
{
    guint rank = lane->rank - tenant->first_rank;
    const SimProgram *program = sim_schedule_program(tenant->schedule, rank);
    guint n_slots = program->slots->len;
    const SimLaneTimes *sums = &lane->times;
    SimLane mean = {rank,
                    lane->n_ranks,
                    {sums->compute_s / n_steps, sums->bubble_s / n_steps, sums->host_s / n_steps,
                     sums->offload_s / n_steps, g_new(double, n_slots)},
                    .end_s = lane->end_s / n_steps};
    for (guint slot = 0; slot < n_slots; slot++)
        mean.times.exposed_s[slot] = sums->exposed_s[slot] / n_steps;
    double *idle_s = sim_lane_idle_account(program, &mean.times);
    *idle_s = MAX(*idle_s + (sums->exposed_s[n_slots] - (all->step_s - lane->end_s)) / n_steps, 0);
    return mean;
}

/* No lane has ranks of two jobs, and lanes are in the order of their first ranks. */
static SimTimeline *take_mean_step(const SimTimeline *all, const SimTenant *tenant, double n_steps)
{
    guint first_lane = all->lane_of_rank[tenant->first_rank];
    SimTimeline *timeline = g_new0(SimTimeline, 1);
    timeline->step_s = find_end_s(all, tenant) / n_steps;
    timeline->lane_of_rank = g_new(guint, tenant->schedule->n_ranks);
    for (guint rank = 0; rank < tenant->schedule->n_ranks; rank++) {
        timeline->lane_of_rank[rank] = all->lane_of_rank[tenant->first_rank + rank] - first_lane;
        timeline->n_lanes = MAX(timeline->n_lanes, timeline->lane_of_rank[rank] + 1);
    }
    timeline->lanes = g_new(SimLane, timeline->n_lanes);
    for (guint i = 0; i < timeline->n_lanes; i++)
        timeline->lanes[i] = mean_lane(all, &all->lanes[first_lane + i], tenant, n_steps);
    return timeline;
}

SimTimeline *sim_simulate_alone(const SimTenant *tenants, guint n_tenants, guint watched,
                                SimPlatform *platform, GError **error)
{
    g_autofree double *n_steps = g_new0(double, n_tenants);
    n_steps[watched] = 1;
    g_autoptr(SimTimeline) all = simulate_steps(tenants, n_tenants, n_steps, platform, error);
    return all != NULL ? take_mean_step(all, &tenants[watched], 1) : NULL;
}

/* How much the others slow the watched job is not known beforehand, so those that end too early run
 * again, for longer. */
SimTimeline *sim_simulate_together(const SimTenant *tenants, guint n_tenants, guint watched,
                                   SimPlatform *platform, GError **error)
{
    double longest_s = 0;
    for (guint i = 0; i < n_tenants; i++)
        longest_s = MAX(longest_s, tenants[i].step_s);
    g_autofree double *n_steps = g_new0(double, n_tenants);
    n_steps[watched] = round(longest_s / tenants[watched].step_s);
    for (guint i = 0; i < n_tenants; i++)
        n_steps[i] =
            i == watched
                ? n_steps[i]
                : ceil(1.1 * n_steps[watched] * tenants[watched].step_s / tenants[i].step_s);
    for (;;) {
        g_autoptr(SimTimeline) all = simulate_steps(tenants, n_tenants, n_steps, platform, error);
        if (all == NULL)
            return NULL;
        gboolean is_covered = TRUE;
        for (guint i = 0; i < n_tenants; i++) {
            double shortfall = find_end_s(all, &tenants[watched]) / find_end_s(all, &tenants[i]);
            is_covered &= shortfall <= 1;
            n_steps[i] = shortfall <= 1 ? n_steps[i] : ceil(1.5 * shortfall * n_steps[i]);
        }
        if (is_covered)
            return take_mean_step(all, &tenants[watched], n_steps[watched]);
    }
}
