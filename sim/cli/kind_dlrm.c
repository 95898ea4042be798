#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/kinds.h"
#include "shard/embedding/plan.h"

enum { MAX_TABLE_ROWS = 24, MAX_LISTED = 4 };

static void print_job(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimDlrm *dlrm = workload->details;
    const SimEmbeddingGrid *grid = &((const SimEmbeddingPlan *)experiment->plan)->grid;
    printf("# model     %s: %s parameters, %u table%s in %s with %s, %s interaction, %s, %s\n",
           workload->transformer.name != NULL ? workload->transformer.name : "dlrm",
           sim_format_count((double)experiment->model->n_parameters).text, dlrm->tables->len,
           dlrm->tables->len > 1 ? "s" : "", sim_dtype_names[dlrm->table_dtype],
           sim_dlrm_optimizer_names[dlrm->table_optimizer],
           sim_interaction_names[dlrm->interaction], sim_dtype_names[workload->runtime.precision],
           workload->framework);
    printf("# batch     %s samples, %s on each rank%s\n",
           sim_format_count((double)workload->parallel.global_batch).text,
           sim_format_count((double)workload->parallel.micro_batch).text,
           dlrm->overlaps_input ? ", sparse-dist pipeline" : "");
    printf("# layout    dp %" PRId64 ", tables sharded over %u", workload->parallel.dp,
           grid->n_plan_ranks);
    if (grid->n_replicas > 1 && dlrm->sync_interval > 1)
        printf(" x %u replicas, synced every %" PRId64 " steps", grid->n_replicas,
               dlrm->sync_interval);
    else if (grid->n_replicas > 1)
        printf(" x %u replicas, %s", grid->n_replicas,
               dlrm->sync_interval > 0 ? "synced every step" : "never synced");
    printf("\n");
}

static void print_group(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis, guint group)
{
    guint size = sim_embedding_group_size(grid, axis);
    for (guint i = 0; i < size; i++) {
        if (size <= MAX_LISTED || i < 2 || i + 1 == size)
            printf("%s%u", i == 0 ? " {" : ", ", sim_embedding_member(grid, axis, group, i));
        else if (i == 2)
            printf(", ...");
    }
    printf("}");
}

static void print_groups(const char *label, const SimEmbeddingGrid *grid, SimEmbeddingAxis axis)
{
    guint count = sim_embedding_count_groups(grid, axis);
    printf("  %-16s %u of %u ranks:", label, count, sim_embedding_group_size(grid, axis));
    for (guint group = 0; group < MIN(count, 2); group++)
        print_group(grid, axis, group);
    printf("%s\n", count > 2 ? " ..." : "");
}

/* NULL-terminated, and empty for a table that is no DTensor. */
static void list_placements(const SimEmbeddingGrid *grid, SimTableSharding sharding,
                            const char *placements[3])
{
    const char *own = sim_table_rules[sharding].placement;
    gboolean is_2d = own != NULL && grid->n_replicas > 1;
    placements[0] = is_2d ? "Replicate()" : own;
    placements[1] = is_2d ? own : NULL;
    placements[2] = NULL;
}

static char *describe_placements(const SimEmbeddingGrid *grid, SimTableSharding sharding)
{
    const char *placements[3];
    list_placements(grid, sharding, placements);
    return placements[0] != NULL ? g_strjoinv(", ", (char **)placements) : g_strdup("none");
}

static GString *describe_ranks(const SimTableCut *cut)
{
    GString *text = g_string_new("");
    for (guint block = 0; block < MIN(cut->n_blocks, MAX_LISTED); block++) {
        g_string_append_printf(text, "%s%u", block > 0 ? "," : "", cut->first_ranks[block]);
        if (cut->n_ranks_each > 1)
            g_string_append_printf(text, "-%u", cut->first_ranks[block] + cut->n_ranks_each - 1);
    }
    return g_string_append(text, cut->n_blocks > MAX_LISTED ? ",..." : "");
}

static gboolean is_planned(const SimTableCut *cut)
{
    return cut->table->sharding == SIM_PLANNER_CHOOSES;
}

