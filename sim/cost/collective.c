#include "cost/collective.h"

#include <math.h>

#include "cost/algorithms.h"
#include "cost/dispatch.h"

static void add_phase(SimFlowPlan *plan, const SimGroupModel *group, SimPattern pattern,
                      double size_bytes, guint n_steps)
{
    if (n_steps > 0)
        plan->phases[plan->n_phases++] = (SimFlowPhase){
            pattern, ceil(size_bytes), n_steps * group->costs[pattern].latency_s, n_steps};
}

/* In a ring each member sends its bus factor times the size, spread over its edges. */
static void add_rings(SimFlowPlan *plan, SimCollective collective, const SimGroupModel *group,
                      double size_bytes)
{
    const SimGroupShape *shape = &group->shape;
    double sent_bytes = size_bytes * sim_bus_factor(collective, shape->n_members / shape->n_slices);
    add_phase(plan, group, SIM_PATTERN_RINGS, sent_bytes / MAX(shape->ring_weight, 1),
              shape->ring_steps * (collective == SIM_ALL_REDUCE ? 2 : 1));
}

/* Between slices each member handles its own share, so DCN carries the least that it can. */
static void add_slices(SimFlowPlan *plan, SimCollective collective, const SimGroupModel *group,
                       double size_bytes)
{
    const SimGroupShape *shape = &group->shape;
    double share_bytes = size_bytes * shape->n_slices / shape->n_members;
    add_phase(plan, group, SIM_PATTERN_SLICES,
              share_bytes * sim_bus_factor(collective, shape->n_slices),
              (shape->n_slices - 1) * (collective == SIM_ALL_REDUCE ? 2 : 1));
}

static SimFlowPlan plan_on_torus(SimCollective collective, const SimGroupModel *group,
                                 double size_bytes)
{
    SimFlowPlan plan = {.algorithm = SIM_ALGORITHM_RING,
                        .protocol = SIM_PROTOCOL_SIMPLE,
                        .occupancy = SIM_OCCUPANCY_FULL};
    if (collective == SIM_ALL_REDUCE && group->shape.n_slices > 1) {
        add_rings(&plan, SIM_REDUCE_SCATTER, group, size_bytes);
        add_slices(&plan, collective, group, size_bytes);
        add_rings(&plan, SIM_ALL_GATHER, group, size_bytes);
    } else if (collective == SIM_ALL_GATHER || collective == SIM_BROADCAST) {
        add_slices(&plan, collective, group, size_bytes);
        add_rings(&plan, collective, group, size_bytes);
    } else {
        add_rings(&plan, collective, group, size_bytes);
        add_slices(&plan, collective, group, size_bytes);
    }
    return plan;
}

static SimFlowPlan plan_one_way(const SimGroupModel *group, double size_bytes)
{
    SimFlowPlan plan = {.occupancy = group->nccl.light_occupancy > 0 ? SIM_OCCUPANCY_LIGHT
                                                                     : SIM_OCCUPANCY_NONE};
    add_phase(&plan, group, SIM_PATTERN_ONE_WAY, size_bytes, 1);
    return plan;
}

/* A communicator over many nodes gives each peer few channels, which may not fill a NIC. */
static SimFlowPlan plan_shift(const SimGroupModel *group, double size_bytes)
{
    SimFlowPlan plan = {.occupancy = SIM_OCCUPANCY_LIGHT};
    add_phase(&plan, group, SIM_PATTERN_SHIFT, size_bytes, 1);
    if (group->shape.n_domains > 2 && group->nccl.peer_bytes_per_s > 0)
        plan.phases[0].delay_s +=
            size_bytes *
            MAX(0, 1 / group->nccl.peer_bytes_per_s - group->costs[SIM_PATTERN_SHIFT].s_per_byte);
    return plan;
}

static SimFlowPlan plan_all_to_all(const SimGroupModel *group, double size_bytes)
{
    const SimGroupShape *shape = &group->shape;
    gboolean uses_rails = group->nccl.all_to_all == SIM_ALL_TO_ALL_PXN && shape->n_domains > 1 &&
                          shape->n_rails > 1 &&
                          shape->n_rails * shape->n_domains == shape->n_members;
    SimFlowPlan plan = {.occupancy = SIM_OCCUPANCY_FULL};
    double share_bytes = size_bytes / shape->n_members;
    add_phase(&plan, group, uses_rails ? SIM_PATTERN_RAIL_PAIRS : SIM_PATTERN_ALL_PAIRS,
              share_bytes, 1);
    SimFlowPhase *phase = &plan.phases[0];
    double wire_s = phase->size_bytes * group->costs[phase->pattern].s_per_byte;
    phase->delay_s += (shape->n_members - shape->n_rails) * group->nccl.peer_latency_s +
                      sim_kernel_overhead_s(&group->nccl, wire_s, share_bytes);
    return plan;
}

static gboolean has_choice(SimCollective collective, const SimGroupShape *shape)
{
    return shape->n_domains > 0 && collective != SIM_SENDRECV && collective != SIM_ALL_TO_ALL;
}

static SimFlowPlan plan_phases(SimCollective collective, const SimGroupModel *group,
                               double size_bytes)
{
    if (group->shape.is_one_way)
        return plan_one_way(group, size_bytes);
    if (has_choice(collective, &group->shape))
        return sim_choose_algorithm(collective, group, size_bytes);
    if (collective == SIM_SENDRECV)
        return plan_shift(group, size_bytes);
    if (collective == SIM_ALL_TO_ALL)
        return (sim_deduplicates(group->exchange.dispatcher) ? sim_plan_exchange
                                                             : plan_all_to_all)(group, size_bytes);
    return plan_on_torus(collective, group, size_bytes);
}

SimFlowPlan sim_plan_collective(SimCollective collective, const SimGroupCost *cost,
                                double size_bytes)
{
    return plan_phases(collective, &cost->model, cost->slowdowns[collective] * size_bytes);
}

double sim_collective_time_s(SimCollective collective, const SimGroupCost *cost, double size_bytes)
{
    SimFlowPlan plan = sim_plan_collective(collective, cost, size_bytes);
    double time_s = 0;
    for (const SimFlowPhase *phase = plan.phases; phase < plan.phases + plan.n_phases; phase++)
        time_s += phase->delay_s + phase->size_bytes * cost->model.costs[phase->pattern].s_per_byte;
    return cost->latency_s + time_s;
}

guint sim_collective_patterns(SimCollective collective, const SimGroupModel *group)
{
    if (has_choice(collective, &group->shape))
        return sim_algorithm_patterns(collective, group);
    SimFlowPlan plan = plan_phases(collective, group, 0);
    guint patterns = 0;
    for (guint i = 0; i < plan.n_phases; i++)
        patterns |= 1U << plan.phases[i].pattern;
    return patterns;
}
