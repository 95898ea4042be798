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

/* The phase of the operation at @index, with recomputation as part of the backward pass. */
SimPhase sim_pass_of_op(const SimLocalGraph *local, guint index);
