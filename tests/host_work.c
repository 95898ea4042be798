/* The host's work on a layer, what CUDA graphs spare it, and kernels that are looped or scans. */
#include "cost/kernel_time.h"
#include "plan/memory.h"
#include "toys.h"

#define JOB TOY_MODEL "framework=megatron global_batch=1 "
#define EXPERTS                                                                                    \
    "model.experts=8 model.top_k=2 model.expert_ffn=512 parallel.dp=2 parallel.ep=2 "              \
    "global_batch=2 "
#define MAMBA2 "model.blocks=mamba2 model.mamba2={\"heads\":8,\"head_dim\":16,\"state\":16} "
#define MAMBA "model.blocks=mamba model.mamba.channels=128 "
#define DELTA_NET                                                                                  \
    "model.blocks=delta_net model.delta_net={\"heads\":4,\"key_dim\":16,\"value_dim\":16} "
#define LINEAR "model.blocks=linear_attention model.linear_attention={\"heads\":4,\"head_dim\":16} "
#define SPARSE                                                                                     \
    "model.blocks=attention model.indexer={\"top_k\":8,\"heads\":2,\"head_dim\":16} "              \
    "model.mla={\"kv_rank\":32,\"q_rank\":48,\"qk_nope_dim\":16,\"qk_rope_dim\":8,\"v_dim\":16} "

enum { N_LAYERS = 4, STREAM_BYTES = 64 * 256 * 2 };

/* What one more layer adds to a step in which only the host takes time, a second for a launch. */
static double count_layer_launches(const char *words)
{
    write_free_platform();
    double steps_s[2];
    for (guint i = 0; i < 2; i++) {
        g_autoptr(SimExperiment) experiment = load_experiment(
            JOB "platform.name=free.json platform.device.flops=1e21 habits.launch_time=1 "
                "habits.operator_time=0 overlap.dp=false %s model.layers=%u",
            words, 2 + i);
        g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
        steps_s[i] = timeline->step_s;
    }
    return round(steps_s[1] - steps_s[0]);
}

static const char *const captured_layers[] = {
    "cuda_graphs=[\"attn\",\"mlp\"]", MAMBA2 "cuda_graphs=[\"mamba\"]",
    MAMBA "cuda_graphs=[\"mamba\"]",  DELTA_NET "cuda_graphs=[\"attn\"]",
    LINEAR "cuda_graphs=[\"attn\"]",  SPARSE "cuda_graphs=[\"attn\"]",
};

/* In each pass, one launch copies the input and one replays the graph. */
START_TEST(test_a_captured_layer_takes_four_launches)
{
    ck_assert_double_eq(count_layer_launches(captured_layers[_i]), 4);
}
END_TEST

START_TEST(test_a_captured_step_takes_no_launch_for_a_layer)
{
    ck_assert_double_eq(
        count_layer_launches(EXPERTS "moe.dispatcher=hybridep cuda_graphs=[\"full_iteration\"]"),
        0);
}
END_TEST

static gboolean is_replayed(const SimExperiment *experiment, const char *name)
{
    return find_op(experiment, 0, name)->extra_launches < 0;
}

START_TEST(test_routed_experts_stay_outside_the_graphs_of_parts)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(JOB EXPERTS "model.shared_expert_ffn=64 moe.shared_expert_overlap=%s "
                                    "cuda_graphs=[\"attn\",\"moe_router\",\"moe_preprocess\"]",
                        _i ? "true" : "false");
    ck_assert(is_replayed(experiment, "attention") && is_replayed(experiment, "top_k") &&
              is_replayed(experiment, "count_tokens"));
    ck_assert(!is_replayed(experiment, "permute") && !is_replayed(experiment, "expert_down"));
    ck_assert_int_eq(is_replayed(experiment, "shared_down"), !_i);
}
END_TEST

static double activation_bytes(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "model.vocab=65536 %s", words);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0))
        .most_activation_bytes;
}

#define GPIPE "global_batch=3 parallel.schedule=gpipe "

