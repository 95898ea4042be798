/* Each kind of fabric, against what its links allow on paper. In rails.json a GPU has 420 GB/s to
 * its peers and a NIC of 50 GB/s. */
#include "platform/fabric/fabric.h"
#include "toys.h"

#define PCIE "platform.device.host_bandwidth=20e9 platform.scale_up=pcie "
#define HOST "platform.device.host_devices=8 platform.device.host_bandwidth=20e9 "
#define RACKS "platform.wiring=top-of-rack platform.nodes_per_leaf=1 "

static const double size_bytes = 672e6;

/* The time is that of @busiest sizes over a link of @bytes_per_s. */
static const struct {
    const char *words;
    guint n_devices;
    SimCollective collective;
    double busiest, bytes_per_s;
} cases[] = {
    {"platform.domain=32", 32, SIM_ALL_GATHER, 31.0 / 32, 420e9},
    {"platform.domain=4", 8, SIM_ALL_GATHER, 7.0 / 8, 4 * 50e9},
    /* A group has one of a GPU's 7 links to each of its members. */
    {"platform.scale_up=mesh", 8, SIM_ALL_GATHER, 7.0 / 8, 420e9},
    {"platform.scale_up=mesh", 4, SIM_ALL_GATHER, 3.0 / 4, 3 * 60e9},
    {"platform.scale_up=mesh", 2, SIM_ALL_GATHER, 1.0 / 2, 60e9},
    {"platform.scale_up=mesh", 8, SIM_ALL_TO_ALL, 1.0 / 8, 60e9},
    /* Six links in all, four of which join GPU 0 to the others of its half, and one to GPU 1. */
    {"platform.scale_up=cube-mesh", 8, SIM_ALL_GATHER, 7.0 / 8, 420e9},
    {"platform.scale_up=cube-mesh", 4, SIM_ALL_GATHER, 3.0 / 4, 4 * 70e9},
    {"platform.scale_up=cube-mesh", 2, SIM_ALL_GATHER, 1.0 / 2, 70e9},
    {HOST "platform.scale_up=pairs", 2, SIM_ALL_GATHER, 1.0 / 2, 420e9},
    {HOST "platform.scale_up=pairs", 4, SIM_ALL_GATHER, 3.0 / 4, 20e9},
    {HOST "platform.scale_up=pairs", 4, SIM_ALL_TO_ALL, 2.0 / 4, 20e9},
    {PCIE, 8, SIM_ALL_GATHER, 7.0 / 8, 20e9},
    {PCIE "platform.pcie_switch_devices=4", 8, SIM_ALL_GATHER, 7.0 / 8, 20e9},
    {PCIE "platform.pcie_switch_devices=4", 8, SIM_ALL_TO_ALL, 16.0 / 8, 20e9},
    {PCIE "platform.pcie_switch_devices=4 platform.peer_to_peer=false", 8, SIM_ALL_GATHER,
     4 * 7.0 / 8, 20e9},
    /* Each GPU's data is written to memory and read back. */
    {PCIE "platform.peer_to_peer=false platform.device.host_memory_bandwidth=100e9", 8,
     SIM_ALL_GATHER, 16 * 7.0 / 8, 100e9},
    {PCIE "platform.sockets=2 platform.socket_bandwidth=5e9", 8, SIM_ALL_GATHER, 7.0 / 8, 5e9},
    {"platform.nics=2", 16, SIM_ALL_GATHER, 15.0 / 16, 2 * 50e9},
    {"platform.nics=2 platform.node_bandwidth=30e9", 16, SIM_ALL_GATHER, 15.0 / 16, 30e9},
    /* Two nodes on rails meet at their leaves, and two racks at the spine. */
    {"platform.oversubscription=4", 16, SIM_ALL_GATHER, 15.0 / 16, 400e9},
    {RACKS "platform.oversubscription=4", 16, SIM_ALL_GATHER, 15.0 / 16, 100e9},
    {RACKS
     "platform.oversubscription=2 platform.nodes_per_spine=2 platform.core_oversubscription=4",
     32, SIM_ALL_TO_ALL, 256.0 / 32, 800e9 / 2 / 4},
    {"platform.sites=2 platform.site_bandwidth=1e9 platform.site_latency=0", 32, SIM_ALL_GATHER,
     31.0 / 32, 1e9},
};

START_TEST(test_collective_is_held_back_by_its_busiest_link)
{
    write_rails(420e9);
    guint i = (guint)_i / 2;
    g_autoptr(SimPlatform) platform =
        open_platform(cases[i].n_devices, "platform.name=rails.json engine=%s %s",
                      _i % 2 == 0 ? "folded" : "simgrid", cases[i].words);
    assert_close(time_collective_s(platform, cases[i].collective, size_bytes),
                 cases[i].busiest * size_bytes / cases[i].bytes_per_s, 1e-4);
}
END_TEST

