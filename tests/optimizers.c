/* Optimizers, the lifetimes of gradients, and losses in pieces, against closed forms. */
#include "cost/kernel_time.h"
#include "plan/memory.h"
#include "toys.h"

/* One pass of plain PyTorch in bf16, with no workspace and no slack. */
#define PLAIN                                                                                      \
    "model.layers=4 model.hidden=256 model.heads=4 model.ffn=1024 model.gated=true "               \
    "model.vocab=2048 model.tied_embeddings=false seq=8 framework=pytorch global_batch=1 "         \
    "master_weights=false habits.workspace=0 habits.allocator_slack=0 kernels.fused_qkv=false "    \
    "kernels.fused_gate_up=false platform.name=dgx-h100 "
#define FSDP "framework=fsdp2 parallel.dp=4 global_batch=4 "
#define WIDE_HEAD "seq=4096 model.vocab=32768 recompute=full "

enum { HIDDEN = 256, FFN = 1024, VOCAB = 2048, N_LAYERS = 4, TOKENS = 4096, WIDE_VOCAB = 32768 };
enum {
    TABLE = VOCAB * HIDDEN,
    NORMS = (2 * N_LAYERS + 1) * HIDDEN,
    WEIGHTS = N_LAYERS * (4 * HIDDEN * HIDDEN + 3 * HIDDEN * FFN) + 2 * TABLE + NORMS,
    ROWS_AND_COLUMNS = N_LAYERS * (8 * HIDDEN + 3 * (HIDDEN + FFN)) + 2 * (VOCAB + HIDDEN),
};
#define LOGITS ((double)TOKENS * WIDE_VOCAB)
#define BYTE_MOMENTS (2 * (1 + 4.0 / 256))

static SimMemoryPeak peak_of(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
}

static Tally tally(const char *words, const char *part)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return tally_ops(experiment, 0, part);
}

static const struct {
    const char *words;
    double size_bytes;
} states[] = {
    {"", 4.0 * WEIGHTS},
    {"optimizer=adam-8bit", WEIGHTS *BYTE_MOMENTS},
    {"optimizer=adam-8bit master_weights=true", (4 + BYTE_MOMENTS) * WEIGHTS},
    {"optimizer=adam-8bit habits.wide_embedding_moments=true",
     (WEIGHTS - TABLE) * BYTE_MOMENTS + 8.0 * TABLE},
    {"optimizer=adam-8bit " FSDP, WEIGHTS *BYTE_MOMENTS / 4},
    {"optimizer=adafactor", 4.0 * (ROWS_AND_COLUMNS + NORMS)},
    {"optimizer=adafactor framework=deepspeed parallel.zero=2 parallel.dp=4 global_batch=4",
     4.0 * WEIGHTS / 4}, /* a flat partition has no rows */
    {"optimizer_paged=true", 0},
};

START_TEST(test_an_optimizer_keeps_its_state)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", states[_i].words);
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    sim_memory_add_resident(sim_schedule_program(experiment->schedule, 0), kind_bytes);
    assert_close(kind_bytes[SIM_MEMORY_OPTIMIZER], states[_i].size_bytes, 1e-4);
}
END_TEST

/* With so few tokens the update has the peak. */
static const struct {
    const char *words;
    double size_bytes;
} peaks[] = {
    {"", 8.0 * WEIGHTS},
    {"kernels.optimizer=foreach", 10.0 * WEIGHTS},
    {"kernels.optimizer=single-tensor", 8.0 * WEIGHTS + 4.0 * TABLE},
    {"optimizer=adafactor", 4.0 * (WEIGHTS + ROWS_AND_COLUMNS + NORMS) + 16.0 * TABLE},
    {"optimizer_paged=true", 4.0 * WEIGHTS},
    {"optimizer_in_backward=true", 6.0 * WEIGHTS + 2.0 * TABLE},
};

START_TEST(test_the_update_holds_its_scratch_memory)
{
    g_autofree char *words =
        g_strconcat("seq=1 habits.frees_gradients=true ", peaks[_i].words, NULL);
    assert_close(peak_of(words).peak_bytes, peaks[_i].size_bytes, 3e-3);
}
END_TEST

START_TEST(test_unfused_adam_makes_20_passes_where_the_fused_makes_7)
{
    ck_assert_double_eq(tally("", "optimizer").size_bytes, 7 * 2.0 * WEIGHTS);
    ck_assert_double_eq(tally("kernels.optimizer=foreach", "optimizer").size_bytes,
                        20 * 2.0 * WEIGHTS);
}
END_TEST

/* The loss has the peak, before any gradient of a weight. */
START_TEST(test_freed_gradients_are_absent_from_the_first_pass_only)
{
    const char *words[] = {WIDE_HEAD "habits.frees_gradients=true",
                           WIDE_HEAD "habits.frees_gradients=true global_batch=2"};
    ck_assert_double_eq(peak_of(words[0]).kind_bytes[SIM_MEMORY_GRADIENTS], 0);
    ck_assert_double_eq(peak_of(words[1]).kind_bytes[SIM_MEMORY_GRADIENTS],
                        2.0 * (WEIGHTS + 2 * (WIDE_VOCAB - VOCAB) * HIDDEN));
}
END_TEST

static const char *const layouts[] = {"", FSDP, "parallel.tp=2", "parallel.dp=2 global_batch=2"};

START_TEST(test_a_step_in_the_backward_pass_updates_the_same_weights)
{
    g_autofree char *early = g_strconcat(layouts[_i], " optimizer_in_backward=true", NULL);
    assert_close(tally(early, "optimizer").size_bytes, tally(layouts[_i], "optimizer").size_bytes,
                 1e-6);
    ck_assert_double_eq(tally(early, "gradient norm").count, 0);
}
END_TEST

