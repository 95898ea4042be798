#include "core/job/embeddings.h"

const char *const sim_table_sharding_names[] = {
    "table_wise",    "row_wise", "column_wise", "table_row_wise", "table_column_wise", "grid_shard",
    "data_parallel", "auto",     NULL,
};
const char *const sim_dlrm_optimizer_names[] = {"sgd", "adagrad", "adam", "rowwise_adagrad", NULL};

/* Placements are checkpoint metadata: table_row_wise cuts rows, and yet says Shard(1). */
const SimTableRule sim_table_rules[SIM_N_TABLE_SHARDINGS] = {
    [SIM_TABLE_WISE] = {SIM_ROWS_WHOLE, FALSE, FALSE, "Replicate()"},
    [SIM_ROW_WISE] = {SIM_ROWS_OVER_GROUP, FALSE, FALSE, "Shard(0)"},
    [SIM_COLUMN_WISE] = {SIM_ROWS_WHOLE, TRUE, FALSE, "Shard(1)"},
    [SIM_TABLE_ROW_WISE] = {SIM_ROWS_OVER_NODE, FALSE, TRUE, "Shard(1)"},
    [SIM_TABLE_COLUMN_WISE] = {SIM_ROWS_WHOLE, TRUE, TRUE, "Shard(1)"},
    [SIM_GRID_SHARD] = {SIM_ROWS_OVER_NODE, TRUE, TRUE, "Shard(1)"},
    [SIM_DATA_PARALLEL] = {SIM_ROWS_COPIED, FALSE, FALSE, NULL},
};

gint64 sim_dlrm_state_columns(SimDlrmOptimizer optimizer, gint64 width)
{
    const gint64 columns[] = {[SIM_DLRM_SGD] = 0,
                              [SIM_DLRM_ADAGRAD] = width,
                              [SIM_DLRM_ADAM] = 2 * width,
                              [SIM_DLRM_ROWWISE_ADAGRAD] = 1};
    return columns[optimizer];
}

/* The least divisor of the dimension that is a multiple of 4 and at least min_partition. */
gint64 sim_table_shard_width(const SimTable *table, SimTableSharding sharding)
{
    gint64 width = sim_table_rules[sharding].cuts_columns ? table->min_partition : table->dim;
    while (width < table->dim && (width % 4 != 0 || table->dim % width != 0))
        width++;
    return MIN(width, table->dim);
}
