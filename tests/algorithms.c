/* NCCL's algorithms and protocols, one constant at a time, and what overlap costs. */
#include "toys.h"

#define NCCL " platform.device.nccl."

static const double size_bytes = 96e6;

/* Nodes of 8, with NICs of 50 GB/s. A route takes 1 us in a node and 10 us between nodes. */
static double time_s(SimCollective collective, guint n_ranks, double switch_bytes_per_s,
                     double message_bytes, const char *words)
{
    write_json(
        "nodes.json",
        "{'device': {'flops': 1e14}, 'switch': {'devices': 8, 'bandwidth': %g, 'latency': 0.5e-6},"
        " 'node': {'devices': 8, 'bandwidth': 400e9, 'latency': 5e-6}}",
        switch_bytes_per_s);
    g_autoptr(SimPlatform) platform = open_platform(n_ranks, "platform.name=nodes.json%s", words);
    return time_collective_s(platform, collective, message_bytes);
}

#define TREE NCCL "algorithm=tree" NCCL "tree_efficiency=0.8"
#define NVLS NCCL "algorithm=nvls" NCCL "nvls_efficiency=0.8" NCCL "nvls_latency=20us"

/* The busiest link carries so many buffers, after so much latency. */
static const struct {
    SimCollective collective;
    guint n_ranks;
    double switch_bytes_per_s;
    const char *words;
    double n_buffers, bytes_per_s, latency_us;
} cases[] = {
    /* Trees go up and down 7 local steps and log2(nodes) others. A node sends 2 buffers over its 8
     * NICs, or 1 if it has a single peer. */
    {SIM_ALL_REDUCE, 64, 900e9, TREE, 2.0 / 8, 0.8 * 50e9, 2 * (7 + 3 * 10)},
    {SIM_ALL_REDUCE, 16, 900e9, TREE, 1.0 / 8, 0.8 * 50e9, 2 * (7 + 10)},
    {SIM_ALL_REDUCE, 16, 100e9, TREE, 2 * 7.0 / 8, 0.8 * 100e9, 2 * (7 + 10)},
    {SIM_ALL_REDUCE, 8, 100e9, TREE, 2, 0.8 * 100e9, 2 * 7},
    {SIM_ALL_REDUCE, 8, 100e9, NVLS, 9.0 / 8, 0.8 * 100e9, 20},
    {SIM_ALL_REDUCE, 32, 900e9, NVLS, 2.0 / 8, 0.8 * 50e9, 20 + 2 * 2 * 10},
    /* Neither is for an all-gather, nor NVLS for two ranks. */
    {SIM_ALL_GATHER, 8, 100e9, TREE, 7.0 / 8, 100e9, 7},
    {SIM_ALL_REDUCE, 2, 100e9, NVLS, 1, 100e9, 2},
    {SIM_ALL_GATHER, 8, 100e9, NCCL "protocol=ll" NCCL "ll_efficiency=0.5" NCCL "step_latency=2us",
     7.0 / 8, 50e9, 7},
    {SIM_ALL_GATHER, 8, 100e9,
     NCCL "protocol=ll128" NCCL "ll128_efficiency=0.9" NCCL "step_latency=2us", 7.0 / 8, 90e9,
     7 * 3},
    {SIM_ALL_GATHER, 16, 900e9, NCCL "simple_trips=3", 15.0 / 16 / 8, 50e9,
     15 * 3 * (7 + 10) / 8.0},
    {SIM_BROADCAST, 8, 100e9, "", 1, 100e9, 7},
    /* 960 us on the links, and sqrt(15 x 960) = 120 to fill; 12 MB of its own take 12 us. */
    {SIM_REDUCE, 8, 100e9, NCCL "chunk_latency=15us" NCCL "copy_bandwidth=1TB/s", 1, 100e9,
     7 + 120 + 12},
    /* With PXN, NVLink carries the shares of 7 rails of 4, and the NIC those of 24 ranks. */
    {SIM_ALL_TO_ALL, 32, 10e9, NCCL "all_to_all=pxn", 28.0 / 32, 10e9, 10},
    {SIM_ALL_TO_ALL, 32, 900e9,
     NCCL "all_to_all=pxn" NCCL "peer_latency=2us platform.oversubscription=64", 24.0 / 32, 50e9,
     10 + 24 * 2},
    {SIM_SENDRECV, 16, 900e9, NCCL "peer_bandwidth=20GB/s", 1, 50e9, 10},
    {SIM_SENDRECV, 24, 900e9, NCCL "peer_bandwidth=20GB/s", 1, 20e9, 10},
};

START_TEST(test_collective_takes_its_closed_form)
{
    assert_close(time_s(cases[_i].collective, cases[_i].n_ranks, cases[_i].switch_bytes_per_s,
                        size_bytes, cases[_i].words),
                 cases[_i].n_buffers * size_bytes / cases[_i].bytes_per_s +
                     cases[_i].latency_us * 1e-6,
                 1e-6);
}
END_TEST