START_TEST(test_fsdp_keeps_no_shards_of_gradients_if_it_steps_early)
{
    ck_assert_double_eq(peak_of(FSDP).resident_bytes -
                            peak_of(FSDP "optimizer_in_backward=true").resident_bytes,
                        2.0 * WEIGHTS / 4);
}
END_TEST

/* The moments are fp32. The device has room for so many bytes a weight, beyond the peak. */
START_TEST(test_paged_moments_spill_what_the_device_has_no_room_for)
{
    double room = 3 * _i;
    g_autofree char *words = g_strdup_printf(
        "optimizer_paged=true platform.device.runtime_memory=0 platform.device.memory=%.0f",
        peak_of("optimizer_paged=true").peak_bytes + room * WEIGHTS);
    double spilled_bytes = MAX(8 - room, 0) * WEIGHTS;
    assert_close(tally(words, "moments.to_host").size_bytes, spilled_bytes, 1e-4);
    assert_close(tally(words, "moments.to_device").size_bytes, spilled_bytes, 1e-4);
}
END_TEST

/* Bytes for each logit at the peak. An eager loss saves an fp32 array beside the logits, and has
 * two more going back; a compiled chunk saves the logits themselves. */
static const struct {
    const char *words;
    double size_bytes;
} losses[] = {
    {"", 12},
    {"loss_chunks=8", 2 + 4},
    {"loss_chunks=2", 4 + 8.0 / 2},
    {"loss_chunks=8 kernels.compiled=true", 2 + 2.0 / 8},
    {"loss_chunks=8 kernels.fused_loss=true", 2 + 2.0 / 8},
    {"loss_chunks=2 kernels.fused_linear_loss=true", 2.0 / 2},
    {"loss_chunks=8 parallel.tp=2", (2 + 4) / 2.0},
};

START_TEST(test_a_loss_in_pieces_holds_fewer_logits)
{
    g_autofree char *words = g_strconcat(WIDE_HEAD, losses[_i].words, NULL);
    double others_bytes = 2.0 * (N_LAYERS + 2) * TOKENS * HIDDEN;
    ck_assert_double_eq_tol((peak_of(words).most_activation_bytes - others_bytes) / LOGITS,
                            losses[_i].size_bytes, 0.25 / 8);
}
END_TEST

START_TEST(test_a_chunked_head_holds_two_gradients_beside_the_logits)
{
    SimMemoryPeak peak = peak_of("model.vocab=32768 seq=512 recompute=full loss_chunks=8 "
                                 "kernels.compiled=true optimizer_in_backward=true");
    double head_bytes = 2.0 * WIDE_VOCAB * HIDDEN;
    ck_assert_double_eq(peak.kind_bytes[SIM_MEMORY_GRADIENTS], head_bytes);
    ck_assert_double_eq(peak.kind_bytes[SIM_MEMORY_COMMUNICATION], head_bytes);
    ck_assert_double_ge(peak.kind_bytes[SIM_MEMORY_ACTIVATIONS], 2.0 * 512 * WIDE_VOCAB);
}
END_TEST

static double count_head_flops(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN WIDE_HEAD "%s", words);
    double flops = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);)
        flops += g_str_has_prefix(at.op->name, "logits") ? sim_kernel_flops(&at.op->kernel) : 0;
    return flops;
}

START_TEST(test_liger_cuts_the_head_by_the_vocabulary_over_the_width)
{
    const char *liger = "kernels.fused_linear_loss=true";
    ck_assert_double_eq(count_head_flops(liger), 3 * 2 * LOGITS * HIDDEN);
    g_autofree char *words = g_strconcat(WIDE_HEAD, liger, NULL);
    ck_assert_double_eq(tally(words, "logits.dgrad").count, (double)WIDE_VOCAB / HIDDEN);
}
END_TEST

static const char *const refusals[][2] = {
    {"optimizer_in_backward=true global_batch=2", "cannot be accumulated"},
    {"optimizer_in_backward=true habits.clips_gradients=true", "cannot be clipped"},
    {"optimizer_in_backward=true framework=deepspeed", "only after the backward pass"},
    {"optimizer_in_backward=true parallel.pp=2", "a pipeline adds up"},
    {"optimizer=adam-8bit offload_optimizer.device=cpu", "on the GPU only"},
    {"optimizer=adafactor optimizer_paged=true", "adam, adamw and adam-8bit"},
};

START_TEST(test_what_does_not_go_together_is_refused)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *words = g_strconcat(PLAIN, refusals[_i][0], NULL);
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, refusals[_i][1]);
}
END_TEST

void add_optimizer_tests(TCase *tests)
{
    add_table_test(tests, test_an_optimizer_keeps_its_state, states);
    add_table_test(tests, test_the_update_holds_its_scratch_memory, peaks);
    tcase_add_test(tests, test_unfused_adam_makes_20_passes_where_the_fused_makes_7);
    tcase_add_test(tests, test_freed_gradients_are_absent_from_the_first_pass_only);
    add_table_test(tests, test_a_step_in_the_backward_pass_updates_the_same_weights, layouts);
    tcase_add_test(tests, test_fsdp_keeps_no_shards_of_gradients_if_it_steps_early);
    tcase_add_loop_test(tests, test_paged_moments_spill_what_the_device_has_no_room_for, 0, 4);
    add_table_test(tests, test_a_loss_in_pieces_holds_fewer_logits, losses);
    tcase_add_test(tests, test_a_chunked_head_holds_two_gradients_beside_the_logits);
    tcase_add_test(tests, test_liger_cuts_the_head_by_the_vocabulary_over_the_width);
    add_table_test(tests, test_what_does_not_go_together_is_refused, refusals);
}
