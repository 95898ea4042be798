/* What pipeline schedules write their orders with. */
#pragma once

#include "plan/pipeline/pipeline.h"

/* Appends the @index-th pass of @kind, where a group of micro-batches goes through one chunk after
 * another. Backward passes take the chunks in reverse. */
void sim_order_append(const SimPipelineShape *shape, SimPassKind kind, guint index, GArray *passes);

/* Forward passes up to @n_warmup, then one of each in turn, then the remaining backward passes. */
void sim_order_alternate(const SimPipelineShape *shape, guint n_warmup, GArray *passes);

/* An order over two chunks, each of which takes its micro-batches in turn. */
typedef struct {
    GArray *passes;
    guint n_microbatches;        /* of a chunk; passes beyond them are dropped */
    guint first_microbatches[2]; /* by chunk */
    guint n_forward[2], n_backward[2];
    GQueue deferred; /* SimPass: weight gradients that are still to come, oldest first */
} SimTwoChunkOrder;

enum { SIM_ANY_CHUNK = 2 };

/* A SIM_PASS_WEIGHT_GRADIENT is the oldest of @chunk, which may be SIM_ANY_CHUNK. */
void sim_order_add(SimTwoChunkOrder *order, SimPassKind kind, guint chunk);

/* A forward pass of @forward_chunk beside a backward pass of the other. */
void sim_order_add_pair(SimTwoChunkOrder *order, guint forward_chunk);
