/* The JSON arguments of PaddleNLP's training scripts, with its defaults. */
#include "input/frameworks/paddlenlp.h"

#include "core/error.h"
#include "input/formats/their_model.h"

/* A degree of 0 or -1 stands for 1. */
#define DEGREE "0=1 -*=1"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("model_name_or_path", WORD, NULL)},
    {THEIRS("num_hidden_layers", COUNT, "model.layers")},
    {THEIRS("max_length", COUNT, "seq"), ""},
    {THEIRS("max_seq_length", COUNT, "seq")},
    {THEIRS("per_device_train_batch_size", COUNT, "micro_batch")},
    {THEIRS("gradient_accumulation_steps", COUNT, "gradient_accumulation_steps")},
    {THEIRS("fp16", FLAG, "precision"), "true=fp16"},
    {THEIRS("bf16", FLAG, "precision"), "true=bf16"},
    {THEIRS("fp16_opt_level", WORD, "precision"), "o0= o1= o2="},
    {THEIRS("amp_master_grad", FLAG, "grad_dtype"), "true=fp32"},
    {THEIRS("optim", WORD, "optimizer"), "adamw=adamw adamw_custom=adamw *=~adamw"},
    {THEIRS("max_grad_norm", NUMBER, "habits.clips_gradients"), ""},

    {THEIRS("tensor_parallel_degree", COUNT, "parallel.tp"), DEGREE},
    {THEIRS("pipeline_parallel_degree", COUNT, "parallel.pp"), DEGREE},
    {THEIRS("virtual_pp_degree", COUNT, "parallel.chunks"), ""},
    {THEIRS("sep_parallel_degree", COUNT, "parallel.cp"), ""},
    {THEIRS("context_parallel_degree", COUNT, "parallel.cp"), ""},
    {THEIRS("expert_parallel_degree", COUNT, "parallel.ep"), DEGREE},
    {THEIRS("expert_tensor_parallel_degree", COUNT, "parallel.expert_tp"), ""},
    {THEIRS("data_parallel_degree", COUNT, "parallel.dp"), ""},
    {THEIRS("sharding_parallel_degree", COUNT, "parallel.shard"), ""},
    {THEIRS("sharding_degree", COUNT, "parallel.shard"), "",
     .new_name = "sharding_parallel_degree"},
    {THEIRS("sharding", WORD, "parallel.zero"), ""},
    {THEIRS("sequence_parallel", FLAG, "parallel.sequence_parallel")},
    {THEIRS("hybrid_parallel_topo_order", WORD, "parallel.order"),
     "pp_first=tp-cp-ep-shard-pp-dp sharding_first=tp-cp-ep-pp-shard-dp"},
    {THEIRS("sharding_comm_buffer_size_MB", COUNT, "sharding_comm_buffer_size_MB")},
    {THEIRS("sharding_parallel_config", WORD, NULL)},
    {THEIRS("pipeline_parallel_config", WORD, NULL)},
    {THEIRS("tensor_parallel_config", WORD, NULL)},

    {THEIRS("recompute", FLAG, "recompute"), "false=none"},
    {THEIRS("recompute_granularity", WORD, "recompute"), "full= full_attn= core_attn="},
    {THEIRS("offload_recompute_inputs", FLAG, NULL)},
    {THEIRS("use_flash_attention", FLAG, "kernels.attention"), "true=flash2 false=unfused"},
    {THEIRS("fuse_attention_qkv", FLAG, "kernels.fused_qkv")},
    {THEIRS("fuse_attention_ffn", FLAG, "kernels.fused_gate_up")},
    {THEIRS("use_fused_rms_norm", FLAG, "kernels.fused_norm")},
    {THEIRS("use_fused_rope", FLAG, "kernels.fused_rotary")},
    {THEIRS("use_fused_dropout_add", FLAG, "kernels.fused_dropout")},
    {THEIRS("enable_linear_fused_grad_add", FLAG, "kernels.fused_accumulation"), "true=true"},
    {THEIRS("use_fused_linear_cross_entropy", FLAG, "kernels.fused_linear_loss")},
    {THEIRS("use_fused_head_and_loss_fn", FLAG, "kernels.fused_linear_loss"), "true=true"},
    {0},
};

