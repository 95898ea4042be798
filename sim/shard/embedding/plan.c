#include "shard/embedding/plan.h"

#include <inttypes.h>

#include "core/error.h"
#include "model/model.h"
#include "shard/embedding/search.h"

static const double max_placements = 1e8; /* blocks of columns, times the ranks tried for each */
static const double max_shards = 5e6;

/* TorchRec's default reservation: a share of the memory, and copies of what else lives there. */
static const double reserved_share = 0.15, dense_copies = 6, batch_copies = 20;

gboolean sim_embedding_syncs_state(const SimEmbeddings *request)
{
    return request->include_optimizer_state &&
           (request->table_optimizer == SIM_DLRM_ADAGRAD ||
            request->table_optimizer == SIM_DLRM_ROWWISE_ADAGRAD);
}

/* A data-parallel table is a dense parameter, and is reduced over all replicas at once. */
SimShardEstimate sim_embedding_estimate(const SimEmbeddingPlan *plan, const SimTableCut *cut)
{
    const SimEmbeddings *request = plan->request;
    const SimEmbeddingGrid *grid = &plan->grid;
    SimEstimateSetup setup = {plan->rates, plan->batch, request->table_dtype, request->output_dtype,
                              request->table_optimizer};
    if (cut->sharding != SIM_DATA_PARALLEL)
        return sim_estimate_shard(cut, grid, &setup);

    SimEmbeddingGrid world = {1, grid->n_replicas * grid->n_plan_ranks, grid->node_size, FALSE};
    SimTableCut copies = sim_table_cut(cut->table, SIM_DATA_PARALLEL, &world);
    setup.table_dtype = setup.output_dtype = SIM_FP32;
    setup.optimizer = request->optimizer;
    return sim_estimate_shard(&copies, &world, &setup);
}

static gboolean is_in_host(const SimEmbeddingPlan *plan, SimEmbeddingAxis axis)
{
    guint last = sim_embedding_group_size(&plan->grid, axis) - 1;
    return sim_embedding_member(&plan->grid, axis, 0, last) < MAX(plan->parallel->node_devices, 1);
}

/* TorchRec's estimates leave out the ring all-reduce between replicas. */
static double estimate_sync_s(const SimEmbeddingPlan *plan, const SimShardEstimate *estimate)
{
    const SimEmbeddings *request = plan->request;
    double n = plan->grid.n_replicas;
    double size_bytes =
        estimate->weight_bytes + (sim_embedding_syncs_state(request) ? estimate->state_bytes : 0);
    if (request->sync_interval == 0)
        return 0;
    return 2 * (n - 1) / n * size_bytes / (double)request->sync_interval /
           (is_in_host(plan, SIM_EMBEDDING_REPLICATE) ? plan->rates.intra_bytes_per_s
                                                      : plan->rates.inter_bytes_per_s);
}

/* They also take a node to be one host, which the default 2D layout does not give. */
static gboolean crosses_hosts_unseen(const SimEmbeddingPlan *plan, const SimTableCut *cut)
{
    if (plan->grid.n_plan_ranks <= plan->grid.node_size)
        return !is_in_host(plan, SIM_EMBEDDING_SHARD);
    return sim_table_rules[cut->sharding].rows == SIM_ROWS_OVER_NODE &&
           !is_in_host(plan, SIM_EMBEDDING_INTRA);
}

