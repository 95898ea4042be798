/* axolotl's YAML. It passes many keys on to the Trainer under the same names. */
#include "input/recipes/recipe.h"

#define LORA .needs = "adapter=lora|qlora"
#define ON(name, key, value) THEIRS(name, FLAG, key), "true=" value

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("rl", WORD, "objective"), "dpo=dpo ipo=dpo orpo=~dpo simpo=~dpo false= *=!"},
    {ON("reward_model", "objective", "~dpo")},
    {THEIRS("base_model", WORD, NULL)},
    {THEIRS("sequence_len", COUNT, "seq")},
    {THEIRS("sample_packing", FLAG, NULL)},
    {THEIRS("micro_batch_size", COUNT, "micro_batch")},
    {THEIRS("batch_size", COUNT, NULL)},
    {THEIRS("world_size", COUNT, "devices")},
    {ON("bfloat16", "precision", "bf16")},
    {ON("float16", "precision", "fp16")},
    {ON("float32", "precision", "fp32")},
    {ON("fp8", "precision", "fp8")},
    {ON("fp8_enable_fsdp_float8_all_gather", "fp8_param_gather", "true")},

    {THEIRS("adapter", WORD, "lora"), "lora= qlora= none= *=!"},
    {THEIRS("lora_r", COUNT, "lora.rank"), LORA},
    {THEIRS("lora_dropout", NUMBER, "lora.dropout"), LORA},
    {THEIRS("lora_target_modules", WORD, "lora.targets"), ""},
    {THEIRS("lora_target_linear", FLAG, NULL)},
    {THEIRS("lora_target_parameters", WORD, NULL)},
    {THEIRS("lora_modules_to_save", WORD, NULL)},
    {ON("load_in_8bit", "quantization", "int8")},
    {ON("load_in_4bit", "quantization", "nf4")},
    {THEIRS("bnb_config_kwargs.bnb_4bit_use_double_quant", FLAG, "double_quantization"),
     "false=false"},
    {ON("lora_mlp_kernel", "kernels.fused_adapters", "true"), LORA},
    {ON("lora_qkv_kernel", "kernels.fused_adapters", "true"), LORA},
    {ON("lora_o_kernel", "kernels.fused_adapters", "true"), LORA},
    {ON("gptq", "quantization", "~nf4")},
    {THEIRS("model_quantization_config", WORD, NULL)},
    {THEIRS("model_quantization_config_kwargs.dequantize", FLAG, NULL)},

    {THEIRS("optimizer", WORD, "optimizer"), SIM_TRAINER_OPTIMIZERS},
    {THEIRS("optimizer", WORD, "optimizer_paged"), SIM_TRAINER_PAGED},
    {THEIRS("optimizer", WORD, "kernels.optimizer"), SIM_TRAINER_STEPS},
    {THEIRS("gradient_checkpointing", WORD, "recompute"),
     SIM_CHECKPOINTS " offload= offload_disk= unsloth="},
    {THEIRS("gradient_checkpointing", WORD, "recompute.offload"),
     "offload=[input] unsloth=[input] offload_disk=~[input] *="},
    {THEIRS("activation_offloading", WORD, "recompute.offload"),
     "true=[input] false= disk=~[input] *=[input]"},

    {ON("flash_attention", "kernels.attention", "flash2")},
    {ON("eager_attention", "kernels.attention", "unfused")},
    {ON("xformers_attention", "kernels.attention", "~flash2")},
    {ON("flex_attention", "kernels.attention", "~flash2")},
    {ON("sage_attention", "kernels.attention", "~flash2")},
    {THEIRS("plugins", WORD, NULL)},
    {THEIRS("cut_cross_entropy", FLAG, NULL)},
    {ON("liger_fused_linear_cross_entropy", "kernels.fused_linear_loss", "true")},
    {ON("liger_cross_entropy", "kernels.fused_loss", "true")},
    {ON("flash_attn_cross_entropy", "kernels.fused_loss", "true")},
    {ON("liger_rms_norm", "kernels.fused_norm", "true")},
    {ON("flash_attn_rms_norm", "kernels.fused_norm", "true")},
    {ON("liger_rope", "kernels.fused_rotary", "true")},
    {ON("liger_glu_activation", "kernels.fused_gate", "true")},
    {ON("liger_swiglu", "kernels.fused_gate", "true")},
    {THEIRS("chunked_cross_entropy", FLAG, NULL)},
    {THEIRS("chunked_cross_entropy_num_chunks", COUNT, "loss_chunks"),
     .needs = "chunked_cross_entropy"},

    {THEIRS("fsdp_version", COUNT, NULL)},
    {THEIRS("dp_shard_size", COUNT, NULL)},
    {THEIRS("dp_replicate_size", COUNT, NULL)},
    {THEIRS("tensor_parallel_size", COUNT, "parallel.tp")},
    {THEIRS("context_parallel_size", COUNT, "parallel.cp")},
    {THEIRS("sequence_parallel_degree", COUNT, "parallel.cp"), .new_name = "context_parallel_size"},
    {THEIRS("context_parallel.size", COUNT, "parallel.cp")},
    {THEIRS("expert_parallel_size", COUNT, "parallel.ep")},
    {THEIRS("expert_parallel_backend", WORD, "moe.dispatcher"), "deep_ep=deepep *="},
    {THEIRS("ray_num_workers", COUNT, "devices"), .needs = "use_ray"},
    {THEIRS("use_ray", FLAG, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"kernels.fused_linear_loss", "true",
     .theirs =
         "liger_fused_linear_cross_entropy=true plugins=[axolotl.integrations.liger.LigerPlugin]"},
    {"loss_chunks", "*", .theirs = "chunked_cross_entropy_num_chunks=% chunked_cross_entropy=true"},
    {"recompute.offload", "*input*",
     .theirs = "activation_offloading=true gradient_checkpointing=true"},
    {"parallel.zero", "1 2 3", NULL, "fsdp_version=?*"},
    {"parallel.zero", "1", .theirs = "deepspeed=deepspeed_configs/zero1.json"},
    {"parallel.zero", "2", .theirs = "deepspeed=deepspeed_configs/zero2.json"},
    {"parallel.zero", "3", .theirs = "deepspeed=deepspeed_configs/zero3_bf16.json"},
    {"offload_*", "cpu", "fsdp_config.offload_params=true", "fsdp_version=2"},
    {"offload_*", "cpu", "deepspeed=deepspeed_configs/zero3_bf16_cpuoffload_all.json",
     "fsdp_version="},
    {"optimizer_paged", "true", .theirs = "optimizer=paged_adamw_8bit"},
    {"devices", "*", .theirs = NULL},
    {"lora lora.rank", "*", "lora_r=% adapter=lora lora_target_linear=true", "adapter=|none"},
    {"quantization", "nf4", .theirs = "load_in_4bit=true load_in_8bit=false adapter=qlora"},
    {0},
};

