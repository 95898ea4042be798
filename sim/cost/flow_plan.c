#include "cost/flow_plan.h"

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

const char *sim_plan_name(const SimFlowPlan *plan)
{
    if (plan->algorithm != SIM_ALGORITHM_AUTO)
        return sim_algorithm_names[plan->algorithm];
    return sim_all_to_all_names[plan->phases[0].pattern == SIM_PATTERN_RAIL_PAIRS
                                    ? SIM_ALL_TO_ALL_PXN
                                    : SIM_ALL_TO_ALL_DIRECT];
}
