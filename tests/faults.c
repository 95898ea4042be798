/* Faults, against closed forms and against platforms that are built the way that they leave them.
 */
#include "platform/faults.h"
#include "core/draw.h"
#include "platform/xml/export.h"
#include "toys.h"

#define SHARDED TOY_MODEL "global_batch=64 parallel.dp=32 parallel.zero=3 framework=fsdp2 "
#define ON_FREE TOY_MODEL "platform.name=free.json habits.launch_time=0 "

static double step_s(const char *words, const char *more)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(more), "'", '"');
    g_autoptr(SimExperiment) experiment = load_experiment("%s %s", words, quoted);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    return timeline->step_s;
}

static SimPlatform *open_faulty(guint n_devices, const char *name, const char *faults)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(faults), "'", '"');
    g_autoptr(SimWorkload) workload = load_workload(TOY_MODEL "global_batch=1 faults=%s", quoted);
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) list = sim_faults_read(workload->settings, &error);
    assert_no_error(error);
    SimPlatform *platform = sim_platform_add_faults(
        open_platform(n_devices, "platform.name=%s", name), &workload->platform, list, &error);
    assert_no_error(error);
    return platform;
}

START_TEST(test_slowest_replica_sets_the_step)
{
    write_free_platform();
    const char *job = ON_FREE "global_batch=8 parallel.dp=8";
    double healthy_s = step_s(job, "");
    assert_close(step_s(job, "faults=[{'rank':5,'slowdown':1.5}]"), 1.5 * healthy_s, 1e-4);
    assert_close(step_s(job, "faults=[{'rank':[1,5],'slowdown':1.5},{'rank':'4-6','slowdown':2}]"),
                 3 * healthy_s, 1e-4);
    assert_close(step_s(job, "faults.rank=7 faults.device.flops=2.5e11"), 4 * healthy_s, 1e-4);
    assert_close(step_s(job, "faults=[{'slowdown':2,'device.flops':5e11}]"), 4 * healthy_s, 1e-4);
}
END_TEST

/* A ring of n sends (n - 1) / n of an all-gather over every link, at the pace of the slowest. */
static const struct {
    const char *faults;
    double bytes_per_s;
} star_faults[] = {
    {"{'rank':3,'bandwidth':'10GB/s'}", 10e9},
    {"{'node':3,'bandwidth_share':0.5}", LINK_BYTES_PER_S / 2},
    {"[{'rank':3,'bandwidth_share':0.5},{'link':'star_link_3','bandwidth_share':0.5}]",
     LINK_BYTES_PER_S / 4},
    {"{'link':'star_link_[2-3]_UP','bandwidth':'80Gbps'}", 10e9},
    {"{'link':'star*','bandwidth':'100GB/s'}", 100e9},
};

START_TEST(test_slowest_link_sets_a_ring)
{
    write_star(0);
    g_autoptr(SimPlatform) platform = open_faulty(8, "star.xml", star_faults[_i].faults);
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, 8e8),
                 7e8 / star_faults[_i].bytes_per_s, 1e-6);
    assert_close(time_collective_s(platform->healthy, SIM_ALL_GATHER, 8e8), 7e8 / LINK_BYTES_PER_S,
                 1e-6);
}
END_TEST

/* Each of the 7 steps crosses two links. */
START_TEST(test_latency_of_links_adds_to_each_step)
{
    write_star(0);
    g_autoptr(SimPlatform) platform = open_faulty(8, "star.xml", "{'link':'*','latency':'1ms'}");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, 8e8), 7e8 / LINK_BYTES_PER_S + 14e-3,
                 1e-6);
}
END_TEST

static const struct {
    const char *platform, *faulty, *built;
} equals[] = {
    {"dgx-h100", "faults={'node':'0-3','bandwidth':'200Gbps'}", "platform.node_bandwidth=200Gbps"},
    {"dgx-h100", "faults={'bandwidth':'25Gbps'}", "platform.node_bandwidth=200Gbps"},
    {"dgx-h100", "faults={'link':'nic*','bandwidth':'25Gbps'}", "platform.node_bandwidth=200Gbps"},
    {"dgx-h100", "faults={'bandwidth_share':0.0625}", "platform.node_bandwidth=200Gbps"},
    {"dgx-h100", "faults.device.power_limit=300W", "platform.device.power_limit=300W"},
    {"dgx-h100", "faults.device=dgx-a100-80gb", "platform.device.preset=dgx-a100-80gb"},
    {"rails.json", "faults.oversubscription=64", "platform.oversubscription=64"},
    {"rails.json", "platform.oversubscription=2 faults.oversubscription=64",
     "platform.oversubscription=64"},
    {"tpu-v5p platform.slices=2", "faults.oversubscription=64", "platform.oversubscription=64"},
    {"tpu-v5p platform.slices=2", "faults={'node':'0-7','bandwidth':'1Gbps'}",
     "platform.node_bandwidth=1Gbps"},
};