START_TEST(test_send_between_sites_takes_their_latency)
{
    write_rails(420e9);
    g_autoptr(SimPlatform) platform =
        open_platform(16, "platform.name=rails.json platform.sites=2 platform.site_bandwidth=1e9 "
                          "platform.site_latency=7ms");
    assert_close(time_collective_s(platform, SIM_SENDRECV, 1e6), 7e-3 + 1e-3, 1e-6);
}
END_TEST

/* The chance that none of n bins gets over @most of n balls: n! / n^n times the coefficient of x^n
 * in (sum of x^i / i! up to @most)^n. */
static double chance_of_at_most(guint n, guint most)
{
    g_autofree double *power = g_new0(double, n + 1);
    power[0] = 1;
    for (guint bin = 0; bin < n; bin++) {
        for (guint degree = n; degree > 0; degree--) {
            for (guint i = 1; i <= MIN(most, degree); i++)
                power[degree] += power[degree - i] / tgamma(i + 1);
        }
    }
    return power[n] * tgamma(n + 1) / pow(n, n);
}

/* Each of two racks hashes 8 flows onto its 8 uplinks, and the fullest of all sets the time. */
START_TEST(test_ecmp_collides_as_balls_in_bins_do)
{
    enum { N_SEEDS = 2000 };
    write_rails(1e15);
    g_autoptr(SimPlatform) platform =
        open_platform(16, "platform.name=rails.json " RACKS "platform.routing=ecmp");
    double balanced_s = 15.0 / 16 * size_bytes / 400e9;
    double mean = 0;
    for (platform->fabric->seed = 0; platform->fabric->seed < N_SEEDS; platform->fabric->seed++)
        mean += time_collective_s(platform, SIM_ALL_GATHER, size_bytes) / balanced_s / N_SEEDS;
    double expected = 0;
    for (guint most = 0; most < 8; most++)
        expected += 1 - pow(chance_of_at_most(8, most), 2);
    assert_close(mean, expected, 0.02); /* four standard errors */
}
END_TEST

START_TEST(test_spread_over_seeds_is_that_of_the_seeds_alone)
{
    static const char job[] =
        "run source/workloads/llama3-8b-fsdp.json --set model.layers=2 --set "
        "platform.wiring=top-of-rack --set platform.routing=ecmp --set platform.seeds=3";
    g_autoptr(cJSON) first = run_for_json("%s", job);
    g_autoptr(cJSON) third = run_for_json("%s --set platform.seed=2", job);
    const cJSON *steps = json_at(first, "routing.steps_s");
    ck_assert_int_eq(cJSON_GetArraySize(steps), 3);
    ck_assert_double_eq(steps->child->valuedouble, json_number(first, "step_s"));
    ck_assert_double_eq(steps->child->next->next->valuedouble, json_number(third, "step_s"));
    ck_assert_double_lt(json_number(first, "routing.least_step_s"),
                        json_number(first, "routing.most_step_s"));
}
END_TEST

/* Measured on TPU v4 (Jouppi et al., 2023, figure 6), a little below what the links allow. */
static const struct {
    const char *topology;
    guint n_chips;
    double gain;
} twists[] = {{"4x4x8", 128, 1.63}, {"4x8x8", 256, 1.31}, {"8x4x4", 128, 1.63}};

START_TEST(test_twist_speeds_up_all_to_all_and_leaves_all_reduce)
{
    write_torus(3);
    g_autoptr(SimPlatform) regular = open_platform(
        twists[_i].n_chips, "platform.name=torus.json platform.topology=%s", twists[_i].topology);
    g_autoptr(SimPlatform) twisted = open_platform(
        twists[_i].n_chips, "platform.name=torus.json platform.topology=%s platform.twisted=true",
        twists[_i].topology);
    /* The 8 chips of a ring are 2 apart on average, and each has two links along it. */
    assert_close(time_collective_s(regular, SIM_ALL_TO_ALL, size_bytes),
                 size_bytes / LINK_BYTES_PER_S, 1e-6);
    assert_close(size_bytes / LINK_BYTES_PER_S /
                     time_collective_s(twisted, SIM_ALL_TO_ALL, size_bytes),
                 twists[_i].gain, 0.07);
    assert_close(time_collective_s(twisted, SIM_ALL_REDUCE, size_bytes),
                 time_collective_s(regular, SIM_ALL_REDUCE, size_bytes), 1e-6);
}
END_TEST

static double run_s(const SimSchedule *schedule, guint n_devices, const char *words,
                    const char *engine)
{
    g_autoptr(SimPlatform) platform = open_platform(n_devices, "%s engine=%s", words, engine);
    g_autoptr(SimTimeline) timeline = sim_simulate(schedule, platform, &(SimRunOptions){0}, NULL);
    return timeline->step_s;
}

static const char *const engines[] = {"folded", "simgrid"};

static void issue_offload(SimSchedule *schedule, guint rank, SimHostResource resource)
{
    toy_issue(
        schedule, rank,
        (SimOp){SIM_OP_OFFLOAD, .resource = resource, .kernel.traffic_bytes = (gint64)size_bytes});
}

