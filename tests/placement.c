/* Where ranks go in racks, and what the catalogue's devices can be set to. */
#include "toys.h"

#include "platform/open.h"

#define ON_RACKS "model=mixtral-8x7b model.layers=9 model.experts=192 seq=128 global_batch=1152 "

/* The first is what NVIDIA asks of its scheduler for 256 GPUs. */
static const struct {
    const char *words;
    guint segment;
} segments[] = {
    {"devices=256 parallel.pp=4 parallel.ep=64", 64},
    {"devices=128", 64},
    {"devices=144 parallel.tp=8", 72},
    {"devices=576 parallel.pp=9 parallel.ep=64", 64},
    {"devices=288 parallel.pp=3 parallel.ep=96", 48},
    {"devices=288 parallel.zero=3 parallel.shard=32", 64},
    {"devices=136 parallel.tp=8 global_batch=17", 72},
    {"devices=64 parallel.ep=64", 64},
    {"devices=64 parallel.ep=8 platform.segment=8", 8},
};

START_TEST(test_blocks_keep_groups_whole)
{
    g_autoptr(SimWorkload) workload =
        load_workload(ON_RACKS "platform=gb200-nvl72 %s", segments[_i].words);
    g_autoptr(SimPlatform) platform = sim_platform_open_for(workload, workload->notes, NULL);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        ck_assert_uint_eq(platform->places[rank].domain, rank / segments[_i].segment);
        ck_assert_uint_eq(platform->places[rank].node, rank / 4);
    }
}
END_TEST

#define EXPERT_JOB                                                                                 \
    "run --set model=mixtral-8x7b --set model.layers=2 --set model.experts=16 --set seq=1024 "     \
    "--set global_batch=160 --set devices=160 --set parallel.ep=16 "

/* With no group across racks, experts exchange their tokens as fast as in one rack. */
START_TEST(test_experts_of_a_job_on_several_racks_stay_on_nvlink)
{
    const char *key = "breakdown.exposed_s.ep";
    const char *job =
        EXPERT_JOB "--set overlap.dp=false --set habits.launch_time=0 --platform gb200-nvl72";
    g_autoptr(cJSON) racks = run_for_json("%s", job);
    g_autoptr(cJSON) rack = run_for_json("%s --set devices=16 --set global_batch=16", job);
    g_autoptr(cJSON) straddling = run_for_json("%s --set platform.segment=72", job);
    assert_close(json_number(racks, key), json_number(rack, key), 1e-6);
    ck_assert_double_gt(json_number(straddling, "step_s"), json_number(racks, "step_s"));
}
END_TEST

/* Two segments of four are joined by four NICs of 400 Gb/s, at the catalogue's share of that. */
START_TEST(test_segments_meet_over_the_network)
{
    const double size_bytes = 64e9;
    g_autoptr(SimPlatform) platform = open_platform(
        8, "platform.name=gb200-nvl72 platform.segment=4 platform.device.nccl.algorithm=ring");
    assert_close(time_collective_s(platform, SIM_ALL_GATHER, size_bytes),
                 size_bytes * 7 / 8 / (4 * 50e9 * 0.957), 0.05);
}
END_TEST

/* A machine, how its file is written, and how the job is placed on both. */
static const char *const files[][3] = {
    {"gb200-nvl72", "--devices 160 --set platform.segment=64", "--set platform.segment=64"},
    {"gb200-nvl72", "--devices 216", "--set platform.segment=64"},
    {"dgx-h100", "--devices 160 --set platform.segment=5", "--set platform.segment=5"},
};

START_TEST(test_a_file_places_segments_as_its_machine_does)
{
    cJSON_Delete(run_for_json("platform %s %s -o racks.xml", files[_i][0], files[_i][1]));
    g_autoptr(cJSON) built =
        run_for_json(EXPERT_JOB "--platform %s %s", files[_i][0], files[_i][2]);
    g_autoptr(cJSON) read = run_for_json(EXPERT_JOB "--platform racks.xml %s", files[_i][2]);
    assert_close(json_number(read, "step_s"), json_number(built, "step_s"), 1e-9);
}
END_TEST

START_TEST(test_the_placement_is_told)
{
    g_autoptr(Outcome) built = run_program(EXPERT_JOB "--platform gb200-nvl72");
    assert_contains(built->out, "64 ranks in each, a 400 Gb/s NIC each");
    cJSON_Delete(run_for_json("platform gb200-nvl72 --devices 216 -o racks.xml"));
    g_autoptr(Outcome) read = run_program(EXPERT_JOB "--platform racks.xml");
    assert_contains(read->out, "set it to 64 to keep them whole");
}
END_TEST

/* As nvidia-smi has them. */
START_TEST(test_blackwell_has_its_real_memory)
{
    g_autoptr(SimPlatform) rack = open_platform(1, "platform.name=gb200-nvl72");
    g_autoptr(SimPlatform) node = open_platform(1, "platform.name=dgx-b200");
    ck_assert_double_eq(sim_platform_device(rack, 0)->memory_bytes, 189471.0 * (1 << 20));
    ck_assert_double_eq(sim_platform_device(node, 0)->memory_bytes, 183359.0 * (1 << 20));
}
END_TEST

static const char *const refusals[][2] = {
    {"dgx-h100 --set platform.segment=64", "is over the 8 devices"},
    {"tpu-v5e --set platform.segment=4", "is for NVLink domains"},
    {"star.xml --set platform.segment=4", "without so many hosts"},
    {"dgx-h100 --set platform.device.power_limit=100W", "cannot be set below 200"},
    {"dgx-h100 --set platform.device.power_limit=100W --set platform.device.min_power_limit=50W",
     "at any clock"},
};

START_TEST(test_what_a_machine_cannot_be_set_to_is_refused)
{
    write_star(0);
    g_autoptr(Outcome) outcome = run_program("platform %s --devices 8", refusals[_i][0]);
    assert_contains(outcome->err, refusals[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_placement_tests(TCase *tests)
{
    add_table_test(tests, test_blocks_keep_groups_whole, segments);
    tcase_add_test(tests, test_experts_of_a_job_on_several_racks_stay_on_nvlink);
    tcase_add_test(tests, test_segments_meet_over_the_network);
    add_table_test(tests, test_a_file_places_segments_as_its_machine_does, files);
    tcase_add_test(tests, test_the_placement_is_told);
    tcase_add_test(tests, test_blackwell_has_its_real_memory);
    add_table_test(tests, test_what_a_machine_cannot_be_set_to_is_refused, refusals);
}
