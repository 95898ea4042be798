/* The layout of a recommendation model: its dense layers are data parallel over all ranks, and its
 * tables follow their plan. */
#pragma once

#include "shard/embedding/plan.h"

/* Fills in the plan's process groups and classes of ranks, which the layout borrows. */
SimLayout sim_embedding_layout(SimEmbeddingPlan *plan, const SimParallelism *parallel);