START_TEST(test_choice_is_the_fastest_that_can_be_forced)
{
    static const char *const pairs[][2] = {{"ring", "simple"}, {"ring", "ll128"}, {"ring", "ll"},
                                           {"tree", "simple"}, {"tree", "ll128"}, {"tree", "ll"},
                                           {"nvls", "simple"}};
    double message_bytes = pow(10, _i);
    double least_s = INFINITY;
    for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
        g_autoptr(SimPlatform) forced =
            open_platform(64, "platform.name=dgx-h100" NCCL "algorithm=%s" NCCL "protocol=%s",
                          pairs[i][0], pairs[i][1]);
        least_s = fmin(least_s, time_collective_s(forced, SIM_ALL_REDUCE, message_bytes));
    }
    g_autoptr(SimPlatform) platform = open_platform(64, "platform.name=dgx-h100");
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, message_bytes), least_s, 1e-6);
    g_autoptr(cJSON) printed =
        run_for_json("collective all_reduce --devices 64 --bytes %g", message_bytes);
    assert_close(json_number(printed, "time_s"), least_s, 1e-6);
}
END_TEST

/* What NCCL is known to choose. */
static const struct {
    const char *words, *algorithm, *protocol;
} choices[] = {
    {"all_reduce --platform dgx-h100 --devices 8 --bytes 1GB", "nvls", "simple"},
    {"all_reduce --platform dgx-h100 --devices 16 --bytes 1GB", "nvls_tree", "simple"},
    {"all_reduce --platform dgx-h100 --devices 4 --bytes 1KB", "ring", "ll"},
    {"all_reduce --platform dgx-a100-80gb --devices 8 --bytes 1GB", "ring", "simple"},
    {"all_reduce --platform dgx-a100-80gb --devices 1024 --bytes 1KB", "tree", "ll"},
    {"all_reduce --devices 8 --bytes 1GB --algorithm Tree --protocol LL128", "tree", "ll128"},
};

START_TEST(test_command_shows_the_choice)
{
    g_autoptr(cJSON) result = run_for_json("collective %s", choices[_i].words);
    ck_assert_str_eq(json_text(result, "algorithm"), choices[_i].algorithm);
    ck_assert_str_eq(json_text(result, "protocol"), choices[_i].protocol);
}
END_TEST

static const char *const impossible[][2] = {
    {"--platform dgx-a100-80gb --algorithm nvls", "has no nvls"},
    {"--platform tpu-v5p --algorithm tree", "has no tree"},
    {"--platform tpu-v5p --protocol ll", "has no ll"},
    {"--algorithm nvls --protocol ll", "only with simple"},
    {"--algorithm collnet", "ring"},
};

START_TEST(test_forcing_what_the_hardware_lacks_is_refused)
{
    g_autoptr(Outcome) outcome =
        run_program("collective all_reduce --devices 8 %s", impossible[_i][0]);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, impossible[_i][1]);
}
END_TEST

START_TEST(test_preset_brings_no_algorithms)
{
    write_star(0);
    g_autoptr(SimPlatform) platform =
        open_platform(8, "platform.name=star.xml platform.device.preset=dgx-h100 "
                         "platform.device.collective_latency=0");
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, size_bytes),
                 2 * 7.0 / 8 * size_bytes / LINK_BYTES_PER_S, 1e-6);
}
END_TEST

/* A collective of 1 ms starts on two ranks, beside a kernel of 3 ms on the first. */
static const struct {
    SimCollective collective;
    gint64 size_bytes;
    const char *words;
    double collective_end_ms, kernel_end_ms;
} overlaps[] = {
    {SIM_ALL_GATHER, 100000000, " platform.device.overlap_efficiency=0.5", 2, 3 + 0.2 * 2},
    {SIM_ALL_GATHER, 100000000, NCCL "light_occupancy=0.5", 1, 3 + 0.2},
    {SIM_SENDRECV, 50000000, NCCL "light_occupancy=0.5", 1, 3 + 0.1},
};

START_TEST(test_overlap_costs_both_sides)
{
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    for (guint rank = 0; rank < 2; rank++)
        toy_issue_collective(schedule, rank, 0, overlaps[_i].size_bytes,
                             (SimOp){.name = "traffic", .collective = overlaps[_i].collective});
    toy_issue(schedule, 0, (SimOp){SIM_OP_KERNEL, .name = "work", .measured_s = 3e-3});
    write_star(0);
    g_autoptr(SimPlatform) platform = open_platform(
        2, "platform.name=star.xml platform.device.collective_share=0.2%s", overlaps[_i].words);
    ck_assert(sim_schedule_check(schedule, NULL));
    g_autoptr(SimTimeline) timeline =
        sim_simulate(schedule, platform, &(SimRunOptions){.records_spans = TRUE}, NULL);
    assert_close(timeline->lanes[0].spans[0].end_s, overlaps[_i].collective_end_ms * 1e-3, 1e-6);
    assert_close(timeline->step_s, overlaps[_i].kernel_end_ms * 1e-3, 1e-6);
}
END_TEST

void add_algorithm_tests(TCase *tests)
{
    add_table_test(tests, test_collective_takes_its_closed_form, cases);
    tcase_add_loop_test(tests, test_choice_is_the_fastest_that_can_be_forced, 3, 11);
    add_table_test(tests, test_command_shows_the_choice, choices);
    add_table_test(tests, test_forcing_what_the_hardware_lacks_is_refused, impossible);
    tcase_add_test(tests, test_preset_brings_no_algorithms);
    add_table_test(tests, test_overlap_costs_both_sides, overlaps);
}
