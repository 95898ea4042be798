/* A DLRM's traffic, memory, plans and refusals, against closed forms. */
#include "plan/memory.h"
#include "shard/embedding/plan.h"
#include "toys.h"

/* With 8 ranks, each has a batch of B, and a node has L of them. */
enum { B = 64, L = 4, D = 16, IDS = 6, ROWS = 8000 };

/* (4 + 1) x 16 below, and (16 + 1 product + 1) x 1 above, with one table. */
enum { DENSE_PARAMETERS = 80 + 18 };

#define TABLE(rest) "{'rows': 8000, 'dim': 16, 'ids_per_sample': 6, " rest "}"
#define SHARDED(type) TABLE("'sharding': '" type "'")

static const char every_type[] =
    "{'rows': 8000, 'dim': 16, 'sharding': 'table_wise'},"
    "{'rows': 8001, 'dim': 16, 'sharding': 'row_wise'},"
    "{'rows': 8000, 'dim': 16, 'sharding': 'table_row_wise'},"
    "{'rows': 8000, 'dim': 16, 'sharding': 'data_parallel'},"
    "{'rows': 8000, 'dim': 16, 'sharding': 'column_wise', 'min_partition': 4},"
    "{'rows': 8000, 'dim': 16, 'sharding': 'table_column_wise', 'min_partition': 8},"
    "{'rows': 8000, 'dim': 16, 'sharding': 'grid_shard', 'min_partition': 8, 'weighted': true},"
    "{'rows': 5, 'dim': 16, 'sharding': 'row_wise', 'pooled': false}";

static void write_job(const char *tables)
{
    write_json("job.json",
               "{'model': {'kind': 'dlrm', 'dense_features': 4, 'bottom_mlp': [16], 'top_mlp': [1],"
               "'tables': [%s]}, 'global_batch': 512, 'parallel': {'dp': 8, 'node_group_size': 4}}",
               tables);
}

static SimExperiment *load_job(const char *tables, const char *settings)
{
    write_job(tables);
    return load_experiment("job.json%s%s", *settings != '\0' ? " " : "", settings);
}

/* The larger of what @rank sends and receives, over its operations whose names end so. */
static double sum_bytes(const SimExperiment *experiment, guint rank, const char *ending,
                        const char *axis, SimCollective collective)
{
    double size_bytes = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
         sim_cursor_next(&at);) {
        const SimOp *op = at.op;
        if (op->kind == SIM_OP_COLLECTIVE && op->collective == collective &&
            g_str_has_suffix(op->name, ending) &&
            g_str_equal(sim_program_slot(at.program, op->messages->slot)->axis, axis))
            size_bytes += (double)(op->own_bytes > 0 ? op->own_bytes : op->messages->size_bytes);
    }
    return size_bytes;
}

#define OWNED TABLE("'sharding': 'table_wise', 'ranks': [3]")
#define HALVES TABLE("'sharding': 'column_wise', 'min_partition': 8, 'ranks': [3, 5]")
#define ON_NODE TABLE("'sharding': 'table_row_wise', 'hosts': [1]")
#define GRID TABLE("'sharding': 'grid_shard', 'min_partition': 8")
#define SEQUENCE TABLE("'sharding': 'row_wise', 'pooled': false")

static const struct {
    const char *table, *ending, *axis;
    guint rank;
    SimCollective collective;
    double size_bytes;
} messages[] = {
    {OWNED, "ids", "shard", 3, SIM_ALL_TO_ALL, 8 * B *IDS * 8},
    {OWNED, "ids", "shard", 0, SIM_ALL_TO_ALL, 8 * B *IDS},
    {OWNED, "lengths", "shard", 3, SIM_ALL_TO_ALL, 8 * B * 4},
    {OWNED, "output_dist", "shard", 3, SIM_ALL_TO_ALL, 2 * 8 * B *D * 4},
    {OWNED, "output_dist", "shard", 0, SIM_ALL_TO_ALL, 2 * B *D * 4},
    {HALVES, "ids", "shard", 0, SIM_ALL_TO_ALL, 2 * B *IDS * 8},
    {HALVES, "output_dist", "shard", 5, SIM_ALL_TO_ALL, 8 * B *D * 4},
    {SHARDED("row_wise"), "ids", "shard", 0, SIM_ALL_TO_ALL, 8 * B *IDS},
    {SHARDED("row_wise"), "output_dist", "shard", 0, SIM_REDUCE_SCATTER, 8 * B *D * 4},
    {SHARDED("row_wise"), "output_dist", "shard", 0, SIM_ALL_GATHER, 8 * B *D * 4},
    {ON_NODE, "ids", "shard", 4, SIM_ALL_TO_ALL, 8.0 / L *B *IDS * 8},
    {ON_NODE, "output_dist", "intra", 4, SIM_REDUCE_SCATTER, 8 * B *D * 4},
    {ON_NODE, "output_dist", "intra", 0, SIM_REDUCE_SCATTER, 0},
    {ON_NODE, "output_dist", "cross", 4, SIM_ALL_TO_ALL, 2 * 8.0 / L *B *D * 4},
    {GRID, "output_dist", "intra", 0, SIM_ALL_GATHER, 8 * B *(D / 2.0) * 4},
    {SEQUENCE, "output_dist", "shard", 0, SIM_ALL_TO_ALL, 2 * B *IDS *D * 4},
    {TABLE("'sharding': 'row_wise', 'weighted': true"), "weights", "shard", 0, SIM_ALL_TO_ALL,
     4 * B *IDS},
    {SHARDED("data_parallel"), "", "shard", 0, SIM_ALL_TO_ALL, 0},
    {SHARDED("data_parallel"), "", "dp", 0, SIM_ALL_REDUCE, (DENSE_PARAMETERS + ROWS * D) * 4},
    {OWNED, "", "dp", 3, SIM_ALL_REDUCE, DENSE_PARAMETERS * 4},
};