START_TEST(test_fault_everywhere_is_another_platform)
{
    write_rails(400e9);
    g_autofree char *job =
        g_strconcat(SHARDED "habits.launch_time=0 platform.name=", equals[_i].platform, NULL);
    double faulty_s = step_s(job, equals[_i].faulty);
    assert_close(faulty_s, step_s(job, equals[_i].built), 1e-9);
    ck_assert_double_gt(faulty_s, 1.0001 * step_s(job, ""));
}
END_TEST

static const struct {
    const char *platform, *faults;
} exported[] = {
    {"dgx-h100", "faults={'node':2,'bandwidth_share':0.01}"},
    {"dgx-h100", "faults={'rank':31,'bandwidth_share':0.01,'latency':'1ms'}"},
    {"dgx-h100", "faults={'link':'nvlink[8-9,20]','bandwidth_share':0.01}"},
    {"dgx-h100", "faults={'node':1,'slowdown':9,'jitter':0.2,'seed':3}"},
    {"tpu-v5e", "faults={'link':'ici_y5_UP','bandwidth_share':0.01}"},
    {"tpu-v5p platform.slices=2", "faults={'node':5,'bandwidth_share':0.01}"},
};

START_TEST(test_fault_means_the_same_in_the_exported_xml)
{
    g_autofree char *job = g_strconcat(SHARDED "platform.name=", exported[_i].platform, NULL);
    g_autoptr(SimExperiment) machine = load_experiment("%s", job);
    ck_assert(sim_platform_export(machine->platform, "faulty.xml", NULL));
    double faulty_s = step_s(job, exported[_i].faults);
    assert_close(step_s(SHARDED "platform.name=faulty.xml", exported[_i].faults), faulty_s, 1e-6);
    ck_assert_double_gt(faulty_s, 1.0001 * step_s(job, ""));
}
END_TEST

START_TEST(test_draws_have_the_stated_mean_and_deviation)
{
    const guint n = 200000;
    double sum = 0;
    double sum_of_squares = 0;
    for (guint i = 0; i < n; i++) {
        double factor = sim_draw_factor(7, i, sim_log_variance(0.3));
        sum += factor;
        sum_of_squares += (factor - 1) * (factor - 1);
    }
    assert_close(sum / n, 1, 0.003);
    assert_close(sqrt(sum_of_squares / n), 0.3, 0.01);
}
END_TEST

START_TEST(test_seed_decides_the_draws)
{
    const char *job = _i == 0 ? SHARDED "faults.jitter=0.2" : SHARDED "faults.spread=0.2";
    ck_assert_double_eq(step_s(job, "faults.seed=1"), step_s(job, "faults.seed=1"));
    ck_assert_double_ne(step_s(job, "faults.seed=1"), step_s(job, "faults.seed=2"));
}
END_TEST

START_TEST(test_run_shows_the_difference_from_the_healthy_run)
{
    const char *job = "run source/workloads/small-pipeline.json";
    g_autoptr(cJSON) healthy = run_for_json("%s", job);
    g_autoptr(cJSON) faulty = run_for_json("%s --set faults.rank=1 --set faults.slowdown=2", job);
    ck_assert(!cJSON_HasObjectItem(healthy, "healthy"));
    ck_assert_double_eq(json_number(faulty, "healthy.step_s"), json_number(healthy, "step_s"));
    double change_s = json_number(faulty, "step_s") - json_number(healthy, "step_s");
    assert_close(json_number(faulty, "change.step_s"), change_s, 1e-9);
    double sum_s = json_number(faulty, "change.compute_s") +
                   json_number(faulty, "change.bubble_s") + json_number(faulty, "change.host_s");
    for (const cJSON *axis = json_at(faulty, "change.exposed_s")->child; axis; axis = axis->next)
        sum_s += axis->valuedouble;
    assert_close(sum_s, change_s, 1e-6);

    g_autoptr(Outcome) text = run_program("%s --set faults.rank=1 --set faults.slowdown=2", job);
    assert_contains(text->out, "rank 1: kernels take 2 times as long");
    assert_contains(text->out, "healthy");
}
END_TEST

