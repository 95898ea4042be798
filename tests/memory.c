/* Model states in memory and on the wire, and activations. */
#include "plan/memory.h"
#include "toys.h"

/* The parameters of TOY_MODEL. The root unit is the embedding, the last norm and the head. */
enum {
    ROOT = 2 * 1024 * 256 + 256,
    LAYERS = 4 * (4 * 256 * 256 + 3 * 256 * 1024 + 2 * 256),
    ALL = ROOT + LAYERS,
};

/* Over dp, without the one number that is the gradient norm. */
static double wire_bytes(const SimExperiment *experiment, SimCollective collective)
{
    const SimProgram *program = sim_schedule_program(experiment->schedule, 0);
    double total_bytes = 0;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_COLLECTIVE && at.op->collective == collective &&
            at.op->messages[0].size_bytes > 4)
            total_bytes += (double)at.op->messages[0].size_bytes;
    }
    return total_bytes;
}

static const struct {
    guint zero, shard;
} zeros[] = {{0, 8}, {1, 8}, {2, 8}, {3, 8}, {1, 4}, {2, 2}, {3, 4}};

static SimExperiment *load_zero(int row, guint n_microbatches)
{
    return load_experiment(TOY_MODEL "framework=pytorch precision=bf16 global_batch=%u "
                                     "parallel.dp=8 parallel.zero=%u parallel.shard=%u",
                           8 * n_microbatches, zeros[row].zero, zeros[row].shard);
}

/* Rajbhandari et al. (2020), figure 1: 2 + 2 + 12 bytes, of which each stage splits one more. */
START_TEST(test_zero_splits_states_stage_by_stage)
{
    g_autoptr(SimExperiment) experiment = load_zero(_i, 1);
    guint zero = zeros[_i].zero;
    double shard = (double)ALL / zeros[_i].shard;
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_OPTIMIZER),
                        12 * (zero >= 1 ? shard : ALL));
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_GRADIENTS),
                        2 * (zero >= 2 ? shard : ALL));
    ck_assert_double_eq(resident_bytes(experiment, SIM_MEMORY_WEIGHTS),
                        2 * (zero >= 3 ? shard : ALL));
}
END_TEST

/* From stage 2 every micro-batch is reduced. Stage 3 gathers the layers for both passes, and the
 * root once. Replicas of a sharding group all-reduce their shards. */
START_TEST(test_zero_moves_what_its_stage_needs)
{
    guint zero = zeros[_i].zero;
    for (guint m = 1; m <= 3; m += 2) {
        g_autoptr(SimExperiment) experiment = load_zero(_i, m);
        double reduced_bytes = 2.0 * ALL * (zero >= 2 ? m : 1);
        double n_shards = zero > 0 ? zeros[_i].shard : 1;
        double n_gathered = zero == 0 ? 0 : zero < 3 ? ALL : m * (2 * LAYERS + ROOT);
        ck_assert_double_eq(wire_bytes(experiment, SIM_ALL_GATHER), 2 * n_gathered);
        ck_assert_double_eq(wire_bytes(experiment, SIM_REDUCE_SCATTER),
                            zero > 0 ? reduced_bytes : 0);
        ck_assert_double_eq(wire_bytes(experiment, SIM_ALL_REDUCE),
                            n_shards < 8 ? reduced_bytes / n_shards : 0);
    }
}
END_TEST

/* Megatron-LM, docs/user-guide/features/dist_optimizer.md. */
static const struct {
    const char *precision;
    double whole_bytes, split_bytes;
} megatron_rows[] = {{"fp16", 4, 16}, {"bf16", 6, 12}, {"fp32", 8, 8}};

START_TEST(test_bytes_per_parameter_match_megatron)
{
    for (guint zero = 0; zero <= 1; zero++) {
        g_autoptr(SimExperiment) experiment =
            load_experiment(TOY_MODEL "framework=megatron precision=%s seq=1 global_batch=8 "
                                      "parallel.dp=8 parallel.zero=%u",
                            megatron_rows[_i].precision, zero);
        SimMemoryPeak peak = sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
        double state_bytes = peak.kind_bytes[SIM_MEMORY_WEIGHTS] +
                             peak.kind_bytes[SIM_MEMORY_GRADIENTS] +
                             peak.kind_bytes[SIM_MEMORY_OPTIMIZER];
        ck_assert_double_eq(state_bytes / ALL, megatron_rows[_i].whole_bytes +
                                                   megatron_rows[_i].split_bytes / (zero ? 8 : 1));
    }
}
END_TEST

