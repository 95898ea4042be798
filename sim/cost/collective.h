/* Chooses how a collective runs on a group, and hands on its plan. */
#pragma once

#include "cost/flow_plan.h"

/* All that the messages of one communicator cost. It refers to no platform. */
typedef struct {
    SimGroupModel model;
    double latency_s;                    /* to start a message */
    double overlap_loss;                 /* the share of its rate that it loses beside kernels */
    double slowdowns[SIM_N_COLLECTIVES]; /* by the least efficiency among the members' devices */
} SimGroupCost;

/* A bit for each SimPattern that @collective may use at some size. Needs no costs yet. */
guint sim_collective_patterns(SimCollective collective, const SimGroupModel *group);

/* @size_bytes is as nccl-tests counts it. A one-way shape ignores @collective. */
SimFlowPlan sim_plan_collective(SimCollective collective, const SimGroupCost *cost,
                                double size_bytes);

/* How long that takes when nothing else runs. */
double sim_collective_time_s(SimCollective collective, const SimGroupCost *cost, double size_bytes);

/* A message took @time_s at the full rate, and kernels ran beside it for a share b of that,
 * @busy_s. Its mean rate was then really 1 - loss x b. Returns the time that this adds. */
static inline double sim_overlap_delay_s(const SimGroupCost *cost, double time_s, double busy_s)
{
    double lost_s = cost->overlap_loss * MIN(busy_s, time_s);
    return lost_s > 0 ? time_s * lost_s / (time_s - lost_s) : 0;
}
