/* The two engines check each other. They share a schedule and its kernel times, and no event loop.
 */
#include "platform/fabric/fabric.h"
#include "random.h"

enum { MAX_DEVICES = 32 };

/* Whether two operations that use links ever run at once on a rank, or ranks share a link. */
static gboolean has_contention(const SimExperiment *experiment, const SimTimeline *timeline)
{
    for (guint i = 0; i < timeline->n_lanes; i++) {
        const SimLane *lane = &timeline->lanes[i];
        double busy_until_s = 0;
        for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, lane->rank)};
             sim_cursor_next(&at);) {
            SimSpan span = lane->spans[at.n_visited - 1];
            if (at.op->kind == SIM_OP_KERNEL || !sim_op_is_launched(at.op))
                continue;
            if (span.start_s < busy_until_s || at.op->kind == SIM_OP_OFFLOAD)
                return TRUE;
            busy_until_s = span.end_s;
        }
    }
    const SimFabric *fabric = experiment->platform->fabric;
    return !sim_has_tier(fabric, SIM_LINK_SCALE_UP) ||
           fabric->spec.node_nics < fabric->spec.node_devices ||
           sim_has_tier(fabric, SIM_LINK_CORE) || sim_has_tier(fabric, SIM_LINK_SITE) ||
           sim_platform_link(experiment->platform, fabric->tiers[SIM_LINK_UPLINK].cables.first_link)
               ->is_shared;
}

/* Returns whether the job has contention. */
static gboolean check_agreement(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment("%s", words);
    g_autoptr(SimTimeline) folded = sim_simulate(experiment->schedule, experiment->platform,
                                                 &(SimRunOptions){.records_spans = TRUE}, NULL);
    experiment->platform->uses_actors = TRUE;
    g_autoptr(SimTimeline) actors = simulate(experiment, FALSE);
    ck_assert_uint_eq(actors->n_lanes, experiment->schedule->n_ranks);
    double gap = actors->step_s / folded->step_s - 1;
    gboolean is_contended = has_contention(experiment, folded);
    ck_assert_msg(fabs(gap) <= (is_contended ? 0.05 : 0.02), "the actors differ by %+.1f%% in: %s",
                  100 * gap, words);
    return is_contended;
}

START_TEST(test_engines_agree_on_random_jobs)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    g_autoptr(GString) words = g_string_new("");
    append_random_machine(rand, append_random_workload(rand, MAX_DEVICES, words), words);
    check_agreement(words->str);
}
END_TEST

START_TEST(test_engines_agree_on_jobs_that_overlap_nothing)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)_i);
    guint tp = PICK(rand, 1, 2, 4, 8);
    guint dp = PICK(rand, 2, 3, 4, 5);
    g_autofree char *words =
        g_strdup_printf(TOY_MODEL "seq=%u parallel.tp=%u parallel.dp=%u global_batch=%u "
                                  "parallel.zero=%u overlap.dp=false platform.name=%s",
                        PICK(rand, 64, 512, 8192), tp, dp, dp * PICK(rand, 1, 2), PICK(rand, 0, 1),
                        g_rand_boolean(rand) ? "dgx-h100" : "dgx-a100-80gb");
    ck_assert(!check_agreement(words));
}
END_TEST

static const struct {
    guint n_devices;
    const char *words;
} lone_all_reduces[] = {
    {128, "platform.wiring=top-of-rack platform.oversubscription=4"},
    {128, "platform.wiring=top-of-rack platform.routing=ecmp"},
    {128, "platform.sites=4 platform.site_latency=1ms platform.device.nccl.algorithm=tree"},
    {16, "platform.scale_up=pairs"},
    {16, "platform.scale_up=pcie platform.peer_to_peer=false platform.sockets=2"},
};

START_TEST(test_engines_agree_on_a_lone_all_reduce)
{
    g_autoptr(SimPlatform) platform = open_platform(
        lone_all_reduces[_i].n_devices, "platform.name=dgx-h100 %s", lone_all_reduces[_i].words);
    double folded_s = time_collective_s(platform, SIM_ALL_REDUCE, 1e8);
    platform->uses_actors = TRUE;
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, 1e8), folded_s, 1e-3);
}
END_TEST

