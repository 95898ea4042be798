/* What each of a framework's habits adds, against closed forms. */
#include "cost/kernel_time.h"
#include "plan/memory.h"
#include "study/memory/footprint.h"
#include "toys.h"

#define PLAIN                                                                                      \
    "model.layers=4 model.hidden=256 model.heads=4 model.ffn=1024 model.gated=true "               \
    "model.vocab=1024 model.tied_embeddings=false seq=128 micro_batch=1 precision=bf16 "           \
    "framework=megatron "

enum { TOKENS = 128, HIDDEN = 256, FFN = 1024, VOCAB = 1024, N_LAYERS = 4 };
enum {
    LAYER_MATRICES = 4 * HIDDEN * HIDDEN + 3 * HIDDEN * FFN,
    LAYER = LAYER_MATRICES + 2 * HIDDEN
};

static SimMemoryPeak peak_of(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
}

static Tally tally(const char *words, guint rank, const char *part)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return tally_ops(experiment, rank, part);
}

START_TEST(test_unfused_gate_is_saved)
{
    ck_assert_double_eq(peak_of("global_batch=1 model.vocab=8192 kernels.fused_pointwise=false")
                                .most_activation_bytes -
                            peak_of("global_batch=1 model.vocab=8192").most_activation_bytes,
                        2 * N_LAYERS * TOKENS * FFN);
}
END_TEST

/* Three fp32 arrays at once, in place of one and its 16-bit gradient. */
START_TEST(test_eager_loss_holds_twelve_bytes_a_logit)
{
    double in_place = peak_of("global_batch=1 model.vocab=65536").most_activation_bytes;
    double eager =
        peak_of("global_batch=1 model.vocab=65536 habits.loss_arrays=3").most_activation_bytes;
    ck_assert_double_eq(eager - in_place, (12 - 6) * TOKENS * 65536.0);
}
END_TEST

/* Each reads a 16-bit gradient, and reads and writes an fp32 sum. */
START_TEST(test_unfused_accumulation_passes_over_every_matrix)
{
    Tally added = tally("global_batch=3 kernels.fused_accumulation=false", 0, ".accumulate");
    ck_assert_double_eq(added.size_bytes, 3 * 10.0 * (N_LAYERS * LAYER_MATRICES + HIDDEN * VOCAB));
    ck_assert_double_eq(tally("global_batch=3", 0, ".accumulate").count, 0);
}
END_TEST

START_TEST(test_spare_gradients_are_a_layer_or_all)
{
    double none = peak_of("global_batch=1 habits.spare_gradients=none").resident_bytes;
    ck_assert_double_eq(
        peak_of("global_batch=1 habits.spare_gradients=layer").resident_bytes - none, 2 * LAYER);
    ck_assert_double_eq(peak_of("global_batch=1 habits.spare_gradients=all").resident_bytes - none,
                        2 * (N_LAYERS * LAYER + 2 * HIDDEN * VOCAB + HIDDEN));
}
END_TEST

#define SEQUENCE_PARALLEL "global_batch=1 parallel.tp=2 parallel.sequence_parallel=true "

START_TEST(test_kept_inputs_spare_two_gathers_a_layer)
{
    ck_assert_double_eq(
        tally(SEQUENCE_PARALLEL, 0, "all_gather").count -
            tally(SEQUENCE_PARALLEL "habits.keeps_gathered_inputs=true", 0, "all_gather").count,
        2 * N_LAYERS);
}
END_TEST

START_TEST(test_scattered_transfer_sends_a_part_and_gathers_it)
{
    const char *words = "global_batch=1 parallel.tp=4 parallel.pp=2 habits.scatters_transfers=true";
    ck_assert_double_eq(tally(words, 4, "receive").size_bytes, 2.0 * TOKENS * HIDDEN / 4);
    ck_assert_double_eq(tally(words, 4, "stage input").size_bytes, 2.0 * TOKENS * HIDDEN);
}
END_TEST

