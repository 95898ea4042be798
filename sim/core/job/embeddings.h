/* The embedding tables of a recommendation model, and how its user asks TorchRec to shard them. It
 * is part of a job's parallelism, and shard/embedding reads it. input/kinds has the meaning of each
 * field. */
#pragma once

#include <glib.h>

#include "core/kernel.h"

/* TorchRec's ShardingType. */
typedef enum {
    SIM_TABLE_WISE,
    SIM_ROW_WISE,
    SIM_COLUMN_WISE,
    SIM_TABLE_ROW_WISE,
    SIM_TABLE_COLUMN_WISE,
    SIM_GRID_SHARD,
    SIM_DATA_PARALLEL,
    SIM_N_TABLE_SHARDINGS,
    SIM_PLANNER_CHOOSES = SIM_N_TABLE_SHARDINGS,
} SimTableSharding;

extern const char *const sim_table_sharding_names[];

/* The ranks over which the rows of one block of columns are cut. */
typedef enum { SIM_ROWS_WHOLE, SIM_ROWS_OVER_NODE, SIM_ROWS_OVER_GROUP, SIM_ROWS_COPIED } SimRowCut;

typedef struct {
    SimRowCut rows;
    gboolean cuts_columns;
    gboolean uses_nodes;   /* which only pooled tables can */
    const char *placement; /* the DTensor placement along the mesh's shard axis, or NULL */
} SimTableRule;

extern const SimTableRule sim_table_rules[SIM_N_TABLE_SHARDINGS];

typedef enum {
    SIM_DLRM_SGD,
    SIM_DLRM_ADAGRAD,
    SIM_DLRM_ADAM,
    SIM_DLRM_ROWWISE_ADAGRAD,
} SimDlrmOptimizer;

extern const char *const sim_dlrm_optimizer_names[];

typedef struct {
    const char *name;
    gint64 rows, dim, min_partition;
    double ids_per_sample;
    gboolean pooled, weighted;
    SimTableSharding sharding;
    GArray *ranks, *hosts; /* gint64, for each block of columns; NULL leaves it to the planner */
} SimTable;

typedef struct {
    GArray *tables; /* SimTable; NULL for a model that has none */

    SimDlrmOptimizer optimizer, table_optimizer;
    SimDtype table_dtype, output_dtype;
    gboolean overlaps_input;
    gint64 sharding_group_size, node_group_size; /* the second is 0 for a host's devices */
    gboolean use_inter_host_allreduce, include_optimizer_state;
    gint64 sync_interval; /* 0 for never */
} SimEmbeddings;

enum { SIM_ID_BYTES = 8, SIM_LENGTH_BYTES = 4, SIM_ID_WEIGHT_BYTES = 4 };

/* Of the sparse features of a batch. */
static inline double sim_index_bytes(double n_lengths, double n_ids, gboolean is_weighted)
{
    return n_lengths * SIM_LENGTH_BYTES +
           n_ids * (SIM_ID_BYTES + (is_weighted ? SIM_ID_WEIGHT_BYTES : 0));
}

static inline const SimTable *sim_embedding_table(const SimEmbeddings *embeddings, guint index)
{
    return &g_array_index(embeddings->tables, SimTable, index);
}

/* The fp32 numbers that @optimizer keeps for a row of @width. */
gint64 sim_dlrm_state_columns(SimDlrmOptimizer optimizer, gint64 width);

/* The width of @table's shards under @sharding. */
gint64 sim_table_shard_width(const SimTable *table, SimTableSharding sharding);
