#include "shard/embedding/plan.h"

#include <inttypes.h>

#include "core/error.h"
#include "shard/embedding/search.h"

static const double max_placements = 1e8; /* blocks of columns, times the ranks tried for each */
static const double max_shards = 5e6;

/* TorchRec's default reservation: a share of the memory, and copies of what else lives there. */
static const double reserved_share = 0.15, dense_copies = 6, batch_copies = 20;

gboolean sim_embedding_syncs_state(const SimDlrm *dlrm)
{
    return dlrm->include_optimizer_state && (dlrm->table_optimizer == SIM_DLRM_ADAGRAD ||
                                             dlrm->table_optimizer == SIM_DLRM_ROWWISE_ADAGRAD);
}

/* A data-parallel table is a dense parameter, and is reduced over all replicas at once. */
SimShardEstimate sim_embedding_estimate(const SimWorkload *workload, const SimEmbeddingPlan *plan,
                                        const SimTableCut *cut)
{
    const SimDlrm *dlrm = workload->details;
    SimEstimateSetup setup = {plan->rates, workload->parallel.micro_batch, dlrm->table_dtype,
                              dlrm->output_dtype, dlrm->table_optimizer};
    if (cut->sharding != SIM_DATA_PARALLEL)
        return sim_estimate_shard(cut, &plan->grid, &setup);

    SimEmbeddingGrid world = {1, (guint)workload->parallel.dp, plan->grid.node_size, FALSE};
    SimTableCut copies = sim_table_cut(cut->table, SIM_DATA_PARALLEL, &world);
    setup.table_dtype = setup.output_dtype = SIM_FP32;
    setup.optimizer = dlrm->optimizer;
    return sim_estimate_shard(&copies, &world, &setup);
}

static gboolean is_in_host(const SimWorkload *workload, const SimEmbeddingGrid *grid,
                           SimEmbeddingAxis axis)
{
    return sim_embedding_member(grid, axis, 0, sim_embedding_group_size(grid, axis) - 1) <
           MAX(workload->parallel.node_devices, 1);
}

/* TorchRec's estimates leave out the ring all-reduce between replicas. */
static double estimate_sync_s(const SimWorkload *workload, const SimEmbeddingPlan *plan,
                              const SimShardEstimate *estimate)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    const SimDlrm *dlrm = workload->details;
    double n = grid->n_replicas;
    double size_bytes =
        estimate->weight_bytes + (sim_embedding_syncs_state(dlrm) ? estimate->state_bytes : 0);
    if (dlrm->sync_interval == 0)
        return 0;
    return 2 * (n - 1) / n * size_bytes / (double)dlrm->sync_interval /
           (is_in_host(workload, grid, SIM_EMBEDDING_REPLICATE) ? plan->rates.intra_bytes_per_s
                                                                : plan->rates.inter_bytes_per_s);
}

/* They also take a node to be one host, which the default 2D layout does not give. */
static gboolean crosses_hosts_unseen(const SimWorkload *workload, const SimEmbeddingGrid *grid,
                                     const SimTableCut *cut)
{
    if (grid->n_plan_ranks <= grid->node_size)
        return !is_in_host(workload, grid, SIM_EMBEDDING_SHARD);
    return sim_table_rules[cut->sharding].rows == SIM_ROWS_OVER_NODE &&
           !is_in_host(workload, grid, SIM_EMBEDDING_INTRA);
}

