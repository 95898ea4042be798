/* NCCL's algorithms and protocols on switched machines. It hands collective.c the plan of the
 * fastest. */
#pragma once

#include "cost/flow_plan.h"
#include "platform/platform.h"

/* The library's constants for a group: those of its first kind of device, and none on a torus. */
const SimNccl *sim_group_nccl(const SimPlatform *platform, const guint *ranks, guint n_ranks);

/* Notes a forced algorithm or protocol that @collective cannot follow. */
void sim_note_ignored_choices(SimCollective collective, const SimGroupModel *group,
                              GPtrArray *notes);

/* A bit for each SimPattern that sim_choose_algorithm() may use. */
guint sim_algorithm_patterns(SimCollective collective, const SimGroupModel *group);

/* The fastest of the allowed pairs of algorithm and protocol. */
SimFlowPlan sim_choose_algorithm(SimCollective collective, const SimGroupModel *group,
                                 double size_bytes);

/* What a collective's kernel adds to @wire_s on the links, when a member owns @share_bytes. */
double sim_kernel_overhead_s(const SimNccl *nccl, double wire_s, double share_bytes);
