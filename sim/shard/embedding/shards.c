/* The rules and the factors are those of torchrec.distributed's sharding_plan and
 * planner.shard_estimators. */
#include "shard/embedding/shards.h"

#include <math.h>

#include "core/integers.h"
#include "core/units.h"

static const double batched_copy_factor = 2.455, dense_update_factor = 9.22;

const SimPlannerRates sim_torchrec_rates = {897 * 0x1p30, 600 * 0x1p30, 12.5 * 0x1p30};

SimTableCut sim_table_cut(const SimTable *table, SimTableSharding sharding,
                          const SimEmbeddingGrid *grid)
{
    SimRowCut rows = sim_table_rules[sharding].rows;
    gint64 width = sim_table_shard_width(table, sharding);
    return (SimTableCut){table, sharding, width, (guint)(table->dim / width),
                         .n_ranks_each = rows == SIM_ROWS_WHOLE       ? 1
                                         : rows == SIM_ROWS_OVER_NODE ? grid->node_size
                                                                      : grid->n_plan_ranks};
}

/* Rows come in blocks of the same size, then the remainder, then empty shards. */
SimTableShard sim_table_shard(const SimTableCut *cut, guint index)
{
    guint block = index / cut->n_ranks_each;
    guint position = index % cut->n_ranks_each;
    gint64 rows = cut->table->rows;
    gboolean is_copy = cut->sharding == SIM_DATA_PARALLEL;
    gint64 rows_each = is_copy ? rows : sim_divide_up(rows, cut->n_ranks_each);
    gint64 first_row = is_copy ? 0 : MIN(position * rows_each, rows);
    return (SimTableShard){first_row, block * cut->width, MIN(rows_each, rows - first_row),
                           cut->width,
                           (cut->first_ranks != NULL ? cut->first_ranks[block] : 0) + position};
}

/* Reading the ids and their rows, and writing the output. Narrow rows leave a warp partly idle. */
static double forward_bytes(const SimTableCut *cut, const SimShardEstimate *estimate, double n_ids,
                            double element_bytes)
{
    gboolean is_whole = sim_table_rules[cut->sharding].rows == SIM_ROWS_WHOLE;
    double width = (double)(is_whole ? MAX(cut->width, 32) : cut->width);
    double penalty = !is_whole || cut->width >= 128 ? 1 : cut->width >= 64 ? 1.15 : 1.75;
    return penalty * (ceil(n_ids * SIM_ID_BYTES * (cut->table->weighted ? 2 : 1)) +
                      n_ids * width * element_bytes + estimate->output_bytes);
}

static void estimate_comms(SimShardEstimate *estimate, SimRowCut rows, const SimEmbeddingGrid *grid,
                           const SimPlannerRates *rates, double kernel_bytes_per_s)
{
    double output_bytes = estimate->output_bytes;
    double n_nodes = (double)grid->n_plan_ranks / grid->node_size;
    if (rows == SIM_ROWS_COPIED) {
        double q = MIN(n_nodes, 2);
        estimate->backward_comms_s =
            estimate->weight_bytes * MAX(2 * q - 1, 0) / q * (n_nodes > 2 ? 2 : 1) /
                (grid->node_size * rates->inter_bytes_per_s) +
            dense_update_factor * estimate->weight_bytes / kernel_bytes_per_s;
        return;
    }
    double intra_s = output_bytes / rates->intra_bytes_per_s;
    double inter_s = output_bytes / rates->inter_bytes_per_s;
    estimate->forward_comms_s = n_nodes <= 1                 ? intra_s
                                : rows == SIM_ROWS_OVER_NODE ? intra_s + inter_s / grid->node_size
                                                             : inter_s;
    estimate->backward_comms_s =
        estimate->forward_comms_s +
        (rows == SIM_ROWS_WHOLE ? 0 : batched_copy_factor * output_bytes / kernel_bytes_per_s);
}

SimShardEstimate sim_estimate_shard(const SimTableCut *cut, const SimEmbeddingGrid *grid,
                                    const SimEstimateSetup *setup)
{
    const SimTable *table = cut->table;
    SimRowCut rows = sim_table_rules[cut->sharding].rows;
    double width = (double)cut->width;
    double element_bytes = (double)sim_dtype_bytes(setup->table_dtype);
    double n_samples = (double)setup->batch * grid->n_plan_ranks;
    double n_ids = n_samples * table->ids_per_sample / cut->n_ranks_each;
    double n_outputs = !table->pooled            ? n_ids
                       : rows == SIM_ROWS_COPIED ? (double)setup->batch
                                                 : n_samples;
    SimShardEstimate estimate = {
        .weight_bytes = (double)sim_table_shard(cut, 0).rows * width * element_bytes,
        .id_bytes = ceil(n_ids * SIM_ID_BYTES),
        .output_bytes = n_outputs * width * (double)sim_dtype_bytes(setup->output_dtype),
    };
    estimate.state_bytes =
        ceil(estimate.weight_bytes * (double)sim_dlrm_state_columns(setup->optimizer, table->dim) /
             (double)table->dim);

    double kernel_bytes_per_s = setup->rates.hbm_bytes_per_s / (rows == SIM_ROWS_COPIED ? 2 : 1);
    estimate.forward_compute_s =
        forward_bytes(cut, &estimate, n_ids, element_bytes) / kernel_bytes_per_s;
    estimate.backward_compute_s = (table->weighted ? 3.1 : 2) * estimate.forward_compute_s;
    estimate_comms(&estimate, rows, grid, &setup->rates, kernel_bytes_per_s);
    return estimate;
}
