/* The JSON arguments of PaddleNLP's training scripts, with its defaults. */
#include "input/paddlenlp.h"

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

    {THEIRS("tensor_parallel_degree", COUNT, "parallel.tp"), ""},
    {THEIRS("pipeline_parallel_degree", COUNT, "parallel.pp"), ""},
    {THEIRS("virtual_pp_degree", COUNT, "parallel.chunks"), ""},
    {THEIRS("sep_parallel_degree", COUNT, "parallel.cp"), ""},
    {THEIRS("context_parallel_degree", COUNT, "parallel.cp"), ""},
    {THEIRS("expert_parallel_degree", COUNT, "parallel.ep"), ""},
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
    {THEIRS("use_fused_rms_norm", FLAG, "kernels.fused_norm")},
    {THEIRS("use_fused_rope", FLAG, "kernels.fused_rotary")},
    {THEIRS("use_fused_dropout_add", FLAG, "kernels.fused_dropout")},
    {THEIRS("enable_linear_fused_grad_add", FLAG, "kernels.fused_accumulation"), "true=true"},
    {THEIRS("use_fused_linear_cross_entropy", FLAG, "kernels.fused_loss")},
    {THEIRS("use_fused_head_and_loss_fn", FLAG, "kernels.fused_loss"), "true=true"},
    {0},
};

static const char quiet[] =
    "tokenizer_name_or_path *_dir dataset_name_or_path split data_impl data_cache share_folder "
    "*learning_rate lr_* warmup_* decay_steps weight_decay adam_* max_grad_norm num_cycles power "
    "scale_loss seed max_steps num_train_epochs do_* *eval* prediction_loss_only logging_* log_* "
    "report_to run_name wandb_* disable_tqdm skip_* *save* load_* ignore_* *checkpoint* ckpt_* "
    "continue_training *dataloader* lazy* metric* greater_is_better remove_unused_columns "
    "label_names local_rank src_length benchmark autotuner_benchmark pad_token_id "
    "count_trained_tokens force_reshard_pp amp_custom_*_list ddp_find_unused_parameters "
    "recompute_use_reentrant fuse_attention_qkv fuse_attention_ffn use_fused_linear "
    "use_fast_layer_norm";

static const char unmodelled[] =
    "device=gpu enable_auto_parallel to_static data_parallel_config sequence_parallel_config "
    "fuse_sequence_parallel_allreduce tensor_parallel_output=true|1 use_expert_parallel "
    "expert_max_capacity expert_min_capacity=1 release_grads offload_optim "
    "tensorwise_offload_optimizer refined_recompute* no_recompute_layers pp_recompute_interval=0|1 "
    "flatten_param_grads hidden_dropout_prob attention_probs_dropout_prob zero_padding flash_mask "
    "pipeline_schedule_mode=1f1b";

static void read_precision(SimReader *reader)
{
    if (sim_their_flag(reader, "fp16") && sim_their_flag(reader, "bf16"))
        sim_reader_refuse(reader, "fp16", "bf16 is true too; turn one of them off");
    if (sim_reader_imply(reader, "precision", "fp32"))
        sim_reader_note(reader, "fp16, bf16", "neither is true, so Paddle trains in fp32");

    const char *precision = sim_our_word(reader, "precision");
    const char *level = sim_their_word(reader, "fp16_opt_level", "O1");
    if (!sim_list_has("fp16 bf16 fp8", precision))
        return;
    sim_reader_imply(reader, "grad_dtype", g_str_equal(precision, "fp16") ? "fp16" : "bf16");
    if (g_ascii_strcasecmp(level, "O2") != 0)
        sim_reader_note(reader, "fp16_opt_level",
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
}

static void read_batch(SimReader *reader)
{
    if (sim_their(reader, "max_seq_length") == NULL && sim_their(reader, "max_length") != NULL) {
        sim_reader_put_value(reader, "max_length", "seq", sim_their(reader, "max_length")->value);
        sim_reader_note(reader, "max_length", "every sequence is taken to be this long");
    }
    if (sim_reader_imply(reader, "micro_batch", "8"))
        sim_reader_note(reader, "per_device_train_batch_size", "absent, so it is PaddleNLP's 8");
    sim_reader_imply(reader, "gradient_accumulation_steps", "1");
}

static void translate(SimReader *reader)
{
    sim_reader_put(reader, "", "framework", "paddle");
    sim_paddlenlp_read_model(reader);
    sim_format_map(reader);
    read_batch(reader);
    read_precision(reader);
    read_recompute(reader);
    sim_paddlenlp_read_layout(reader);
    sim_reader_imply(reader, "optimizer", "adamw");
    sim_reader_imply(reader, "kernels.attention", "unfused");
    sim_reader_imply(reader, "kernels.fused_norm", "false");
    if (sim_settings_get(reader->ours, "kernels.fused_pointwise") == NULL) {
        sim_reader_imply(reader, "kernels.fused_rotary", "false");
        sim_reader_imply(reader, "kernels.fused_dropout", "false");
    }
    sim_reader_imply(reader, "kernels.fused_accumulation", "false");
    sim_reader_imply(reader, "parallel.order", "tp-cp-ep-shard-pp-dp");
}

const SimFormat sim_format_paddlenlp = {
    .name = "PaddleNLP",
    .markers = "model_name_or_path per_device_train_batch_size max_seq_length *_parallel_degree "
               "*_parallel_config amp_master_grad fp16_opt_level",
    .keys = keys,
    .quiet = quiet,
    .unmodelled = unmodelled,
    /* Fine-tuning of a few weights, and the arguments of Hugging Face's Trainer. */
    .refused = "lora prefix_tuning vera lokr reft weight_quantize_algo deepspeed fsdp fsdp_config* "
               "gradient_checkpointing",
    .translate = translate,
    .finish = sim_paddlenlp_finish_layout,
};
