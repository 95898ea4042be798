/* The rings and other edges that a group's collectives follow on a platform. */
#pragma once

#include "cost/flow_plan.h"
#include "platform/platform.h"

/* Appends the SimEdge lists of SIM_PATTERN_RINGS and SIM_PATTERN_SLICES for @ranks, which it
 * reorders, and returns their shape. */
SimGroupShape sim_lay_rings(const SimPlatform *platform, guint *ranks, guint n_ranks, GArray *rings,
                            GArray *slices);

/* These take @ranks as sim_lay_rings() left them, and its @shape. */

/* Appends the edges of SIM_PATTERN_TREE or SIM_PATTERN_SWITCH. */
void sim_lay_hierarchy(const SimPlatform *platform, const guint *ranks, const SimGroupShape *shape,
                       SimPattern pattern, GArray *edges);

/* Puts NCCL's double binary trees in place of the ring along each rail. The weight of that ring's
 * edges is a multiple of 4, or of the number of domains if that is less. */
void sim_replace_rails_by_trees(const SimPlatform *platform, const SimGroupShape *shape,
                                GArray *edges);

/* Appends the edges of SIM_PATTERN_RAIL_PAIRS that leave ranks[@source]. */
void sim_lay_rail_pairs(const guint *ranks, const SimGroupShape *shape, guint source,
                        GArray *edges);