static const char no_effect[] =
    "tokenizer_name_or_path *_dir dataset_* split data_impl data_cache share_folder task_name "
    "chat_template autoregressive pad_to_max_length *learning_rate lr_* warmup_* decay_steps "
    "weight_decay adam_* num_cycles power scale_loss seed max_steps num_train_epochs do_eval "
    "do_predict do_export *eval* prediction_loss_only logging_* log_* report_to run_name wandb_* "
    "disable_tqdm skip_* *save* load_* ignore_* *checkpoint* ckpt_* pdc_* *aistudio* "
    "continue_training *dataloader* lazy* metric* greater_is_better remove_unused_columns "
    "label_names local_rank src_length benchmark autotuner_benchmark pad_token_id neftune* "
    "count_trained_tokens force_reshard_pp recompute_use_reentrant use_fused_linear "
    "rope_scaling_factor "
    /* the details of methods that a flag speaks for */
    "*lora* use_mora pissa vera_rank lokr_* prefix_path num_prefix_tokens weight_blocksize "
    "weight_double_quant* ssa_* strategy_*";

static const char unmodelled[] =
    "device=gpu no_cuda enable_auto_parallel to_static data_parallel_config "
    "sequence_parallel_config fuse_sequence_parallel_allreduce tensor_parallel_output=true|1 "
    "split_inputs_sequence_dim=true|1 use_expert_parallel expert_max_capacity "
    "expert_min_capacity=1 release_grads offload_optim tensorwise_offload_optimizer "
    "refined_recompute* no_recompute_layers pp_recompute_interval=0|1 flatten_param_grads "
    "hidden_dropout_prob attention_probs_dropout_prob *zero_padding flash_mask "
    "pipeline_schedule_mode=1f1b amp_custom_*_list ddp_find_unused_parameters "
    "use_fast_layer_norm use_ssa use_long_sequence_strategies pad_to_multiple_of "
    "skip_memory_metrics=true|1 skip_profile_timer=true|1";

static const char refused[] =
    /* no training */
    "do_train=true|1 "
    /* few trained weights, or quantised ones */
    "lora prefix_tuning vera lokr reft use_peft peft_* fine_tuning=full weight_quantize_algo "
    "quant* do_qat do_ptq do_gptq do_awq load_quant_model load_in_* bnb_* freeze_* "
    /* preferences, rewards, reinforcement, distillation and embeddings */
    "stage=pt|sft beta loss_type dpo* simpo_* pref_* sft_loss_ratio ref_model* reference_free "
    "max_prompt_len* *desirable_weight actor_* critic_* reward_* rl_* rollout_* kl_* "
    "num_generations teacher_* embedding_temperature max_query_len max_passage_len "
    /* images, video and sound */
    "vision_* image_* video_* audio_* mm_* max_pixels "
    /* the trainers of Hugging Face and of those who build on it */
    "deepspeed fsdp fsdp_config* gradient_checkpointing* finetuning_type cutoff_len torch_* "
    "attn_implementation use_liger*";

/* In some of its scripts LoRA needs no flag. */
static void check_is_full_paddle_training(SimReader *reader)
{
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        const SimSetting *setting = reader->theirs->entries->pdata[i];
        if (sim_list_has("*lora*", setting->key) && sim_their(reader, "lora") == NULL &&
            !cJSON_IsFalse(setting->value) && !cJSON_IsNull(setting->value))
            sim_reader_refuse(
                reader, setting->key,
                "LoRA is not modelled; if all weights are trained, set lora to false");
    }
}

static void read_precision(SimReader *reader)
{
    if (sim_their_flag(reader, "fp16") && sim_their_flag(reader, "bf16"))
        sim_reader_refuse(reader, "fp16", "bf16 is true too; turn one of them off");
    if (sim_reader_default(reader, "precision", "fp32"))
        sim_reader_note(reader, "fp16, bf16", "neither is true, so Paddle trains in fp32");

    const char *precision = sim_our_word(reader, "precision");
    const char *level = sim_their_word(reader, "fp16_opt_level", "O1");
    if (!sim_list_has("fp16 bf16 fp8", precision))
        return;
    sim_reader_default(reader, "grad_dtype", g_str_equal(precision, "fp16") ? "fp16" : "bf16");
    if (g_ascii_strcasecmp(level, "O2") != 0)
        sim_reader_warn(reader, "fp16_opt_level",
                        "%s keeps the weights in fp32, which is not modelled; O2 is assumed",
                        level);
}

