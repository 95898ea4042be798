/* The section "embedding_plan": the groups of ranks, and how each table is sharded over them. */
#include <inttypes.h>

#include "study/result/sections.h"

enum { MAX_LISTED = 4, MAX_TABLES_WITHOUT_TOTALS = 24 };

static const struct {
    SimEmbeddingAxis axis;
    const char *key;
} group_kinds[] = {
    {SIM_EMBEDDING_SHARD, "sharding_groups"},
    {SIM_EMBEDDING_REPLICATE, "replica_groups"},
    {SIM_EMBEDDING_INTRA, "intra_groups"},
    {SIM_EMBEDDING_CROSS, "cross_groups"},
};

static void describe_job(cJSON *result, const SimExperiment *experiment,
                         const SimEmbeddingGrid *grid)
{
    const SimWorkload *workload = experiment->workload;
    const SimEmbeddings *request = &workload->parallel.embeddings;
    g_autofree char *model = sim_describe_model(experiment);
    sim_result_describe(result, "model", "%s, %u table%s in %s with %s, %s interaction, %s, %s",
                        model, request->tables->len, sim_plural(request->tables->len),
                        sim_dtype_names[request->table_dtype],
                        sim_dlrm_optimizer_names[request->table_optimizer],
                        sim_interaction_names[workload->dlrm.interaction],
                        sim_dtype_names[workload->runtime.precision], workload->framework);
    sim_result_describe(result, "batch", "%s samples, %s on each rank%s",
                        sim_format_count((double)workload->parallel.global_batch).text,
                        sim_format_count((double)workload->parallel.micro_batch).text,
                        request->overlaps_input ? ", sparse-dist pipeline" : "");

    g_autofree char *period =
        g_strdup_printf("synced every %" PRId64 " steps", request->sync_interval);
    g_autofree char *replicas = g_strdup_printf(" x %u replicas, %s", grid->n_replicas,
                                                request->sync_interval > 1   ? period
                                                : request->sync_interval > 0 ? "synced every step"
                                                                             : "never synced");
    sim_result_describe(result, "layout", "dp %" PRId64 ", tables sharded over %u%s",
                        workload->parallel.dp, grid->n_plan_ranks,
                        grid->n_replicas > 1 ? replicas : "");
}

/* "2 of 8 ranks: {0, 1, ..., 7} {8, 9, ..., 15}" */
static cJSON *summarise_groups(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis)
{
    guint count = sim_embedding_count_groups(grid, axis);
    guint size = sim_embedding_group_size(grid, axis);
    g_autoptr(GString) text = g_string_new("");
    g_string_printf(text, "%u of %u ranks:", count, size);
    for (guint group = 0; group < MIN(count, 2); group++) {
        for (guint i = 0; i < size; i++) {
            if (size <= MAX_LISTED || i < 2 || i + 1 == size)
                g_string_append_printf(text, "%s%u", i == 0 ? " {" : ", ",
                                       sim_embedding_member(grid, axis, group, i));
            else if (i == 2)
                g_string_append(text, ", ...");
        }
        g_string_append_c(text, '}');
    }
    return cJSON_CreateString(g_string_append(text, count > 2 ? " ..." : "")->str);
}

static gboolean communicates_in(const SimEmbeddingPlan *plan, SimEmbeddingAxis axis)
{
    if (axis == SIM_EMBEDDING_SHARD || axis == SIM_EMBEDDING_REPLICATE)
        return axis == SIM_EMBEDDING_SHARD || plan->grid.n_replicas > 1;
    for (guint i = 0; i < plan->cuts->len; i++) {
        if (sim_table_rules[sim_embedding_cut(plan, i)->sharding].rows == SIM_ROWS_OVER_NODE)
            return TRUE;
    }
    return FALSE;
}

/* Lists of ranks and shards are written as text: as cJSON items they could take gigabytes. */
static cJSON *list_groups(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint group = 0; group < sim_embedding_count_groups(grid, axis); group++) {
        g_string_append(text, group > 0 ? ", [" : "[");
        for (guint i = 0; i < sim_embedding_group_size(grid, axis); i++)
            g_string_append_printf(text, "%s%u", i > 0 ? ", " : "",
                                   sim_embedding_member(grid, axis, group, i));
        g_string_append_c(text, ']');
    }
    return cJSON_CreateRaw(g_string_append_c(text, ']')->str);
}

static cJSON *list_shards(const SimTableCut *cut)
{
    g_autoptr(GString) text = g_string_new("[");
    for (guint i = 0; i < sim_table_count_shards(cut); i++) {
        SimTableShard shard = sim_table_shard(cut, i);
        g_string_append_printf(text,
                               "%s{\"rank\": %u, \"offsets\": [%" PRId64 ", %" PRId64
                               "], \"sizes\": [%" PRId64 ", %" PRId64 "]}",
                               i > 0 ? ", " : "", shard.plan_rank, shard.first_row,
                               shard.first_column, shard.rows, shard.columns);
    }
    return cJSON_CreateRaw(g_string_append_c(text, ']')->str);
}

/* "0-7,8-15" */
static cJSON *summarise_ranks(const SimTableCut *cut)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint block = 0; block < MIN(cut->n_blocks, MAX_LISTED); block++) {
        g_string_append_printf(text, "%s%u", block > 0 ? "," : "", cut->first_ranks[block]);
        if (cut->n_ranks_each > 1)
            g_string_append_printf(text, "-%u", cut->first_ranks[block] + cut->n_ranks_each - 1);
    }
    return cJSON_CreateString(g_string_append(text, cut->n_blocks > MAX_LISTED ? ",..." : "")->str);
}