static void print_tables(const SimEmbeddingPlan *plan)
{
    int width = (int)strlen("table");
    gboolean has_planned = FALSE;
    for (guint i = 0; i < plan->cuts->len; i++)
        width = MAX(width, (int)strlen(sim_embedding_cut(plan, i)->table->name));
    printf("\n  %-*s  %-18s%7s%18s  %-26s%s\n", width, "table", "sharding", "shards", "largest",
           "DTensor placements", "plan ranks");
    for (guint i = 0; i < plan->cuts->len; i++) {
        const SimTableCut *cut = sim_embedding_cut(plan, i);
        g_autofree char *sharding =
            g_strconcat(sim_table_sharding_names[cut->sharding], is_planned(cut) ? "*" : "", NULL);
        g_autofree char *shape = g_strdup_printf(
            "%s x %" PRId64, sim_format_count((double)sim_table_shard(cut, 0).rows).text,
            cut->width);
        g_autofree char *placements = describe_placements(&plan->grid, cut->sharding);
        g_autoptr(GString) ranks = describe_ranks(cut);
        printf("  %-*s  %-18s%7u%18s  %-26s%s\n", width, cut->table->name, sharding,
               sim_table_count_shards(cut), shape, placements, ranks->str);
        has_planned |= is_planned(cut);
    }
    if (has_planned)
        printf("  * chosen by the planner\n");
}

static void print_totals(const SimEmbeddingPlan *plan)
{
    printf("\n  %-18s%8s%9s%9s%18s  %s\n", "sharding", "tables", "planned", "shards", "parameters",
           "DTensor placements");
    for (SimTableSharding sharding = 0; sharding < SIM_N_TABLE_SHARDINGS; sharding++) {
        guint n_tables = 0;
        guint n_planned = 0;
        guint n_shards = 0;
        double n_parameters = 0;
        for (guint i = 0; i < plan->cuts->len; i++) {
            const SimTableCut *cut = sim_embedding_cut(plan, i);
            if (cut->sharding != sharding)
                continue;
            n_tables++;
            n_planned += is_planned(cut) ? 1 : 0;
            n_shards += sim_table_count_shards(cut);
            n_parameters += (double)(cut->table->rows * cut->table->dim);
        }
        g_autofree char *placements = describe_placements(&plan->grid, sharding);
        if (n_tables > 0)
            printf("  %-18s%8u%9u%9u%18s  %s\n", sim_table_sharding_names[sharding], n_tables,
                   n_planned, n_shards, sim_format_count(n_parameters).text, placements);
    }
    printf("  --json has each table's shards and ranks\n");
}

static gboolean reduces_in_nodes(const SimEmbeddingPlan *plan)
{
    for (guint i = 0; i < plan->cuts->len; i++) {
        if (sim_table_rules[sim_embedding_cut(plan, i)->sharding].rows == SIM_ROWS_OVER_NODE)
            return TRUE;
    }
    return FALSE;
}

static void print_plan(const SimExperiment *experiment)
{
    const SimEmbeddingPlan *plan = experiment->plan;
    printf("\nEmbedding plan; plan rank k is member k of each sharding group\n");
    print_groups("sharding groups", &plan->grid, SIM_EMBEDDING_SHARD);
    if (plan->grid.n_replicas > 1)
        print_groups("replica groups", &plan->grid, SIM_EMBEDDING_REPLICATE);
    if (reduces_in_nodes(plan)) {
        print_groups("intra groups", &plan->grid, SIM_EMBEDDING_INTRA);
        print_groups("cross groups", &plan->grid, SIM_EMBEDDING_CROSS);
    }
    (plan->cuts->len <= MAX_TABLE_ROWS ? print_tables : print_totals)(plan);
}

/* Lists of ranks and shards are written as text: as cJSON items they could take gigabytes. */
static void add_list(cJSON *object, const char *key, const GString *items)
{
    g_autofree char *text = g_strconcat("[", items->str, "]", NULL);
    cJSON_AddRawToObject(object, key, text);
}