/* A head of 8,192 words does the work of two layers, so six layers are cut into 4 and 2. */
START_TEST(test_balanced_stages_make_room_for_the_head)
{
    const char *words =
        "global_batch=1 parallel.pp=2 model.layers=6 model.vocab=8192 parallel.balance_stages=true";
    ck_assert_double_eq(tally(words, 0, "down.wgrad").count, 4);
    ck_assert_double_eq(tally(words, 1, "down.wgrad").count, 2);
}
END_TEST

/* The embedding is gathered only to look words up. */
START_TEST(test_sharding_by_tensor_moves_each_tensor_by_itself)
{
    const char *words =
        "global_batch=4 parallel.dp=4 parallel.zero=3 grad_dtype=bf16 fsdp.by_tensor=true";
    Tally scattered = tally(words, 0, "gradients.reduce_scatter");
    ck_assert_double_eq(scattered.count, 9 * N_LAYERS + 3);
    ck_assert_double_eq(scattered.size_bytes, 2 * (N_LAYERS * LAYER + 2 * HIDDEN * VOCAB + HIDDEN));
    double gathered_bytes = tally(words, 0, "weights.all_gather").size_bytes;
    ck_assert_double_ge(gathered_bytes, scattered.size_bytes);
    ck_assert_double_le(gathered_bytes, 2 * scattered.size_bytes);
}
END_TEST

/* On a host this slow, the step is the sum of its launches. */
START_TEST(test_messages_have_their_own_launch_time)
{
    double steps_s[2];
    double n_messages = tally(SEQUENCE_PARALLEL, 0, ".all_").count +
                        tally(SEQUENCE_PARALLEL, 0, ".reduce_scatter").count;
    for (guint i = 0; i < 2; i++) {
        g_autoptr(SimExperiment) experiment = load_experiment(
            PLAIN SEQUENCE_PARALLEL "habits.launch_time=10ms habits.message_launch_time=%ums",
            10 + 20 * i);
        g_autoptr(SimTimeline) timeline = simulate(experiment, FALSE);
        steps_s[i] = timeline->step_s;
    }
    assert_close(steps_s[1] - steps_s[0], n_messages * 20e-3, 1e-6);
}
END_TEST

START_TEST(test_slowest_device_sets_the_pace)
{
    SimDevice device = {.flops_per_s = 1e12,
                        .compute_units = 1,
                        .tile = 1,
                        .clock_spread = 0.01,
                        .n_in_step = 1000};
    SimKernel kernel = {SIM_FUNCTION_MATMUL, SIM_BF16, .matmul = {1, 1000, 1000, 1000}};
    assert_close(sim_kernel_time_s(&device, &kernel), 2e-3 * (1 + 0.01 * log(1000)), 1e-12);
}
END_TEST

START_TEST(test_accumulation_is_partly_exposed)
{
    SimDevice device = {.flops_per_s = 1e12,
                        .memory_bytes_per_s = 1e11,
                        .compute_units = 1,
                        .tile = 1,
                        .accumulation_share = 0.5};
    SimKernel kernel = {SIM_FUNCTION_WEIGHT_GRADIENT, SIM_BF16, .traffic_bytes = 4000000 + 8000000,
                        .matmul = {1, 1000, 1000, 1000}};
    assert_close(sim_kernel_time_s(&device, &kernel), 2e-3 + 0.5 * 8e6 / 1e11, 1e-12);
}
END_TEST

/* Room beyond the tensors and the runtime, in bytes. */
static const struct {
    double room_bytes;
    gboolean fits, is_tight;
} rooms[] = {{1e9, TRUE, FALSE}, {1000, TRUE, TRUE}, {-1000, FALSE, FALSE}};

