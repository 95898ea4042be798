#include "cost/dispatch.h"

#include <math.h>

#include "core/job/device.h"

static gboolean has_rails(const SimGroupShape *shape)
{
    return shape->n_domains > 1 && shape->n_rails * shape->n_domains == shape->n_members;
}

void sim_shape_exchange(const SimTokenExchange *exchange, SimGroupShape *shape)
{
    if (!sim_deduplicates(exchange->dispatcher) || !has_rails(shape))
        return;
    double share = sim_count_token_copies(&exchange->choice, shape->n_domains) /
                   sim_count_token_copies(&exchange->choice, shape->n_members);
    shape->rail_percent = (guint)MAX(lround(100 * share * (1 - exchange->node_relief)), 1);
}

static const SimLibraryCosts *find_library(const SimGroupModel *group)
{
    SimDispatcher dispatcher = group->exchange.dispatcher;
    return dispatcher == SIM_DISPATCH_DEEPEP      ? &group->dispatch.deepep
           : dispatcher == SIM_DISPATCH_DEEPEP_V2 ? &group->dispatch.deepep_v2
                                                  : &group->dispatch.hybridep;
}

/* What the SMs need, however fast the links are. */
static double copying_s(const SimGroupModel *group, double size_bytes)
{
    const SimTokenExchange *exchange = &group->exchange;
    const SimLibraryCosts *library = find_library(group);
    double n_copies = (double)exchange->n_tokens *
                      sim_count_token_copies(&exchange->choice, group->shape.n_members);
    double moving_s = library->sm_bytes_per_s > 0 ? size_bytes / library->sm_bytes_per_s : 0;
    return (moving_s + n_copies * library->copy_s) / (double)exchange->n_sms;
}

SimFlowPlan sim_plan_exchange(const SimGroupModel *group, double size_bytes)
{
    const SimDispatchCosts *costs = &group->dispatch;
    const SimGroupShape *shape = &group->shape;
    SimPattern pattern = has_rails(shape) ? SIM_PATTERN_RAIL_PAIRS : SIM_PATTERN_ALL_PAIRS;
    double edge_bytes = ceil(size_bytes / sim_efficiency(costs->efficiency) / shape->n_members /
                             (has_rails(shape) ? 100 : 1));
    double wire_s = edge_bytes * group->costs[pattern].s_per_byte;
    double delay_s = costs->latency_s + (shape->n_domains > 1 ? find_library(group)->relay_s : 0) +
                     group->costs[pattern].latency_s +
                     MAX(copying_s(group, size_bytes) - wire_s, 0);
    return (SimFlowPlan){
        1, {{pattern, edge_bytes, delay_s, 1}}, .occupancy = SIM_OCCUPANCY_EXCHANGE};
}