static void add_groups(cJSON *object, const char *key, const SimEmbeddingGrid *grid,
                       SimEmbeddingAxis axis)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint group = 0; group < sim_embedding_count_groups(grid, axis); group++) {
        for (guint i = 0; i < sim_embedding_group_size(grid, axis); i++)
            g_string_append_printf(text, "%s%u",
                                   i > 0       ? ", "
                                   : group > 0 ? ", ["
                                               : "[",
                                   sim_embedding_member(grid, axis, group, i));
        g_string_append_c(text, ']');
    }
    add_list(object, key, text);
}

static void add_shards(cJSON *object, const SimTableCut *cut)
{
    g_autoptr(GString) text = g_string_new("");
    for (guint i = 0; i < sim_table_count_shards(cut); i++) {
        SimTableShard shard = sim_table_shard(cut, i);
        g_string_append_printf(text,
                               "%s{\"rank\": %u, \"offsets\": [%" PRId64 ", %" PRId64
                               "], \"sizes\": [%" PRId64 ", %" PRId64 "]}",
                               i > 0 ? ", " : "", shard.plan_rank, shard.first_row,
                               shard.first_column, shard.rows, shard.columns);
    }
    add_list(object, "shards", text);
}

static void add_estimate(cJSON *object, SimShardEstimate estimate)
{
    cJSON_AddNumberToObject(object, "fwd_compute_s", estimate.forward_compute_s);
    cJSON_AddNumberToObject(object, "fwd_comms_s", estimate.forward_comms_s);
    cJSON_AddNumberToObject(object, "bwd_compute_s", estimate.backward_compute_s);
    cJSON_AddNumberToObject(object, "bwd_comms_s", estimate.backward_comms_s);
    cJSON_AddNumberToObject(object, "hbm_bytes", sim_estimate_hbm_bytes(&estimate));
}

static void add_table(cJSON *object, const SimWorkload *workload, const SimEmbeddingPlan *plan,
                      const SimTableCut *cut)
{
    const char *placements[3];
    list_placements(&plan->grid, cut->sharding, placements);
    cJSON_AddStringToObject(object, "name", cut->table->name);
    cJSON_AddNumberToObject(object, "rows", (double)cut->table->rows);
    cJSON_AddNumberToObject(object, "dim", (double)cut->table->dim);
    cJSON_AddBoolToObject(object, "pooled", cut->table->pooled);
    cJSON_AddStringToObject(object, "sharding", sim_table_sharding_names[cut->sharding]);
    cJSON_AddBoolToObject(object, "planned", is_planned(cut));
    cJSON_AddItemToObject(
        object, "placements",
        cJSON_CreateStringArray(placements, (int)g_strv_length((char **)placements)));
    add_shards(object, cut);
    add_estimate(cJSON_AddObjectToObject(object, "torchrec_estimate"),
                 sim_embedding_estimate(workload, plan, cut));
}

static void add_plan(cJSON *root, const SimExperiment *experiment)
{
    const SimEmbeddingPlan *plan = experiment->plan;
    const SimEmbeddingGrid *grid = &plan->grid;
    cJSON *object = cJSON_AddObjectToObject(root, "embedding_plan");
    cJSON_AddNumberToObject(object, "sharding_group_size", grid->n_plan_ranks);
    cJSON_AddNumberToObject(object, "replicas", grid->n_replicas);
    cJSON_AddNumberToObject(object, "node_group_size", grid->node_size);
    add_groups(object, "sharding_groups", grid, SIM_EMBEDDING_SHARD);
    add_groups(object, "replica_groups", grid, SIM_EMBEDDING_REPLICATE);
    add_groups(object, "intra_groups", grid, SIM_EMBEDDING_INTRA);
    add_groups(object, "cross_groups", grid, SIM_EMBEDDING_CROSS);
    cJSON *tables = cJSON_AddArrayToObject(object, "tables");
    for (guint i = 0; i < plan->cuts->len; i++)
        add_table(cli_append_object(tables), experiment->workload, plan,
                  sim_embedding_cut(plan, i));
}

const CliKind cli_kind_dlrm = {
    .items = "samples", .print_job = print_job, .print_plan = print_plan, .add_plan = add_plan};
