/* DeepEP and HybridEP: the copies of a token, the two legs, and the SMs. */
#include "toys.h"

/* One layer, whose tokens are 2,048 bytes each. */
#define LAYER                                                                                      \
    "model.layers=1 model.hidden=1024 model.heads=8 model.ffn=128 model.vocab=128 "                \
    "model.gated=true model.experts=64 model.top_k=8 seq=4096 framework=pytorch "                  \
    "habits.launch_time=0 "
#define ON_RAILS "platform.name=rails.json parallel.dp=32 parallel.ep=32 global_batch=32 "
#define IN_A_NODE "parallel.dp=8 parallel.ep=8 global_batch=8 "
#define DISPATCH "dispatch.all_to_all"

static const double n_tokens = 4096, token_bytes = 2048;

enum { FEW_EXPERTS = 8, N_RANKINGS = 40320 };

static void write_ranking(guint number, guint *experts)
{
    for (guint i = 0; i < FEW_EXPERTS; number /= ++i) {
        guint place = number % (i + 1);
        experts[i] = experts[place];
        experts[place] = i;
    }
}

/* As a router does it: the groups with the best scores first, and then the best experts in them. */
static guint choose_places(const SimExpertChoice *choice, const guint *ranking, guint n_places)
{
    guint group_size = FEW_EXPERTS / (guint)choice->groups;
    guint groups = 0;
    for (guint i = 0; __builtin_popcount(groups) < choice->top_groups; i++)
        groups |= 1U << ranking[i] / group_size;
    guint places = 0;
    for (guint i = 0, n_chosen = 0; n_chosen < choice->top_k; i++) {
        if (groups >> ranking[i] / group_size & 1) {
            places |= 1U << ranking[i] * n_places / FEW_EXPERTS;
            n_chosen++;
        }
    }
    return places;
}

static const SimExpertChoice few_choices[] = {
    {FEW_EXPERTS, 3, 1, 1, FALSE}, {FEW_EXPERTS, 3, 4, 2, FALSE}, {FEW_EXPERTS, 4, 4, 3, FALSE},
    {FEW_EXPERTS, 3, 2, 1, FALSE}, {FEW_EXPERTS, 2, 4, 3, FALSE}, {FEW_EXPERTS, 6, 4, 3, FALSE},
    {FEW_EXPERTS, 1, 1, 1, FALSE},
};

START_TEST(test_copies_are_the_mean_over_every_ranking_of_the_scores)
{
    for (guint n_places = 1; n_places <= FEW_EXPERTS; n_places *= 2) {
        double n_copies = 0;
        for (guint number = 0; number < N_RANKINGS; number++) {
            guint ranking[FEW_EXPERTS] = {0};
            write_ranking(number, ranking);
            n_copies += __builtin_popcount(choose_places(&few_choices[_i], ranking, n_places));
        }
        assert_close(sim_count_token_copies(&few_choices[_i], n_places), n_copies / N_RANKINGS,
                     1e-9);
    }
}
END_TEST

START_TEST(test_copies_in_turn_are_the_mean_over_a_round_of_tokens)
{
    enum { N_EXPERTS = 24 };
    SimExpertChoice choice = {N_EXPERTS, _i, .is_in_turn = TRUE};
    for (guint n_places = 2; n_places <= 8; n_places *= 2) {
        double n_copies = 0;
        for (guint token = 0; token < N_EXPERTS; token++) {
            guint places = 0;
            for (guint i = 0; i < choice.top_k; i++)
                places |= 1U << (token * choice.top_k + i) % N_EXPERTS * n_places / N_EXPERTS;
            n_copies += __builtin_popcount(places);
        }
        assert_close(sim_count_token_copies(&choice, n_places), n_copies / N_EXPERTS, 1e-9);
    }
}
END_TEST

/* n (1 - C(E - E/n, k) / C(E, k)), for 8 of @n_experts. */
static double count_copies(double n_experts, double n_places)
{
    double n_others = n_experts - n_experts / n_places;
    return n_places * (1 - exp(lgamma(n_others + 1) - lgamma(n_others - 7) - lgamma(n_experts + 1) +
                               lgamma(n_experts - 7)));
}

/* On 4 nodes of 8 ranks. A token's experts lie among so many, on so many nodes. */
static const struct {
    const char *words;
    double n_experts, n_nodes;
    gboolean is_in_turn;
} routings[] = {
    {"moe.dispatcher=deepep", 64, 4, FALSE},
    {"moe.dispatcher=deepepv2", 64, 4, FALSE},
    {"moe.dispatcher=hybridep", 64, 4, FALSE},
    {"moe.dispatcher=deepep model.expert_groups=4 model.top_groups=1", 16, 1, FALSE},
    {"moe.dispatcher=deepep moe.balanced=true habits.balances_in_turn=true", 8, 1, TRUE},
};

