/* Uneven routing: each rank's own load, from a pattern, a seed or a histogram. */
#include "study/breakdown.h"
#include "toys.h"

/* Two copies of 16 experts, on 8 ranks each. Under even routing an expert takes 8 x 512 rows. */
#define JOB                                                                                        \
    TOY_MODEL "seq=4096 framework=pytorch habits.launch_time=0 model.experts=16 model.top_k=2 "    \
              "model.expert_ffn=512 parallel.dp=16 parallel.ep=8 global_batch=16 "                 \
              "platform.name=free.json "

enum { EP = 8, N_RANKS = 16, EVEN_ROWS = 8 * 512 };

typedef struct {
    double of_rank[N_RANKS];
} Loads;

static Loads find_loads(const char *words)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "%s", words);
    Loads loads;
    for (guint rank = 0; rank < N_RANKS; rank++)
        loads.of_rank[rank] =
            (double)find_op(experiment, rank, "expert_down")->kernel.matmul.m / EVEN_ROWS;
    return loads;
}

#define HISTOGRAM "moe.expert_tokens=[10,10,30,10,0,10,10,10,5,5,10,20,15,5,10,0] "

static const struct {
    const char *words;
    double loads[EP];
} patterns[] = {
    {"", {1, 1, 1, 1, 1, 1, 1, 1}},
    {"moe.imbalance=2.75", {2.75, 0.75, 0.75, 0.75, 0.75, 0.75, 0.75, 0.75}},
    {HISTOGRAM, {1, 2, 0.5, 1, 0.5, 1.5, 1, 0.5}},
    {HISTOGRAM "moe.dispatcher=deepep", {1, 2, 0.5, 1, 0.5, 1.5, 1, 0.5}},
    {HISTOGRAM "moe.dispatcher=all-gather", {1, 2, 0.5, 1, 0.5, 1.5, 1, 0.5}},
    {HISTOGRAM "model.capacity_factor=1.25 moe.pad_to_capacity=false",
     {1, 1.25, 0.5, 1, 0.5, 1.25, 1, 0.5}},
};

START_TEST(test_each_rank_works_on_its_own_load)
{
    Loads loads = find_loads(patterns[_i].words);
    for (guint rank = 0; rank < N_RANKS; rank++)
        ck_assert_double_eq(loads.of_rank[rank], patterns[_i].loads[rank % EP]);
}
END_TEST

START_TEST(test_seeded_loads_have_the_given_peak_and_lose_no_tokens)
{
    g_autofree char *words = g_strdup_printf("moe.imbalance=1.5 moe.seed=%d", _i);
    Loads loads = find_loads(words);
    double most = 0;
    double sum = 0;
    for (guint rank = 0; rank < EP; rank++) {
        most = MAX(most, loads.of_rank[rank]);
        sum += loads.of_rank[rank];
    }
    /* Each expert's rows from each rank are rounded up. */
    assert_close(most, 1.5, 1 / 512.0);
    assert_close(sum, EP, 1 / 512.0);
}
END_TEST

START_TEST(test_a_seed_names_one_draw)
{
    Loads first = find_loads("moe.imbalance=1.5 moe.seed=1");
    Loads again = find_loads("moe.imbalance=1.5 moe.seed=1");
    Loads other = find_loads("moe.imbalance=1.5 moe.seed=2");
    ck_assert_mem_eq(&first, &again, sizeof first);
    ck_assert_mem_ne(&first, &other, sizeof first);
}
END_TEST

/* The busiest rank has twice the mean. The others wait for it, and compute no more in all. */
START_TEST(test_a_step_waits_for_the_busiest_rank)
{
    write_free_platform();
    g_autoptr(SimExperiment) even = load_experiment(JOB);
    g_autoptr(SimExperiment) uneven = load_experiment(JOB HISTOGRAM);
    g_autoptr(SimTimeline) before = simulate(even, FALSE);
    g_autoptr(SimTimeline) after = simulate(uneven, FALSE);
    double experts_s = 4 * 6.0 * 4096 * 2 * (3 * 256 * 512) / 1e12;
    assert_close(after->step_s - before->step_s, experts_s, 1e-6);

    double compute_s = 0;
    for (guint rank = 0; rank < N_RANKS; rank++)
        compute_s += after->lanes[after->lane_of_rank[rank]].times.compute_s;
    assert_close(compute_s / N_RANKS, before->lanes->times.compute_s, 1e-6);
}
END_TEST

static const char *const bad_histograms[] = {
    "moe.expert_tokens=[1,2,3]",
    "moe.expert_tokens=[0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]",
    HISTOGRAM "moe.imbalance=2",
};

START_TEST(test_a_bad_histogram_is_refused)
{
    write_free_platform();
    g_autofree char *words = g_strconcat(JOB, bad_histograms[_i], NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, "a count for each of the 16 experts");
}
END_TEST

void add_expert_load_tests(TCase *tests)
{
    add_table_test(tests, test_each_rank_works_on_its_own_load, patterns);
    tcase_add_loop_test(tests, test_seeded_loads_have_the_given_peak_and_lose_no_tokens, 1, 5);
    tcase_add_test(tests, test_a_seed_names_one_draw);
    tcase_add_test(tests, test_a_step_waits_for_the_busiest_rank);
    add_table_test(tests, test_a_bad_histogram_is_refused, bad_histograms);
}