static const char no_effect[] =
    "base_model_config model_type type_of_model cls_model_config revision_of_model tokenizer_* "
    "processor_* is_*_derived_model strict datasets test_datasets pretraining_dataset pretrain* "
    "shuffle_* *_prepare_dataset push_dataset_to_hub hf_use_auth_token val_set_size "
    "train_on_inputs special_tokens* tokens eot_tokens added_tokens_overrides.* chat_template* "
    "default_system_message fix_untrained_tokens *resize_token_embeddings* *_resizing_embeddings "
    "sample_packing_* pad_to_* excess_length_strategy min_sample_len max_prompt_len multipack_* "
    "streaming_* curriculum_sampling batch_flattening num_epochs lr_* cosine_* embedding_lr* "
    "lora_embedding_kernel quantize_moe_experts base_model_ignore_patterns eta_min tokens.* "
    "flex_attn_compile_kwargs.* gptq_* liger_rms_norm_gated max_packed_sequence_len "
    "*otel_metrics* reinit_weights nf4_backend context_parallel.* loraplus_* lora_alpha* "
    "lora_fan_in_fan_out lora_model_dir lora_on_cpu peft_use_rslora peft_init_lora_weights "
    "peft.loftq_config.* peft_ensure_weight_tying peft_layers_pattern qlora_sharded_model_loading "
    "bnb_config_kwargs.* evals_per_epoch saves_per_epoch wandb_* use_wandb *mlflow* *comet* "
    "*swanlab* use_tensorboard loss_watchdog_* early_stopping_patience "
    "auto_resume_from_checkpoints dynamic_checkpoint.* gc_* sdp_attention sdpa_varlen "
    "experimental_skip_move_to_device fsdp_final_state_dict_type heads_k_stride ring_attn_func "
    "rl_beta dpo_beta dpo_label_smoothing dpo_use_weighting dpo_loss_* orpo_alpha simpo_gamma "
    "cpo_alpha kto_* num_labels center_rewards_coefficient liger_layer_norm "
    "liger_use_token_scaling cut_cross_entropy_* relora_* jagged_* dion_* qgalore_* spectrum_* "
    "lm_eval_* lisa_step_interval lisa_layers_attribute image_resize_algorithm torchdistx_path "
    "torch_compile_regional ddp fp8_config.* trl.* vllm.* rope_scaling* noisy_embedding_alpha "
    "use_dft use_eaft eaft_* scaling_softmax* generate_samples num_generation_samples tiled_mlp_* "
    "kd_*";

static const char unmodelled[] =
    "unfrozen_parameters freeze_mm_modules lisa_n_layers lora_rank_pattern* peft_use_dora "
    "peft_layers_to_transform peft_layer_replication peft_trainable_token_indices* "
    "peft_autocast_adapter_dtype=true relora relora_steps tiled_mlp layer_offloading "
    "selective_checkpointing* qat.* quantization.* use_kernels use_scattermoe use_sonicmoe "
    "experts_implementation fused_attn_kernel flash_attn_fuse_* flash_optimum s2_attention "
    "unsloth_* llama4_linearized_experts deepcompile fp32_norms precompute_ref_log_probs "
    "dpo_use_liger_kernel overrides_of_model_* model_config.* image_size gpu_memory_limit "
    "gemma4_hybrid_attn_impl ple_cpu_offload llmcompressor.save_compressed max_memory* device_map "
    "use_pose profiler_steps use_onebitllms";

