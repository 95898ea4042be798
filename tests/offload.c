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

/* Gradients make a round trip in 16 bits, and then go out in fp32. The weights come in. */
START_TEST(test_ratio_leaves_the_rest_on_the_device)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(STAGE3 "offload_optimizer.device=cpu offload_optimizer.ratio=0.25");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_OPTIMIZER],
                        0.75 * 12 * PARAMETERS / 8);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT),
                        0.25 * (2 + 4) * PARAMETERS / 8);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_IN),
                        0.25 * (2 + 2) * PARAMETERS / 8);
}
END_TEST

/* Gradients go out in fp32 and weights return in 16 bits; Adam moves 32 bytes of memory, and to
 * scale, narrow and clear moves 16 more. Each of the 8 ranks has an eighth of the CPU, and its own
 * link. The one bucket has an eighth from each. Pageable copies also pass through the thread. */
START_TEST(test_offloaded_update_takes_its_bytes_over_its_rates)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        STAGE3
        "parallel.zero=2 offload_optimizer.device=cpu habits.launch_time=0 platform.name=free.json "
        "zero_optimization.reduce_bucket_size=1e10 habits.staging_bandwidth=2e10 "
        "offload_optimizer.pin_memory=%s "
        "platform.device={\"flops\":1e21,\"host_devices\":8,\"host_bandwidth\":1e10,\"host_"
        "optimizer_bandwidth\":1e11}",
        _i ? "false" : "true");
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    double link_bytes = (4 + 2) * PARAMETERS / 8;
    double offload_s = link_bytes / 1e10 + 48 * PARAMETERS / 1e11;
    assert_close(timeline->step_s, offload_s + _i * link_bytes / 2e10, 1e-4);
    assert_close(timeline->lanes[0].times.offload_s, offload_s, 1e-4);
}
END_TEST

/* Each tensor is a bucket, and all but the 7 that straddle two ranks have one owner. So copies take
 * turns: two passes send 2 + 4 bytes a parameter, less half of those 7 at most. */
START_TEST(test_stage_2_owners_copy_in_turn)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        STAGE3 "parallel.zero=2 global_batch=16 micro_batch=1 offload_optimizer.device=cpu "
               "zero_optimization.reduce_bucket_size=1");
    double parameters = copied_bytes(experiment, SIM_HOST_LINK_OUT) / 6;
    ck_assert_double_le(parameters, PARAMETERS);
    ck_assert_double_ge(parameters, PARAMETERS - 7 * 4096 * 11008 / 2.0);
}
END_TEST

/* Llama 2 7B has 291 tensors. Stage 2 hooks each gradient, and stage 3 also each of two fetches,
 * where the embedding's backward pass needs no table. */
START_TEST(test_hooks_take_the_host_for_each_tensor)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        STAGE3 "parallel.zero=%d habits.launch_time=0 habits.hook_time=1ms platform.name=free.json "
               "platform.device.flops=1e21",
        _i);
    g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
    assert_close(timeline->step_s, (_i == 3 ? 3 : 1) * 291e-3, 2e-3);
}
END_TEST

#define FSDP_OFFLOAD                                                                               \
    "model=llama2-7b seq=128 micro_batch=1 framework=fsdp2 offload_param.device=cpu "              \
    "offload_optimizer.device=cpu "
#define ROOT_PARAMETERS (2 * 32000 * 4096.0 + 4096)

/* Each of two micro-batches fetches the fp32 shards twice, but the root's once, and sends their
 * gradients. Nothing comes back from the update. */
START_TEST(test_fsdp_keeps_shards_and_update_on_the_host)
{
    double n_ranks = _i ? 8 : 1;
    g_autoptr(SimExperiment) experiment =
        load_experiment(FSDP_OFFLOAD "parallel.dp=%g global_batch=%g", n_ranks, 2 * n_ranks);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->host_bytes, 16 * PARAMETERS);
    ck_assert_double_eq(footprint->fullest->peak.kind_bytes[SIM_MEMORY_OPTIMIZER], 0);
    ck_assert_double_lt(footprint->fullest->peak.resident_bytes, 1e8);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_IN),
                        2 * 4 * (2 * PARAMETERS - ROOT_PARAMETERS) / n_ranks);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT), 2 * 4 * PARAMETERS / n_ranks);
}
END_TEST

/* Frozen weights rest there too, with no gradient or moments. */
START_TEST(test_fsdp_offloads_frozen_weights)
{
    const double adapters = 32 * 2 * 8 * 4096;
    g_autoptr(SimExperiment) experiment = load_experiment(
        FSDP_OFFLOAD
        "parallel.dp=2 global_batch=2 master_weights=false lora.rank=8 lora.targets=[\"q\"]");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    ck_assert_double_eq(footprint->host_bytes, 2 * PARAMETERS + 8 * adapters);
    ck_assert_double_eq(copied_bytes(experiment, SIM_HOST_LINK_OUT), 2 * adapters / 2);
}
END_TEST

static const struct {
    const char *keys, *message;
} fsdp_refusals[] = {
    {"offload_param.device=nvme", "offload_param.device: FSDP cannot offload to NVMe"},
    {"offload_optimizer.device=none", "offloads the whole optimizer"},
    {"offload_optimizer.ratio=0.5", "offloads the whole optimizer"},
    {"parallel.zero=1", "for FSDP with zero 3"},
};

START_TEST(test_fsdp_offloads_all_or_nothing)
{
    g_autofree char *words =
        g_strconcat(FSDP_OFFLOAD "parallel.dp=2 global_batch=2 ", fsdp_refusals[_i].keys, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, fsdp_refusals[_i].message);
}
END_TEST

/* Weights and gradients in 16 bits, 12 bytes of state, and two copies of the gradients in fp32. */
START_TEST(test_stage_0_flattens_its_wide_gradients)
{
    g_autoptr(SimExperiment) experiment = load_experiment(STAGE3 "parallel.zero=0");
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    assert_close(footprint->fullest->peak.peak_bytes, 24 * PARAMETERS, 1e-3);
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
    tcase_add_loop_test(tests, test_offloaded_update_takes_its_bytes_over_its_rates, 0, 2);
    tcase_add_test(tests, test_stage_2_owners_copy_in_turn);
    tcase_add_loop_test(tests, test_hooks_take_the_host_for_each_tensor, 2, 4);
    tcase_add_loop_test(tests, test_fsdp_keeps_shards_and_update_on_the_host, 0, 2);
    tcase_add_test(tests, test_fsdp_offloads_frozen_weights);
    add_table_test(tests, test_fsdp_offloads_all_or_nothing, fsdp_refusals);
    tcase_add_test(tests, test_stage_0_flattens_its_wide_gradients);
    tcase_add_test(tests, test_job_that_overfills_the_host_does_not_fit);
    tcase_add_test(tests, test_offloaded_inputs_make_one_round_trip);
    add_table_test(tests, test_modules_offload_what_only_they_save, offloaded_modules);
}