START_TEST(test_smallest_device_decides_the_fit)
{
    g_autoptr(cJSON) root = run_for_json("memory source/workloads/llama3-70b-h100.json --set "
                                         "faults.node=1 --set faults.device.memory=10GB");
    ck_assert(cJSON_IsFalse(json_at(root, "fits")));
    ck_assert_double_eq(json_number(root, "memory.capacity_bytes"), 10e9);
}
END_TEST

static const struct {
    const char *words, *key, *remedy;
} refusals[] = {
    {"faults=[5]", "faults[0]", "objects such as"},
    {"faults=slow", "faults", "objects such as"},
    {"faults=[{'rank':1}]", "faults[0]", "changes nothing"},
    {"faults=[{'rank':32,'slowdown':2}]", "faults[0].rank", "0 to 31"},
    {"faults=[{'node':'1-4','slowdown':2}]", "faults[0].node", "0 to 3"},
    {"faults=[{'rank':-1,'slowdown':2}]", "faults[0].rank", "whole number"},
    {"faults=[{'rank':[],'slowdown':2}]", "faults[0].rank", "whole number"},
    {"faults=[{'rank':'5-2','slowdown':2}]", "faults[0].rank", "ranges"},
    {"faults=[{'rank':1,'node':1,'slowdown':2}]", "faults[0]", "of its own"},
    {"faults=[{'slowdown':2},{'slowdwn':2}]", "faults[1].slowdwn", "slowdown?"},
    {"faults.slowdown=0.5", "faults.slowdown", "from 1"},
    {"faults.slowdown.by=2", "faults.slowdown.by", "unknown key"},
    {"faults.link=nic99 faults.latency=1ms", "faults.link", "nic[0-31]"},
    {"faults.link=nic1 faults.slowdown=2", "faults", "bandwidth_share"},
    {"faults.bandwidth=1Gbps faults.bandwidth_share=0.5", "faults", "remove one"},
    {"faults.node=1 faults.oversubscription=2", "faults", "whole spine"},
    {"faults.seed=1 faults.slowdown=2", "faults", "jitter"},
    {"faults.device=dgx-h1000", "faults", "dgx-h100"},
    {"faults.device.memry=1GB", "faults.device.memry", "memory?"},
    {"faults.device.nccl.algorithm=ring", "faults.device.nccl", "platform.device.nccl"},
    {"faults.device=dgx-a100-80gb precision=fp8", "faults", "fp8"},
    {"faults.oversubscription=2 parallel.dp=8 platform.name=star.xml", "oversubscription", "link"},
};

START_TEST(test_bad_fault_is_refused_with_a_remedy)
{
    write_star(0);
    g_autofree char *words = g_strdelimit(g_strconcat(SHARDED, refusals[_i].words, NULL), "'", '"');
    g_autoptr(GError) error = NULL;
    g_autoptr(SimExperiment) experiment = try_experiment(words, &error);
    ck_assert_msg(g_error_matches(error, SIM_ERROR, SIM_ERROR_INPUT), "accepted: %s", words);
    assert_contains(error->message, refusals[_i].key);
    assert_contains(error->message, refusals[_i].remedy);
}
END_TEST

void add_fault_tests(TCase *tests)
{
    tcase_add_test(tests, test_slowest_replica_sets_the_step);
    add_table_test(tests, test_slowest_link_sets_a_ring, star_faults);
    tcase_add_test(tests, test_latency_of_links_adds_to_each_step);
    add_table_test(tests, test_fault_everywhere_is_another_platform, equals);
    add_table_test(tests, test_fault_means_the_same_in_the_exported_xml, exported);
    tcase_add_test(tests, test_draws_have_the_stated_mean_and_deviation);
    tcase_add_loop_test(tests, test_seed_decides_the_draws, 0, 2);
    tcase_add_test(tests, test_run_shows_the_difference_from_the_healthy_run);
    tcase_add_test(tests, test_smallest_device_decides_the_fit);
    add_table_test(tests, test_bad_fault_is_refused_with_a_remedy, refusals);
}