/* The next batch's ids wait beside this one's, and a data-parallel table has a gradient. */
static SimTableOption estimate_option(const SimEmbeddingPlan *plan, SimTableCut cut)
{
    SimShardEstimate estimate = sim_embedding_estimate(plan, &cut);
    SimTableOption option = {cut,
                             .size_bytes = sim_estimate_hbm_bytes(&estimate) +
                                           (plan->request->overlaps_input ? estimate.id_bytes : 0)};
    option.times_s[SIM_COST_LOOKUP] = estimate.forward_compute_s + estimate.backward_compute_s;
    option.times_s[SIM_COST_EXCHANGE] = estimate.forward_comms_s + estimate.backward_comms_s;
    if (cut.sharding == SIM_DATA_PARALLEL) {
        option.size_bytes += estimate.weight_bytes;
        return option;
    }
    option.times_s[SIM_COST_SYNC] = estimate_sync_s(plan, &estimate);
    if (crosses_hosts_unseen(plan, &cut))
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

static SimTableOptions list_options(const SimEmbeddingPlan *plan, const SimTable *table)
{
    SimTableOptions options = {0};
    for (SimTableSharding sharding = 0; sharding < SIM_N_TABLE_SHARDINGS; sharding++) {
        SimTableCut cut = sim_table_cut(table, sharding, &plan->grid);
        if (is_candidate(&cut, &plan->grid))
            options.items[options.count++] = estimate_option(plan, cut);
    }
    return options;
}

static gboolean check_places(const SimEmbeddingPlan *plan, const SimTable *table, GError **error)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    const GArray *places = table->ranks != NULL ? table->ranks : table->hosts;
    guint limit = grid->n_plan_ranks / (table->ranks != NULL ? 1 : grid->node_size);
    for (guint i = 0; places != NULL && i < places->len; i++) {
        gint64 place = g_array_index(places, gint64, i);
        if (place >= limit)
            return sim_settings_refuse(
                plan->parallel->settings, "model.tables", error,
                "%s: %s: %" PRId64 " is outside the sharding group; give numbers below %u",
                table->name, table->ranks != NULL ? "ranks" : "hosts", place, limit);
        if (table->sharding == SIM_TABLE_COLUMN_WISE &&
            place / grid->node_size != g_array_index(places, gint64, 0) / grid->node_size)
            return sim_settings_refuse(plan->parallel->settings, "model.tables", error,
                                       "%s: ranks: table_column_wise stays in one node of %u "
                                       "ranks; move them, or use column_wise",
                                       table->name, grid->node_size);
    }
    return TRUE;
}

static gboolean check_table(const SimEmbeddingPlan *plan, const SimTable *table, GError **error)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    if (table->sharding == SIM_PLANNER_CHOOSES)
        return TRUE;
    if (sim_table_rules[table->sharding].uses_nodes && !sim_embedding_has_nodes(grid))
        return sim_settings_refuse(
            plan->parallel->settings, "parallel.sharding_group_size", error,
            "table %s is %s, but the sharding group size (%u) is not a multiple of the node group "
            "size (%u); set parallel.node_group_size to a divisor",
            table->name, sim_table_sharding_names[table->sharding], grid->n_plan_ranks,
            grid->node_size);
    return check_places(plan, table, error);
}

static gboolean check_effort(const SimEmbeddingPlan *plan, const SimTableOptions *options,
                             guint n_tables, GError **error)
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
    return (n_blocks * plan->grid.n_plan_ranks <= max_placements && n_shards <= max_shards) ||
           sim_settings_refuse(plan->parallel->settings, "model.tables", error,
                               "there are too many shards to plan; raise min_partition, or lower "
                               "parallel.sharding_group_size");
}

/* The dense layers' parameters in fp32, with their copies, and what their forward pass makes. */
static double count_dense_bytes(const SimModelSpec *spec, const SimRuntime *runtime, gint64 batch)
{
    g_autoptr(SimModel) model = sim_model_record(spec, &(SimGraphOptions){runtime, .batch = batch});
    const SimGraph *graph = model->units->pdata[0];
    double size_bytes = 0;
    for (guint i = 0; i < graph->forward->len; i++) {
        const SimNode *node = graph->forward->pdata[i];
        const SimTensor *result = node->outputs->tensor;
        if (result->alias_of == NULL)
            size_bytes += (double)(sim_elements(result) * sim_dtype_bytes(result->dtype));
        for (guint in = 0; in < node->n_inputs && node->kind != SIM_NODE_EMBEDDING_BAGS; in++) {
            if (node->inputs[in].tensor->role == SIM_TENSOR_PARAMETER)
                size_bytes += dense_copies * (double)sim_elements(node->inputs[in].tensor) *
                              (double)sim_dtype_bytes(SIM_FP32);
        }
    }
    return size_bytes;
}

static double find_budget_bytes(const SimEmbeddingPlan *plan, double capacity_bytes,
                                double dense_bytes)
{
    if (capacity_bytes == 0)
        return G_MAXDOUBLE;
    double n_ids = 0;
    for (guint i = 0; i < plan->request->tables->len; i++)
        n_ids += (double)plan->batch * sim_embedding_table(plan->request, i)->ids_per_sample;
    return MAX((1 - reserved_share) * capacity_bytes - dense_bytes -
                   batch_copies * n_ids * SIM_ID_BYTES,
               0);
}