START_TEST(test_allocator_frees_its_cache_before_it_fails)
{
    double peak_bytes = peak_of("global_batch=1").peak_bytes;
    g_autoptr(SimExperiment) experiment =
        load_experiment(PLAIN "global_batch=1 habits.allocator_slack=1 "
                              "platform.device.runtime_memory=1e6 platform.device.memory=%.0f",
                        peak_bytes + 1e6 + rooms[_i].room_bytes);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    const SimStageFootprint *stage = footprint->fullest;
    ck_assert_int_eq(sim_footprint_excess_bytes(stage) <= 0, rooms[_i].fits);
    ck_assert_int_eq(stage->is_tight, rooms[_i].is_tight);
    ck_assert_double_eq(stage->reserved_bytes - peak_bytes,
                        CLAMP(rooms[_i].room_bytes, 0, peak_bytes - stage->peak.resident_bytes));
}
END_TEST

START_TEST(test_rotation_is_unfused_by_itself)
{
    double fused = tally("global_batch=1", 0, "rot").count;
    ck_assert_double_gt(fused, 0);
    ck_assert_double_eq(tally("global_batch=1 kernels.fused_rotary=false", 0, "rot").count,
                        4 * fused);
    ck_assert_double_eq(
        tally("global_batch=1 kernels.fused_pointwise=false kernels.fused_rotary=true", 0, "rot")
            .count,
        fused);
}
END_TEST

#define EXPERTS "model.experts=4 model.top_k=1"

/* The first key of each is idle. */
static const char *const idle_words[] = {
    "kernels.fused_gate=false kernels.compiled=true",
    "habits.loss_arrays=3 kernels.fused_loss=true",
    "habits.keeps_gathered_inputs=true parallel.tp=2",
    "habits.stages_tp_overlap=true parallel.tp=2",
    "habits.async_tp_backward=true",
    "habits.transfers_block_host=true parallel.pp=2 overlap.pp=true",
    "habits.scatters_transfers=true parallel.pp=2",
    "habits.spare_gradients=layer parallel.dp=2 parallel.zero=3",
    "habits.spare_gradients=all grad_dtype=bf16",
    "habits.recompute_whole_layer=true",
    "parallel.stage_layers=[4]",
    "cuda_graphs=[\"mamba\"]",
    "cuda_graphs=[\"moe_router\"]",
    "cuda_graphs=[\"attn\"] model.blocks=mlp",
    "cuda_graphs=[\"mlp\"] " EXPERTS,
    "moe.overlap=true parallel.dp=4 parallel.ep=2 " EXPERTS,
    "moe.balanced=false " EXPERTS,
    "moe.balanced=false moe.imbalance=1.5 parallel.dp=2 parallel.ep=2 " EXPERTS,
};

START_TEST(test_idle_habit_is_noted)
{
    g_autoptr(SimWorkload) workload = load_workload(PLAIN "global_batch=4 %s", idle_words[_i]);
    g_autofree char *start =
        g_strdup_printf("%.*s has no effect", (int)strcspn(idle_words[_i], "="), idle_words[_i]);
    ck_assert_uint_eq(workload->notes->len, 1);
    assert_contains((const char *)workload->notes->pdata[0], start);
}
END_TEST

void add_habit_tests(TCase *tests)
{
    tcase_add_test(tests, test_rotation_is_unfused_by_itself);
    add_table_test(tests, test_idle_habit_is_noted, idle_words);
    tcase_add_test(tests, test_unfused_gate_is_saved);
    tcase_add_test(tests, test_eager_loss_holds_twelve_bytes_a_logit);
    tcase_add_test(tests, test_unfused_accumulation_passes_over_every_matrix);
    tcase_add_test(tests, test_spare_gradients_are_a_layer_or_all);
    tcase_add_test(tests, test_kept_inputs_spare_two_gathers_a_layer);
    tcase_add_test(tests, test_scattered_transfer_sends_a_part_and_gathers_it);
    tcase_add_test(tests, test_balanced_stages_make_room_for_the_head);
    tcase_add_test(tests, test_sharding_by_tensor_moves_each_tensor_by_itself);
    tcase_add_test(tests, test_messages_have_their_own_launch_time);
    tcase_add_test(tests, test_slowest_device_sets_the_pace);
    tcase_add_test(tests, test_accumulation_is_partly_exposed);
    add_table_test(tests, test_allocator_frees_its_cache_before_it_fails, rooms);
}
