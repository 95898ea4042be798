/* The sharding rule of a model's embedding tables. From a plan and its loads it lowers the lookups
 * of one class of ranks, TorchRec's output_dist, and their way back with the fused optimizer. */
#pragma once

#include "shard/local.h"

/* Leaves the graph's parameter of tables only those that every rank has a copy of. They train like
 * dense weights. */
void sim_keep_copied_tables(SimGraph *graph, const struct SimEmbeddingPlan *plan);

/* Appends a node, forward or backward, whose operation is split by table. */
void sim_lower_tables(SimLocalGraph *local, const SimNode *node);

/* Append what TrainPipelineSparseDist does after the forward pass, and DMPCollection before the
 * optimizer. Neither does anything for a model without tables. */
void sim_finish_table_inputs(SimLocalGraph *local);
void sim_sync_tables(SimLocalGraph *local);
