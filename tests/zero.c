/* DeepSpeed's and Paddle's stages: their traffic and their states, against closed forms. */
#include "plan/memory.h"
#include "toys.h"

#define JOB "model=llama2-7b seq=128 parallel.dp=16 global_batch=48 "
#define DEEPSPEED JOB "framework=deepspeed habits.workspace=0 "
#define PADDLE JOB "framework=paddle "

enum { N = 16, M = 3 };     /* ranks and micro-batches */
#define ALL 6738415616.0    /* parameters */
#define NORMS (65 * 4096.0) /* of those, in small tensors */
#define LARGE (ALL - NORMS)

/* Bytes in a step, leaving out the gradient norm's 4. */
static const struct {
    const char *words;
    double all_reduce, reduce_scatter, reduce, all_gather, broadcast;
} stages[] = {
    {DEEPSPEED "parallel.zero=0", .all_reduce = 2 * ALL},
    {DEEPSPEED "parallel.zero=1", .all_reduce = 2 * ALL, .all_gather = 2 * ALL},
    {DEEPSPEED "parallel.zero=1 overlap.dp=true communication_data_type=fp32",
     .all_reduce = 4 * ALL, .all_gather = 2 * ALL},
    {DEEPSPEED "parallel.zero=2", .all_reduce = M * 2 * ALL, .all_gather = 2 * ALL},
    {DEEPSPEED "parallel.zero=2 zero_optimization.use_multi_rank_bucket_allreduce=false",
     .reduce = M * 2 * ALL, .all_gather = 2 * ALL},
    {DEEPSPEED "parallel.zero=3 zero_optimization.stage3_max_reuse_distance=0 "
               "zero_optimization.stage3_prefetch_bucket_size=0",
     .reduce_scatter = M * 2 * ALL, .all_gather = M * 4 * LARGE + 2 * NORMS},
    {DEEPSPEED "parallel.zero=3 zero_optimization.stage3_max_reuse_distance=2e10",
     .reduce_scatter = M * 2 * ALL, .all_gather = M * 2 * LARGE + 2 * NORMS},
    {DEEPSPEED "parallel.zero=3 zero_optimization.stage3_param_persistence_threshold=1e9 "
               "zero_optimization.reduce_scatter=false",
     .all_reduce = M * 2 * ALL, .all_gather = 2 * ALL},
    {PADDLE "parallel.zero=1", .reduce = 4 * ALL, .broadcast = 2 * ALL},
    {PADDLE "parallel.zero=1 paddle.tensor_fusion=true overlap.dp=true", .reduce = 4 * ALL,
     .broadcast = 2 * ALL},
    {PADDLE "parallel.zero=1 paddle.split_param=true", .reduce_scatter = 4 * ALL,
     .all_gather = 2 * ALL},
    {PADDLE "parallel.zero=3", .all_reduce = M * 4 * LARGE + 4 * NORMS,
     .all_gather = M * 4 * LARGE},
};

START_TEST(test_stage_moves_what_its_rules_say)
{
    g_autoptr(SimExperiment) experiment = load_experiment("%s", stages[_i].words);
    double norm_bytes = experiment->workload->parallel.zero > 0 ? 4 : 0;
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_reduce").size_bytes,
                        stages[_i].all_reduce + norm_bytes);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "reduce_scatter").size_bytes,
                        stages[_i].reduce_scatter);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "reduce").size_bytes, stages[_i].reduce);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_gather").size_bytes,
                        stages[_i].all_gather);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "broadcast").size_bytes,
                        stages[_i].broadcast);
}
END_TEST

/* With the default distance of 1e9, the last 5e8 parameters stay, to within a layer's 2e8. */
START_TEST(test_last_weights_stay_gathered_into_the_backward_pass)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        DEEPSPEED "parallel.zero=3 zero_optimization.stage3_prefetch_bucket_size=0");
    double kept =
        2 * LARGE - (traffic_of(experiment, 0, "dp", "all_gather").size_bytes / 2 - NORMS) / M;
    ck_assert_double_ge(kept, 5e8);
    ck_assert_double_le(kept, 7e8);
}
END_TEST

static SimMemoryPeak peak_of(const SimExperiment *experiment)
{
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
}

