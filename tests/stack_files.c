/* DeepSpeed and PaddleNLP files: what is refused, what is remarked on, and what needs no word. */
#include "support.h"

#define DEEPSPEED(members)                                                                         \
    "{'bf16': {'enabled': true}, 'train_micro_batch_size_per_gpu': 1, " members "}"
#define TRAINER(members)                                                                           \
    "{'max_seq_length': 128, 'per_device_train_batch_size': 1, 'bf16': true, " members "}"
#define PADDLE(members) TRAINER("'fp16_opt_level': 'O2', " members)
#define JOB "job.json model=llama2-7b seq=128 "

typedef struct {
    const char *text;
    const char *named; /* in the message, or NULL if there is to be none */
} FileCase;

static const FileCase other_jobs[] = {
    {DEEPSPEED("'compile': {'deepcompile': true}"), "compile.deepcompile"},
    {DEEPSPEED("'compile': {'passes': ['autosp']}"), "compile.passes"},
    {DEEPSPEED("'compile': {'offload_opt_states': true}"), "compile.offload_opt_states"},
    {DEEPSPEED("'hybrid_engine': {'enabled': true}"), "hybrid_engine"},
    {DEEPSPEED("'compression_training': {'row_pruning': {'shared_parameters': {'enabled': true}}}"),
     "compression_training"},
    {DEEPSPEED("'weight_quantization': {'quantized_initialization': {'num_bits': 4}}"),
     "weight_quantization"},
    {DEEPSPEED("'sparse_attention': {'mode': 'fixed'}"), "sparse_attention"},
    {DEEPSPEED("'zero_optimization': {'zero_quantized_nontrainable_weights': true}"),
     "nontrainable"},
    {PADDLE("'lora': true"), "lora"},
    {PADDLE("'lora_rank': 8"), "lora_rank"},
    {PADDLE("'fine_tuning': 'lora'"), "fine_tuning"},
    {PADDLE("'prefix_tuning': true"), "prefix_tuning"},
    {PADDLE("'weight_quantize_algo': 'nf4'"), "weight_quantize_algo"},
    {PADDLE("'do_ptq': true"), "do_ptq"},
    {PADDLE("'do_train': false"), "do_train"},
    {PADDLE("'beta': 0.1, 'loss_type': 'sigmoid'"), "beta"},
    {PADDLE("'rl_algorithm': 'grpo'"), "rl_algorithm"},
    {PADDLE("'vision_tower': 'clip'"), "vision_tower"},
    {PADDLE("'lora_r': 16, 'lora_alpha': 32"), "lora_r"},
    {PADDLE("'stage': 'dpo'"), "stage"},
};

START_TEST(test_another_job_is_refused_by_name)
{
    write_json("job.json", "%s", other_jobs[_i].text);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(try_experiment(JOB "devices=8", &error));
    ck_assert_int_eq(error->code, SIM_ERROR_INPUT);
    assert_contains(error->message, other_jobs[_i].named);
}
END_TEST

static const FileCase remarks[] = {
    {DEEPSPEED("'compile': {'deepcompile': false, 'double_buffer': true}"), NULL},
    {DEEPSPEED("'flops_profiler': {'enabled': false, 'top_modules': 1}"), NULL},
    {DEEPSPEED("'comms_logger': {'enabled': true}"), "comms_logger.enabled"},
    {DEEPSPEED("'elasticity': {'enabled': true}"), "elasticity.enabled"},
    {DEEPSPEED("'optimizer': {'type': 'Adam', 'params': {'amsgrad': true}}"), "amsgrad"},
    {DEEPSPEED("'zero_optimization': {'stage': 2, 'zenflow': {'update_interval': 'auto'}}"),
     "zenflow"},
    {DEEPSPEED("'zero_optimization': {'stage': 'auto'}"),
     SIM_WARNING "job.json: zero_optimization"},
    {DEEPSPEED("'zero_optimization': {'stage': 2, 'offload_optimizer': {'device': 'cpu'}}, "
               "'zero_force_ds_cpu_optimizer': false"),
     SIM_WARNING "job.json: zero_force_ds_cpu_optimizer"},
    {PADDLE("'lora': false, 'lora_rank': 8, 'do_train': true, 'save_steps': 10"), NULL},
    {PADDLE("'amp_custom_black_list': ['softmax']"), "amp_custom_black_list"},
    {PADDLE("'tensor_parallel_degree': 2, 'tensor_parallel_config': 'sync_grad'"),
     SIM_WARNING "job.json: tensor_parallel_config"},
    {PADDLE("'tensor_parallel_degree': 2, "
            "'tensor_parallel_config': 'enable_mp_fused_linear_param_grad_add'"),
     "without enable_mp_async_allreduce"},
    {TRAINER("'sharding': 'stage1'"), SIM_WARNING "job.json: fp16_opt_level"},
    {TRAINER("'seed': 1"), NULL},
};

