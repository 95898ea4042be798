/* Quantized types, the optimizer's state and Muon, against closed forms. */
#include "cost/kernel_time.h"
#include "plan/memory.h"
#include "toys.h"
#include "trace/schedule_file.h"

#define PLAIN                                                                                      \
    "model.layers=4 model.hidden=256 model.heads=4 model.ffn=1024 model.gated=true "               \
    "model.vocab=1024 model.tied_embeddings=false seq=128 framework=megatron global_batch=4 "      \
    "buckets.aligned=false platform.name=dgx-b200 "
#define HOPPER "platform.name=dgx-h100 "

enum { TOKENS = 128, HIDDEN = 256, FFN = 1024, VOCAB = 1024, N_LAYERS = 4, N_PASSES = 4 };
enum {
    MATRICES = N_LAYERS * (4 * HIDDEN * HIDDEN + 3 * HIDDEN * FFN),
    OTHERS = (2 * N_LAYERS + 1) * HIDDEN + 2 * VOCAB * HIDDEN,
};
#define MX_BYTES (1 + 1.0 / 32)
#define FP4_BYTES (0.5 + 1.0 / 16)

static double resident_of(const char *words, SimMemoryKind kind)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return resident_bytes(experiment, kind);
}

static Tally tally(const char *words, const char *part)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "%s", words);
    return tally_ops(experiment, 0, part);
}

/* Bytes for each element: of a cast's traffic, and of the weights without and with
 * fp8_param_gather, at rest and in a gather. */
static const struct {
    const char *words;
    double cast, weights, quantized_weights, gathered;
} recipes[] = {
    {HOPPER "precision=fp8", 2 * 2 + 2, 2 + 2, 2, 1},
    {HOPPER "precision=fp8 fp8_recipe=delayed", 2 + 2, 2 + 2, 2, 1},
    {"precision=fp8", 2 * 2 + 1, 2 + 1, 1, 1},
    {"precision=fp8 fp8_recipe=blockwise", 2 + 2 * (1 + 4.0 / 128), 2 + 2, 2, 1},
    {"precision=mxfp8", 2 + 2 * MX_BYTES, 2 + 2 * MX_BYTES, 2 * MX_BYTES, 2},
    {"precision=nvfp4", 3 * 2 + 2 * FP4_BYTES, 2 + 2 * FP4_BYTES, 2 * FP4_BYTES, FP4_BYTES},
};

START_TEST(test_a_cast_moves_what_its_recipe_reads_and_writes)
{
    assert_close(tally(recipes[_i].words, "down_cast").size_bytes,
                 recipes[_i].cast * N_PASSES * N_LAYERS * TOKENS * FFN, 1e-5);
}
END_TEST

START_TEST(test_weights_have_the_copies_of_their_recipe)
{
    g_autofree char *gathered = g_strconcat(recipes[_i].words, " fp8_param_gather=true", NULL);
    ck_assert_double_eq(resident_of(recipes[_i].words, SIM_MEMORY_WEIGHTS),
                        recipes[_i].weights * MATRICES + 2 * OTHERS);
    ck_assert_double_eq(resident_of(gathered, SIM_MEMORY_WEIGHTS),
                        recipes[_i].quantized_weights * MATRICES + 2 * OTHERS);
}
END_TEST

START_TEST(test_weights_are_gathered_in_their_recipes_type)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        PLAIN "parallel.dp=4 parallel.zero=1 fp8_param_gather=true %s", recipes[_i].words);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_gather").size_bytes,
                        recipes[_i].gathered * MATRICES + 2 * OTHERS);
}
END_TEST

/* A layer is gathered for each of its two passes. */
START_TEST(test_fsdp_gathers_a_byte_less_for_each_fp8_weight)
{
    const char *words = PLAIN "framework=fsdp2 parallel.dp=4 precision=fp8";
    g_autoptr(SimExperiment) wide = load_experiment("%s", words);
    g_autoptr(SimExperiment) narrow = load_experiment("%s fp8_param_gather=true", words);
    ck_assert_double_eq(traffic_of(wide, 0, "dp", "all_gather").size_bytes -
                            traffic_of(narrow, 0, "dp", "all_gather").size_bytes,
                        2 * MATRICES);
}
END_TEST