/* DeepSpeed's own estimate, once the bucket is small and the activations are gone. */
START_TEST(test_stage_2_peaks_with_the_fp32_gradients)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(DEEPSPEED "parallel.zero=2 zero_optimization.reduce_bucket_size=1e6");
    ck_assert_int_eq(peak_of(experiment).phase, SIM_PHASE_UPDATE);
    ck_assert_double_eq(peak_of(experiment).peak_bytes, 2 * ALL + 18 * ALL / N);
}
END_TEST

START_TEST(test_bucket_has_its_full_size_however_small_the_model)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY_MODEL
        "framework=deepspeed habits.workspace=0 parallel.zero=2 parallel.dp=2 global_batch=2 "
        "overlap.dp=%s",
        _i ? "true" : "false");
    ck_assert_double_eq(peak_of(experiment).kind_bytes[SIM_MEMORY_COMMUNICATION], (_i + 1) * 1e9);
}
END_TEST

/* Prefetching may pass the limit by a tensor, and holds one coalesced message twice. */
START_TEST(test_max_live_parameters_bounds_the_gathered_weights)
{
    double limit = 3e8 * _i;
    g_autoptr(SimExperiment) experiment = load_experiment(
        DEEPSPEED
        "parallel.zero=3 zero_optimization={\"stage3_max_live_parameters\":%g,"
        "\"stage3_max_reuse_distance\":0,\"reduce_bucket_size\":1.4e8,\"sub_group_size\":1e7}",
        limit);
    double gathered = peak_of(experiment).kind_bytes[SIM_MEMORY_COMMUNICATION] / 2 - 1.4e8;
    ck_assert_double_ge(gathered, limit - 1.4e8);
    ck_assert_double_le(gathered, limit + 2 * 1.4e8);
}
END_TEST

static double bytes_in_groups_of(const SimExperiment *experiment, const char *op, guint size)
{
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(experiment->schedule, 0));
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        if (g_str_equal(row->op, op) && row->group_size == size)
            return row->size_bytes;
    }
    return 0;
}

START_TEST(test_zero_plus_plus_crosses_nodes_once_and_in_fewer_bits)
{
    g_autoptr(SimExperiment) plain = load_experiment(DEEPSPEED "parallel.zero=3");
    g_autoptr(SimExperiment) experiment = load_experiment(
        DEEPSPEED "parallel.zero=3 zero_optimization={\"zero_hpz_partition_size\":8,"
                  "\"zero_quantized_weights\":true,\"zero_quantized_gradients\":true}");
    assert_close(bytes_in_groups_of(experiment, "all_gather", N), LARGE, 1e-3);
    assert_close(bytes_in_groups_of(experiment, "all_to_all", 8), M * LARGE / 2, 3e-3);
    assert_close(bytes_in_groups_of(experiment, "all_to_all", 2), M * LARGE / 2 / 8, 3e-3);
    ck_assert_double_eq(bytes_in_groups_of(experiment, "reduce_scatter", N), M * 2 * NORMS);
    ck_assert_double_eq(peak_of(experiment).resident_bytes - peak_of(plain).resident_bytes,
                        2 * LARGE / 8);
}
END_TEST

/* Of 128 ranks, one owns the whole embedding table. */
START_TEST(test_whole_tensors_leave_one_owner_fuller)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(PADDLE "parallel.zero=1 parallel.dp=128 global_batch=128");
    ck_assert_double_eq(peak_of(experiment).kind_bytes[SIM_MEMORY_OPTIMIZER], 12.0 * 32000 * 4096);
}
END_TEST

void add_zero_tests(TCase *tests)
{
    add_table_test(tests, test_stage_moves_what_its_rules_say, stages);
    tcase_add_test(tests, test_last_weights_stay_gathered_into_the_backward_pass);
    tcase_add_test(tests, test_stage_2_peaks_with_the_fp32_gradients);
    tcase_add_loop_test(tests, test_bucket_has_its_full_size_however_small_the_model, 0, 2);
    tcase_add_loop_test(tests, test_max_live_parameters_bounds_the_gathered_weights, 1, 4);
    tcase_add_test(tests, test_zero_plus_plus_crosses_nodes_once_and_in_fewer_bits);
    tcase_add_test(tests, test_whole_tensors_leave_one_owner_fuller);
}