static SimEmbeddingGrid lay_out_grid(const SimParallelism *parallel)
{
    const SimEmbeddings *request = &parallel->embeddings;
    gint64 node_size = request->node_group_size > 0
                           ? request->node_group_size
                           : CLAMP(parallel->node_devices, 1, parallel->dp);
    return (SimEmbeddingGrid){(guint)(parallel->dp / request->sharding_group_size),
                              (guint)request->sharding_group_size, (guint)node_size,
                              request->use_inter_host_allreduce};
}

static gboolean choose_cuts(SimEmbeddingPlan *plan, double budget_bytes, GPtrArray *notes,
                            GError **error)
{
    guint n_tables = plan->request->tables->len;
    g_autofree SimTableOptions *options = g_new(SimTableOptions, n_tables);
    for (guint i = 0; i < n_tables; i++) {
        const SimTable *table = sim_embedding_table(plan->request, i);
        if (!check_table(plan, table, error))
            return FALSE;
        options[i] = list_options(plan, table);
    }
    if (!check_effort(plan, options, n_tables, error))
        return FALSE;

    gboolean fits = FALSE;
    plan->cuts = sim_embedding_search(&plan->grid, options, n_tables, budget_bytes, &fits);
    if (!fits)
        sim_warn(notes,
                 "no plan was found that leaves the %.0f%% of memory that TorchRec's "
                 "planner reserves; this one takes the least. Raise parallel.sharding_group_size "
                 "or parallel.dp",
                 100 * reserved_share);
    return TRUE;
}

SimEmbeddingPlan *sim_embedding_plan_new(const SimModelSpec *spec, const SimParallelism *parallel,
                                         const SimRuntime *runtime,
                                         const SimEmbeddingDevice *device, GPtrArray *notes,
                                         GError **error)
{
    g_autoptr(SimEmbeddingPlan) plan = g_new(SimEmbeddingPlan, 1);
    *plan = (SimEmbeddingPlan){
        .parallel = parallel,
        .request = &parallel->embeddings,
        .batch = parallel->micro_batch,
        .grid = lay_out_grid(parallel),
        .rates = device->rates,
        .copies_batch = device->has_host_link,
        .class_of_rank = g_new0(guint, parallel->dp),
        .class_ranks = g_array_new(FALSE, FALSE, sizeof(guint)),
        .class_names = g_ptr_array_new_with_free_func(g_free),
    };
    double budget_bytes = find_budget_bytes(plan, device->capacity_bytes,
                                            count_dense_bytes(spec, runtime, plan->batch));
    if (!choose_cuts(plan, budget_bytes, notes, error) ||
        !sim_count_embedding_loads(&plan->loads, plan->cuts, &plan->grid, parallel, error))
        return NULL;
    return g_steal_pointer(&plan);
}

void sim_embedding_plan_free(SimEmbeddingPlan *plan)
{
    g_clear_pointer(&plan->cuts, g_array_unref);
    g_clear_pointer(&plan->loads.bundles, g_array_unref);
    g_free(plan->loads.loads);
    g_free(plan->class_of_rank);
    g_array_unref(plan->class_ranks);
    g_ptr_array_unref(plan->class_names);
    g_free(plan);
}

/* Plan ranks with equal loads share a program, and so do their replicas. */
static void classify_ranks(SimEmbeddingPlan *plan)
{
    const SimEmbeddingGrid *grid = &plan->grid;
    g_autoptr(GArray) sizes = g_array_new(FALSE, TRUE, sizeof(guint));
    g_autoptr(GHashTable) by_load =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint rank = 0; rank < grid->n_plan_ranks; rank++) {
        g_autoptr(GBytes) load =
            g_bytes_new_static(sim_embedding_loads_of(&plan->loads, rank),
                               plan->loads.bundles->len * sizeof(SimLookupLoad));
        if (!g_hash_table_contains(by_load, load)) {
            g_hash_table_insert(by_load, g_bytes_ref(load), GUINT_TO_POINTER(sizes->len));
            g_array_set_size(sizes, sizes->len + 1);
            g_array_append_val(plan->class_ranks, rank);
        }
        guint class = GPOINTER_TO_UINT(g_hash_table_lookup(by_load, load));
        g_array_index(sizes, guint, class)++;
        for (guint replica = 0; replica < grid->n_replicas; replica++)
            plan->class_of_rank[sim_embedding_member(grid, SIM_EMBEDDING_SHARD, replica, rank)] =
                class;
    }
    for (guint class = 0; class < sizes->len; class ++) {
        guint first = g_array_index(plan->class_ranks, guint, class);
        guint n_others = g_array_index(sizes, guint, class) - 1;
        g_ptr_array_add(plan->class_names,
                        n_others > 0 ? g_strdup_printf("plan rank %u and %u alike", first, n_others)
                                     : g_strdup_printf("plan rank %u", first));
    }
}

