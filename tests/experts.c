/* Mixtures of experts, against closed forms. The toy has 4 layers of width 256, and 64 tokens. */
#include "plan/memory.h"
#include "study/breakdown.h"
#include "toys.h"

#define EXPERTS                                                                                    \
    TOY_MODEL "framework=pytorch model.experts=8 model.top_k=2 model.expert_ffn=512 "              \
              "parallel.dp=8 global_batch=8 "

static const double routed_bytes = 64 * 2 * 256 * 2; /* tokens x top_k x hidden, in bf16 */
static const double expert_elements = 3.0 * 256 * 512;

static const struct {
    const char *words;
    double load;
} loads[] = {
    {"", 1},
    {"model.capacity_factor=1.25", 1.25},
    /* Two of its all-to-alls fill the busiest rank, and two bring back its own tokens. */
    {"moe.imbalance=1.5", (1.5 + 1) / 2},
    {"moe.imbalance=2 model.capacity_factor=1.25 moe.pad_to_capacity=false", (1.25 + 1) / 2},
    {"model.capacity_factor=2 moe.pad_to_capacity=false", 1},
};

START_TEST(test_a_layer_makes_four_all_to_alls_of_its_routed_tokens)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(EXPERTS "parallel.ep=4 model.dense_layers=1 %s", loads[_i].words);
    SimTraffic traffic = traffic_of(experiment, 0, "ep", "all_to_all");
    ck_assert_double_eq(traffic.count, 4 * 3);
    ck_assert_uint_eq(traffic.group_size, 4);
    ck_assert_double_eq(traffic.size_bytes, 4 * 3 * routed_bytes * loads[_i].load);
}
END_TEST

START_TEST(test_expert_tp_gathers_and_scatters_once_each_way)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(EXPERTS "parallel.ep=2 parallel.expert_tp=2");
    ck_assert_double_eq(traffic_of(experiment, 0, "expert_tp", "all_gather").size_bytes,
                        4 * 2 * (2 * routed_bytes));
    ck_assert_double_eq(traffic_of(experiment, 0, "expert_tp", "reduce_scatter").size_bytes,
                        4 * 2 * (2 * routed_bytes));
}
END_TEST

/* Every rank's tokens go to every rank, once each way; so do their 8 scores, one way in a pass. */
START_TEST(test_all_gather_dispatcher_sends_tokens_unsorted)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(EXPERTS "parallel.ep=4 moe.dispatcher=all-gather");
    ck_assert_double_eq(traffic_of(experiment, 0, "ep", "all_to_all").count, 0);
    ck_assert_double_eq(traffic_of(experiment, 0, "ep", "all_gather").size_bytes,
                        4 * (4 * 64) * (2 * 256 + 8) * 2);
}
END_TEST

START_TEST(test_experts_are_reduced_only_among_their_copies)
{
    g_autoptr(SimExperiment) experiment = load_experiment(EXPERTS "parallel.ep=4");
    SimTraffic experts = traffic_of(experiment, 0, "expert_dp", "all_reduce");
    ck_assert_uint_eq(experts.group_size, 2);
    ck_assert_double_eq(experts.size_bytes, 4 * 2 * expert_elements * 2);

    double dense_elements = (double)experiment->model->n_parameters - 4 * 8 * expert_elements;
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_reduce").size_bytes,
                        dense_elements * 2);
    ck_assert_double_eq(sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0))
                            .kind_bytes[SIM_MEMORY_WEIGHTS],
                        dense_elements * 2 + experts.size_bytes);
}
END_TEST

/* On a device that only counts arithmetic, the MFU of an even routing is 1. */
START_TEST(test_tokens_pay_only_for_their_own_experts)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment =
        load_experiment(EXPERTS "platform.name=free.json habits.launch_time=0 parallel.ep=%d seq=4 "
                                "model.shared_expert_ffn=256",
                        _i);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    double layer = 4 * 256 * 256 + 256 * 8 + 2 * expert_elements + 3 * 256 * 256;
    assert_close(timeline->step_s, 6 * 4 * (4 * layer + 256 * 1024) / 1e12, 2e-3);
    g_autoptr(SimBreakdown) breakdown = sim_break_down(experiment, timeline);
    assert_close(breakdown->mfu, 1, 2e-3);
}
END_TEST

static double exposed_ep_s(const char *schedule)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        EXPERTS "model.hidden=4096 model.expert_ffn=4096 seq=4096 parallel.ep=8 parallel.pp=2 "
                "global_batch=512 parallel.schedule=%s",
        schedule);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    g_autoptr(SimBreakdown) breakdown = sim_break_down(experiment, timeline);
    return sim_json_number(breakdown->exposed, "ep", NAN);
}

START_TEST(test_dualpipe_hides_all_to_alls_behind_the_other_pass)
{
    ck_assert_double_lt(exposed_ep_s("dualpipev"), exposed_ep_s("zbv") / 2);
}
END_TEST

void add_expert_tests(TCase *tests)
{
    add_table_test(tests, test_a_layer_makes_four_all_to_alls_of_its_routed_tokens, loads);
    tcase_add_test(tests, test_expert_tp_gathers_and_scatters_once_each_way);
    tcase_add_test(tests, test_all_gather_dispatcher_sends_tokens_unsorted);
    tcase_add_test(tests, test_experts_are_reduced_only_among_their_copies);
    tcase_add_loop_test(tests, test_tokens_pay_only_for_their_own_experts, 1, 3);
    tcase_add_test(tests, test_dualpipe_hides_all_to_alls_behind_the_other_pass);
}
