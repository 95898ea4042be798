/* How one table is cut, and what TorchRec's planner expects one of its shards to cost. */
#pragma once

#include "core/job/embeddings.h"
#include "shard/embedding/grid.h"

/* @n_blocks blocks of columns, each on @n_ranks_each consecutive plan ranks. */
typedef struct {
    const SimTable *table;
    SimTableSharding sharding;
    gint64 width;
    guint n_blocks, n_ranks_each;
    guint *first_ranks; /* by block; NULL until it is placed */
} SimTableCut;

typedef struct {
    gint64 first_row, first_column, rows, columns;
    guint plan_rank;
} SimTableShard;

SimTableCut sim_table_cut(const SimTable *table, SimTableSharding sharding,
                          const SimEmbeddingGrid *grid);

static inline guint sim_table_count_shards(const SimTableCut *cut)
{
    return cut->n_blocks * cut->n_ranks_each;
}

/* The first is as large as any. */
SimTableShard sim_table_shard(const SimTableCut *cut, guint index);

/* Of a device's memory, and of its links inside a host and between hosts. */
typedef struct {
    double hbm_bytes_per_s, intra_bytes_per_s, inter_bytes_per_s;
} SimPlannerRates;

/* What TorchRec's planner assumes unless it is told otherwise. */
extern const SimPlannerRates sim_torchrec_rates;

typedef struct {
    SimPlannerRates rates;
    gint64 batch; /* of one rank */
    SimDtype table_dtype, output_dtype;
    SimDlrmOptimizer optimizer;
} SimEstimateSetup;

typedef struct {
    double forward_compute_s, forward_comms_s, backward_compute_s, backward_comms_s;
    double weight_bytes, state_bytes, id_bytes, output_bytes;
} SimShardEstimate;

/* For the first shard. Estimates rank plans; they never enter a simulated time. */
SimShardEstimate sim_estimate_shard(const SimTableCut *cut, const SimEmbeddingGrid *grid,
                                    const SimEstimateSetup *setup);

static inline double sim_estimate_hbm_bytes(const SimShardEstimate *estimate)
{
    return estimate->weight_bytes + estimate->state_bytes + estimate->id_bytes +
           estimate->output_bytes;
}
