/* The table of arguments in a log gives the job of the flags that made it. The rows are those that
 * _print_args() of Megatron Core 0.19 prints for such flags, less most that have no bearing. */
#include "scripts.h"

#define FLAGS                                                                                      \
    "--nproc_per_node 16 --num-layers 8 --hidden-size 512 --num-attention-heads 8 --seq-length "   \
    "128 --max-position-embeddings 128 --micro-batch-size 1 --global-batch-size 64 --bf16 "        \
    "--vocab-size 1000 "

/* A later row replaces an earlier one. */
static const char defaults[] =
    "accumulate_allreduce_grads_in_fp32=True;adam_beta1=0.9;add_bias_linear=True;add_qkv_bias=True;"
    "add_position_embedding=True;align_param_gather=False;apply_rope_fusion=False;bf16=True;"
    "attention_backend=AttnBackend.auto;attention_dropout=0.1;bert_binary_head=True;"
    "bias_gelu_fusion=True;config_logger_dir=;context_parallel_size=1;cp_comm_type=['p2p'];"
    "cuda_graph_impl=none;cuda_graph_warmup_steps=3;data_parallel_size=16;decoder_num_layers=None;"
    "data_parallel_sharding_strategy=optim_grads_params;encoder_num_layers=8;fp16=False;fp8=None;"
    "exp_avg_dtype=torch.float32;expert_tensor_parallel_size=1;ffn_hidden_size=2048;"
    "fp4_recipe=nvfp4;fp8_recipe=delayed;global_batch_size=64;group_query_attention=False;"
    "grpo_group_size=2;hidden_dropout=0.1;hidden_size=512;img_h=224;kv_lora_rank=32;"
    "inference_dynamic_batching_cuda_graph_mixed_prefill_count=16;main_grads_dtype=torch.float32;"
    "max_position_embeddings=128;megatron_fsdp_main_params_dtype=torch.float32;micro_batch_size=1;"
    "moe_flex_dispatcher_backend=deepep;moe_layer_freq=1;moe_router_topk=2;normalization=LayerNorm;"
    "moe_token_dispatcher_type=allgather;num_attention_heads=8;num_experts=None;num_layers=8;"
    "num_layers_at_end_in_bf16=1;num_query_groups=1;offload_modules=[];optimizer=adam;"
    "overlap_p2p_comm=False;params_dtype=torch.bfloat16;position_embedding_type=learned_absolute;"
    "rl_default_top_k=-1;seq_length=128;tensor_model_parallel_size=1;use_gloo_process_groups=True;"
    "vision_backbone_type=vit;vocab_size=1000;world_size=16;";

static void write_log(const char *prefix, const char *changes, const char *after)
{
    g_autofree char *all = g_strconcat(defaults, changes, NULL);
    g_auto(GStrv) rows = g_strsplit(all, ";", -1);
    g_autoptr(GString) log = g_string_new("+ torchrun --nnodes 2 (it's traced)\n");
    g_string_append_printf(log, "%s------------------------ arguments ------------------------\n",
                           prefix);
    for (char **row = rows; *row != NULL && **row != '\0'; row++) {
        int length = (int)strcspn(*row, "=");
        g_autofree char *dots = g_strnfill((gsize)MAX(48 - length, 0), '.');
        g_autofree char *later = g_strdup_printf(";%.*s=", length, *row);
        g_autofree char *rest = g_strjoinv(";", row);
        if (strstr(rest, later) == NULL)
            g_string_append_printf(log,
                                   "%s  %.*s %s %s\nnode2:7:7 [1] NCCL INFO cudaDriverVersion\n",
                                   prefix, length, *row, dots, *row + length + 1);
    }
    write_file("job.log", "%s%s-------------------- end of arguments ---------------------\n%s",
               log->str, prefix, after);
}