START_TEST(test_messages_have_torchrecs_sizes)
{
    g_autoptr(SimExperiment) experiment = load_job(messages[_i].table, "");
    ck_assert_double_eq(sum_bytes(experiment, messages[_i].rank, messages[_i].ending,
                                  messages[_i].axis, messages[_i].collective),
                        messages[_i].size_bytes);
}
END_TEST

static const struct {
    const char *settings;
    double elements; /* for each row of the local shard */
} syncs[] = {
    {"", D + 1},
    {"parallel.include_optimizer_state=false", D},
    {"embeddings.optimizer=adagrad", 2 * D},
    {"embeddings.optimizer=sgd embeddings.dtype=fp16", D / 2.0},
    {"parallel.sync_interval=10", (D + 1) / 10.0},
    {"parallel.sync_interval=0", 0},
};

START_TEST(test_replicas_average_whole_shards)
{
    g_autofree char *settings =
        g_strchomp(g_strconcat("parallel.sharding_group_size=4 ", syncs[_i].settings, NULL));
    g_autoptr(SimExperiment) experiment = load_job(SHARDED("row_wise"), settings);
    assert_close(traffic_of(experiment, 0, "replicate", "all_reduce").size_bytes,
                 ROWS / 4.0 * syncs[_i].elements * 4, 1e-12);
    ck_assert_uint_eq(traffic_of(experiment, 0, "dp", "all_reduce").group_size, 8);
}
END_TEST

static const SimKernel *find_kernel(const SimExperiment *experiment, const char *ending)
{
    SimCursor at = {.program = sim_schedule_program(experiment->schedule, 3)};
    while (sim_cursor_next(&at)) {
        if (g_str_has_suffix(at.op->name, ending))
            return &at.op->kernel;
    }
    ck_abort_msg("there is no %s", ending);
}

/* Among 10^10 rows, every id has a row of its own. */
START_TEST(test_a_table_costs_memory_for_all_rows_and_time_for_touched_ones)
{
    g_autoptr(SimExperiment) experiment = load_job(
        "{'rows': 1e10, 'dim': 16, 'ids_per_sample': 6, 'sharding': 'table_wise', 'ranks': [3]}",
        "");
    const gint64 bags = (gint64)8 * B;
    const gint64 ids = bags * IDS;
    ck_assert_int_eq(find_kernel(experiment, "lookup")->traffic_bytes,
                     bags * (4 + D * 4) + ids * (8 + D * 4));
    ck_assert_int_eq(find_kernel(experiment, "fused update")->traffic_bytes,
                     bags * 4 + ids * (8 + D * 4 + 2 * (D + 1) * 4));

    SimMemoryPeak peak = sim_find_memory_peak(sim_schedule_program(experiment->schedule, 3));
    ck_assert_double_eq(peak.kind_bytes[SIM_MEMORY_WEIGHTS], (1e10 * D + DENSE_PARAMETERS) * 4);
    ck_assert_double_eq(peak.kind_bytes[SIM_MEMORY_OPTIMIZER], (1e10 + 2 * DENSE_PARAMETERS) * 4);
    ck_assert_double_eq(peak.kind_bytes[SIM_MEMORY_GRADIENTS], DENSE_PARAMETERS * 4);
    ck_assert_uint_eq(experiment->schedule->programs->len, 2);
}
END_TEST

/* The cross network is 32 wide: each layer has V, W and a bias. */
START_TEST(test_parameters_of_both_interactions)
{
    g_autoptr(SimExperiment) dot = load_job(OWNED, "");
    g_autoptr(SimExperiment) dcn =
        load_job(OWNED, "model.interaction=dcn model.dcn_num_layers=3 model.dcn_low_rank_dim=8");
    ck_assert_int_eq(dot->model->n_parameters, ROWS * D + DENSE_PARAMETERS);
    ck_assert_int_eq(dcn->model->n_parameters, ROWS * D + 80 + 3 * (2 * 32 * 8 + 32) + 33);
}
END_TEST

