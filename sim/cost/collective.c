#include "cost/collective.h"

#include <math.h>

double sim_bus_factor(SimCollective collective, guint n_members)
{
    double others = (double)(n_members - 1) / n_members;
    switch (collective) {
    case SIM_ALL_REDUCE:
        return 2 * others;
    case SIM_ALL_GATHER:
    case SIM_REDUCE_SCATTER:
    case SIM_ALL_TO_ALL:
        return others;
    default:
        return 1;
    }
}

static void add_phase(SimFlowPlan *plan, SimPattern pattern, double size_bytes, guint n_steps)
{
    if (n_steps > 0)
        plan->phases[plan->n_phases++] = (SimFlowPhase){pattern, ceil(size_bytes), n_steps};
}

/* In a ring each member sends its bus factor times the size, spread over its edges. */
static void add_rings(SimFlowPlan *plan, SimCollective collective, const SimGroupShape *shape,
                      double size_bytes)
{
    double sent_bytes = size_bytes * sim_bus_factor(collective, shape->n_members / shape->n_slices);
    add_phase(plan, SIM_PATTERN_RINGS, sent_bytes / MAX(shape->ring_weight, 1),
              shape->ring_steps * (collective == SIM_ALL_REDUCE ? 2 : 1));
}

/* Between slices each member handles its own share, so DCN carries the least that it can. */
static void add_slices(SimFlowPlan *plan, SimCollective collective, const SimGroupShape *shape,
                       double size_bytes)
{
    double share_bytes = size_bytes * shape->n_slices / shape->n_members;
    add_phase(plan, SIM_PATTERN_SLICES, share_bytes * sim_bus_factor(collective, shape->n_slices),
              (shape->n_slices - 1) * (collective == SIM_ALL_REDUCE ? 2 : 1));
}

SimFlowPlan sim_plan_collective(SimCollective collective, const SimGroupShape *shape,
                                double size_bytes)
{
    SimFlowPlan plan = {0};
    if (shape->is_one_way) {
        add_phase(&plan, SIM_PATTERN_ONE_WAY, size_bytes, 1);
    } else if (collective == SIM_SENDRECV) {
        add_phase(&plan, SIM_PATTERN_SHIFT, size_bytes, 1);
    } else if (collective == SIM_ALL_TO_ALL) {
        add_phase(&plan, SIM_PATTERN_ALL_PAIRS, size_bytes / shape->n_members, 1);
    } else if (shape->n_slices == 1) {
        add_rings(&plan, collective, shape, size_bytes);
    } else if (collective == SIM_ALL_REDUCE) {
        add_rings(&plan, SIM_REDUCE_SCATTER, shape, size_bytes);
        add_slices(&plan, collective, shape, size_bytes);
        add_rings(&plan, SIM_ALL_GATHER, shape, size_bytes);
    } else if (collective == SIM_ALL_GATHER || collective == SIM_BROADCAST) {
        add_slices(&plan, collective, shape, size_bytes);
        add_rings(&plan, collective, shape, size_bytes);
    } else {
        add_rings(&plan, collective, shape, size_bytes);
        add_slices(&plan, collective, shape, size_bytes);
    }
    return plan;
}