START_TEST(test_the_network_carries_a_copy_for_each_other_node)
{
    write_rails(1e15);
    g_autoptr(SimExperiment) experiment = load_experiment(LAYER ON_RAILS "%s", routings[_i].words);
    double n_nodes = routings[_i].n_nodes;
    double n_copies = n_nodes > 1 ? count_copies(routings[_i].n_experts, n_nodes) : 1;
    double time_s = n_tokens * token_bytes * n_copies * 3 / 4 / LINK_BYTES_PER_S;
    /* The share that crosses is kept in whole percents. */
    assert_close(find_duration_s(experiment, DISPATCH), time_s, 0.03);
    assert_close(find_duration_s(experiment, "combine.all_to_all"), time_s, 0.03);
}
END_TEST

START_TEST(test_the_switch_carries_a_copy_for_each_other_rank)
{
    write_rails(1e9);
    g_autoptr(SimExperiment) experiment = load_experiment(LAYER ON_RAILS "%s", routings[_i].words);
    double n_experts = routings[_i].n_experts;
    double n_copies =
        routings[_i].is_in_turn ? n_experts / 2 : count_copies(n_experts, n_experts / 2);
    double size_bytes = n_tokens * token_bytes * n_copies;
    assert_close(find_op(experiment, 0, DISPATCH)->messages->size_bytes, size_bytes, 2e-3);
    assert_close(find_duration_s(experiment, DISPATCH), size_bytes * 7 / 8 / 1e9, 2e-3);
}
END_TEST

/* The switch carries the busiest rank's load, but a node's NICs share that of all its ranks. */
static const struct {
    const char *words;
    double rank_load, node_load;
} loads[] = {
    {"moe.imbalance=1.5", 1.5, 1},
    {"moe.expert_tokens=[6,4,4,2,1,1,1,1,1,1,1,1,1,1,1,1,2,2,2,2,2,2,2,2,2,2,3,3,3,3,2,2]", 3,
     1.25},
};

START_TEST(test_each_leg_takes_the_load_of_its_own_busiest_end)
{
    const char *job =
        LAYER ON_RAILS "moe.dispatcher=deepep model.experts=32 platform.device.host_devices=8";
    double copy_bytes = n_tokens * token_bytes;
    write_rails(1e15);
    g_autoptr(SimExperiment) slow_network = load_experiment("%s %s", job, loads[_i].words);
    assert_close(find_duration_s(slow_network, DISPATCH),
                 loads[_i].node_load * copy_bytes * count_copies(32, 4) * 3 / 4 / LINK_BYTES_PER_S,
                 0.03);
    write_rails(1e9);
    g_autoptr(SimExperiment) slow_switch = load_experiment("%s %s", job, loads[_i].words);
    assert_close(find_duration_s(slow_switch, DISPATCH),
                 loads[_i].rank_load * copy_bytes * 8 * 7 / 8 / 1e9, 2e-3);
}
END_TEST

/* A byte for each element and four for each 128, to the experts; the way back is in bf16. */
START_TEST(test_fp8_shrinks_only_what_goes_to_the_experts)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        LAYER IN_A_NODE "moe.dispatcher=deepep precision=fp8 fp8_parts=[\"dispatch\"]");
    double n_elements = n_tokens * 1024 * count_copies(64, 8);
    assert_close(find_op(experiment, 0, DISPATCH)->messages->size_bytes, n_elements * 132 / 128,
                 2e-3);
    assert_close(traffic_of(experiment, 0, "ep", "all_to_all").size_bytes,
                 2 * n_elements * (132.0 / 128 + 2), 2e-3);
}
END_TEST

START_TEST(test_hybridep_gathers_a_byte_for_each_token_and_expert)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LAYER IN_A_NODE "moe.dispatcher=hybridep");
    ck_assert_double_eq(traffic_of(experiment, 0, "ep", "all_gather").size_bytes,
                        8 * n_tokens * 64);
}
END_TEST

/* Megatron adds the bias in fp32, and casts the sum back. */
START_TEST(test_biased_experts_return_as_many_bytes_as_they_took)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LAYER IN_A_NODE "framework=megatron model.bias=true");
    ck_assert_double_eq(traffic_of(experiment, 0, "ep", "all_to_all").size_bytes,
                        4 * 8 * n_tokens * token_bytes);
}
END_TEST

static const char *const libraries[] = {"deepep", "deepepv2", "hybridep"};