static const char *const layouts[] = {
    "",
    "overlap.input_dist=false model.interaction=dcn buckets.size=100",
    "parallel.dp=32 parallel.sharding_group_size=8",
    "parallel.dp=32 parallel.sharding_group_size=16 parallel.use_inter_host_allreduce=true",
    "parallel.sharding_group_size=1 parallel.node_group_size=1",
    "parallel.dp=1 parallel.node_group_size=1",
};

START_TEST(test_every_sharding_checks_and_folds_exactly)
{
    g_autoptr(SimExperiment) experiment = load_job(every_type, layouts[_i]);
    g_autoptr(GError) error = NULL;
    sim_schedule_check(experiment->schedule, &error);
    assert_no_error(error);
    g_autoptr(SimTimeline) folded = simulate(experiment, FALSE);
    g_autoptr(SimTimeline) whole = simulate(experiment, TRUE);
    assert_close(folded->step_s, whole->step_s, 1e-9);
}
END_TEST

static double step_s(const char *settings)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("source/workloads/dlrm-2d-h100.json %s", settings);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    return timeline->step_s;
}

START_TEST(test_the_pipeline_hides_input_and_2d_wins_only_at_scale)
{
    ck_assert_double_lt(step_s("overlap.input_dist=true"), step_s("overlap.input_dist=false"));
    ck_assert_double_lt(
        step_s("parallel.dp=64 global_batch=131072 parallel.sharding_group_size=64"),
        step_s("parallel.dp=64 global_batch=131072 parallel.sharding_group_size=8"));
    ck_assert_double_gt(
        step_s("parallel.dp=1024 global_batch=2097152 parallel.sharding_group_size=1024"),
        step_s("parallel.dp=1024 global_batch=2097152 parallel.sharding_group_size=128"));
}
END_TEST

static double step_with(const char *options)
{
    g_autoptr(cJSON) result = run_for_json("run job.json %s", options);
    return json_number(result, "step_s");
}

/* A rank's B samples at 640 a second take 0.1 s: beside the step, or before it. */
START_TEST(test_data_loader_sets_the_pace)
{
    write_job(SHARDED("table_wise"));
    double free_s = step_with("");
    assert_close(step_with("--set data_loader.samples_per_s=640"), 0.1, 1e-9);
    assert_close(step_with("--set data_loader.samples_per_s=640 --engine simgrid"), 0.1, 1e-6);
    assert_close(step_with("--set data_loader.samples_per_s=1e9"), free_s, 1e-9);
    assert_close(step_with("--set data_loader.samples_per_s=640 --set data_loader.overlap=false"),
                 0.1 + free_s, 1e-9);
}
END_TEST

START_TEST(test_planner_spreads_equal_tables_evenly)
{
    g_autoptr(SimExperiment) experiment = load_job("{'rows': 1e7, 'dim': 16, 'count': 24}", "");
    ck_assert_uint_eq(experiment->schedule->programs->len, 1);
    ck_assert_int_eq(sim_embedding_cut(experiment->placing.embeddings, 0)->sharding,
                     SIM_TABLE_WISE);
}
END_TEST

static const struct {
    const char *tables;
    gboolean fits;
} crowds[] = {
    {"{'rows': 6e9, 'dim': 16}", TRUE},              /* 408 GB, on 8 devices of 85 */
    {"{'rows': 6e8, 'dim': 16, 'count': 12}", TRUE}, /* two of 41 GB do not fit on one */
    {"{'rows': 1e9, 'dim': 16, 'count': 7}, {'rows': 1e6, 'dim': 16, 'ids_per_sample': 900,"
     "'count': 30}",
     TRUE},
    {"{'rows': 2e10, 'dim': 16}", FALSE},
};

START_TEST(test_planner_respects_memory)
{
    write_job(crowds[_i].tables);
    g_autoptr(cJSON) root = run_for_json("memory job.json");
    g_autofree char *notes = cJSON_Print(json_at(root, "warnings"));
    ck_assert_int_eq(cJSON_IsTrue(json_at(root, "fits")), crowds[_i].fits);
    ck_assert_int_eq(strstr(notes, "no plan was found") == NULL, crowds[_i].fits);
}
END_TEST

static const struct {
    const char *table, *placements;
} placements[] = {
    {SHARDED("table_wise"), "Replicate(), Replicate()"},
    {SHARDED("row_wise"), "Replicate(), Shard(0)"},
    {SHARDED("column_wise"), "Replicate(), Shard(1)"},
    {SHARDED("table_row_wise"), "Replicate(), Shard(1)"},
    {SHARDED("grid_shard"), "Replicate(), Shard(1)"},
};