/* Plugins whose own keys say what they do need no word. */
static void read_plugins(SimReader *reader)
{
    g_auto(GStrv) plugins = sim_recipe_split(reader, "plugins");
    for (char **plugin = plugins; *plugin != NULL; plugin++) {
        if (sim_list_has("*.CutCrossEntropyPlugin", *plugin)) {
            if (sim_their_flag(reader, "cut_cross_entropy"))
                sim_reader_put(reader, "plugins", "kernels.fused_linear_loss", "true");
        } else if (!sim_list_has("*.LigerPlugin *.LMEvalPlugin *.SwanLabPlugin "
                                 "*.ExpertParallelPlugin *.ContextParallelPlugin",
                                 *plugin)) {
            sim_reader_warn(reader, "plugins", "%s is not modelled", *plugin);
        }
    }
}

static void read_adapter(SimReader *reader)
{
    sim_recipe_read_targets(reader, "lora_target_modules", "lora_target_parameters",
                            "lora_target_linear");
    sim_recipe_read_saved_modules(reader, "lora_modules_to_save");
    sim_reader_require(reader, "lora.rank", "lora_r");
    /* axolotl turns its own kernels on unless one of these stands against it. */
    if (sim_their_holds(reader, "lora_mlp_kernel=") &&
        sim_their_holds(reader, "lora_qkv_kernel=") && sim_their_holds(reader, "lora_o_kernel=") &&
        sim_their_holds(reader, "rl=") && !sim_their_flag(reader, "load_in_8bit") &&
        !sim_their_flag(reader, "trust_remote_code"))
        sim_reader_default(reader, "kernels.fused_adapters", "true");
}

static void read_mesh(SimReader *reader)
{
    sim_recipe_read_mesh(reader, "dp_shard_size", "dp_replicate_size");
    /* Its expert-parallel ranks are an axis of their own, and ours are among those of dp. */
    const SimSetting *dp = sim_settings_get(reader->ours, "parallel.dp");
    if (dp != NULL && g_str_has_suffix(dp->origin, "dp_shard_size"))
        sim_reader_put_count(reader, "dp_shard_size", "parallel.dp",
                             sim_our_count(reader, "parallel.dp") *
                                 sim_our_count(reader, "parallel.ep"));
    if (sim_our_count(reader, "parallel.zero") > 0 && sim_their_holds(reader, "fsdp_version=2"))
        sim_reader_put(reader, "fsdp_version", "fsdp.padding", "per-tensor");
}

static void translate(SimReader *reader)
{
    g_autoptr(cJSON) on = cJSON_CreateTrue();
    if (sim_settings_is_given(reader->theirs, "fsdp_config") &&
        sim_their_holds(reader, "fsdp=|[]")) /* the section alone turns FSDP on */
        sim_settings_put(reader->theirs, "fsdp", on, reader->theirs->origin);
    if (!sim_their_holds(reader, "bf16=false")) /* "auto", on any device that has bf16 */
        sim_reader_default(reader, "precision", "bf16");
    sim_trainer_read(reader, "base_model");
    if (sim_their_holds(reader, "adapter=lora|qlora"))
        read_adapter(reader);
    if (sim_their(reader, "batch_size") != NULL) /* of one device */
        sim_reader_put_count(reader, "batch_size", "gradient_accumulation_steps",
                             sim_their_count(reader, "batch_size", 1) /
                                 MAX(sim_their_count(reader, "micro_batch_size", 1), 1));
    read_plugins(reader);
    read_mesh(reader);
    if (sim_their(reader, "model_quantization_config") != NULL &&
        !sim_their_flag(reader, "model_quantization_config_kwargs.dequantize"))
        sim_reader_warn(reader, "model_quantization_config", "not modelled");
    sim_recipe_note_lengths(reader, "sequence_len", sim_their_flag(reader, "sample_packing"));
}

/* axolotl loads the weights in 16 bits, and has its own FSDP2 code that leaves them so. */
static void finish(SimReader *reader)
{
    sim_recipe_finish_mesh(reader, "dp_replicate_size");
    sim_trainer_finish(reader, sim_our_count(reader, "parallel.zero") == 0 ||
                                   g_str_equal(sim_our_word(reader, "fsdp.padding"), "per-tensor"));
}

const SimFormat sim_format_axolotl = {
    .name = "axolotl",
    .own_keys = "base_model sequence_len",
    .base = &sim_format_trainer,
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .has_auto = TRUE,
    .defaults = "sequence_len=512 micro_batch_size=1 gradient_accumulation_steps=1 lora_dropout=0 "
                "lora_target_modules=q_proj,v_proj optimizer=adamw_torch_fused "
                "cut_cross_entropy=true chunked_cross_entropy_num_chunks=8",
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = "kd_trainer process_reward_model diffusion* merge_lora",
    .translate = translate,
    .finish = finish,
};
