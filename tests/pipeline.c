/* Pipeline bubbles (Narayanan et al., 2021), where only the layers take time. */
#include "plan/memory.h"
#include "study/breakdown.h"
#include "study/traffic.h"
#include "toys.h"

/* Links and memory are free, and the head is 2e-5 of a layer. */
static SimExperiment *load_pipeline(const char *schedule, guint p, guint v, guint m,
                                    const char *more)
{
    write_free_platform();
    return load_experiment(
        "platform.name=free.json framework=pytorch habits.launch_time=0 model.layers=24 "
        "model.hidden=4096 model.heads=32 model.ffn=16384 model.vocab=1 seq=512 "
        "parallel.schedule=%s parallel.pp=%u parallel.chunks=%u global_batch=%u %s",
        schedule, p, v, m, more);
}

/* Forward and backward through all layers for one micro-batch. */
static double pass_s(void)
{
    g_autoptr(SimExperiment) experiment = load_pipeline("1f1b", 1, 1, 1, "");
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    return timeline->step_s;
}

static const struct {
    const char *schedule;
    guint p, v, m;
} pipelines[] = {
    {"gpipe", 2, 1, 1},       {"gpipe", 4, 1, 8},       {"gpipe", 8, 1, 3},
    {"1f1b", 2, 1, 5},        {"1f1b", 4, 1, 8},        {"1f1b", 4, 1, 2},
    {"1f1b", 3, 1, 7},        {"1f1b", 8, 1, 16},       {"interleaved", 2, 2, 4},
    {"interleaved", 4, 2, 4}, {"interleaved", 4, 2, 8}, {"interleaved", 4, 3, 12},
    {"interleaved", 3, 4, 6}, {"interleaved", 2, 2, 5}, {"interleaved", 8, 3, 16},
};

static void check_bubble(int row, const char *overlap)
{
    guint p = pipelines[row].p;
    guint v = pipelines[row].v;
    guint m = pipelines[row].m;
    g_autoptr(SimExperiment) experiment = load_pipeline(pipelines[row].schedule, p, v, m, overlap);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    g_autoptr(SimBreakdown) breakdown = sim_break_down(experiment, timeline);

    double n_slots = v * m + p - 1;
    assert_close(breakdown->step_s, n_slots * pass_s() / (p * v), 1e-3);
    assert_close(breakdown->bubble_s / breakdown->step_s, (p - 1) / n_slots, 1e-3);
}

START_TEST(test_bubble_with_blocking_transfers)
{
    check_bubble(_i, "overlap.pp=false");
}
END_TEST

START_TEST(test_bubble_with_overlapped_transfers)
{
    check_bubble(_i, "overlap.pp=true");
}
END_TEST

/* In GPipe the first micro-batch crosses every stage, and the rest queue at the slowest. */
START_TEST(test_slowest_stage_sets_the_pace)
{
    g_autoptr(SimExperiment) experiment =
        load_pipeline("gpipe", 3, 1, 6, "parallel.stage_layers=[4,12,8] overlap.pp=true");
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    assert_close(timeline->step_s, (1 + (6 - 1) * 12.0 / 24) * pass_s(), 1e-3);
}
END_TEST

/* A middle rank sends s x h values of 2 bytes each way for every chunk and micro-batch. */
START_TEST(test_traffic_grows_with_the_chunks)
{
    const guint v = (guint)_i;
    g_autoptr(SimExperiment) experiment = load_pipeline("interleaved", 4, v, 8, "");
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(experiment->schedule, 1));
    double sent_bytes = 0;
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        sent_bytes += g_str_equal(row->op, "send") ? row->size_bytes : 0;
    }
    ck_assert_double_eq(sent_bytes, 2.0 * v * 8 * (512 * 4096 * 2));
}
END_TEST

/* With few tokens attention is nothing, so F, I and W each take a third of a stage's pass. The idle
 * times are those of Qi et al. (2024) and of DualPipe's README, where an overlapped pair with
 * nothing to hide takes F + B. */
static const struct {
    const char *schedule;
    guint p, m;
    double idle_thirds; /* of a rank's layers */
} split_pipelines[] = {
    {"zb1p", 4, 8, 4 - 1},
    {"zb1p", 3, 9, 3 - 1},
    {"dualpipe", 4, 8, (4 / 2.0 - 1) * 2},
    {"dualpipe", 8, 20, (8 / 2.0 - 1) * 2},
    {"dualpipev", 4, 10, (4 - 1) * 2 / 2.0},
    {"zbv", 4, 8, (4 - 1) / 2.0}, /* only the last rank's wait for its first input */
};

START_TEST(test_bubble_with_split_backward_passes)
{
    guint p = split_pipelines[_i].p;
    guint m = split_pipelines[_i].m;
    g_autoptr(SimExperiment) alone = load_pipeline("1f1b", 1, 1, 1, "seq=8");
    g_autoptr(SimTimeline) whole = simulate(alone, FALSE);
    g_autoptr(SimExperiment) experiment =
        load_pipeline(split_pipelines[_i].schedule, p, 1, m, "seq=8");
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    assert_close(timeline->step_s,
                 (3 * m + split_pipelines[_i].idle_thirds) * whole->step_s / (3 * p), 2e-3);
}
END_TEST

START_TEST(test_dualpipe_holds_two_stages_and_sums_their_gradients)
{
    g_autoptr(SimExperiment) plain = load_pipeline("1f1b", 4, 1, 8, "");
    g_autoptr(SimExperiment) dual = load_pipeline("dualpipe", 4, 1, 8, "");
    double stage_bytes = sim_find_memory_peak(sim_schedule_program(plain->schedule, 1))
                             .kind_bytes[SIM_MEMORY_WEIGHTS];
    ck_assert_double_eq(sim_find_memory_peak(sim_schedule_program(dual->schedule, 1))
                            .kind_bytes[SIM_MEMORY_WEIGHTS],
                        2 * stage_bytes);
    ck_assert_double_eq(traffic_of(dual, 1, "pp", "all_reduce").size_bytes, 2 * stage_bytes + 4);
}
END_TEST

void add_pipeline_tests(TCase *tests)
{
    add_table_test(tests, test_bubble_with_split_backward_passes, split_pipelines);
    tcase_add_test(tests, test_dualpipe_holds_two_stages_and_sums_their_gradients);
    add_table_test(tests, test_bubble_with_blocking_transfers, pipelines);
    add_table_test(tests, test_bubble_with_overlapped_transfers, pipelines);
    tcase_add_test(tests, test_slowest_stage_sets_the_pace);
    tcase_add_loop_test(tests, test_traffic_grows_with_the_chunks, 1, 4);
}
