/* What DeepSpeed, Paddle and FSDP do by default, against closed forms from their sources. */
#include "study/memory/footprint.h"
#include "toys.h"

#define LLAMA "model=llama2-7b seq=128 "
#define ALL 6738415616.0 /* its parameters */

static gboolean has_note(const SimWorkload *workload, const char *pattern)
{
    for (guint i = 0; i < workload->notes->len; i++) {
        if (g_pattern_match_simple(pattern, workload->notes->pdata[i]))
            return TRUE;
    }
    return FALSE;
}

static SimMemoryPeak peak_of(const SimExperiment *experiment)
{
    return sim_find_memory_peak(sim_schedule_program(experiment->schedule, 0));
}

/* The bytes of a reduced gradient, by DeepSpeedEngine.communication_data_type. */
static const struct {
    const char *config, *words;
    double element_bytes;
} reductions[] = {
    {"'data_types': {'grad_accum_dtype': 'fp32'}", "", 2},
    {"'steps_per_print': 1", "grad_dtype=fp32", 2},
    {"'communication_data_type': 'fp32'", "", 4},
    {"'sequence_parallel_size': 2", "", 4},
    {"'steps_per_print': 1", "parallel.cp=2 parallel.cp_exchange=all-to-all", 4},
    {"'sequence_parallel_size': 2, 'communication_data_type': 'bf16'", "", 4},
    {"'sequence_parallel_size': 2, 'seq_parallel_communication_data_type': 'bf16'", "", 2},
    {"'seq_parallel_communication_data_type': 'fp32'", "", 2},
    {"'sequence_parallel_size': 2", "communication_data_type=bf16", 2},
};

START_TEST(test_deepspeed_reduces_in_the_type_that_its_engine_picks)
{
    write_json("ds.json",
               "{'bf16': {'enabled': true}, 'train_micro_batch_size_per_gpu': 1,"
               " 'zero_optimization': {'stage': 3}, %s}",
               reductions[_i].config);
    g_autoptr(SimExperiment) experiment =
        load_experiment("ds.json " LLAMA "devices=8 %s", reductions[_i].words);
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(experiment->schedule, 0));
    double size_bytes = 0;
    for (guint i = 0; i < rows->len; i++) {
        const SimTraffic *row = &g_array_index(rows, SimTraffic, i);
        size_bytes += g_str_equal(row->op, "reduce_scatter") ? row->size_bytes : 0;
    }
    ck_assert_double_eq(size_bytes, reductions[_i].element_bytes * ALL);
}
END_TEST

/* BF16_Optimizer has no buckets of its own: 5e8 elements are flattened in fp32, and then cast. */
START_TEST(test_deepspeed_sums_bf16_in_fp32_without_zero_buckets)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        LLAMA "framework=deepspeed parallel.zero=1 parallel.dp=64 global_batch=64 grad_dtype=fp32 "
              "overlap.dp=true zero_optimization.reduce_bucket_size=1e6");
    SimTraffic traffic = traffic_of(experiment, 0, "dp", "all_reduce");
    ck_assert_double_eq(traffic.size_bytes, 2 * ALL + 4);
    ck_assert_double_le(traffic.count, ALL / (5e8 - 32000 * 4096) + 2);
    assert_close(peak_of(experiment).kind_bytes[SIM_MEMORY_COMMUNICATION], 5e8 * (4 + 2), 0.05);
}
END_TEST

#define PADDLE_TP TOY_MODEL "framework=paddle parallel.tp=2 global_batch=1 "
#define FUSED "kernels.fused_qkv=true kernels.fused_gate_up=true "
enum { INPUT_BYTES = 64 * 256 * 2 }; /* of a layer of the toy */

/* For each layer. Each ColumnParallelLinear has a c_identity, or with sequence parallelism an
 * AllGatherOp, of its own; there are five of them, or two if they are fused. */
static const struct {
    const char *words;
    double all_reduces, all_gathers, reduce_scatters, more_saved_inputs;
} layers[] = {
    {FUSED, .all_reduces = 2 + 2},
    {"", .all_reduces = 2 + 5, .more_saved_inputs = 3},
    {"kernels.fused_qkv=true", .all_reduces = 2 + 3, .more_saved_inputs = 1},
    {"habits.async_tp_backward=true", .all_reduces = 2 + 5},
    /* The two norms' inputs are halved. */
    {"parallel.sequence_parallel=true", .all_gathers = 5 + 2, .reduce_scatters = 2 + 5,
     .more_saved_inputs = 3 - 1},
};

static double layer_calls(const SimExperiment *deep, const SimExperiment *shallow, const char *op)
{
    return traffic_of(deep, 0, "tp", op).count - traffic_of(shallow, 0, "tp", op).count;
}