/* The next batch's ids wait beside this one's, and a data-parallel table has a gradient. */
static SimTableOption weigh(const SimWorkload *workload, const SimEmbeddingPlan *plan,
                            SimTableCut cut)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    const SimDlrm *dlrm = workload->details;
    SimShardEstimate estimate = sim_embedding_estimate(workload, plan, &cut);
    SimTableOption option = {cut, .size_bytes = sim_estimate_hbm_bytes(&estimate) +
                                                (dlrm->overlaps_input ? estimate.id_bytes : 0)};
    option.times_s[SIM_COST_LOOKUP] = estimate.forward_compute_s + estimate.backward_compute_s;
    option.times_s[SIM_COST_EXCHANGE] = estimate.forward_comms_s + estimate.backward_comms_s;
    if (cut.sharding == SIM_DATA_PARALLEL) {
        option.size_bytes += estimate.weight_bytes;
        return option;
    }
    option.times_s[SIM_COST_SYNC] = estimate_sync_s(workload, plan, &estimate);
    if (crosses_hosts_unseen(workload, grid, &cut))
        option.times_s[SIM_COST_EXCHANGE] +=
            2 * estimate.output_bytes / plan->rates.inter_bytes_per_s;
    return option;
}

/* As in TorchRec, a grid is used only on request. Cuts that equal simpler ones are left out, and
 * so is table_column_wise, which costs what column_wise does. */
static gboolean is_candidate(const SimTableCut *cut, const SimEmbeddingGrid *grid)
{
    const SimTable *table = cut->table;
    if (table->sharding != SIM_PLANNER_CHOOSES)
        return cut->sharding == table->sharding;
    if (table->dim % 4 != 0)
        return cut->sharding == SIM_DATA_PARALLEL;
    switch (cut->sharding) {
    case SIM_TABLE_WISE:
    case SIM_DATA_PARALLEL:
        return TRUE;
    case SIM_ROW_WISE:
    case SIM_COLUMN_WISE:
        return grid->n_plan_ranks > 1 && sim_table_count_shards(cut) > 1;
    case SIM_TABLE_ROW_WISE:
        return table->pooled && sim_embedding_has_nodes(grid) && grid->node_size > 1 &&
               grid->node_size < grid->n_plan_ranks;
    default:
        return FALSE;
    }
}

static SimTableOptions list_options(const SimWorkload *workload, const SimEmbeddingPlan *plan,
                                    const SimTable *table)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    SimTableOptions options = {0};
    for (SimTableSharding sharding = 0; sharding < SIM_N_TABLE_SHARDINGS; sharding++) {
        SimTableCut cut = sim_table_cut(table, sharding, grid);
        if (is_candidate(&cut, grid))
            options.items[options.count++] = weigh(workload, plan, cut);
    }
    return options;
}

static gboolean check_places(const SimWorkload *workload, const SimEmbeddingGrid *grid,
                             const SimTable *table, GError **error)
{
    const GArray *places = table->ranks != NULL ? table->ranks : table->hosts;
    guint limit = grid->n_plan_ranks / (table->ranks != NULL ? 1 : grid->node_size);
    for (guint i = 0; places != NULL && i < places->len; i++) {
        gint64 place = g_array_index(places, gint64, i);
        if (place >= limit)
            return sim_settings_refuse(
                workload->settings, "model.tables", error,
                "%s: %s: %" PRId64 " is outside the sharding group; give numbers below %u",
                table->name, table->ranks != NULL ? "ranks" : "hosts", place, limit);
        if (table->sharding == SIM_TABLE_COLUMN_WISE &&
            place / grid->node_size != g_array_index(places, gint64, 0) / grid->node_size)
            return sim_settings_refuse(workload->settings, "model.tables", error,
                                       "%s: ranks: table_column_wise stays in one node of %u "
                                       "ranks; move them, or use column_wise",
                                       table->name, grid->node_size);
    }
    return TRUE;
}

static gboolean check_table(const SimWorkload *workload, const SimEmbeddingGrid *grid,
                            const SimTable *table, GError **error)
{
    if (table->sharding == SIM_PLANNER_CHOOSES)
        return TRUE;
    if (sim_table_rules[table->sharding].uses_nodes && !sim_embedding_has_nodes(grid))
        return sim_settings_refuse(
            workload->settings, "parallel.sharding_group_size", error,
            "table %s is %s, but the sharding group size (%u) is not a multiple of the node group "
            "size (%u); set parallel.node_group_size to a divisor",
            table->name, sim_table_sharding_names[table->sharding], grid->n_plan_ranks,
            grid->node_size);
    return check_places(workload, grid, table, error);
}

