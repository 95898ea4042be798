/* Chooses how a collective runs on a group, and hands on its plan. */
#pragma once

#include "cost/flow_plan.h"

/* A bit for each SimPattern that @collective may use at some size. Needs no costs yet. */
guint sim_collective_patterns(SimCollective collective, const SimGroupModel *group);

/* @size_bytes is as nccl-tests counts it. A one-way shape ignores @collective. */
SimFlowPlan sim_plan_collective(SimCollective collective, const SimGroupModel *group,
                                double size_bytes);