enum { S = 2048, B = 2, H = 1024, A = 16 };

static SimExperiment *load_gpt(guint n_layers, const char *more)
{
    return load_experiment("framework=megatron-legacy precision=fp16 model.layers=%u "
                           "model.hidden=%d model.heads=%d model.ffn=%d model.vocab=1024 seq=%d "
                           "micro_batch=%d global_batch=%d %s",
                           n_layers, H, A, 4 * H, S, B, B, more);
}

/* What rank 0 holds, beyond its states, when it starts its first backward pass. */
static double saved_bytes(guint n_layers, const char *more)
{
    g_autoptr(SimExperiment) experiment = load_gpt(n_layers, more);
    const SimProgram *program = sim_schedule_program(experiment->schedule, 0);
    double kind_bytes[SIM_N_MEMORY_KINDS] = {0};
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
        if (at.op->kind == SIM_OP_KERNEL && at.op->phase != SIM_PHASE_FORWARD)
            break;
        sim_memory_apply(program, at.op, SIM_USE_ALLOCATE, kind_bytes);
        sim_memory_apply(program, at.op, SIM_USE_FREE, kind_bytes);
    }
    return sim_memory_total_bytes(kind_bytes);
}

/* Korthikanti et al. (2022), table 2, in units of sbh: what tp splits, and what only sequence
 * parallelism does. Flash attention saves no scores. */
static const struct {
    const char *settings;
    double split, residual;
} activations[] = {
    {"recompute=none", 24 + 5.0 * A *S / H, 10},
    {"recompute=selective", 24, 10},
    {"recompute=full", 0, 2},
    {"recompute.every=2", (24 + 5.0 * A * S / H) / 2, (10 + 2) / 2.0},
    {"recompute.keep=[\"q\",\"k\",\"v\",\"mlp_in\"]", 3 * 2 + 8, 2},
    {"recompute.modules=[\"core_attn\"]", 24, 10},
    {"recompute.modules=[\"core_attn\",\"layernorm\"]", 24, 10 - 2 * 2},
    {"recompute.modules=[\"core_attn\",\"mlp\"]", 24 - 2 * 8, 10},
    {"recompute.modules=[\"core_attn\",\"mlp\",\"layernorm\"]", 24 - 2 * 8, 10 - 2 * 2},
    {"kernels.attention=flash2", 24 + 4.0 * A / H, 10}, /* and an fp32 sum for each row */
};

START_TEST(test_activation_bytes_of_a_layer)
{
    for (guint t = 1; t <= 4; t *= 4) {
        for (guint is_parallel = 0; is_parallel <= 1; is_parallel++) {
            g_autofree char *more =
                g_strdup_printf("%s parallel.tp=%u parallel.sequence_parallel=%s",
                                activations[_i].settings, t, is_parallel ? "true" : "false");
            double layer_bytes = (saved_bytes(4, more) - saved_bytes(2, more)) / 2;
            assert_close(
                layer_bytes / (S * B * H),
                activations[_i].split / t + activations[_i].residual / (is_parallel ? t : 1), 1e-9);
        }
    }
}
END_TEST

/* The first of p stages holds p micro-batches under 1F1B, and all of them under GPipe. */
START_TEST(test_first_stage_holds_its_microbatches_in_flight)
{
    const char *schedule = _i == 0 ? "1f1b" : "gpipe";
    g_autofree char *more = g_strdup_printf(
        "recompute=selective parallel.pp=4 parallel.schedule=%s global_batch=%d", schedule, 6 * B);
    ck_assert_double_eq(saved_bytes(8, more) - saved_bytes(4, more),
                        (_i == 0 ? 4 : 6) * 34.0 * S * B * H);
}
END_TEST

void add_memory_tests(TCase *tests)
{
    add_table_test(tests, test_zero_splits_states_stage_by_stage, zeros);
    add_table_test(tests, test_zero_moves_what_its_stage_needs, zeros);
    add_table_test(tests, test_bytes_per_parameter_match_megatron, megatron_rows);
    add_table_test(tests, test_activation_bytes_of_a_layer, activations);
    tcase_add_loop_test(tests, test_first_stage_holds_its_microbatches_in_flight, 0, 2);
}