/* By axis. Without whole nodes, all plan ranks are one axis. */
static void add_axes(SimMesh *mesh, const SimEmbeddingGrid *grid, SimAxes *axes)
{
    guint node_size = sim_embedding_has_nodes(grid) ? grid->node_size : grid->n_plan_ranks;
    guint stride = grid->use_inter_host_allreduce ? 1 : grid->n_replicas;
    if (grid->use_inter_host_allreduce)
        axes[SIM_EMBEDDING_REPLICATE] =
            sim_mesh_add_axis(mesh, "dp", grid->n_replicas, grid->n_plan_ranks);
    axes[SIM_EMBEDDING_CROSS] =
        sim_mesh_add_axis(mesh, "dp", grid->n_plan_ranks / node_size, (gint64)stride * node_size);
    axes[SIM_EMBEDDING_INTRA] = sim_mesh_add_axis(mesh, "dp", node_size, stride);
    if (!grid->use_inter_host_allreduce)
        axes[SIM_EMBEDDING_REPLICATE] = sim_mesh_add_axis(mesh, "dp", grid->n_replicas, 1);
    axes[SIM_EMBEDDING_SHARD] = axes[SIM_EMBEDDING_CROSS] | axes[SIM_EMBEDDING_INTRA];
    axes[SIM_EMBEDDING_WORLD] = axes[SIM_EMBEDDING_SHARD] | axes[SIM_EMBEDDING_REPLICATE];
}

/* A process group has one stream. Without replicas, the sharding group is the world's. */
static void form_groups(SimEmbeddingPlan *plan, const SimAxes *axes)
{
    gboolean is_used[SIM_EMBEDDING_WORLD] = {[SIM_EMBEDDING_REPLICATE] =
                                                 plan->request->sync_interval > 0};
    for (guint i = 0; i < plan->loads.bundles->len; i++) {
        SimRowCut rows = sim_table_rules[sim_embedding_bundle(&plan->loads, i)->sharding].rows;
        is_used[SIM_EMBEDDING_SHARD] |= rows != SIM_ROWS_COPIED;
        is_used[SIM_EMBEDDING_INTRA] |= rows == SIM_ROWS_OVER_NODE;
        is_used[SIM_EMBEDDING_CROSS] |= rows == SIM_ROWS_OVER_NODE;
    }
    for (guint axis = 0; axis < SIM_EMBEDDING_WORLD; axis++) {
        gboolean is_world = axis == SIM_EMBEDDING_SHARD && plan->grid.n_replicas == 1;
        plan->groups[axis] =
            (SimProcessGroup){sim_embedding_axis_names[axis],
                              sim_embedding_axis_names[is_world ? SIM_EMBEDDING_WORLD : axis],
                              is_used[axis] ? axes[axis] : 0};
    }
}

SimLayout sim_embedding_layout(SimEmbeddingPlan *plan)
{
    SimLayout layout = sim_layout_whole(plan->parallel);
    SimAxes axes[SIM_N_EMBEDDING_AXES] = {0};
    add_axes(&layout.mesh, &plan->grid, axes);
    form_groups(plan, axes);
    classify_ranks(plan);
    layout.grids[SIM_GRID_DENSE] =
        (SimGrid){sim_embedding_axis_names[SIM_EMBEDDING_WORLD], .data = axes[SIM_EMBEDDING_WORLD]};
    layout.rules[SIM_DIM_BATCH].axes = axes[SIM_EMBEDDING_WORLD];
    layout.classes = (SimRankClasses){plan->class_ranks->len, plan->class_of_rank,
                                      .names = (const char *const *)plan->class_names->pdata};
    layout.n_groups = G_N_ELEMENTS(plan->groups);
    layout.groups = plan->groups;
    layout.embeddings = plan;
    return layout;
}
