/* What Megatron's flags do to memory, against closed forms and the peaks that NVIDIA recorded. */
#include "plan/memory.h"
#include "toys.h"

#define FULL "--recompute-granularity full --recompute-method "

enum { TOKENS = 4 * 1024, HIDDEN = 512, N_LAYERS = 12 };

/* A layer's input, and all that it saves without dropout (Korthikanti et al., 2022), with
 * attention's statistics. */
static const double input_bytes = 2.0 * TOKENS * HIDDEN;
static const double layer_bytes = 32.0 * TOKENS * HIDDEN + 4.0 * TOKENS * 8;

static SimExperiment *load_flags(const char *flags)
{
    write_file("job.flags",
               "--num-layers 12 --hidden-size 512 --num-attention-heads 8 --vocab-size 50257 "
               "--seq-length 1024 --max-position-embeddings 1024 --micro-batch-size 4 "
               "--global-batch-size 32 --bf16 %s",
               flags);
    return load_experiment("job.flags devices=8");
}

static SimMemoryPeak last_peak(const char *flags)
{
    g_autoptr(SimExperiment) experiment = load_flags(flags);
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 7));
}

#define TESTED "--no-gradient-accumulation-fusion "
#define TP2_PP2 TESTED "--tensor-model-parallel-size 2 --pipeline-model-parallel-size 2 "

/* max_memory_allocated on the last of 8 H100s, in Megatron-LM's functional tests at d98e8a64. */
static const struct {
    const char *flags;
    double peak_bytes;
} recorded[] = {
    {TESTED "--use-distributed-optimizer", 2690.7e6},
    {TESTED "--pipeline-model-parallel-size 4 --disable-bias-linear", 2211.9e6},
    {TP2_PP2, 1427.4e6},
    {TP2_PP2 "--cross-entropy-loss-fusion", 1837.6e6},
    {TESTED "--num-layers 4 --disable-bias-linear --swiglu --num-experts 4 --moe-router-topk 1 "
            "--moe-grouped-gemm",
     2956e6},
};

START_TEST(test_peak_is_the_one_that_nvidia_recorded)
{
    assert_close(last_peak(recorded[_i].flags).peak_bytes, recorded[_i].peak_bytes, 0.02);
}
END_TEST

#define PLAIN "--attention-dropout 0 --hidden-dropout 0 "

/* Each deferred micro-batch holds the head's input and the gradient of its logits. The peak is at
 * the loss of the last of the four, which has its own then whether it is deferred or not. */
START_TEST(test_deferred_heads_hold_their_operands)
{
    const char *limit = TP2_PP2 "--defer-embedding-wgrad-compute --wgrad-deferral-limit";
    g_autofree char *fewer = g_strdup_printf("%s %d", limit, _i);
    g_autofree char *more = g_strdup_printf("%s %d", limit, _i + 1);
    ck_assert_double_eq(last_peak(more).most_activation_bytes -
                            last_peak(fewer).most_activation_bytes,
                        _i < 3 ? input_bytes + 2.0 * TOKENS * 50432 / 2 : 0);
}
END_TEST

/* At the loss, the layers that are not recomputed hold everything, and the others their input. */
START_TEST(test_block_recomputes_just_so_many_layers)
{
    g_autofree char *flags = g_strdup_printf(PLAIN FULL "block --recompute-num-layers %d", _i);
    ck_assert_double_eq(last_peak(PLAIN).most_activation_bytes -
                            last_peak(flags).most_activation_bytes,
                        MIN(_i, N_LAYERS) * (layer_bytes - input_bytes));
}
END_TEST

START_TEST(test_block_counts_from_the_start_of_each_chunk)
{
    g_autoptr(SimExperiment) experiment =
        load_flags(FULL "block --recompute-num-layers 2 --pipeline-model-parallel-size 2 "
                        "--num-layers-per-virtual-pipeline-stage 3");
    guint recomputed = 0;
    for (guint rank = 0; rank < 8; rank += 7) {
        for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
             sim_cursor_next(&at);)
            recomputed |= at.op->phase == SIM_PHASE_RECOMPUTE ? 1U << (at.call->unit - 1) : 0;
    }
    ck_assert_uint_eq(recomputed, 03333); /* two of each three */
}
END_TEST

/* With a small vocabulary the peak comes in the last whole group's backward pass, which holds its
 * layers and one input for each group before it. */
START_TEST(test_uniform_holds_a_whole_group)
{
    static const int sizes[] = {2, 3, 6, 12};
    int size = sizes[_i];
    const char *flags = PLAIN "--vocab-size 128 " FULL "uniform --recompute-num-layers ";
    g_autofree char *single = g_strconcat(flags, "1", NULL);
    g_autofree char *grouped = g_strdup_printf("%s%d", flags, size);
    int n_fewer_inputs = N_LAYERS - N_LAYERS / size;
    ck_assert_double_eq(last_peak(grouped).most_activation_bytes -
                            last_peak(single).most_activation_bytes,
                        (size - 1) * layer_bytes - n_fewer_inputs * input_bytes);
}
END_TEST

static const struct {
    const char *frequency;
    guint layers; /* a bit for each that has experts */
} patterns[] = {
    {"3", 01111},
    {"'([0,1,0]*4)'", 02222},
    {"'([0]*3+[1,0,0]*3)'", 01110},
    {"'([0]*3+[1]*9)'", 07770},
};

START_TEST(test_experts_are_in_the_layers_that_megatron_gives_them)
{
    g_autofree char *flags =
        g_strconcat("--num-experts 4 --moe-layer-freq ", patterns[_i].frequency, NULL);
    g_autoptr(SimExperiment) experiment = load_flags(flags);
    guint layers = 0;
    for (SimCursor at = {.program = sim_schedule_program(experiment->schedule, 0)};
         sim_cursor_next(&at);)
        layers |= g_str_equal(at.op->name, "router") ? 1U << (at.call->unit - 1) : 0;
    ck_assert_uint_eq(layers, patterns[_i].layers);
}
END_TEST

void add_megatron_memory_tests(TCase *tests)
{
    tcase_add_loop_test(tests, test_deferred_heads_hold_their_operands, 1, 4);
    add_table_test(tests, test_peak_is_the_one_that_nvidia_recorded, recorded);
    tcase_add_loop_test(tests, test_block_recomputes_just_so_many_layers, 0, N_LAYERS + 2);
    tcase_add_test(tests, test_block_counts_from_the_start_of_each_chunk);
    tcase_add_loop_test(tests, test_uniform_holds_a_whole_group, 0, 4);
    add_table_test(tests, test_experts_are_in_the_layers_that_megatron_gives_them, patterns);
}