START_TEST(test_offloads_share_what_their_host_has)
{
    write_rails(420e9);
    g_autoptr(SimSchedule) copies = toy_schedule_new(8, 0);
    g_autoptr(SimSchedule) writes = toy_schedule_new(8, 0);
    for (guint rank = 0; rank < 8; rank++)
        issue_offload(copies, rank, rank < 4 ? SIM_HOST_LINK_OUT : SIM_HOST_LINK_IN);
    for (guint rank = 0; rank < 3; rank++)
        issue_offload(writes, rank, SIM_HOST_NVME_WRITE);
#define TIME_S(schedule, words)                                                                    \
    run_s(schedule, 8, "platform.name=rails.json " HOST words, engines[_i])
    assert_close(TIME_S(copies, ""), size_bytes / 20e9, 1e-6);
    assert_close(TIME_S(copies, "platform.pcie_switch_devices=2"), 2 * size_bytes / 20e9, 1e-6);
    assert_close(TIME_S(copies, "platform.device.host_memory_bandwidth=40e9"),
                 8 * size_bytes / 40e9, 1e-6);
    assert_close(TIME_S(writes, "platform.device.nvme_bandwidth=6e9"), 3 * size_bytes / 6e9, 1e-6);
}
END_TEST

/* Half the buffer leaves each GPU for the other, beside a whole one for the host. */
START_TEST(test_offload_and_collective_share_pcie)
{
    write_rails(420e9);
    g_autoptr(SimSchedule) schedule = toy_schedule_new(2, 1);
    toy_gather_everywhere(schedule, 0, (gint64)size_bytes);
    for (guint rank = 0; rank < 2; rank++)
        issue_offload(schedule, rank, SIM_HOST_LINK_OUT);
    assert_close(run_s(schedule, 2, "platform.name=rails.json " PCIE, engines[_i]),
                 1.5 * size_bytes / 20e9, 1e-6);
    assert_close(
        run_s(schedule, 2,
              "platform.name=rails.json platform.device.host_bandwidth=50e9 platform.segment=1",
              engines[_i]),
        1.5 * size_bytes / 50e9, 1e-6);
}
END_TEST

static const struct {
    const char *words, *message;
} refusals[] = {
    {"dgx-h100 --set platform.scale_up=mesh --set platform.domain=16",
     "platform.domain: is for a switch"},
    {"gb200-nvl72 --set platform.scale_up=cube-mesh", "platform.node_devices to 8"},
    {"dgx-h100 --set platform.nics=9", "platform.nics: is over the 8"},
    {"dgx-h100 --set platform.tiers=2 --set platform.core_oversubscription=2", "third tier"},
    {"dgx-h100 --set platform.nodes_per_spine=40", "multiple"},
    {"dgx-h100 --set platform.sites=3", "equal sites"},
    {"dgx-h100 --set platform.twisted=true", "platform.twisted: is for TPU slices"},
    {"tpu-v4 --set platform.twisted=true", "cannot be twisted"},
    {"tpu-v4 --set platform.nics=2", "platform.nics: is for"},
};

START_TEST(test_impossible_fabric_is_refused)
{
    g_autoptr(Outcome) outcome = run_program("platform %s --devices 64", refusals[_i].words);
    ck_assert_int_eq(outcome->status, 2);
    assert_contains(outcome->err, refusals[_i].message);
}
END_TEST

static const char *const noted[][2] = {
    {"platform.nics=5", "8 GPUs do not divide evenly among 5 NICs"},
    {"platform.scale_up=pcie --set platform.socket_bandwidth=1e9", "no effect with one socket"},
    {"platform.routing=ecmp --set faults.oversubscription=2", "changes the rate of every uplink"},
};

START_TEST(test_setting_that_does_less_than_it_seems_is_noted)
{
    g_autoptr(cJSON) result = run_for_json(
        "run source/workloads/small-pipeline.json --set parallel.dp=2 --set %s", noted[_i][0]);
    g_autofree char *remarks = json_remarks(result);
    assert_contains(remarks, noted[_i][1]);
}
END_TEST

void add_fabric_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_collective_is_held_back_by_its_busiest_link, 0,
                        2 * G_N_ELEMENTS(cases));
    tcase_add_test(tests, test_send_between_sites_takes_their_latency);
    tcase_add_test(tests, test_ecmp_collides_as_balls_in_bins_do);
    tcase_add_test(tests, test_spread_over_seeds_is_that_of_the_seeds_alone);
    add_table_test(tests, test_twist_speeds_up_all_to_all_and_leaves_all_reduce, twists);
    add_table_test(tests, test_offloads_share_what_their_host_has, engines);
    add_table_test(tests, test_offload_and_collective_share_pcie, engines);
    add_table_test(tests, test_setting_that_does_less_than_it_seems_is_noted, noted);
    add_table_test(tests, test_impossible_fabric_is_refused, refusals);
}
