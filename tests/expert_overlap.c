/* What hides a dispatch or a combine: the shared experts, or another micro-batch. The device takes
 * time only for arithmetic, and the only slow links are those of one node. */
#include "plan/memory.h"
#include "study/breakdown.h"
#include "toys.h"

#define JOB                                                                                        \
    TOY_MODEL "framework=pytorch habits.launch_time=0 model.experts=8 model.top_k=2 "              \
              "model.expert_ffn=512 parallel.dp=8 parallel.ep=8 platform.name=rails.json "

enum { N_LAYERS = 4 };

/* Of 64 tokens x 2 experts x 256 numbers in bf16, the part for the other ranks. */
static const double sent_bytes = 64 * 2 * 256 * 2 * 7 / 8.0;

static double exposed_s(const char *words, guint n_microbatches)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(JOB "%s global_batch=%u", words, 8 * n_microbatches);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    g_autoptr(SimBreakdown) breakdown = sim_break_down(experiment, timeline);
    return sim_json_number(breakdown->exposed, "ep", 0);
}

/* In each pass they hide one of the two exchanges, or as much of it as they take themselves. */
static const double link_rates[] = {1e9, 4e10, 1e12};

START_TEST(test_shared_experts_hide_one_exchange_of_each_pass)
{
    write_rails(link_rates[_i]);
    double exchange_s = sent_bytes / link_rates[_i];
    double forward_s = 2.0 * 64 * 3 * 256 * 1024 / 1e14;
    assert_close(exposed_s("model.shared_expert_ffn=1024", 1), N_LAYERS * 4 * exchange_s, 1e-6);
    assert_close(exposed_s("model.shared_expert_ffn=1024 moe.shared_expert_overlap=true", 1),
                 N_LAYERS *
                     (4 * exchange_s - MIN(forward_s, exchange_s) - MIN(2 * forward_s, exchange_s)),
                 1e-6);
}
END_TEST

/* With exchanges shorter than any block, only the first forward pass and the last backward pass
 * wait, as they have no partner. */
START_TEST(test_paired_passes_hide_all_their_exchanges)
{
    write_rails(1e12);
    double microbatch_s = N_LAYERS * 4 * sent_bytes / 1e12;
    assert_close(exposed_s("", _i), _i * microbatch_s, 1e-6);
    assert_close(exposed_s("moe.overlap=true", _i), microbatch_s, 1e-6);
}
END_TEST

/* One stream carries them all, so a pair is never shorter than its exchanges. */
START_TEST(test_slow_links_bound_paired_passes)
{
    write_rails(1e6);
    assert_close(exposed_s("moe.overlap=true", 4), 4 * N_LAYERS * 4 * sent_bytes / 1e6, 1e-3);
}
END_TEST

static double layer_activation_bytes(const char *words)
{
    double sizes_bytes[2];
    for (guint i = 0; i < 2; i++) {
        g_autoptr(SimExperiment) experiment =
            load_experiment(JOB "global_batch=32 model.layers=%u %s", 8 + i, words);
        sizes_bytes[i] = sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0))
                             .most_activation_bytes;
    }
    return sizes_bytes[1] - sizes_bytes[0];
}

/* One pass of a pair fills a layer as the other empties one, so a deeper model holds no more for
 * each layer than it does with one micro-batch at a time. */
START_TEST(test_a_pair_holds_each_layer_once)
{
    write_rails(1e12);
    ck_assert_double_eq(layer_activation_bytes("moe.overlap=true"), layer_activation_bytes(""));
}
END_TEST

void add_expert_overlap_tests(TCase *tests)
{
    add_table_test(tests, test_shared_experts_hide_one_exchange_of_each_pass, link_rates);
    tcase_add_loop_test(tests, test_paired_passes_hide_all_their_exchanges, 1, 5);
    tcase_add_test(tests, test_slow_links_bound_paired_passes);
    tcase_add_test(tests, test_a_pair_holds_each_layer_once);
}