/* A layer gathers two inputs going forward, the same again going back, and two gradients, each of
 * which has two casts. The head's two gathers and the embedding's one stay in bf16. */
START_TEST(test_sequence_parallelism_gathers_both_casts_of_a_gradient)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(PLAIN "parallel.tp=2 parallel.sequence_parallel=true precision=mxfp8");
    ck_assert_double_eq(traffic_of(experiment, 0, "tp", "all_gather").size_bytes,
                        N_PASSES * TOKENS * HIDDEN * (N_LAYERS * 8 * MX_BYTES + 3 * 2));
}
END_TEST

static double activation_bytes(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "model.vocab=65536 %s", words);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0))
        .most_activation_bytes;
}

START_TEST(test_fp8_attention_saves_its_three_inputs_in_a_byte)
{
    ck_assert_double_eq(activation_bytes("precision=fp8") -
                            activation_bytes("precision=fp8 fp8_parts=[\"attention\"]"),
                        N_LAYERS * 3 * TOKENS * HIDDEN);
}
END_TEST

START_TEST(test_fp8_attention_speeds_up_all_but_the_softmax)
{
    const SimDevice device = {.flops_per_s = 1e12,
                              .fp8_flops_per_s = 2e12,
                              .compute_units = 1,
                              .tile = 1,
                              .vendor_attention.softmax_share = 0.4};
    SimKernel kernel = {SIM_FUNCTION_ATTENTION, SIM_BF16,
                        .attention = {1, 8, 8, 1024, 128, 1024, .method = SIM_ATTENTION_VENDOR}};
    double wide_s = sim_kernel_time_s(&device, &kernel);
    kernel.dtype = SIM_FP8;
    assert_close(sim_kernel_time_s(&device, &kernel), (0.4 + 0.6 / 2) * wide_s, 1e-12);
}
END_TEST

START_TEST(test_a_quantized_head_has_copies_too)
{
    ck_assert_double_eq(resident_of("precision=mxfp8 fp8_parts=[\"head\"]", SIM_MEMORY_WEIGHTS) -
                            resident_of("precision=mxfp8", SIM_MEMORY_WEIGHTS),
                        2 * MX_BYTES * VOCAB * HIDDEN);
}
END_TEST

/* Bytes for each parameter. */
static const struct {
    const char *words;
    double matrix_state, other_state, gradient;
} optimizers[] = {
    {"optimizer_state_dtype=bf16", 4 + 2 * 2, 4 + 2 * 2, 4},
    {"master_weights=false", 2 * 2, 2 * 2, 2},
    {"master_weights=false optimizer_state_dtype=fp32 grad_dtype=fp32", 2 * 4, 2 * 4, 4},
    {"optimizer=muon", 4 + 4, 4 + 2 * 4, 4},
    {"optimizer=muon parallel.dp=4 parallel.zero=1", (4 + 4) / 4.0, (4 + 2 * 4) / 4.0, 4},
};

START_TEST(test_the_optimizer_keeps_what_its_keys_say)
{
    ck_assert_double_eq(resident_of(optimizers[_i].words, SIM_MEMORY_OPTIMIZER),
                        optimizers[_i].matrix_state * MATRICES +
                            optimizers[_i].other_state * OTHERS);
    ck_assert_double_eq(resident_of(optimizers[_i].words, SIM_MEMORY_GRADIENTS),
                        optimizers[_i].gradient * (MATRICES + OTHERS));
}
END_TEST

static double muon_flops(const char *words)
{
    g_autoptr(SimExperiment) experiment = load_experiment(PLAIN "optimizer=muon %s", words);
    double flops = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_KERNEL && g_str_has_prefix(at.op->name, "muon"))
            flops += sim_kernel_flops(&at.op->kernel);
    }
    return flops;
}

/* Five steps of 4 m^2 n + 2 m^3, for a matrix of m x n with m <= n. */
static double newton_schulz_flops(double m, double n)
{
    return 5 * (4 * m * m * n + 2 * m * m * m);
}