/* Nodes 0 to 3 are at one site, and 4 to 7 at the other. The first tree crosses by its edges 0-4
 * and 4-2, and the mirrored one by 7-3 and 3-5. Each carries S / 2 each way, so the link has 2 S.
 * With four sites, that of nodes 2 and 3 has 2-4 and 2-1, and then 3-7, 3-5, 3-1 and 2-1: 3 S,
 * where a ring's edge would have 2 S. */
START_TEST(test_trees_load_the_links_between_sites)
{
    const double size_bytes = 1e9;
    const double site_bytes_per_s = 1e8;
    g_autoptr(SimPlatform) platform =
        open_platform(64,
                      "platform.name=dgx-h100 platform.sites=%d platform.site_latency=1us "
                      "platform.site_bandwidth=%g platform.device.nccl.algorithm=tree "
                      "platform.device.nccl.protocol=simple "
                      "platform.device.nccl.tree_efficiency=1",
                      _i == 0 ? 2 : 4, site_bytes_per_s);
    assert_close(time_collective_s(platform, SIM_ALL_REDUCE, size_bytes),
                 (_i == 0 ? 2 : 3) * size_bytes / site_bytes_per_s, 5e-3);
}
END_TEST

/* Cut to 64 ranks, and the longest also to fewer layers or micro-batches. */
static const char *const shipped[] = {
    "flux-offload.json",
    "llama2-13b-zero-offload.json",
    "llama3-70b-device-map.json",
    "llama3-8b-128k.json",
    "mesh-einsums.json",
    "mesh-mlp.json",
    "sdxl-balanced.json",
    "small-pipeline.json",
    "tiny-cpu.json",
    "tiny-dlrm-cpu.json",
    "zero-bubble.json",
    "paddle-llama3-8b.json",
    "megatron-llama3-8b.flags",
    "paddle-buffers.json parallel.dp=64 global_batch=256",
    "llama3-8b-fsdp.json",
    "dlrm-2d-h100.json parallel.dp=64 global_batch=131072",
    "llama3-70b-jax.json model.layers=2 parallel.dp=64 global_batch=128",
    ("llama3-70b-tpu.json model.layers=4 parallel.dp=64 global_batch=128 parallel.shard=32 "
     "platform.topology=null"),
    "mesh-llama3-70b.json model.layers=4 mesh.fsdp=8 global_batch=32",
    "gpt3-175b-a100.json model.layers=16 parallel.dp=1 global_batch=16",
    "llama3-70b-h100.json model.layers=20 parallel.dp=2 global_batch=8",
    "llama3-405b-h100.json model.layers=30 parallel.dp=2 parallel.pp=4 global_batch=8",
    "mixtral-8x7b-h100.json global_batch=128",
    "nemotron3-nano-h100.json model.layers=8 global_batch=32",
    "qwen2.5-vl-7b-h100.json model.layers=4 global_batch=16",
    "deepseek-v3-gb200.json parallel.dp=16 parallel.ep=16 global_batch=64",
    "deepseek-v3-dualpipe.json parallel.dp=16 parallel.pp=4 parallel.ep=16 global_batch=128",
};

START_TEST(test_engines_agree_on_shipped_workloads)
{
    g_autofree char *words = g_strconcat("source/workloads/", shipped[_i], NULL);
    check_agreement(words);
}
END_TEST

void add_agreement_tests(TCase *tests, int first_seed, int n_seeds)
{
    tcase_add_loop_test(tests, test_engines_agree_on_random_jobs, first_seed, first_seed + n_seeds);
    tcase_add_loop_test(tests, test_engines_agree_on_jobs_that_overlap_nothing, first_seed,
                        first_seed + n_seeds / 4);
    add_table_test(tests, test_engines_agree_on_a_lone_all_reduce, lone_all_reduces);
    tcase_add_loop_test(tests, test_trees_load_the_links_between_sites, 0, 2);
    add_table_test(tests, test_engines_agree_on_shipped_workloads, shipped);
}
