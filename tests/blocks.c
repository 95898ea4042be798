/* Models as lists of blocks: layers that differ, a second input, frozen and 4-bit weights, generic
 * operations and extents that differ by rank. All against closed forms. */
#include "cost/kernel_time.h"
#include "model/linear.h"
#include "plan/memory.h"
#include "shard/sharded_model.h"
#include "toys.h"

#define MAMBA_SHAPE "model.mamba2={\"heads\":16,\"head_dim\":32,\"state\":16,\"groups\":4} "
#define MAMBA                                                                                      \
    "model.layers=4 model.hidden=256 model.vocab=1024 model.norm=rms model.blocks=mamba2 seq=64 "  \
    "framework=pytorch global_batch=1 " MAMBA_SHAPE

static const double hidden = 256, seq = 64, vocab = 1024, ffn = 1024;
static const double heads = 16, inner = 16 * 32, conv_channels = 16 * 32 + 2 * 4 * 16;

/* With its norm. */
static double mamba_parameters(void)
{
    return hidden * (inner + conv_channels + heads) + conv_channels * (4 + 1) + 3 * heads + inner +
           inner * hidden + hidden;
}

/* Mamba2ForCausalLM of transformers 5.17, with the shape of Codestral Mamba. */
START_TEST(test_mamba2_has_the_parameters_that_transformers_gives_it)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment("model.layers=64 model.hidden=4096 model.vocab=32768 model.norm=rms "
                        "model.tied_embeddings=false model.blocks=mamba2 model.mamba2.heads=128 "
                        "seq=64 global_batch=1");
    ck_assert_int_eq(experiment->model->n_parameters, 7285403648);
}
END_TEST

START_TEST(test_a_short_list_of_layers_repeats)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        TOY_MODEL MAMBA_SHAPE "global_batch=1 model.norm=rms model.tied_embeddings=false "
                              "model.blocks=[\"mamba2\",\"attention+mlp\",\"mlp\"]");
    double attention = 4 * hidden * hidden + hidden;
    double mlp = 3 * hidden * ffn + hidden;
    ck_assert_double_eq((double)experiment->model->n_parameters,
                        2 * mamba_parameters() + attention + 2 * mlp + 2 * vocab * hidden + hidden);
}
END_TEST

START_TEST(test_fewer_layers_keep_the_start_of_the_list)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(MAMBA "model.layers=1 model.blocks=[\"mamba2\",\"mamba2+mamba2\"]");
    ck_assert_double_eq((double)experiment->model->n_parameters,
                        mamba_parameters() + 2 * vocab * hidden + hidden);
}
END_TEST

/* The sequence is one chunk, in which a token meets (64 + 1) / 2 tokens on average. */
START_TEST(test_mamba2_counts_its_projections_and_its_scan)
{
    g_autoptr(SimExperiment) experiment = load_experiment(MAMBA);
    double projections = 2 * hidden * (2 * inner + conv_channels + heads);
    double scan = (seq + 1) * (4 * 16 + inner) + 4 * inner * 16;
    assert_close(experiment->model->step_flops,
                 3 * seq * (4 * (projections + scan) + 2 * hidden * vocab), 1e-12);
}
END_TEST

START_TEST(test_mamba2_has_one_all_reduce_each_way_under_tensor_parallelism)
{
    g_autoptr(SimExperiment) four = load_experiment(MAMBA "parallel.tp=4");
    g_autoptr(SimExperiment) five = load_experiment(MAMBA "parallel.tp=4 model.layers=5");
    ck_assert_double_eq(traffic_of(five, 0, "tp", "all_reduce").size_bytes -
                            traffic_of(four, 0, "tp", "all_reduce").size_bytes,
                        2 * seq * hidden * 2);
}
END_TEST

START_TEST(test_mamba2_trades_tokens_for_groups_under_context_parallelism)
{
    g_autoptr(SimExperiment) experiment = load_experiment(MAMBA "parallel.cp=4");
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "all_to_all").size_bytes,
                        4 * 2 * seq / 4 * (conv_channels + heads + inner) * 2);
    ck_assert_double_eq(traffic_of(experiment, 0, "cp", "all_gather").count, 0);
    ck_assert_double_eq(traffic_of(experiment, 0, "dp", "all_reduce").size_bytes,
                        2 * (double)experiment->model->n_parameters);
}
END_TEST