START_TEST(test_few_sms_bound_a_dispatch)
{
    write_free_platform();
    const char *name = libraries[_i];
    g_autoptr(SimExperiment) experiment = load_experiment(
        LAYER IN_A_NODE "platform.name=free.json moe.dispatcher=%s moe.sms=4 "
                        "platform.device.compute_units=8 "
                        "platform.device.%s_sm_bandwidth=1e10 platform.device.%s_copy_time=1us "
                        "platform.device.%s_relay_latency=1 platform.device.dispatch_latency=1ms",
        name, name, name, name);
    assert_close(find_duration_s(experiment, DISPATCH),
                 1e-3 + n_tokens * count_copies(64, 8) * (token_bytes / 1e10 + 1e-6) / 4, 2e-3);
}
END_TEST

START_TEST(test_a_relay_is_paid_only_between_nodes)
{
    write_rails(1e15);
    g_autoptr(SimExperiment) experiment = load_experiment(
        LAYER ON_RAILS "moe.dispatcher=deepep platform.device.deepep_relay_latency=1");
    assert_close(find_duration_s(experiment, DISPATCH), 1, 1e-3);
}
END_TEST

static const struct {
    const char *words;
    double share;
} held_sms[] = {
    {"moe.dispatcher=deepep", 20 / 128.0},
    {"moe.dispatcher=deepepv2 moe.sms=8", 8 / 128.0},
    {"moe.dispatcher=deepep moe.sms=64", 64 / 128.0},
    {"moe.dispatcher=all-to-all", 0.25},
    {"moe.dispatcher=deepep platform.device.compute_units=1", 0.25},
};

/* The links are so slow that the shared expert starts and ends during the dispatch. */
START_TEST(test_kernels_beside_a_dispatch_have_the_other_sms)
{
    write_rails(1e9);
    g_autoptr(SimExperiment) experiment = load_experiment(
        LAYER IN_A_NODE "platform.name=rails.json platform.device.compute_units=128 "
                        "platform.device.collective_share=0.25 model.shared_expert_ffn=1024 "
                        "moe.shared_expert_overlap=true %s",
        held_sms[_i].words);
    double alone_s = 2 * n_tokens * 1024 * 1024 / 1e14;
    assert_close(find_duration_s(experiment, "shared_down"), alone_s / (1 - held_sms[_i].share),
                 1e-6);
}
END_TEST

/* DeepEP's own figures for DeepSeek-V3's layer on H800s. A rate counts the copies for ranks in one
 * node, and else those for nodes, of which a token may use 4. */
static const struct {
    guint n_ranks;
    double n_copies, dispatch_bytes_per_s, combine_bytes_per_s;
} published[] = {
    {8, 5.29, 153e9, 158e9}, {16, 1.99, 43e9, 43e9}, {32, 3.61, 58e9, 57e9}, {64, 4, 51e9, 50e9}};

START_TEST(test_deepep_has_its_published_rates)
{
    guint n_ranks = published[_i].n_ranks;
    g_autoptr(SimExperiment) experiment = load_experiment(
        LAYER "model.hidden=7168 model.experts=256 model.expert_groups=%u model.top_groups=%u "
              "parallel.dp=%u parallel.ep=%u global_batch=%u platform.name=dgx-h800 "
              "moe.dispatcher=deepep "
              "precision=fp8 fp8_parts=[\"dispatch\"]",
        n_ranks / 8, MIN(n_ranks / 8, 4), n_ranks, n_ranks, n_ranks);
    double n_elements = n_tokens * 7168 * published[_i].n_copies;
    assert_close(find_duration_s(experiment, DISPATCH),
                 n_elements * 132 / 128 / published[_i].dispatch_bytes_per_s, 0.15);
    assert_close(find_duration_s(experiment, "combine.all_to_all"),
                 n_elements * 2 / published[_i].combine_bytes_per_s, 0.15);
}
END_TEST

void add_dispatch_tests(TCase *tests)
{
    add_table_test(tests, test_copies_are_the_mean_over_every_ranking_of_the_scores, few_choices);
    tcase_add_loop_test(tests, test_copies_in_turn_are_the_mean_over_a_round_of_tokens, 1, 13);
    add_table_test(tests, test_the_network_carries_a_copy_for_each_other_node, routings);
    add_table_test(tests, test_the_switch_carries_a_copy_for_each_other_rank, routings);
    add_table_test(tests, test_each_leg_takes_the_load_of_its_own_busiest_end, loads);
    tcase_add_test(tests, test_fp8_shrinks_only_what_goes_to_the_experts);
    tcase_add_test(tests, test_hybridep_gathers_a_byte_for_each_token_and_expert);
    tcase_add_test(tests, test_biased_experts_return_as_many_bytes_as_they_took);
    add_table_test(tests, test_few_sms_bound_a_dispatch, libraries);
    tcase_add_test(tests, test_a_relay_is_paid_only_between_nodes);
    add_table_test(tests, test_kernels_beside_a_dispatch_have_the_other_sms, held_sms);
    add_table_test(tests, test_deepep_has_its_published_rates, published);
}