static gboolean check_effort(const SimWorkload *workload, const SimEmbeddingGrid *grid,
                             const SimTableOptions *options, guint n_tables, GError **error)
{
    double n_blocks = 0;
    double n_shards = 0;
    for (guint i = 0; i < n_tables; i++) {
        guint most_blocks = 0;
        for (guint o = 0; o < options[i].count; o++)
            most_blocks = MAX(most_blocks, options[i].items[o].cut.n_blocks);
        n_blocks += most_blocks;
        n_shards += sim_table_count_shards(&options[i].items[0].cut);
    }
    return (n_blocks * grid->n_plan_ranks <= max_placements && n_shards <= max_shards) ||
           sim_settings_refuse(workload->settings, "model.tables", error,
                               "there are too many shards to plan; raise min_partition, or lower "
                               "parallel.sharding_group_size");
}

static double find_budget_bytes(const SimWorkload *workload, const SimEmbeddingRoom *room)
{
    const SimDlrm *dlrm = workload->details;
    if (room->capacity_bytes == 0)
        return G_MAXDOUBLE;
    double n_ids = 0;
    for (guint i = 0; i < dlrm->tables->len; i++)
        n_ids += (double)workload->parallel.micro_batch * sim_dlrm_table(dlrm, i)->ids_per_sample;
    return MAX((1 - reserved_share) * room->capacity_bytes - room->dense_activation_bytes -
                   dense_copies * room->dense_parameters * (double)sim_dtype_bytes(SIM_FP32) -
                   batch_copies * n_ids * SIM_ID_BYTES,
               0);
}

static SimEmbeddingGrid lay_out_grid(const SimWorkload *workload)
{
    const SimDlrm *dlrm = workload->details;
    gint64 node_size = dlrm->node_group_size > 0
                           ? dlrm->node_group_size
                           : CLAMP(workload->parallel.node_devices, 1, workload->parallel.dp);
    return (SimEmbeddingGrid){(guint)(workload->parallel.dp / dlrm->sharding_group_size),
                              (guint)dlrm->sharding_group_size, (guint)node_size,
                              dlrm->use_inter_host_allreduce};
}

SimEmbeddingPlan *sim_embedding_plan_new(const SimWorkload *workload, const SimEmbeddingRoom *room,
                                         GError **error)
{
    const SimDlrm *dlrm = workload->details;
    SimEmbeddingGrid grid = lay_out_grid(workload);
    SimEmbeddingPlan plan = {grid, room->rates, NULL};
    guint n_tables = dlrm->tables->len;
    g_autofree SimTableOptions *options = g_new(SimTableOptions, n_tables);
    for (guint i = 0; i < n_tables; i++) {
        if (!check_table(workload, &grid, sim_dlrm_table(dlrm, i), error))
            return NULL;
        options[i] = list_options(workload, &plan, sim_dlrm_table(dlrm, i));
    }
    if (!check_effort(workload, &grid, options, n_tables, error))
        return NULL;

    gboolean fits = FALSE;
    plan.cuts =
        sim_embedding_search(&grid, options, n_tables, find_budget_bytes(workload, room), &fits);
    if (!fits)
        sim_warn(workload->notes,
                 "no plan was found that leaves the %.0f%% of memory that TorchRec's "
                 "planner reserves; this one takes the least. Raise parallel.sharding_group_size "
                 "or parallel.dp",
                 100 * reserved_share);
    return g_memdup2(&plan, sizeof plan);
}

void sim_embedding_plan_free(SimEmbeddingPlan *plan)
{
    g_array_unref(plan->cuts);
    g_free(plan);
}