/* The units are the embedding, two layers of encoder, two of decoder and the head. */
START_TEST(test_cross_attention_reads_the_encoders_output)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(TOY_MODEL "model.encoder_layers=2 global_batch=1");
    const SimGraph *layer = experiment->model->units->pdata[4];
    const SimPort *port = layer->inputs;
    while (port < layer->inputs + layer->n_inputs && !g_str_equal(port->name, "encoder_output"))
        port++;
    guint n_readers = 0;
    for (guint i = 0; i < layer->forward->len; i++) {
        const SimNode *node = layer->forward->pdata[i];
        n_readers += node->kind == SIM_NODE_EINSUM && node->inputs->tensor == port->tensor;
    }
    ck_assert_uint_eq(n_readers, 2); /* keys and values */
    ck_assert_ptr_nonnull(port->gradient);
}
END_TEST

static double count_kernels(const SimProgram *program, SimFunction function)
{
    double count = 0;
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);)
        count += at.op->kind == SIM_OP_KERNEL && at.op->kernel.function == function;
    return count;
}

static SimWorkload *load_with_frozen(const SimBlockType *type, SimStorage storage)
{
    SimWorkload *workload =
        load_workload(TOY_MODEL "framework=pytorch global_batch=1 kernels.fused_gate_up=false");
    for (guint i = 0; i < workload->model->blocks->len; i++) {
        SimBlock *block = sim_spec_block(workload->model, i);
        if (block->type == type) {
            block->is_frozen = TRUE;
            block->storage = storage;
        }
    }
    return workload;
}

static SimMemoryPeak resident(const SimSchedule *schedule)
{
    SimMemoryPeak peak = {0};
    sim_memory_add_resident(schedule->programs->pdata[0], peak.kind_bytes);
    return peak;
}

START_TEST(test_frozen_weights_have_no_gradients_and_no_optimizer_state)
{
    g_autoptr(SimWorkload) trained = load_with_frozen(NULL, (SimStorage){0});
    g_autoptr(SimWorkload) frozen = load_with_frozen(&sim_block_mlp, (SimStorage){0});
    g_autoptr(SimSchedule) before = plan_spec(trained, trained->model, NULL);
    g_autoptr(SimSchedule) after = plan_spec(frozen, frozen->model, NULL);
    double all =
        4 * (4 * hidden * hidden + 3 * hidden * ffn + 2 * hidden) + 2 * vocab * hidden + hidden;
    ck_assert_double_eq(resident(after).kind_bytes[SIM_MEMORY_WEIGHTS],
                        resident(before).kind_bytes[SIM_MEMORY_WEIGHTS]);
    assert_close(resident(after).kind_bytes[SIM_MEMORY_OPTIMIZER] /
                     resident(before).kind_bytes[SIM_MEMORY_OPTIMIZER],
                 1 - 4 * 3 * hidden * ffn / all, 1e-9);
    ck_assert_double_eq(count_kernels(before->programs->pdata[0], SIM_FUNCTION_WEIGHT_GRADIENT) -
                            count_kernels(after->programs->pdata[0], SIM_FUNCTION_WEIGHT_GRADIENT),
                        4 * 3);
}
END_TEST

START_TEST(test_nothing_is_derived_below_the_first_trained_weight)
{
    g_autoptr(SimWorkload) workload =
        load_workload(TOY_MODEL "framework=pytorch global_batch=1 kernels.fused_gate_up=false");
    for (guint i = 0; i < workload->model->blocks->len; i++) {
        SimBlock *block = sim_spec_block(workload->model, i);
        block->is_frozen = block->type != &sim_block_lm_head;
    }
    g_autoptr(SimSchedule) schedule = plan_spec(workload, workload->model, NULL);
    const SimProgram *program = schedule->programs->pdata[0];
    ck_assert_double_eq(count_kernels(program, SIM_FUNCTION_WEIGHT_GRADIENT), 1);
    ck_assert_double_eq(count_kernels(program, SIM_FUNCTION_ATTENTION), 4); /* all forward */
}
END_TEST

