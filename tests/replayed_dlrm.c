/* A DLRM replays on the CPU as it is simulated. */
#include <glib/gstdio.h>

#include "support.h"

static void write_job(void)
{
    write_json(
        "job.json",
        "{'model': {'kind': 'dlrm', 'dense_features': 13, 'bottom_mlp': [64, 32], 'top_mlp': [64, "
        "1],"
        "'tables': ["
        "{'rows': 5000, 'dim': 32, 'ids_per_sample': 3, 'sharding': 'table_wise'},"
        "{'rows': 5001, 'dim': 32, 'ids_per_sample': 0.5, 'sharding': 'row_wise'},"
        "{'rows': 3, 'dim': 12, 'sharding': 'row_wise'},"
        "{'rows': 900, 'dim': 64, 'min_partition': 16, 'sharding': 'column_wise', 'weighted': "
        "true},"
        "{'rows': 900, 'dim': 32, 'ids_per_sample': 8, 'sharding': 'table_row_wise'},"
        "{'rows': 900, 'dim': 32, 'min_partition': 16, 'sharding': 'table_column_wise'},"
        "{'rows': 900, 'dim': 32, 'min_partition': 16, 'sharding': 'grid_shard'},"
        "{'rows': 900, 'dim': 32, 'ids_per_sample': 5, 'pooled': false, 'sharding': 'table_wise'},"
        "{'rows': 3, 'dim': 32, 'ids_per_sample': 5, 'pooled': false, 'sharding': 'row_wise'},"
        "{'rows': 50, 'dim': 32, 'sharding': 'data_parallel'}, {'rows': 700, 'dim': 32}]},"
        "'global_batch': 512, 'parallel': {'dp': 4, 'node_group_size': 2}}");
}

static const struct {
    const char *sign; /* in the measured trace */
    const char *options;
} jobs[] = {
    {"uneven", "job.json"},
    {"sync optimizer", "job.json --set parallel.sharding_group_size=2"},
    {"cross W",
     "job.json --set parallel.sharding_group_size=2 --set parallel.use_inter_host_allreduce=true "
     "--set parallel.sync_interval=3 --set model.interaction=dcn --set model.dcn_low_rank_dim=16 "
     "--set overlap.input_dist=false --set embeddings.optimizer=adam --set optimizer=sgd"},
    {"embedding_bag", "source/workloads/tiny-dlrm-cpu.json"},
};

START_TEST(test_dlrm_replays_with_the_simulated_operations_and_memory)
{
    write_job();
    g_autoptr(cJSON) simulated =
        run_for_json("run %s --trace simulated.json --trace-ranks all", jobs[_i].options);
    g_autoptr(cJSON) measured = run_for_json(
        "replay %s --steps 2 --warmup 0 --keep-all --trace measured.json", jobs[_i].options);
    g_autoptr(cJSON) both = run_for_json("compare simulated.json measured.json");
    g_autofree char *trace = read_file("measured.json");

    assert_contains(trace, jobs[_i].sign);
    ck_assert(cJSON_IsTrue(json_at(both, "same_operations")));
    ck_assert(cJSON_Compare(json_at(simulated, "embedding_plan"),
                            json_at(measured, "embedding_plan"), TRUE));
    ck_assert_double_gt(json_number(measured, "payloads_checked"), 0);
    assert_close(json_number(measured, "memory.peak_bytes"),
                 json_number(simulated, "memory.peak_bytes"), 0.01);
}
END_TEST

/* A replay's all-reduce sums, which in place would double the tables at every step. */
START_TEST(test_synced_tables_stay_finite)
{
    cJSON_Delete(
        run_for_json("replay source/workloads/tiny-dlrm-cpu.json --set global_batch=2 --set "
                     "model.tables=[{\"rows\":500,\"dim\":64,\"sharding\":\"table_wise\"}] --set "
                     "parallel.sharding_group_size=1 --steps 140 --keep-all"));
}
END_TEST

START_TEST(test_dlrm_binds_in_the_types_of_a_gpu)
{
    g_autofree char *folder = g_path_get_dirname(built_program());
    g_autofree char *worker = g_build_filename(folder, "tests", "strict-worker", NULL);
    (void)g_unlink("strict");
    ck_assert_int_eq(symlink(worker, "strict"), 0);
    write_job();
    cJSON_Delete(
        run_for_json("replay job.json --set precision=bf16 --set embeddings.dtype=fp16 --set "
                     "embeddings.output_dtype=bf16 --steps 2 --keep-all --backend cuda --worker "
                     "./strict --solo 1"));
}
END_TEST

void add_replayed_dlrm_tests(TCase *tests)
{
    add_table_test(tests, test_dlrm_replays_with_the_simulated_operations_and_memory, jobs);
    tcase_add_test(tests, test_synced_tables_stay_finite);
    tcase_add_test(tests, test_dlrm_binds_in_the_types_of_a_gpu);
}