START_TEST(test_muon_orthogonalises_each_matrix_on_one_rank)
{
    double attention = N_LAYERS * 4 * newton_schulz_flops(HIDDEN, HIDDEN);
    double mlp = N_LAYERS * 3 * newton_schulz_flops(HIDDEN, FFN);
    assert_close(muon_flops("parallel.dp=4"), attention + mlp, 1e-12);
    assert_close(muon_flops("parallel.dp=4 parallel.zero=1"), (attention + mlp) / 4, 1e-12);
    assert_close(muon_flops("parallel.dp=4 parallel.zero=3"), (attention + mlp) / 4, 1e-12);
    assert_close(muon_flops("model.experts=8 model.top_k=2 parallel.dp=2 parallel.ep=2"),
                 attention + 4 * mlp + N_LAYERS * newton_schulz_flops(8, HIDDEN), 1e-12);
}
END_TEST

START_TEST(test_a_schedule_file_keeps_every_type)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(PLAIN "precision=nvfp4 model.dropout=true");
    ck_assert(sim_schedule_save(experiment->schedule, "types.schedule", NULL));
    g_autoptr(SimSchedule) loaded = sim_schedule_load("types.schedule", NULL);
    ck_assert_int_eq(loaded->precision, SIM_NVFP4);
    const SimProgram *before = sim_schedule_program(experiment->schedule, 0);
    const SimProgram *after = sim_schedule_program(loaded, 0);
    for (guint i = 0; i < before->buffers->len; i++)
        ck_assert_int_eq(sim_program_buffer(after, i)->dtype, sim_program_buffer(before, i)->dtype);
    for (guint i = 0; i < before->ops->len; i++)
        ck_assert_int_eq(sim_program_op(after, i)->kernel.dtype,
                         sim_program_op(before, i)->kernel.dtype);
}
END_TEST

static const struct {
    const char *words, *message;
} refusals[] = {
    {HOPPER "precision=mxfp8", "has no mxfp8 matmuls"},
    {"platform.name=mi355x precision=nvfp4", "has no nvfp4 matmuls"},
    {"platform.name=mi300x precision=mxfp8", "flops_mxfp8"},
    {"optimizer_state_dtype=fp8", "only for matmuls"},
    {"grad_dtype=nvfp4", "only for matmuls"},
    {"precision=fp8 fp8_param_gather=true master_weights=false", "master copy"},
    {"precision=fp8 fp8_param_gather=true framework=deepspeed", "only for Megatron"},
    {"precision=fp8 fp8_parts=[\"attention\"] kernels.attention=flash2", "vendor"},
    {"optimizer=muon offload_optimizer.device=cpu parallel.zero=1", "Muon on the host"},
};

START_TEST(test_what_is_not_modelled_is_refused)
{
    g_autofree char *words = g_strconcat(PLAIN, refusals[_i].words, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(words, &error));
    assert_contains(error->message, refusals[_i].message);
}
END_TEST

void add_precision_tests(TCase *tests)
{
    add_table_test(tests, test_a_cast_moves_what_its_recipe_reads_and_writes, recipes);
    add_table_test(tests, test_weights_have_the_copies_of_their_recipe, recipes);
    add_table_test(tests, test_weights_are_gathered_in_their_recipes_type, recipes);
    tcase_add_test(tests, test_fsdp_gathers_a_byte_less_for_each_fp8_weight);
    tcase_add_test(tests, test_sequence_parallelism_gathers_both_casts_of_a_gradient);
    tcase_add_test(tests, test_fp8_attention_saves_its_three_inputs_in_a_byte);
    tcase_add_test(tests, test_fp8_attention_speeds_up_all_but_the_softmax);
    tcase_add_test(tests, test_a_quantized_head_has_copies_too);
    add_table_test(tests, test_the_optimizer_keeps_what_its_keys_say, optimizers);
    tcase_add_test(tests, test_muon_orthogonalises_each_matrix_on_one_rank);
    tcase_add_test(tests, test_a_schedule_file_keeps_every_type);
    add_table_test(tests, test_what_is_not_modelled_is_refused, refusals);
}