/* A table that is no DTensor has none. */
static void add_placements(cJSON *object, const SimEmbeddingGrid *grid, SimTableSharding sharding)
{
    const char *own = sim_table_rules[sharding].placement;
    cJSON *placements = cJSON_AddArrayToObject(object, "placements");
    if (own != NULL && grid->n_replicas > 1)
        cJSON_AddItemToArray(placements, cJSON_CreateString("Replicate()"));
    if (own != NULL)
        cJSON_AddItemToArray(placements, cJSON_CreateString(own));
}

static void add_total(cJSON *totals, const SimEmbeddingPlan *plan, SimTableSharding sharding)
{
    guint n_tables = 0;
    guint n_planned = 0;
    double n_shards = 0;
    double n_parameters = 0;
    for (guint i = 0; i < plan->cuts->len; i++) {
        const SimTableCut *cut = sim_embedding_cut(plan, i);
        if (cut->sharding != sharding)
            continue;
        n_tables++;
        n_planned += cut->table->sharding == SIM_PLANNER_CHOOSES;
        n_shards += sim_table_count_shards(cut);
        n_parameters += (double)(cut->table->rows * cut->table->dim);
    }
    if (n_tables == 0)
        return;
    cJSON *total = cJSON_AddObjectToObject(totals, sim_table_sharding_names[sharding]);
    cJSON_AddNumberToObject(total, "tables", n_tables);
    cJSON_AddNumberToObject(total, "planned", n_planned);
    cJSON_AddNumberToObject(total, "shards", n_shards);
    cJSON_AddNumberToObject(total, "parameters", n_parameters);
    add_placements(total, &plan->grid, sharding);
}

static void add_table(cJSON *object, const SimEmbeddingGrid *grid, const SimTableCut *cut)
{
    cJSON_AddStringToObject(object, "name", cut->table->name);
    cJSON_AddNumberToObject(object, "rows", (double)cut->table->rows);
    cJSON_AddNumberToObject(object, "dim", (double)cut->table->dim);
    cJSON_AddBoolToObject(object, "pooled", cut->table->pooled);
    cJSON_AddStringToObject(object, "sharding", sim_table_sharding_names[cut->sharding]);
    cJSON_AddBoolToObject(object, "planned", cut->table->sharding == SIM_PLANNER_CHOOSES);
    add_placements(object, grid, cut->sharding);
    cJSON_AddNumberToObject(object, "shard_count", sim_table_count_shards(cut));
    cJSON_AddNumberToObject(object, "shard_rows", (double)sim_table_shard(cut, 0).rows);
    cJSON_AddNumberToObject(object, "shard_columns", (double)cut->width);
    cJSON_AddItemToObject(object, "plan_ranks", summarise_ranks(cut));
}

static void add_estimate(cJSON *object, SimShardEstimate estimate)
{
    cJSON_AddNumberToObject(object, "fwd_compute_s", estimate.forward_compute_s);
    cJSON_AddNumberToObject(object, "fwd_comms_s", estimate.forward_comms_s);
    cJSON_AddNumberToObject(object, "bwd_compute_s", estimate.backward_compute_s);
    cJSON_AddNumberToObject(object, "bwd_comms_s", estimate.backward_comms_s);
    cJSON_AddNumberToObject(object, "hbm_bytes", sim_estimate_hbm_bytes(&estimate));
}

void sim_result_add_embeddings(cJSON *result, const SimExperiment *experiment, gboolean is_brief)
{
    const SimEmbeddingPlan *plan = experiment->placing.embeddings;
    const SimEmbeddingGrid *grid = &plan->grid;
    describe_job(result, experiment, grid);

    cJSON *section = cJSON_AddObjectToObject(result, "embedding_plan");
    cJSON_AddNumberToObject(section, "sharding_group_size", grid->n_plan_ranks);
    cJSON_AddNumberToObject(section, "replicas", grid->n_replicas);
    cJSON_AddNumberToObject(section, "node_group_size", grid->node_size);
    cJSON *in_use = cJSON_AddObjectToObject(section, "groups_in_use");
    for (gsize i = 0; i < G_N_ELEMENTS(group_kinds); i++) {
        SimEmbeddingAxis axis = group_kinds[i].axis;
        if (communicates_in(plan, axis))
            cJSON_AddItemToObject(in_use, group_kinds[i].key, summarise_groups(grid, axis));
        if (!is_brief)
            cJSON_AddItemToObject(section, group_kinds[i].key, list_groups(grid, axis));
    }

    if (plan->cuts->len > MAX_TABLES_WITHOUT_TOTALS) {
        cJSON *totals = cJSON_AddObjectToObject(section, "totals");
        for (SimTableSharding sharding = 0; sharding < SIM_N_TABLE_SHARDINGS; sharding++)
            add_total(totals, plan, sharding);
        if (is_brief)
            return;
    }
    cJSON *tables = cJSON_AddArrayToObject(section, "tables");
    for (guint i = 0; i < plan->cuts->len; i++) {
        const SimTableCut *cut = sim_embedding_cut(plan, i);
        cJSON *table = sim_append_object(tables);
        add_table(table, grid, cut);
        if (is_brief)
            continue;
        cJSON_AddItemToObject(table, "shards", list_shards(cut));
        add_estimate(cJSON_AddObjectToObject(table, "torchrec_estimate"),
                     sim_embedding_estimate(plan, cut));
    }
}
