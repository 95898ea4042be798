/* Context parallelism, against closed forms. */
#include "plan/memory.h"
#include "toys.h"

#define LONG_TOY TOY_MODEL "framework=pytorch model.kv_heads=4 seq=4096 global_batch=1 "

/* Of one rank's 1,024 tokens, in bf16. */
static const double query_bytes = 1024 * 256 * 2;
static const double kv_bytes = 2 * 1024 * 128 * 2;

static const char *const exchanges[] = {"ring", "all-to-all", "all-gather"};

START_TEST(test_ring_sends_keys_round_once_forward_and_with_gradients_backward)
{
    g_autoptr(SimExperiment) experiment = load_experiment(LONG_TOY "parallel.cp=4");
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "sendrecv").size_bytes,
                        4 * (4 - 1) * (1 + 2) * kv_bytes);
    SimTraffic gradients = traffic_of(experiment, 0, "dp", "all_reduce");
    ck_assert_uint_eq(gradients.group_size, 4);
    ck_assert_double_eq(gradients.size_bytes, 2 * (double)experiment->model->n_parameters);
}
END_TEST

START_TEST(test_all_to_all_trades_each_of_four_tensors_both_ways)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LONG_TOY "parallel.cp=4 parallel.cp_exchange=all-to-all");
    SimTraffic traffic = traffic_of(experiment, 0, "cp", "all_to_all");
    ck_assert_double_eq(traffic.count, 4 * 2 * 4);
    ck_assert_double_eq(traffic.size_bytes, 4 * 2 * (2 * query_bytes + kv_bytes));
}
END_TEST

START_TEST(test_all_gather_fetches_keys_in_both_passes_and_scatters_their_gradients)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LONG_TOY "parallel.cp=4 parallel.cp_exchange=all-gather");
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "all_gather").size_bytes,
                        4 * 2 * 4 * kv_bytes);
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "reduce_scatter").size_bytes,
                        4 * 4 * kv_bytes);
}
END_TEST

START_TEST(test_tensor_parallel_traffic_stays_inside_each_part)
{
    g_autoptr(SimExperiment) both =
        load_experiment(LONG_TOY "parallel.tp=2 parallel.sequence_parallel=true parallel.cp=4");
    g_autoptr(SimExperiment) part =
        load_experiment(LONG_TOY "parallel.tp=2 parallel.sequence_parallel=true seq=1024");
    ck_assert_double_eq(traffic_of(both, 0, "tp", "all_gather").size_bytes,
                        traffic_of(part, 0, "tp", "all_gather").size_bytes);
    ck_assert_double_eq(traffic_of(both, 0, "cp", "all_gather").count, 0);
}
END_TEST

static double free_step_s(const char *words)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment =
        load_experiment(LONG_TOY "platform.name=free.json habits.launch_time=0 %s", words);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    return timeline->step_s;
}

START_TEST(test_work_is_divided_evenly_under_any_mask)
{
    const char *window = _i % 2 == 0 ? "" : "model.sliding_window=1500";
    g_autofree char *words =
        g_strdup_printf("%s parallel.cp=4 parallel.cp_exchange=%s", window, exchanges[_i / 2]);
    assert_close(free_step_s(words), free_step_s(window) / 4, 2e-3);
}
END_TEST

/* Rank 0 of 4 holds what one device would for a quarter of the sequence. */
START_TEST(test_ring_saves_no_more_than_its_own_tokens)
{
    g_autoptr(SimExperiment) ring = load_experiment(LONG_TOY "parallel.cp=4");
    g_autoptr(SimExperiment) part = load_experiment(LONG_TOY "seq=1024");
    ck_assert_double_eq(
        sim_find_memory_peak(sim_schedule_program(ring->schedule, 0)).most_activation_bytes,
        sim_find_memory_peak(sim_schedule_program(part->schedule, 0)).most_activation_bytes);
}
END_TEST

void add_context_tests(TCase *tests)
{
    tcase_add_test(tests, test_ring_sends_keys_round_once_forward_and_with_gradients_backward);
    tcase_add_test(tests, test_all_to_all_trades_each_of_four_tensors_both_ways);
    tcase_add_test(tests, test_all_gather_fetches_keys_in_both_passes_and_scatters_their_gradients);
    tcase_add_loop_test(tests, test_work_is_divided_evenly_under_any_mask, 0,
                        2 * G_N_ELEMENTS(exchanges));
    tcase_add_test(tests, test_tensor_parallel_traffic_stays_inside_each_part);
    tcase_add_test(tests, test_ring_saves_no_more_than_its_own_tokens);
}
