/* Offload to the host, against closed forms. */
#include "study/memory/footprint.h"
#include "toys.h"

#define STAGE3                                                                                     \
    "model=llama2-7b seq=128 parallel.dp=8 global_batch=8 framework=deepspeed parallel.zero=3 "
#define PARAMETERS 6738415616.0

static double copied_bytes(const SimExperiment *experiment, SimHostResource resource)
{
    double size_bytes = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_OFFLOAD && at.op->resource == resource)
            size_bytes += (double)at.op->kernel.traffic_bytes;
    }
    return size_bytes;
}

/* Master weights, two moments and gradients in fp32; gradients and weights in 16 bits. */
START_TEST(test_host_holds_the_states_that_leave_the_device)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(STAGE3 "offload_optimizer.device=%s offload_param.device=%s",
                        _i ? "nvme" : "cpu", _i ? "nvme" : "cpu");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(_i ? footprint->nvme_bytes : footprint->host_bytes,
                        (16 + 2 + 2) * PARAMETERS);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_OPTIMIZER], 0);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_GRADIENTS], 0);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_WEIGHTS], 2 * 65 * 4096);
}
END_TEST

START_TEST(test_paddle_offloads_a_model_too_small_to_slice)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("model=gpt3-125m model.vocab=1000 model.hidden=384 model.ffn=1024 "
                        "model.learned_positions=0 "
                        "seq=128 global_batch=2 framework=paddle parallel.dp=2 parallel.zero=3 "
                        "offload_optimizer.device=cpu");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_OPTIMIZER], 0);
}
END_TEST

START_TEST(test_ratio_leaves_the_rest_on_the_device)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(STAGE3 "offload_optimizer.device=cpu offload_optimizer.ratio=0.25");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_OPTIMIZER],
                        0.75 * 12 * PARAMETERS / 8);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT), 0.25 * 4 * PARAMETERS / 8);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_IN), 0.25 * 2 * PARAMETERS / 8);
}
END_TEST

/* Gradients go out in fp32 and weights return in 16 bits; Adam moves 32 bytes of memory. Each of
 * the 8 ranks has its own link, and an eighth of the CPU. */
START_TEST(test_offloaded_update_takes_its_bytes_over_its_rates)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        STAGE3
        "parallel.zero=2 offload_optimizer.device=cpu habits.launch_time=0 platform.name=free.json "
        "platform.device={\"flops\":1e21,\"host_devices\":8,\"host_bandwidth\":1e10,\"host_"
        "optimizer_bandwidth\":1e11}");
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    assert_close(timeline->step_s, (4 + 2) * PARAMETERS / 8 / 1e10 + 32 * PARAMETERS / 1e11, 1e-4);
    assert_close(timeline->lanes[0].times.offload_s, timeline->step_s, 1e-4);
}
END_TEST

START_TEST(test_job_that_overfills_the_host_does_not_fit)
{
    write_json("job.json",
               "{'model': 'llama2-7b', 'seq': 128, 'global_batch': 1, 'framework': 'deepspeed',"
               " 'parallel': {'zero': 2}, 'offload_optimizer': {'device': 'cpu'}}");
    g_autoptr(cJSON) roomy = run_for_json("run job.json");
    g_autoptr(cJSON) tight = run_for_json("run job.json --set platform.device.host_memory=64GB");
    ck_assert(cJSON_IsTrue(json_at(roomy, "fits")) && cJSON_IsFalse(json_at(tight, "fits")));
}
END_TEST

#define DEEP_TOY TOY_MODEL "model.layers=16 global_batch=2 "

static double most_activation_bytes(const SimExperiment *experiment)
{
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0))
        .most_activation_bytes;
}

/* At the peak, in the last layer's backward pass, its input and the one before are back. */
START_TEST(test_offloaded_inputs_make_one_round_trip)
{
    const double input_bytes = 64 * 256 * 2;
    g_autoptr(SimExperiment) kept = load_experiment(DEEP_TOY "recompute.keep=[]");
    g_autoptr(SimExperiment) experiment = load_experiment(DEEP_TOY "recompute.offload=[\"input\"]");
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT), 2 * 16 * input_bytes);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_IN), 2 * 16 * input_bytes);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->host_bytes, 16 * input_bytes);
    ck_assert_double_eq(most_activation_bytes(kept) - most_activation_bytes(experiment),
                        14 * input_bytes);
}
END_TEST

/* In units of a layer's input. The projection also saves attention's result, which so leaves only
 * with both. A norm that is computed again leaves nothing for the projections to offload. */
static const struct {
    const char *settings;
    double n_inputs;
} offloaded_modules[] = {
    {"[\"attn_norm\",\"mlp_norm\"]", 2},
    {"[\"qkv_linear\"]", 1},
    {"[\"core_attn\"]", 3},
    {"[\"core_attn\",\"attn_proj\"]", 4},
    {"[\"attn_norm\",\"qkv_linear\"] recompute.modules=[\"layernorm\"]", 1},
};

START_TEST(test_modules_offload_what_only_they_save)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        DEEP_TOY "seq=4096 recompute.offload_modules=%s", offloaded_modules[_i].settings);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT),
                        2 * 16 * offloaded_modules[_i].n_inputs * 4096 * 256 * 2);
}
END_TEST

void add_offload_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_host_holds_the_states_that_leave_the_device, 0, 2);
    tcase_add_test(tests, test_paddle_offloads_a_model_too_small_to_slice);
    tcase_add_test(tests, test_ratio_leaves_the_rest_on_the_device);
    tcase_add_test(tests, test_offloaded_update_takes_its_bytes_over_its_rates);
    tcase_add_test(tests, test_job_that_overfills_the_host_does_not_fit);
    tcase_add_test(tests, test_offloaded_inputs_make_one_round_trip);
    add_table_test(tests, test_modules_offload_what_only_they_save, offloaded_modules);
}
