/* One collective at a time, on ideal links. */
#include "toys.h"

static const double size_bytes = 96e6;

/* An all-reduce is a reduce-scatter and an all-gather: two trips round the ring. */
static const struct {
    SimCollective collective;
    double n_trips;
} rings[] = {{SIM_ALL_REDUCE, 2}, {SIM_ALL_GATHER, 1}, {SIM_REDUCE_SCATTER, 1}};

/* How long one link takes to carry all shares but one of @n_members. */
static double trip_s(double n_members)
{
    return (n_members - 1) / n_members * size_bytes / LINK_BYTES_PER_S;
}

START_TEST(test_100_mb_all_reduce_takes_between_3_5_and_4_ms)
{
    write_star(0);
    g_autoptr(SimPlatform) platform = open_platform(8, "platform.name=star.xml");
    double time_s = time_collective_s(platform, SIM_ALL_REDUCE, 100e6);
    ck_assert_double_ge(time_s, 3.5e-3 * (1 - 1e-12));
    ck_assert_double_lt(time_s, 4e-3);
}
END_TEST

/* A trip has n - 1 steps, each over two links. */
START_TEST(test_ring_pays_bandwidth_and_a_latency_for_each_step)
{
    const double latency_s = 5e-6;
    write_star(latency_s);
    for (guint n = 2; n <= 8; n += 3) {
        g_autoptr(SimPlatform) platform = open_platform(n, "platform.name=star.xml");
        assert_close(time_collective_s(platform, rings[_i].collective, size_bytes),
                     rings[_i].n_trips * (trip_s(n) + (n - 1) * 2 * latency_s), 1e-6);
    }
}
END_TEST

START_TEST(test_all_to_all_sends_all_shares_but_its_own)
{
    write_star(0);
    g_autoptr(SimPlatform) platform = open_platform(8, "platform.name=star.xml");
    assert_close(time_collective_s(platform, SIM_ALL_TO_ALL, size_bytes), trip_s(8), 1e-6);
}
END_TEST

START_TEST(test_eight_rails_each_carry_an_eighth)
{
    write_rails(900e9);
    g_autoptr(SimPlatform) platform = open_platform(32, "platform.name=rails.json");
    assert_close(time_collective_s(platform, rings[_i].collective, size_bytes),
                 rings[_i].n_trips * trip_s(32) / 8, 1e-6);
}
END_TEST

/* Seven of the eight rings leave a device over the switch. */
START_TEST(test_slow_switch_holds_back_the_rails)
{
    write_rails(LINK_BYTES_PER_S);
    g_autoptr(SimPlatform) platform = open_platform(16, "platform.name=rails.json");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes), trip_s(16) * 7 / 8, 1e-6);
}
END_TEST

START_TEST(test_node_bandwidth_is_shared_among_the_nics)
{
    write_rails(900e9);
    g_autoptr(SimPlatform) platform =
        open_platform(16, "platform.name=rails.json platform.node_bandwidth=400Gbps");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes), trip_s(16), 1e-6);
}
END_TEST

/* A leaf has two NICs, and a ring leaves it once: up to 2:1 the uplink is no narrower than a NIC.
 */
START_TEST(test_ring_meets_oversubscription_once_a_leaf)
{
    write_rails(900e9);
    for (guint ratio = 1; ratio <= 8; ratio *= 2) {
        g_autoptr(SimPlatform) platform =
            open_platform(32, "platform.name=rails.json platform.oversubscription=%u", ratio);
        assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes),
                     trip_s(32) / 8 * MAX(ratio / 2, 1), 1e-6);
    }
}
END_TEST

/* Of a device's 31 peers, 7 share its node and one its leaf. */
START_TEST(test_all_to_all_is_bound_by_an_oversubscribed_spine)
{
    write_rails(900e9);
    g_autoptr(SimPlatform) platform =
        open_platform(32, "platform.name=rails.json platform.oversubscription=4");
    assert_close(time_collective_s(platform, SIM_ALL_TO_ALL, size_bytes),
                 2 * 23 * (size_bytes / 32) / (2 * LINK_BYTES_PER_S / 4), 1e-6);
}
END_TEST

/* "How to Scale Your Model" (Austin et al., 2025): a wrapped axis works in both directions, an
 * open one takes twice as long, and the axes add up. */
static const struct {
    const char *topology;
    guint n_axes, n_chips;
    double n_links;
} tori[] = {
    {"1x16", 2, 16, 2},   {"1x8", 2, 8, 1},    {"8x8", 2, 64, 2},   {"8x16", 2, 128, 3},
    {"16x16", 2, 256, 4}, {"4x4x4", 3, 64, 6}, {"2x4x4", 3, 32, 3},
};