START_TEST(test_four_bit_weights_take_half_a_byte_and_their_scales)
{
    g_autoptr(SimWorkload) wide = load_with_frozen(&sim_block_mlp, (SimStorage){0});
    g_autoptr(SimWorkload) narrow = load_with_frozen(&sim_block_mlp, (SimStorage){4, 64});
    g_autoptr(SimSchedule) before = plan_spec(wide, wide->model, NULL);
    g_autoptr(SimSchedule) after = plan_spec(narrow, narrow->model, NULL);
    ck_assert_double_eq(resident(before).kind_bytes[SIM_MEMORY_WEIGHTS] -
                            resident(after).kind_bytes[SIM_MEMORY_WEIGHTS],
                        4 * 3 * hidden * ffn * (2 - 0.5 - 4.0 / 64));
}
END_TEST

/* Widens the stream to 512 on one class of ranks and to 128 on the other, works on that in a
 * generic operation of 1,000 FLOPs for each element, and narrows it again. */
static void uneven_forward(SimRecorder *rec, SimBlockCall *call)
{
    static const gint64 widths[] = {512, 128};
    SimShape wide =
        sim_with_last_dim(call->inputs[0]->shape, (SimDim){"wide", 512, SIM_DIM_WHOLE, widths});
    SimTensor *x = sim_linear(rec, call->inputs[0], (SimLinear){"widen", "widen", .shape = wide});
    sim_add_generic(rec, "novel", SIM_KERNEL_MATMUL, 1000 * (double)sim_elements(x));
    sim_read(rec, x);
    x = sim_write(rec, wide, rec->dtype);
    call->outputs[0] =
        sim_linear(rec, x, (SimLinear){"narrow", "narrow", .shape = call->inputs[0]->shape});
}

START_TEST(test_each_class_of_ranks_runs_its_own_extents)
{
    static const SimBlockType uneven = {"uneven", .forward = uneven_forward};
    g_autoptr(SimWorkload) workload = load_with_frozen(&sim_block_mlp, (SimStorage){0});
    g_autoptr(SimWorkload) pair =
        load_workload(TOY_MODEL "framework=pytorch global_batch=2 parallel.dp=2");
    for (guint i = 0; i < workload->model->blocks->len; i++) {
        SimBlock *block = sim_spec_block(workload->model, i);
        block->type = block->is_frozen ? &uneven : block->type;
    }
    SimLayout layout;
    ck_assert(sim_layout_init(&layout, &pair->parallel, &pair->runtime, NULL));
    layout.classes = (SimRankClasses){2, (const guint[]){0, 1}, .names = NULL};
    g_autoptr(SimSchedule) schedule = plan_spec(pair, workload->model, &layout);

    for (guint rank = 0; rank < 2; rank++) {
        const SimProgram *program = schedule->programs->pdata[rank];
        double flops = 0;
        for (SimCursor at = {.program = program}; sim_cursor_next(&at);) {
            if (strstr(at.op->name, "novel") != NULL)
                flops += sim_kernel_flops(&at.op->kernel);
        }
        ck_assert_double_eq(flops, 4 * 3 * 1000 * seq * (rank == 0 ? 512 : 128));
    }
}
END_TEST

START_TEST(test_a_mesh_splits_a_model_that_has_no_heads_and_no_ffn)
{
    g_autoptr(SimExperiment) experiment = load_experiment(MAMBA "mesh.model=2");
    ck_assert_int_eq(experiment->workload->parallel.tp, 2);
}
END_TEST

static void pointwise_forward(SimRecorder *rec, SimBlockCall *call)
{
    sim_add_generic(rec, "novel", SIM_KERNEL_POINTWISE, 1e15);
    sim_read(rec, call->inputs[0]);
    call->outputs[0] = sim_write(rec, call->inputs[0]->shape, rec->dtype);
}

/* It stands in for every Mamba-2 block, which leaves the head as the only matmul. */
START_TEST(test_a_pointwise_operation_adds_no_model_flops)
{
    static const SimBlockType pointwise = {"pointwise", .forward = pointwise_forward};
    g_autoptr(SimWorkload) workload = load_workload(MAMBA);
    for (guint i = 0; i < workload->model->blocks->len; i++) {
        SimBlock *block = sim_spec_block(workload->model, i);
        block->type = g_str_equal(block->type->name, "mamba2") ? &pointwise : block->type;
    }
    g_autoptr(SimModel) model = sim_record_unsharded(workload->model, &workload->runtime, 1);
    ck_assert_double_eq(model->step_flops, 3 * seq * 2 * hidden * vocab);
}
END_TEST

