/* Tensor-parallel traffic beside compute: which kernel waits for each collective. */
#pragma once

#include "shard/local.h"

/* With overlap.tp, cuts the matmul next to each collective in two, so that all but one rank's
 * share of it runs beside the collective. */
void sim_overlap_split_matmuls(SimLocalGraph *local);

/* Issues the collectives on a matmul's weights before the matmul ahead of it. */
void sim_overlap_prefetch_weights(SimLocalGraph *local);

/* The index of the first kernel that must wait for the collective at @index. If there is none in
 * its pass, the index at which the pass ends. */
guint sim_overlap_find_waiter(const SimLocalGraph *local, guint index);
