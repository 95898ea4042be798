/* The rings that a group's collectives follow on a platform. */
#pragma once

#include "cost/collective.h"
#include "platform/platform.h"

/* Appends the SimEdge lists of SIM_PATTERN_RINGS and SIM_PATTERN_SLICES for @ranks, which it
 * reorders, and returns their shape. */
SimGroupShape sim_lay_rings(const SimPlatform *platform, guint *ranks, guint n_ranks, GArray *rings,
                            GArray *slices);