static const struct {
    const char *flags, *prefix, *rows, *after;
} runs[] = {
    {"", "", "", "  train_batch_size ............. 8\n  hidden_size ............. 9\n"},
    {"--disable-bias-linear --swiglu --ffn-hidden-size 1024 --position-embedding-type rope "
     "--no-rope-fusion --group-query-attention --num-query-groups 2 --fp8-format hybrid",
     "[default0]:",
     "add_bias_linear=False;add_qkv_bias=False;bias_gelu_fusion=False;swiglu=True;fp8=hybrid;"
     "ffn_hidden_size=1024;position_embedding_type=rope;group_query_attention=True;num_query_"
     "groups=2",
     ""},
    {"--pipeline-model-parallel-size 4 --num-layers-per-virtual-pipeline-stage 1 "
     "--no-overlap-p2p-communication --attention-backend flash",
     " 0: [2025-01-02 03:04:05.678] ",
     "pipeline_model_parallel_size=4;num_layers_per_virtual_pipeline_stage=1;"
     "virtual_pipeline_model_parallel_size=2;attention_backend=AttnBackend.flash",
     ""},
    {"--num-experts 8 --moe-grouped-gemm --moe-layer-freq [0]*2+[1]*6 --vocab-size 32000",
     "[1,0]<stdout>:",
     "num_experts=8;moe_grouped_gemm=True;moe_layer_freq=[0, 0, 1, 1, 1, 1, 1, 1];vocab_size=None",
     " > padded vocab (size: 32000) with 0 dummy tokens (new size: 32000)\nbuilding GPT model "
     "...\n"},
    {"--use-legacy-models --use-flash-attn",
     "10.0.0.1: ", "use_mcore_models=False;use_flash_attn=True", ""},
};

START_TEST(test_log_gives_the_job_of_its_flags)
{
    write_file("job.flags", FLAGS "%s", runs[_i].flags);
    write_log(runs[_i].prefix, runs[_i].rows, runs[_i].after);
    g_autoptr(cJSON) by_flags = run_for_json("run job.flags");
    g_autoptr(cJSON) by_log = run_for_json("run job.log");
    ck_assert_double_eq(json_number(by_log, "step_s"), json_number(by_flags, "step_s"));
    ck_assert(cJSON_Compare(json_at(by_log, "memory"), json_at(by_flags, "memory"), TRUE));
    g_autoptr(Outcome) outcome = run_program("run job.log --resolved");
    ck_assert_msg(strstr(outcome->err, "job.log: --") == NULL &&
                      strstr(outcome->err, "warning: job.log") == NULL,
                  "%.900s", outcome->err);
}
END_TEST

static const struct {
    const char *rows, *after, *message;
    int status;
} remarks[] = {
    {"no_rope_freq=1", "", "--no-rope-freq: 1 is not modelled", 0},
    {"new_trick=True", "", "left out: new_trick", 0},
    {"", "---- arguments ----\n  num_layers ........ 4\n---- end of arguments ----\n",
     "a later run differs", 0},
    {"hybrid_override_pattern=M-D*", "", "--hybrid-override-pattern", 2},
    {"stage=dpo", "", "--stage", 2},
    {"train_type=lora;lora_rank=8", "", "--train-type", 2},
    {"train_type=full;lora_rank=8", "", "", 0},
    {"", "building Qwen2-VL model ...\n", "qwen2-vl", 2},
    {"", "building BERT model ...\n", "bert", 2},
};

START_TEST(test_log_names_what_is_not_modelled)
{
    write_log("", remarks[_i].rows, remarks[_i].after);
    g_autoptr(Outcome) outcome = run_program("run job.log --resolved");
    assert_contains(outcome->err, remarks[_i].message);
    ck_assert_int_eq(outcome->status, remarks[_i].status);
}
END_TEST

START_TEST(test_table_that_is_cut_short_is_refused)
{
    write_log("", "", "");
    g_autofree char *log = read_file("job.log");
    write_file("job.log", "%.*s", (int)(strstr(log, "  tensor_model") - log), log);
    g_autoptr(Outcome) outcome = run_program("run job.log");
    assert_contains(outcome->err, "job.log:2: the table of arguments is cut short");
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_argument_table_tests(TCase *tests)
{
    add_table_test(tests, test_log_gives_the_job_of_its_flags, runs);
    add_table_test(tests, test_log_names_what_is_not_modelled, remarks);
    tcase_add_test(tests, test_table_that_is_cut_short_is_refused);
}