START_TEST(test_plan_shows_dtensor_placements)
{
    write_job(placements[_i].table);
    g_autoptr(Outcome) outcome = run_program("run job.json --set parallel.sharding_group_size=4");
    assert_contains(outcome->out, placements[_i].placements);
    g_autoptr(cJSON) flat = run_for_json("run job.json");
    const cJSON *list = json_at(json_at(flat, "embedding_plan.tables")->child, "placements");
    ck_assert_int_eq(cJSON_GetArraySize(list), 1);
    ck_assert(g_str_has_suffix(placements[_i].placements, list->child->valuestring));
}
END_TEST

static const struct {
    const char *tables, *options, *message;
} refusals[] = {
    {TABLE("'pooled': false, 'sharding': 'table_row_wise'"), "", "tables[0].sharding: an Embed"},
    {TABLE("'pooled': false, 'sharding': 'grid_shard'"), "", "has no grid_shard"},
    {TABLE("'pooled': false, 'weighted': true"), "", "only a pooled table"},
    {OWNED ", {'rows': 9, 'dim': 6, 'sharding': 'row_wise'}", "", "tables[1].dim"},
    {TABLE("'shardng': 'row_wise'"), "", "did you mean model.tables[0].sharding"},
    {"{'dim': 8}", "", "job.json: model.tables[0].rows: missing"},
    {"7", "", "give an object"},
    {"", "", "give the whole list"},
    {TABLE("'name': 'a'") "," TABLE("'name': 'a'"), "", "two tables"},
    {TABLE("'ranks': [1]"), "", "needs the sharding"},
    {TABLE("'sharding': 'table_wise', 'ranks': [1, 2]"), "", "give 1,"},
    {TABLE("'sharding': 'table_wise', 'ranks': [8]"), "", "outside the sharding group"},
    {TABLE("'sharding': 'table_column_wise', 'min_partition': 8, 'ranks': [3, 4]"), "", "one node"},
    {"{'rows': 1e12, 'dim': 65536}", "", "over the limit"},
    {"{'rows': 9, 'dim': 4096, 'ids_per_sample': 1e6, 'sharding': 'row_wise'}",
     " --set global_batch=1e9", "too large"},
    {OWNED, " --set parallel.sharding_group_size=3", "does not divide"},
    {OWNED, " --set global_batch=100", "do not divide"},
    {OWNED, " --set parallel.tp=2", "does not apply to a DLRM"},
    {OWNED, " --set model.top_mlp=[]", "1 to 64 widths"},
    {OWNED, " --set precision=fp8", "not modelled"},
};

START_TEST(test_bad_input_is_refused)
{
    write_job(refusals[_i].tables);
    g_autoptr(Outcome) outcome = run_program("memory job.json%s", refusals[_i].options);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, refusals[_i].message);
}
END_TEST

START_TEST(test_a_transformer_refuses_a_dlrms_keys)
{
    g_autoptr(Outcome) outcome =
        run_program("run source/workloads/tiny-cpu.json --set parallel.sharding_group_size=2");
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, "belongs to a DLRM");
}
END_TEST

START_TEST(test_resolved_workload_gives_the_same_step)
{
    write_job(every_type);
    g_autoptr(Outcome) resolved = run_program("run job.json --resolved");
    write_file("resolved.json", "%s", resolved->out);
    g_autoptr(cJSON) first = run_for_json("run job.json");
    g_autoptr(cJSON) second = run_for_json("run resolved.json");
    ck_assert_double_eq(json_number(first, "step_s"), json_number(second, "step_s"));
}
END_TEST

void add_dlrm_tests(TCase *tests)
{
    add_table_test(tests, test_messages_have_torchrecs_sizes, messages);
    add_table_test(tests, test_replicas_average_whole_shards, syncs);
    tcase_add_test(tests, test_a_table_costs_memory_for_all_rows_and_time_for_touched_ones);
    tcase_add_test(tests, test_parameters_of_both_interactions);
    add_table_test(tests, test_every_sharding_checks_and_folds_exactly, layouts);
    tcase_add_test(tests, test_the_pipeline_hides_input_and_2d_wins_only_at_scale);
    tcase_add_test(tests, test_data_loader_sets_the_pace);
    tcase_add_test(tests, test_planner_spreads_equal_tables_evenly);
    add_table_test(tests, test_planner_respects_memory, crowds);
    add_table_test(tests, test_plan_shows_dtensor_placements, placements);
    add_table_test(tests, test_bad_input_is_refused, refusals);
    tcase_add_test(tests, test_a_transformer_refuses_a_dlrms_keys);
    tcase_add_test(tests, test_resolved_workload_gives_the_same_step);
}
