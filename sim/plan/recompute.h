/* Activation recomputation: which forward operations the backward pass runs again. */
#pragma once

#include "shard/local.h"

/* Lowers @graph as its forward pass, then what @mode recomputes, then its backward pass. */
SimLocalGraph *sim_lower_with_recompute(const SimWorkload *workload, const SimLayout *layout,
                                        const SimGraph *graph, SimRecomputeMode mode);

/* The mode of one unit. The embedding and the head are never recomputed. */
SimRecomputeMode sim_recompute_mode_of_unit(const SimRecompute *recompute, guint unit,
                                            guint n_units);