/* The peak is at a loss. */
START_TEST(test_graphs_hold_an_input_for_each_layer_and_microbatch)
{
    ck_assert_double_eq(activation_bytes("cuda_graphs=[\"attn\"]") - activation_bytes(""),
                        N_LAYERS * STREAM_BYTES);
    ck_assert_double_eq(activation_bytes(GPIPE "cuda_graphs=[\"attn\"]") - activation_bytes(GPIPE),
                        3 * N_LAYERS * STREAM_BYTES);
}
END_TEST

static const struct {
    const char *words, *note;
} idle_settings[] = {
    {"cuda_graphs=[\"mamba\"]", "cuda_graphs has no effect on mamba"},
    {"cuda_graphs=[\"moe_router\"]", "cuda_graphs has no effect on moe_router"},
    {EXPERTS "cuda_graphs=[\"mlp\"]", "cuda_graphs has no effect on mlp"},
    {MAMBA2 "cuda_graphs=[\"attn\"]", "cuda_graphs has no effect on attn"},
    {DELTA_NET "recompute.offload_modules=[\"qkv_linear\"]", "has no effect on qkv_linear"},
};

START_TEST(test_a_module_that_the_model_lacks_is_noted)
{
    g_autoptr(SimWorkload) workload = load_workload(JOB "%s", idle_settings[_i].words);
    ck_assert_uint_eq(workload->notes->len, 1);
    assert_contains((const char *)workload->notes->pdata[0], idle_settings[_i].note);
}
END_TEST

/* Megatron's core_attn has the indexer in it, and none of its modules is part of a recurrence. */
START_TEST(test_modules_recompute_the_indexer_and_no_scan)
{
    g_autoptr(SimExperiment) sparse =
        load_experiment(JOB SPARSE "recompute.modules=[\"core_attn\"]");
    ck_assert_double_eq(tally_ops(sparse, 0, "index_top_k").count, 2 * N_LAYERS);
    g_autoptr(SimExperiment) recurrent = load_experiment(
        JOB "%s recompute.modules=[\"core_attn\",\"mlp\",\"layernorm\"]", _i ? MAMBA2 : DELTA_NET);
    ck_assert_double_eq(tally_ops(recurrent, 0, "scan").count -
                            tally_ops(recurrent, 0, "scan.grad").count,
                        N_LAYERS);
}
END_TEST

static const struct {
    const char *words;
    guint n_each_layer;
} waits[] = {
    {"", 1},
    {"moe.dispatcher=deepep kernels.fused_experts=true", 1},
    {"moe.dispatcher=hybridep cuda_graphs=[\"moe_router\",\"moe_preprocess\"]", 1},
    {"model.capacity_factor=1.25 moe.pad_to_capacity=false", 1},
    {"recompute.modules=[\"moe\"]", 2},
    {"model.capacity_factor=1.25", 0},
    {"moe.dispatcher=hybridep kernels.fused_experts=true", 0},
    {"moe.dispatcher=hybridep cuda_graphs=[\"full_iteration\"]", 0},
    {"habits.awaits_token_counts=false", 0},
};

START_TEST(test_the_host_waits_where_it_needs_token_counts)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB EXPERTS "%s", waits[_i].words);
    ck_assert_double_eq(tally_ops(experiment, 0, "await token counts").count,
                        N_LAYERS * waits[_i].n_each_layer);
}
END_TEST

/* The host is far ahead of a slow device, until it waits. The device then idles for a launch. */
START_TEST(test_a_wait_exposes_the_next_launch)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        JOB EXPERTS "platform.name=free.json platform.device.flops=1e9 habits.launch_time=10us "
                    "habits.operator_time=0 habits.awaits_token_counts=%s",
        _i ? "true" : "false");
    ck_assert_double_eq_tol(find_span(experiment, "permute").start_s -
                                find_span(experiment, "count_tokens").end_s,
                            _i * 10e-6, 1e-12);
}
END_TEST

