/* Choosing a cut for each table, and ranks for its shards. */
#pragma once

#include "shard/embedding/shards.h"

/* Collectives part these, so each lasts as long as its own busiest rank takes. */
typedef enum { SIM_COST_LOOKUP, SIM_COST_SYNC, SIM_COST_EXCHANGE, SIM_N_COSTS } SimShardCost;

typedef struct {
    SimTableCut cut;
    double times_s[SIM_N_COSTS], size_bytes; /* of each shard */
} SimTableOption;

typedef struct {
    guint count; /* at least 1 */
    SimTableOption items[SIM_N_TABLE_SHARDINGS];
} SimTableOptions;

/* Returns a placed SimTableCut for each table: the quickest of the plans tried that keep every rank
 * within @budget_bytes; failing that, the one whose fullest rank holds the least. */
GArray *sim_embedding_search(const SimEmbeddingGrid *grid, const SimTableOptions *tables,
                             guint n_tables, double budget_bytes, gboolean *fits);