static double layer_saved_bytes(const char *words)
{
    g_autoptr(SimExperiment) deep = load_experiment(PADDLE_TP "model.layers=5 %s", words);
    g_autoptr(SimExperiment) shallow = load_experiment(PADDLE_TP "%s", words);
    return peak_of(deep).most_activation_bytes - peak_of(shallow).most_activation_bytes;
}

START_TEST(test_paddle_linear_layers_each_take_their_own_input)
{
    const char *words = layers[_i].words;
    g_autoptr(SimExperiment) deep = load_experiment(PADDLE_TP "model.layers=5 %s", words);
    g_autoptr(SimExperiment) shallow = load_experiment(PADDLE_TP "%s", words);
    ck_assert_double_eq(layer_calls(deep, shallow, "all_reduce"), layers[_i].all_reduces);
    ck_assert_double_eq(layer_calls(deep, shallow, "all_gather"), layers[_i].all_gathers);
    ck_assert_double_eq(layer_calls(deep, shallow, "reduce_scatter"), layers[_i].reduce_scatters);
    ck_assert_double_eq(layer_saved_bytes(words) -
                            layer_saved_bytes(FUSED "habits.copies_tp_inputs=false"),
                        layers[_i].more_saved_inputs * INPUT_BYTES);
}
END_TEST

/* Its adamw kernel reads 16-bit gradients. */
START_TEST(test_paddle_updates_without_an_fp32_copy_of_the_gradients)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LLAMA "framework=paddle global_batch=1 grad_dtype=bf16");
    assert_close(peak_of(experiment).peak_bytes, 16 * ALL, 0.01);
}
END_TEST

/* FlagPerf's Llama 7B on eight A100 of 80 GB: training/nvidia/llama1_7B-paddle/README.md. */
static const struct {
    const char *layout;
    double tokens_per_s, memory_gib;
} measured[] = {
    {"'sharding': 'stage2'", 4267, 70.09},
    {"'sharding': 'stage1', 'tensor_parallel_degree': 2", 3888, 58.73},
    {"'sharding': 'stage2', 'tensor_parallel_degree': 2", 3650, 54.01},
    {"'pipeline_parallel_degree': 4, 'tensor_parallel_degree': 2", 3722, 46.80},
};

START_TEST(test_paddle_meets_measured_runs)
{
    write_json("args.json",
               "{'model_name_or_path': 'meta-llama/Llama-2-7b', 'max_seq_length': 2048, "
               "'per_device_train_batch_size': 4, 'fp16': true, 'fp16_opt_level': 'O2', "
               "'use_flash_attention': true, 'use_fused_rms_norm': true, %s}",
               measured[_i].layout);
    g_autoptr(cJSON) result = run_for_json(
        "run args.json --set devices=8 --set global_batch=2048 --platform dgx-a100-80gb");
    assert_close(json_number(result, "tokens_per_s") / 8, measured[_i].tokens_per_s, 0.12);
    assert_close(json_number(result, "memory.reserved_bytes") +
                     json_number(result, "memory.runtime_bytes"),
                 measured[_i].memory_gib * (1 << 30), 0.12);
}
END_TEST

#define LARGE "model=llama3-70b seq=128 global_batch=64 devices=64 parallel.zero=3 recompute=full "
#define LARGE_BYTES (2 * 70553706496.0)

/* A step of each fits an H100. */
static const struct {
    const char *words;
    gboolean starts, warns;
} startups[] = {
    {"framework=paddle", .starts = FALSE},
    {"framework=paddle model.layers=40", .starts = TRUE}, /* 73 GB */
    {"framework=deepspeed", .starts = TRUE, .warns = TRUE},
    {"framework=deepspeed habits.model_init=sharded", .starts = TRUE},
    {"framework=deepspeed habits.model_init=whole", .starts = FALSE},
    {"framework=deepspeed habits.model_init=whole offload_param.device=cpu", .starts = FALSE},
    {"framework=fsdp2 model.layers=40", .starts = TRUE, .warns = TRUE}, /* in fp32 */
    {"framework=megatron habits.model_init=whole parallel.tp=2", .starts = TRUE},
    {"framework=megatron habits.model_init=whole parallel.pp=2", .starts = TRUE},
    {"framework=xla", .starts = TRUE},
};

START_TEST(test_model_that_is_built_whole_must_fit_whole)
{
    g_autoptr(SimExperiment) experiment = load_experiment(LARGE "%s", startups[_i].words);
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    const SimStageFootprint *stage = footprint->fullest;
    ck_assert_double_lt(stage->reserved_bytes + stage->runtime_bytes, stage->capacity_bytes);
    ck_assert_int_eq(sim_footprint_excess_bytes(stage) <= 0, startups[_i].starts);
    ck_assert_int_eq(has_note(experiment->workload, SIM_WARNING "*at start-up*"),
                     startups[_i].warns);
    if (!startups[_i].starts)
        ck_assert_double_eq(stage->startup_bytes, LARGE_BYTES);
}
END_TEST

