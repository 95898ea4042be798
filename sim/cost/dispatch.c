#include "cost/dispatch.h"

#include <math.h>

/* From the tables of DeepEP's first version and of HybridEP; docs/experts.md has the error on
 * those. */
static const struct {
    double sm_bytes_per_s, sm_copy_s; /* what one SM moves, and takes for each copy of a token */
} libraries[] = {
    [SIM_DISPATCH_DEEPEP] = {24e9, 0.1e-6},
    [SIM_DISPATCH_HYBRIDEP] = {70e9, 0.06e-6},
};
static const double link_efficiency = 0.9; /* of the rate that NCCL's rings reach */
static const double start_s = 40e-6;       /* to exchange counts and meet at a barrier */
static const double relay_s = 120e-6;      /* to fill the queues between the two legs */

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
    shape->rail_percent = (guint)MAX(lround(100 * share), 1);
}

SimFlowPlan sim_plan_exchange(const SimGroupModel *group, double size_bytes)
{
    const SimTokenExchange *exchange = &group->exchange;
    const SimGroupShape *shape = &group->shape;
    SimPattern pattern = has_rails(shape) ? SIM_PATTERN_RAIL_PAIRS : SIM_PATTERN_ALL_PAIRS;
    double edge_bytes =
        ceil(size_bytes / link_efficiency / shape->n_members / (has_rails(shape) ? 100 : 1));
    double n_copies =
        (double)exchange->n_tokens * sim_count_token_copies(&exchange->choice, shape->n_members);
    double sm_s = (size_bytes / libraries[exchange->dispatcher].sm_bytes_per_s +
                   n_copies * libraries[exchange->dispatcher].sm_copy_s) /
                  (double)exchange->n_sms;
    double delay_s = start_s + (shape->n_domains > 1 ? relay_s : 0) +
                     group->costs[pattern].latency_s +
                     MAX(sm_s - edge_bytes * group->costs[pattern].s_per_byte, 0);
    return (SimFlowPlan){
        1, {{pattern, edge_bytes, delay_s, 1}}, .occupancy = SIM_OCCUPANCY_EXCHANGE};
}