START_TEST(test_torus_uses_two_links_of_a_wrapped_axis_and_one_of_an_open_axis)
{
    write_torus(tori[_i].n_axes);
    g_autoptr(SimPlatform) platform = open_platform(
        tori[_i].n_chips, "platform.name=torus.json platform.topology=%s", tori[_i].topology);
    double expected_s = trip_s(tori[_i].n_chips) / tori[_i].n_links;
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes), expected_s, 1e-6);
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, size_bytes), 2 * expected_s, 1e-6);
}
END_TEST

/* Each chip all-reduces its 64th with the other slice, over 1 GB/s. */
START_TEST(test_slices_exchange_only_their_shards)
{
    write_torus(3);
    g_autoptr(SimPlatform) platform =
        open_platform(128, "platform.name=torus.json platform.topology=4x4x4 platform.slices=2");
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, size_bytes),
                 2 * trip_s(64) / 6 + size_bytes / 64 / 1e9, 1e-6);
}
END_TEST

/* v4 and v5p wrap only in whole cubes of 4x4x4; v5e and v6e only on axes of 16. */
static const struct {
    const char *name, *topology;
    guint n_chips, ring_lengths[SIM_TORUS_AXES];
} slices[] = {
    {"tpu-v4", "2x2x2", 8, {0, 0, 0}},   {"tpu-v4", "2x4x4", 32, {0, 0, 0}},
    {"tpu-v4", "4x4x4", 64, {4, 4, 4}},  {"tpu-v5p", "4x4x8", 128, {4, 4, 8}},
    {"tpu-v5p", "2x2x4", 16, {0, 0, 0}}, {"tpu-v5e", "2x4", 8, {0, 0, 0}},
    {"tpu-v5e", "8x8", 64, {0, 0, 0}},   {"tpu-v5e", "8x16", 128, {0, 16, 0}},
    {"tpu-v6e", "4x4", 16, {0, 0, 0}},   {"tpu-v6e", "16x16", 256, {16, 16, 0}},
};

START_TEST(test_tpu_slices_wrap_as_the_real_ones_do)
{
    g_autoptr(SimPlatform) platform =
        open_platform(slices[_i].n_chips, "platform.name=%s platform.topology=%s", slices[_i].name,
                      slices[_i].topology);
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++)
        ck_assert_uint_eq(platform->places[0].ring_lengths[axis], slices[_i].ring_lengths[axis]);
}
END_TEST

/* Coordinates are in ms, and each host adds its height: 5 + 1 + 2 between these two. */
START_TEST(test_a_vivaldi_route_keeps_its_own_latency)
{
    write_platform("far.xml",
                   "<zone id='z' routing='Vivaldi'>"
                   "<peer id='a' speed='1Tf' bw_in='1GBps' bw_out='1GBps' coordinates='0 0 1'/>"
                   "<peer id='b' speed='1Tf' bw_in='1GBps' bw_out='1GBps' coordinates='3 4 2'/>"
                   "</zone>");
    g_autoptr(SimPlatform) platform = open_platform(2, "platform.name=far.xml");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, 2e6), 8e-3 + 1e6 / 1e9, 1e-6);
    cJSON_Delete(run_for_json("run --set model=gpt3-125m --set seq=128 --set global_batch=2 --set "
                              "devices=2 --platform far.xml --explain --set "
                              "faults={\"link\":\"*\",\"bandwidth_share\":0.5}"));
}
END_TEST

void add_link_tests(TCase *tests)
{
    tcase_add_test(tests, test_a_vivaldi_route_keeps_its_own_latency);
    tcase_add_test(tests, test_100_mb_all_reduce_takes_between_3_5_and_4_ms);
    add_table_test(tests, test_ring_pays_bandwidth_and_a_latency_for_each_step, rings);
    tcase_add_test(tests, test_all_to_all_sends_all_shares_but_its_own);
    add_table_test(tests, test_eight_rails_each_carry_an_eighth, rings);
    tcase_add_test(tests, test_slow_switch_holds_back_the_rails);
    tcase_add_test(tests, test_node_bandwidth_is_shared_among_the_nics);
    tcase_add_test(tests, test_ring_meets_oversubscription_once_a_leaf);
    tcase_add_test(tests, test_all_to_all_is_bound_by_an_oversubscribed_spine);
    add_table_test(tests, test_torus_uses_two_links_of_a_wrapped_axis_and_one_of_an_open_axis,
                   tori);
    tcase_add_test(tests, test_slices_exchange_only_their_shards);
    add_table_test(tests, test_tpu_slices_wrap_as_the_real_ones_do, slices);
}
