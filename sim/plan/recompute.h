/* Activation checkpointing: chooses the forward operations that the backward pass runs again. */
#pragma once

#include "shard/local.h"

/* Lowers the graph's forward pass, then what @mode recomputes, then its backward pass, of which the
 * weight gradients may come last. */
void sim_lower_passes(SimLocalGraph *local, SimRecomputeMode mode,
                      gboolean defers_weight_gradients);

/* The mode of one of @n_units, in a chunk that starts at @first_unit. The embedding and the head
 * are never recomputed. */
SimRecomputeMode sim_recompute_mode_of_unit(const SimRecompute *recompute, guint unit,
                                            guint first_unit, guint n_units);