START_TEST(test_selective_recomputation_without_attention_is_noted)
{
    const char *note = "recompute has no effect as selective without attention";
    g_autoptr(SimWorkload) pure = load_workload(MAMBA "recompute=selective");
    g_autoptr(SimWorkload) hybrid =
        load_workload(MAMBA "recompute=selective model.blocks=mamba2+attention model.heads=8");
    ck_assert(g_ptr_array_find_with_equal_func(pure->notes, note, g_str_equal, NULL));
    ck_assert(!g_ptr_array_find_with_equal_func(hybrid->notes, note, g_str_equal, NULL));
}
END_TEST

START_TEST(test_only_attention_needs_rotary_tables)
{
    g_autoptr(SimWorkload) workload = load_workload(MAMBA "model.rotary=true device_map=0");
    for (guint i = 0; i < workload->model->blocks->len; i++)
        ck_assert_ptr_ne(sim_spec_block(workload->model, i)->type, &sim_block_rotary_tables);
}
END_TEST

static const struct {
    const char *words, *message;
} faults[] = {
    {MAMBA "model.blocks=atention", "did you mean attention"},
    {MAMBA "model.blocks=[]", "give a list of 1 to"},
    {MAMBA "model.blocks=[3]", "give a list of 1 to"},
    {MAMBA "model.mamba2.groups=3", "groups must divide its heads"},
    {MAMBA "parallel.tp=8 parallel.cp=4", "mamba2.groups (4) cannot be split over the 32 ranks"},
    {TOY_MODEL "global_batch=1 model.blocks=mamba2", "model.mamba2.heads"},
    {TOY_MODEL "global_batch=1 model.blocks=attention+experts", "give model.experts"},
    {MAMBA "model.blocks=mamba2+experts model.experts=4 model.top_k=1", "missing: model.ffn"},
};

START_TEST(test_bad_blocks_are_refused)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(faults[_i].words, &error));
    assert_contains(error->message, faults[_i].message);
}
END_TEST

static const char *const overrides[][2] = {
    {"groups=3",
     "--set: model.mamba2.groups (3) cannot be split over the 2 ranks of tp; give a multiple of 2"},
    {"heads=20", "--set: model.mamba2: its groups must divide its heads, and 8 does not divide 20; "
                 "use groups 4, or heads 24"},
};

START_TEST(test_a_bad_override_is_blamed_and_not_the_file)
{
    write_json("job.json", "{'model': {'layers': 2, 'hidden': 256, 'vocab': 1024, 'blocks': "
                           "'mamba2', 'mamba2': {'heads': 24, 'groups': 8}}, 'seq': 64, "
                           "'global_batch': 1, 'parallel': {'tp': 2}}");
    g_autoptr(Outcome) outcome =
        run_program("run job.json --set model.mamba2.%s", overrides[_i][0]);
    assert_contains(outcome->err, overrides[_i][1]);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_block_tests(TCase *tests)
{
    tcase_add_test(tests, test_mamba2_has_the_parameters_that_transformers_gives_it);
    tcase_add_test(tests, test_a_short_list_of_layers_repeats);
    tcase_add_test(tests, test_fewer_layers_keep_the_start_of_the_list);
    tcase_add_test(tests, test_mamba2_counts_its_projections_and_its_scan);
    tcase_add_test(tests, test_mamba2_has_one_all_reduce_each_way_under_tensor_parallelism);
    tcase_add_test(tests, test_mamba2_trades_tokens_for_groups_under_context_parallelism);
    tcase_add_test(tests, test_cross_attention_reads_the_encoders_output);
    tcase_add_test(tests, test_frozen_weights_have_no_gradients_and_no_optimizer_state);
    tcase_add_test(tests, test_nothing_is_derived_below_the_first_trained_weight);
    tcase_add_test(tests, test_four_bit_weights_take_half_a_byte_and_their_scales);
    tcase_add_test(tests, test_each_class_of_ranks_runs_its_own_extents);
    tcase_add_test(tests, test_a_mesh_splits_a_model_that_has_no_heads_and_no_ffn);
    tcase_add_test(tests, test_a_pointwise_operation_adds_no_model_flops);
    tcase_add_test(tests, test_selective_recomputation_without_attention_is_noted);
    tcase_add_test(tests, test_only_attention_needs_rotary_tables);
    add_table_test(tests, test_a_bad_override_is_blamed_and_not_the_file, overrides);
    add_table_test(tests, test_bad_blocks_are_refused, faults);
}