static char *notes_on_file(const SimWorkload *workload)
{
    GString *text = g_string_new("");
    for (guint i = 0; i < workload->notes->len; i++) {
        if (strstr(workload->notes->pdata[i], "job.json") != NULL)
            g_string_append_printf(text, "%s\n", (const char *)workload->notes->pdata[i]);
    }
    return g_string_free(text, FALSE);
}

START_TEST(test_setting_that_matters_is_not_passed_over)
{
    write_json("job.json", "%s", remarks[_i].text);
    g_autoptr(SimWorkload) workload = load_workload(JOB "devices=8");
    g_autofree char *notes = notes_on_file(workload);
    if (remarks[_i].named != NULL)
        assert_contains(notes, remarks[_i].named);
    else
        ck_assert_msg(strstr(notes, SIM_WARNING) == NULL && !strstr(notes, "modelled"), "%s",
                      notes);
}
END_TEST

/* As TrainingArguments.__post_init__ works them out. The file says data_parallel_degree 2. */
static const struct {
    const char *words;
    gint64 dp, shard;
    gboolean warns;
} degrees[] = {
    {"devices=16", 16, 16, TRUE},
    {"devices=16 sharding_parallel_degree=4", 16, 4, TRUE},
    {"devices=16 sharding_parallel_degree=4 tensor_parallel_degree=2", 8, 4, FALSE},
    {"sharding_parallel_degree=4", 8, 4, FALSE},
};

START_TEST(test_paddlenlp_computes_its_data_parallel_degree)
{
    write_json("job.json", PADDLE("'sharding': 'stage1', 'data_parallel_degree': 2"));
    g_autoptr(SimWorkload) workload = load_workload(JOB "%s", degrees[_i].words);
    g_autofree char *notes = notes_on_file(workload);
    ck_assert_int_eq(workload->parallel.dp, degrees[_i].dp);
    ck_assert_int_eq(workload->parallel.shard, degrees[_i].shard);
    ck_assert_int_eq(strstr(notes, SIM_WARNING "job.json: data_parallel_degree") != NULL,
                     degrees[_i].warns);
}
END_TEST

START_TEST(test_settings_reach_their_keys)
{
    write_json("job.json", PADDLE("'fuse_attention_qkv': true, 'max_grad_norm': 0"));
    g_autoptr(SimWorkload) paddle = load_workload(JOB);
    ck_assert(paddle->runtime.kernels.fused_qkv && !paddle->runtime.kernels.fused_gate_up);
    ck_assert(!paddle->runtime.habits.clips_gradients);

    write_json("job.json", DEEPSPEED("'expert_parallel': {'enabled': true, 'autoep_size': 4}, "
                                     "'zero_optimization': {'compute_grad_norm': false}"));
    g_autoptr(SimWorkload) deepspeed = load_workload(JOB "model=mixtral-8x7b devices=8");
    ck_assert_int_eq(deepspeed->parallel.ep, 4);
    ck_assert(!deepspeed->runtime.habits.clips_gradients);
}
END_TEST

void add_stack_file_tests(TCase *tests)
{
    add_table_test(tests, test_another_job_is_refused_by_name, other_jobs);
    add_table_test(tests, test_setting_that_matters_is_not_passed_over, remarks);
    add_table_test(tests, test_paddlenlp_computes_its_data_parallel_degree, degrees);
    tcase_add_test(tests, test_settings_reach_their_keys);
}
