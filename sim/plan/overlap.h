/* Tensor-parallel traffic beside compute: which kernel waits for each collective. */
#pragma once

#include "shard/local.h"

/* With overlap.tp, cuts the matmul next to each collective in two, so that all but one rank's
 * share of it runs beside the collective. */
void sim_overlap_split_matmuls(SimLocalGraph *local);

/* Issues the collectives on a matmul's weights before the matmul ahead of it. */
void sim_overlap_prefetch_weights(SimLocalGraph *local);

/* Once the operations are in their final order. */
void sim_overlap_assign_waiters(SimLocalGraph *local);

/* The first operation from @index on that is not of @pass. Recomputation is of the backward one. */
guint sim_end_of_pass(const SimLocalGraph *local, guint index, SimPhase pass);

/* Lets the shared experts run beside the dispatch, and beside its gradient. */
void sim_overlap_shared_experts(SimLocalGraph *local);