START_TEST(test_verdict_names_the_start_up)
{
    write_json("args.json", "{'model_name_or_path': 'meta-llama/Meta-Llama-3-70B', 'bf16': true, "
                            "'fp16_opt_level': 'O2', 'max_seq_length': 128, 'recompute': true, "
                            "'sharding': 'stage3', 'sharding_parallel_degree': 64}");
    g_autoptr(cJSON) result = run_for_json("run args.json");
    ck_assert(cJSON_IsFalse(json_at(result, "fits")));
    ck_assert_double_eq(json_number(result, "memory.startup_bytes"), LARGE_BYTES);
    g_autoptr(Outcome) outcome = run_program("run args.json");
    assert_contains(outcome->out, "DOES NOT FIT");
    assert_contains(outcome->out, "builds the whole model before it is sharded");
}
END_TEST

static const struct {
    const char *flags;
    SimModelInit model_init;
} megatron_startups[] = {
    {"--use-megatron-fsdp", SIM_INIT_WHOLE},
    {"--use-megatron-fsdp --use-cpu-initialization", SIM_INIT_WHOLE},
    {"--use-megatron-fsdp --init-model-with-meta-device", SIM_INIT_SHARDED},
    {"--use-torch-fsdp2 --use-cpu-initialization", SIM_INIT_SHARDED},
};

START_TEST(test_megatron_flags_say_how_the_model_is_built)
{
    write_file("job.flags", "--seq-length 128 --global-batch-size 8 --bf16 %s",
               megatron_startups[_i].flags);
    g_autoptr(SimWorkload) workload = load_workload("job.flags model=llama2-7b devices=8");
    ck_assert_int_eq(workload->runtime.habits.model_init, megatron_startups[_i].model_init);
}
END_TEST

/* Whole gradients that a stage holds beside its shard, in copies of its parameters. Megatron's FSDP
 * and FSDP1 reduce in every backward pass; torch.distributed.pipelining turns that off in FSDP2. */
static const struct {
    const char *words;
    double whole_copies;
    double unpacked; /* 16-bit gradients of one layer, on their way into its buffer */
} pipelines[] = {
    {"framework=megatron", 0, 0},
    {"framework=fsdp1", 0, 4 * 4096 * 4096 + 3 * 4096 * 11008},
    {"framework=fsdp2", 1, 0},
    {"framework=fsdp2 parallel.chunks=2", 1, 0},
};

START_TEST(test_zero_2_in_a_pipeline_follows_its_framework)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LLAMA "parallel.dp=8 parallel.pp=2 parallel.zero=2 global_batch=64 "
                              "grad_dtype=fp32 %s",
                        pipelines[_i].words);
    assert_close(peak_of(experiment).kind_bytes[SIM_MEMORY_GRADIENTS],
                 4 * ALL / 2 * (pipelines[_i].whole_copies + 1.0 / 8) + 2 * pipelines[_i].unpacked,
                 0.05);
    ck_assert_int_eq(has_note(experiment->workload, "*holds whole gradients*"),
                     pipelines[_i].whole_copies > 0);
}
END_TEST

START_TEST(test_second_copy_of_a_tied_table_is_explained)
{
    g_autoptr(SimWorkload) workload =
        load_workload(TOY_MODEL "model.tied_embeddings=true parallel.dp=2 parallel.pp=2 "
                                "parallel.schedule=zbv global_batch=8 parallel.zero=%d",
                      _i);
    ck_assert_int_eq(has_note(workload, "*two copies of the tied table*"), _i == 2);
}
END_TEST

void add_stack_tests(TCase *tests)
{
    add_table_test(tests, test_deepspeed_reduces_in_the_type_that_its_engine_picks, reductions);
    tcase_add_test(tests, test_deepspeed_sums_bf16_in_fp32_without_zero_buckets);
    add_table_test(tests, test_paddle_linear_layers_each_take_their_own_input, layers);
    tcase_add_test(tests, test_paddle_updates_without_an_fp32_copy_of_the_gradients);
    add_table_test(tests, test_paddle_meets_measured_runs, measured);
    add_table_test(tests, test_model_that_is_built_whole_must_fit_whole, startups);
    tcase_add_test(tests, test_verdict_names_the_start_up);
    add_table_test(tests, test_megatron_flags_say_how_the_model_is_built, megatron_startups);
    add_table_test(tests, test_zero_2_in_a_pipeline_follows_its_framework, pipelines);
    tcase_add_loop_test(tests, test_second_copy_of_a_tied_table_is_explained, 1, 3);
}