/* A rank has 4 experts, each with 32 rows. */
START_TEST(test_looped_experts_each_pay_for_a_call_and_a_kernel)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        JOB EXPERTS "platform.name=free.json platform.device.kernel_latency=1ms "
                    "habits.launch_time=10us habits.operator_time=5us kernels.fused_experts=%s",
        _i ? "false" : "true");
    guint n_kernels = _i ? 4 : 1;
    assert_close(find_duration_s(experiment, "expert_down"),
                 n_kernels * 1e-3 + 4 * 2.0 * 32 * 512 * 256 / 1e12, 1e-9);
    assert_close(sim_op_host_s(find_op(experiment, 0, "expert_down"), 10e-6, 0),
                 10e-6 + _i * 4 * 5e-6, 1e-9);
}
END_TEST

/* Four products of one tile each fill four units together, and one unit at a time in a loop. */
START_TEST(test_a_loop_fills_no_wave_with_the_next_product)
{
    SimDevice device = {.flops_per_s = 1e12, .compute_units = 4, .tile = 128};
    SimKernel kernel = {SIM_FUNCTION_MATMUL, SIM_BF16, .matmul = {4, 128, 128, 128},
                        .is_looped = _i};
    assert_close(sim_kernel_time_s(&device, &kernel), (_i ? 4 : 1) * 4 * 2 * pow(128, 3) / 1e12,
                 1e-9);
}
END_TEST

START_TEST(test_a_scan_is_bound_by_its_traffic_or_its_arithmetic)
{
    g_autoptr(SimExperiment) experiment = load_experiment(JOB "%s", _i ? MAMBA2 : DELTA_NET);
    const SimKernel *scan = &find_op(experiment, 0, "scan")->kernel;
    SimDevice device = {.flops_per_s = 1e21,
                        .memory_bytes_per_s = 1e9,
                        .scan_efficiency = 0.25,
                        .compute_units = 1,
                        .tile = 1};
    assert_close(sim_kernel_time_s(&device, scan), (double)scan->traffic_bytes / 0.25e9, 1e-9);
    device.flops_per_s = 1e3;
    assert_close(sim_kernel_time_s(&device, scan),
                 2.0 * (double)(scan->matmul.m * scan->matmul.n * scan->matmul.k) / 1e3, 1e-9);
}
END_TEST

START_TEST(test_blockwise_matmuls_have_their_own_rate)
{
    write_free_platform();
    g_autoptr(SimExperiment) experiment = load_experiment(
        JOB
        "platform.name=free.json platform.device.flops_fp8=1e12 precision=fp8 fp8_recipe=%s "
        "platform.device.fp8_matmul_efficiency=0.8 platform.device.blockwise_matmul_efficiency=0.5",
        _i ? "blockwise" : "delayed");
    assert_close(find_duration_s(experiment, "down"),
                 2.0 * 64 * 256 * 1024 / (_i ? 0.5e12 : 0.8e12), 1e-9);
}
END_TEST

void add_host_work_tests(TCase *tests)
{
    add_table_test(tests, test_a_captured_layer_takes_four_launches, captured_layers);
    tcase_add_test(tests, test_a_captured_step_takes_no_launch_for_a_layer);
    tcase_add_loop_test(tests, test_routed_experts_stay_outside_the_graphs_of_parts, 0, 2);
    tcase_add_test(tests, test_graphs_hold_an_input_for_each_layer_and_microbatch);
    add_table_test(tests, test_a_module_that_the_model_lacks_is_noted, idle_settings);
    tcase_add_loop_test(tests, test_modules_recompute_the_indexer_and_no_scan, 0, 2);
    add_table_test(tests, test_the_host_waits_where_it_needs_token_counts, waits);
    tcase_add_loop_test(tests, test_a_wait_exposes_the_next_launch, 0, 2);
    tcase_add_loop_test(tests, test_looped_experts_each_pay_for_a_call_and_a_kernel, 0, 2);
    tcase_add_loop_test(tests, test_a_loop_fills_no_wave_with_the_next_product, 0, 2);
    tcase_add_loop_test(tests, test_a_scan_is_bound_by_its_traffic_or_its_arithmetic, 0, 2);
    tcase_add_loop_test(tests, test_blockwise_matmuls_have_their_own_rate, 0, 2);
}
