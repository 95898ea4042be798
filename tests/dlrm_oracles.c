/* Groups, shards and estimates equal those that TorchRec's own code gave. */
#include "oracle_cases.h"
#include "shard/embedding/plan.h"

#define FILES "job.json layout.json"

static void write_job(const cJSON *input, const char *table)
{
    write_json("job.json",
               "{'model': {'kind': 'dlrm', 'dense_features': 4, 'bottom_mlp': [8], 'top_mlp': [1],"
               "'tables': [%s]}, 'global_batch': 96, 'parallel': {'dp': %.0f}}",
               table, json_number(input, "world_size"));
}

/* Null, where the case has no such key. */
static char *print_member(const cJSON *input, const char *key)
{
    const cJSON *value = sim_json_member(input, key);
    return value != NULL ? sim_json_quote(value) : g_strdup("null");
}

/* Each node gets a table. */
static void write_layout(const cJSON *input, const char *sharding)
{
    g_autofree char *table =
        g_strdup_printf("{'rows': 64, 'dim': 8, 'count': 4, 'sharding': '%s'}", sharding);
    g_autofree char *inter_host = print_member(input, "use_inter_host_allreduce");
    g_autofree char *node = print_member(input, "node_group_size");
    write_job(input, table);
    write_json("layout.json",
               "{'parallel': {'sharding_group_size': %.0f, 'use_inter_host_allreduce': %s,"
               "'node_group_size': %s}}",
               json_number(input, "sharding_group_size"), inter_host, node);
}

static gboolean has_communicator(const SimSchedule *schedule, const char *axis, const cJSON *ranks)
{
    for (guint i = 0; i < schedule->communicators->len; i++) {
        guint n_members = 0;
        const SimMember *members = sim_schedule_members(schedule, i, &n_members);
        const SimProgram *program = sim_schedule_program(schedule, members->rank);
        gboolean is_equal = (int)n_members == cJSON_GetArraySize(ranks) &&
                            g_str_equal(sim_program_slot(program, members->slot)->axis, axis);
        for (guint m = 0; is_equal && m < n_members; m++)
            is_equal = (int)members[m].rank == int_at(ranks, (int)m);
        if (is_equal)
            return TRUE;
    }
    return FALSE;
}

/* The groups are both printed and connected, unless they have one rank. */
static void assert_groups(const char *axis, const char *key, const cJSON *groups)
{
    g_autoptr(cJSON) root = run_for_json("run " FILES);
    ck_assert(cJSON_Compare(json_at(json_at(root, "embedding_plan"), key), groups, TRUE));
    g_autoptr(SimExperiment) experiment = load_experiment(FILES);
    for (const cJSON *group = groups->child; group != NULL; group = group->next)
        ck_assert(cJSON_GetArraySize(group) == 1 ||
                  has_communicator(experiment->schedule, axis, group));
}

START_TEST(test_sharding_and_replica_groups)
{
    g_autoptr(cJSON) oracle = load_case("torchrec.groups_2d", _i);
    write_layout(json_at(oracle, "input"), "row_wise");
    const cJSON *groups = json_at(oracle, "expected.sharding_groups");
    assert_groups("shard", "sharding_groups", groups);
    assert_groups("replicate", "replica_groups", json_at(oracle, "expected.replica_groups"));

    g_autoptr(SimExperiment) experiment = load_experiment(FILES);
    const SimEmbeddingGrid *grid = &experiment->placing.embeddings->grid;
    for (guint rank = 0; rank < grid->n_plan_ranks; rank++)
        ck_assert_int_eq(
            sim_embedding_member(grid, SIM_EMBEDDING_SHARD, grid->n_replicas - 1, rank),
            int_at(json_at(oracle, "expected.last_rank_plan"), (int)rank));
}
END_TEST

START_TEST(test_node_groups)
{
    g_autoptr(cJSON) oracle = load_case("torchrec.node_groups_2d", _i);
    const cJSON *expected = json_at(oracle, "expected");
    write_layout(json_at(oracle, "input"), "table_row_wise");
    if (sim_json_member(expected, "error") != NULL) {
        g_autoptr(Outcome) outcome = run_program("run " FILES);
        ck_assert_int_eq(outcome->status, 2);
        assert_contains(outcome->err, "is not a multiple of the node group size");
        return;
    }
    assert_groups("intra", "intra_groups", json_at(expected, "intra"));
    assert_groups("cross", "cross_groups", json_at(expected, "cross"));
}
END_TEST

