/* The all-to-alls of DeepEP and HybridEP. A token crosses the network once for each domain that it
 * needs, to the rank of the sender's own index there, and that domain's links once for each rank.
 * The two legs overlap. */
#pragma once

#include "cost/flow_plan.h"

/* Records in @shape what @exchange changes about the group's edges. */
void sim_shape_exchange(const SimTokenExchange *exchange, SimGroupShape *shape);

/* @size_bytes has a copy of each token for each rank that needs it, the sender included. */
SimFlowPlan sim_plan_exchange(const SimGroupModel *group, double size_bytes);