static void read_recompute(SimReader *reader)
{
    const char *granularity = sim_their_word(reader, "recompute_granularity", "full");
    if (!sim_their_flag(reader, "recompute"))
        return;
    const char *name = "recompute";
    if (sim_their(reader, "recompute_granularity") != NULL &&
        sim_their(reader, "recompute_granularity")->turn > sim_their(reader, name)->turn)
        name = "recompute_granularity";

    if (g_ascii_strcasecmp(granularity, "core_attn") == 0)
        sim_reader_put(reader, name, "recompute", "selective");
    else if (g_ascii_strcasecmp(granularity, "full_attn") == 0)
        sim_reader_put(reader, name, "recompute.keep", "[\"out\", \"mlp_in\", \"mlp_out\"]");
    else if (sim_their_flag(reader, "offload_recompute_inputs"))
        sim_reader_put(reader, name, "recompute.offload", "[\"input\"]");
    else
        sim_reader_put(reader, name, "recompute", "full");
    if (sim_their_flag(reader, "offload_recompute_inputs") &&
        g_ascii_strcasecmp(granularity, "full") != 0)
        sim_reader_warn(reader, "offload_recompute_inputs", "not modelled with %s", granularity);
}

static void read_kernels(SimReader *reader)
{
    const char *loss = "use_fused_linear_cross_entropy";
    sim_reader_default(reader, "kernels.attention", "unfused");
    sim_reader_default(reader, "kernels.fused_norm", "false");
    if (sim_settings_get(reader->ours, "kernels.fused_pointwise") == NULL) {
        sim_reader_default(reader, "kernels.fused_rotary", "false");
        sim_reader_default(reader, "kernels.fused_dropout", "false");
    }
    sim_reader_default(reader, "kernels.fused_accumulation", "false");
    if (sim_their_flag(reader, loss) && sim_our_count(reader, "parallel.tp") > 1)
        sim_reader_refuse(reader, loss, "PaddleNLP refuses it with tensor parallelism; remove it");
}

static void read_batch(SimReader *reader)
{
    if (sim_their(reader, "max_seq_length") == NULL && sim_their(reader, "max_length") != NULL) {
        sim_reader_put_value(reader, "max_length", "seq", sim_their(reader, "max_length")->value);
        sim_reader_warn(reader, "max_length", "every sequence is taken to be this long");
    }
    if (sim_reader_default(reader, "micro_batch", "8"))
        sim_reader_note(reader, "per_device_train_batch_size", "absent, so it is PaddleNLP's 8");
    sim_reader_default(reader, "gradient_accumulation_steps", "1");
}

static void translate(SimReader *reader)
{
    check_is_full_paddle_training(reader);
    sim_reader_put(reader, "", "framework", "paddle");
    sim_reader_read_model(reader, "model_name_or_path", NULL);
    sim_format_map(reader);
    read_batch(reader);
    read_precision(reader);
    read_recompute(reader);
    sim_paddlenlp_read_layout(reader);
    read_kernels(reader);
    if (sim_their_number(reader, "max_grad_norm", 1) <= 0)
        sim_reader_put(reader, "max_grad_norm", "habits.clips_gradients", "false");
    sim_reader_default(reader, "optimizer", "adamw");
    sim_reader_default(reader, "parallel.order", "tp-cp-ep-shard-pp-dp");
}

static const SimEditRule edits[] = {
    {"recompute", "full", .theirs = "recompute=true recompute_granularity=full"},
    {"recompute", "selective", .theirs = "recompute=true recompute_granularity=core_attn"},
    {"recompute.offload", "*input*", .theirs = "offload_recompute_inputs=true"},
    {"parallel.zero", "1 2 3", .theirs = "sharding=stage%"},
    {0},
};

const SimFormat sim_format_paddlenlp = {
    .name = "PaddleNLP",
    .own_keys =
        "sharding recompute *_parallel_degree *_parallel_config amp_master_grad input_dir "
        "fp16_opt_level use_flash_attention continue_training unified_checkpoint virtual_pp_degree "
        "recompute_granularity use_fused_* fuse_attention_* dataset_name_or_path",
    .alien_keys = "gradient_checkpointing torch_compile use_liger_kernel",
    .keys = keys,
    .edits = edits,
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = refused,
    .translate = translate,
    .finish = sim_paddlenlp_finish_layout,
};