START_TEST(test_shard_sizes_and_offsets)
{
    g_autoptr(cJSON) oracle = load_case("torchrec.shard_sizes", _i);
    const cJSON *input = json_at(oracle, "input");
    g_autofree char *min_partition = print_member(input, "min_partition");
    g_autofree char *table =
        g_strdup_printf("{'rows': %.0f, 'dim': %.0f, 'sharding': '%s', 'min_partition': %s}",
                        json_number(input, "rows"), json_number(input, "dim"),
                        json_text(input, "sharding_type"), min_partition);
    write_job(input, table);
    g_autoptr(cJSON) root = run_for_json("run job.json --set parallel.node_group_size=%.0f",
                                         json_number(input, "local_world_size"));

    const cJSON *shards = json_at(json_at(root, "embedding_plan.tables")->child, "shards");
    const cJSON *sizes = json_at(oracle, "expected.sizes")->child;
    const cJSON *offsets = json_at(oracle, "expected.offsets")->child;
    ck_assert_int_eq(cJSON_GetArraySize(shards),
                     cJSON_GetArraySize(json_at(oracle, "expected.sizes")));
    for (const cJSON *shard = shards->child; shard != NULL;
         shard = shard->next, sizes = sizes->next, offsets = offsets->next) {
        ck_assert(cJSON_Compare(json_at(shard, "sizes"), sizes, TRUE));
        ck_assert(cJSON_Compare(json_at(shard, "offsets"), offsets, TRUE));
    }
}
END_TEST

static SimTableSharding find_sharding(const char *name)
{
    SimTableSharding sharding = 0;
    while (sharding < SIM_DATA_PARALLEL && !g_str_equal(sim_table_sharding_names[sharding], name))
        sharding++;
    return sharding;
}

/* Below the input's checks, since some of the cases have a dim that no GPU kernel takes. */
START_TEST(test_planner_estimates)
{
    static const struct {
        const char *name;
        SimDlrmOptimizer optimizer;
    } optimizers[] = {{"none", SIM_DLRM_SGD},
                      {"adam", SIM_DLRM_ADAM},
                      {"rowwise_adagrad", SIM_DLRM_ROWWISE_ADAGRAD}};
    g_autoptr(cJSON) oracle = load_case("torchrec.planner_estimates", _i);
    const cJSON *input = json_at(oracle, "input");
    const cJSON *expected = json_at(oracle, "expected");
    SimTable table = {.rows = (gint64)json_number(input, "rows"),
                      .dim = (gint64)json_number(input, "dim"),
                      .min_partition = 128,
                      .ids_per_sample = json_number(input, "pooling_factor"),
                      .pooled = cJSON_IsTrue(json_at(input, "pooled"))};
    SimEmbeddingGrid grid = {1, (guint)json_number(input, "world_size"),
                             (guint)json_number(input, "local_world_size"), FALSE};
    SimTableCut cut =
        sim_table_cut(&table, find_sharding(json_text(input, "sharding_type")), &grid);
    ck_assert_int_eq(sim_table_shard(&cut, 0).rows, int_at(json_at(expected, "shard"), 0));
    ck_assert_int_eq(sim_table_shard(&cut, 0).columns, int_at(json_at(expected, "shard"), 1));

    for (gsize i = 0; i < G_N_ELEMENTS(optimizers); i++) {
        SimEstimateSetup setup = {sim_torchrec_rates, (gint64)json_number(input, "batch_size"),
                                  SIM_FP32, SIM_FP32, optimizers[i].optimizer};
        SimShardEstimate estimate = sim_estimate_shard(&cut, &grid, &setup);
        assert_close(1e3 * estimate.forward_compute_s, json_number(expected, "fwd_compute"), 1e-12);
        assert_close(1e3 * estimate.forward_comms_s, json_number(expected, "fwd_comms"), 1e-12);
        assert_close(1e3 * estimate.backward_compute_s, json_number(expected, "bwd_compute"),
                     1e-12);
        assert_close(1e3 * estimate.backward_comms_s, json_number(expected, "bwd_comms"), 1e-12);
        ck_assert_double_eq(sim_estimate_hbm_bytes(&estimate),
                            json_number(json_at(expected, "hbm_bytes"), optimizers[i].name));
    }
}
END_TEST

void add_dlrm_oracle_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_sharding_and_replica_groups, 0,
                        count_cases("torchrec.groups_2d"));
    tcase_add_loop_test(tests, test_node_groups, 0, count_cases("torchrec.node_groups_2d"));
    tcase_add_loop_test(tests, test_shard_sizes_and_offsets, 0,
                        count_cases("torchrec.shard_sizes"));
    tcase_add_loop_test(tests, test_planner_estimates, 0,
                        count_cases("torchrec.planner_estimates"));
}
