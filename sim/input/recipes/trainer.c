/* The TrainingArguments of transformers, on which TRL, LLaMA-Factory and axolotl build. */
#include "input/recipes/recipe.h"

#define LIGER(key) THEIRS("use_liger_kernel", FLAG, key), "true=true"
#define LIGER_PART(name, key)                                                                      \
    THEIRS("liger_kernel_config." name, FLAG, key), NULL, "use_liger_kernel"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("model_name_or_path", WORD, NULL)},
    {THEIRS("dtype", WORD, NULL)},
    {THEIRS("torch_dtype", WORD, NULL)},
    {THEIRS("attn_implementation", WORD, "kernels.attention"), SIM_ATTENTION_KERNELS},
    {THEIRS("max_seq_length", COUNT, "seq")},
    {THEIRS("block_size", COUNT, "seq")},
    {THEIRS("model_max_length", COUNT, "seq")},
    {THEIRS("per_device_train_batch_size", COUNT, "micro_batch")},
    {THEIRS("per_gpu_train_batch_size", COUNT, "micro_batch"),
     .new_name = "per_device_train_batch_size"},
    {THEIRS("gradient_accumulation_steps", COUNT, "gradient_accumulation_steps")},
    {THEIRS("bf16", FLAG, "precision"), "true=bf16"},
    {THEIRS("fp16", FLAG, "precision"), "true=fp16"},
    {THEIRS("tf32", FLAG, NULL)},
    {THEIRS("optim", WORD, "optimizer"), SIM_TRAINER_OPTIMIZERS},
    {THEIRS("optim", WORD, "optimizer_paged"), SIM_TRAINER_PAGED},
    {THEIRS("optim", WORD, "kernels.optimizer"), SIM_TRAINER_STEPS},
    {THEIRS("adafactor", FLAG, "optimizer"), "true=adafactor"},
    {THEIRS("max_grad_norm", NUMBER, "habits.clips_gradients"), "0=false -*=false *="},
    {THEIRS("gradient_checkpointing", FLAG, "recompute"), SIM_CHECKPOINTS},
    {THEIRS("activation_checkpointing", FLAG, "recompute"), SIM_CHECKPOINTS},
    {THEIRS("activation_checkpointing_kwargs.every_n_layers", COUNT, "recompute.every"), "1="},
    {THEIRS("activation_checkpointing_kwargs.offload", FLAG, "recompute.offload"), "true=[input]"},
    {THEIRS("torch_compile", FLAG, "kernels.compiled"), "true=true"},
    {THEIRS("torch_compile_backend", WORD, "kernels.compiled"), "inductor=true eager= *=~true"},
    {LIGER("kernels.fused_linear_loss")},
    {LIGER("kernels.fused_norm")},
    {LIGER("kernels.fused_gate")},
    {LIGER("kernels.fused_rotary")},
    {LIGER_PART("fused_linear_cross_entropy", "kernels.fused_linear_loss")},
    {LIGER_PART("cross_entropy", "kernels.fused_loss")},
    {LIGER_PART("rms_norm", "kernels.fused_norm")},
    {LIGER_PART("swiglu", "kernels.fused_gate")},
    {LIGER_PART("rope", "kernels.fused_rotary")},
    {THEIRS("ddp_bucket_cap_mb", NUMBER, NULL)},
    {THEIRS("deepspeed", WORD, NULL)},
    {THEIRS("fsdp", WORD, NULL)},
    {THEIRS("fsdp_config", WORD, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"optimizer_paged", "true", .theirs = "optim=paged_adamw_8bit"},
    {"parallel.zero", "3", "fsdp=full_shard fsdp_config.cpu_ram_efficient_loading=true",
     "fsdp=|false|[]"},
    {"offload_*", "cpu", "fsdp=[full_shard,offload]", "fsdp=|false|[]"},
    {0},
};

static const char no_effect[] =
    "output_dir overwrite_output_dir do_* num_train_epochs max_steps learning_rate lr_scheduler_* "
    "warmup_* weight_decay adam_* average_tokens_across_devices neftune_noise_alpha logging_* "
    "log_* include_* disable_tqdm report_to run_name project trackio_* eval_* evaluation_strategy "
    "per_*_eval_batch_size *_full_eval prediction_loss_only batch_eval_metrics save_* hub_* "
    "push_to_hub* enable_jit_checkpoint load_best_model_at_end metric_for_best_model "
    "greater_is_better ignore_data_skip restore_callback_states_from_checkpoint seed data_seed "
    "dataloader_* remove_unused_columns label_names length_column_name group_by_length "
    "train_sampling_strategy sortish_sampler predict_with_generate generation_* ddp_timeout "
    "ddp_find_unused_parameters ddp_broadcast_buffers ddp_static_graph ddp_backend local_rank "
    "skip_memory_metrics resume_from_checkpoint accelerator_config.* *_checkpointing_kwargs.* "
    "deepspeed.* fsdp_transformer_layer_cls_to_wrap fp16_opt_level fp16_backend "
    "half_precision_backend past_index ray_scope tpu_* jit_mode_eval mp_parameters "
    "use_legacy_prediction_loop dispatch_batches model_revision trust_remote_code cache_dir token "
    "tokenizer_name* config_name use_fast_tokenizer low_cpu_mem_usage overwrite_cache dataset_* "
    "train_file validation_* max_*_samples preprocessing_num_workers streaming";

static const char unmodelled[] =
    "optim_args* optim_target_modules label_smoothing_factor use_cache torch_empty_cache_steps "
    "auto_find_batch_size full_determinism debug torch_compile_mode=default torchdynamo "
    "liger_kernel_config.* fsdp_min_num_params accelerator_config.split_batches split_batches";

void sim_recipe_note_lengths(SimReader *reader, const char *name, gboolean is_packed)
{
    if (!is_packed)
        sim_reader_note(reader, name, "is a cap, and every sample is taken to reach it");
    else if (!sim_settings_is_given(reader->ours, "documents"))
        sim_reader_note(reader, name,
                        "attention is timed over the whole pack; set documents.mean_length if it "
                        "stays within samples");
}

static void follow_fsdp_config(SimReader *reader)
{
    g_autofree char *path = NULL;
    g_autoptr(cJSON) root = sim_recipe_load_named(reader, "fsdp_config", &path);
    if (path == NULL)
        sim_reader_warn(reader, "fsdp_config", "%s is not here, so FSDP's defaults are used",
                        sim_their_word(reader, "fsdp_config", "the file"));
    sim_settings_remove(reader->theirs, "fsdp_config");
    if (root == NULL)
        return;
    sim_settings_put(reader->theirs, "fsdp_config", root, path);
    sim_format_check(reader);
}

static void read_sharding(SimReader *reader)
{
    if (sim_their(reader, "fsdp_config") != NULL)
        follow_fsdp_config(reader);
    gboolean is_on = !sim_their_holds(reader, "fsdp=|false|[]");
    sim_recipe_read_fsdp(reader, "fsdp", is_on);
    if (is_on && !sim_their_holds(reader, "fsdp=true"))
        sim_recipe_read_strategy(reader, "fsdp");
    sim_recipe_follow_deepspeed(reader, "deepspeed");
    if (sim_their(reader, "ddp_bucket_cap_mb") != NULL)
        sim_reader_put_count(reader, "ddp_bucket_cap_mb", "buckets.size_bytes",
                             MIN(sim_their_count(reader, "ddp_bucket_cap_mb", 0), G_MAXINT) << 20);
}

/* The type in which the script loads the model; "" if it does not say. */
static const char *loaded_type(const SimReader *reader)
{
    const char *name = sim_their_is_given(reader, "dtype") ? "dtype" : "torch_dtype";
    const char *type =
        sim_list_look_up(SIM_TORCH_DTYPES " auto=bf16", sim_their_spelling(reader, name));
    return type != NULL ? type : "";
}

/* A checkpoint may have been quantized before it was published. */
static void read_model(SimReader *reader, const char *key)
{
    const char *name = sim_their_spelling(reader, key);
    sim_reader_read_model(reader, key, NULL);
    if (sim_list_has("*bnb-4bit* *bnb-nf4*", name))
        sim_reader_default(reader, "quantization", "nf4");
    else if (sim_list_has("*gptq* *awq* *aqlm*", name) &&
             sim_reader_default(reader, "quantization", "nf4"))
        sim_reader_warn(reader, key, "its quantization is not modelled; nf4 stands in for it");
}

void sim_trainer_read(SimReader *reader, const char *model)
{
    read_model(reader, model);
    sim_format_map_base(reader, &sim_format_trainer);
    if (reader->format != &sim_format_trainer)
        sim_format_map(reader);
    read_sharding(reader);
    if (sim_their_flag(reader, "fp16") && sim_their_flag(reader, "bf16") &&
        sim_their_is_given(reader, "bf16"))
        sim_reader_refuse(reader, "fp16", "bf16 is true too; turn one of them off");
    sim_reader_default(reader, "precision", *loaded_type(reader) ? loaded_type(reader) : "fp32");
    sim_reader_default(reader, "framework", "transformers");
}

static void choose_host_optimizer(SimReader *reader)
{
    const char *name = sim_their(reader, "optimizer") != NULL ? "optimizer" : "optim";
    if (!sim_list_has("cpu nvme", sim_our_word(reader, "offload_optimizer.device")) ||
        !sim_list_has("paged_* *bit* *adafactor* muon", sim_their_spelling(reader, name)))
        return;
    sim_reader_put(reader, name, "optimizer", "adamw");
    sim_reader_put(reader, name, "optimizer_paged", "false");
    sim_reader_warn(reader, name, "%s is not modelled on the host; adamw stands in for it",
                    sim_their_spelling(reader, name));
}

/* The Trainer updates the weights in the type that they were loaded in. DeepSpeed and accelerate's
 * FSDP keep them in fp32, and so does PEFT its adapters. */
void sim_trainer_finish(SimReader *reader, gboolean is_narrow)
{
    gboolean is_wide = g_str_equal(sim_our_word(reader, "precision"), "fp32");
    sim_recipe_finish_fsdp(reader);
    choose_host_optimizer(reader);
    if (g_str_equal(sim_our_word(reader, "framework"), "deepspeed")) /* by zero.Init */
        sim_reader_default(reader, "habits.model_init", "sharded");
    if (is_narrow && !sim_our_flag(reader, "fp8_param_gather") && !is_wide &&
        sim_our_count(reader, "lora.rank") == 0 &&
        !g_str_equal(sim_our_word(reader, "framework"), "deepspeed"))
        sim_reader_default(reader, "master_weights", "false");
    if (is_wide && sim_their_flag(reader, "tf32"))
        sim_reader_warn(reader, "tf32", "not modelled");
}

void sim_trainer_finish_loaded(SimReader *reader)
{
    const char *type = loaded_type(reader);
    sim_trainer_finish(reader, sim_list_has("bf16 fp16", type) &&
                                   sim_our_count(reader, "parallel.zero") == 0);
    if (!sim_list_has("bf16 fp16", type) && sim_our_count(reader, "lora.rank") > 0 &&
        sim_settings_get(reader->ours, "quantization") == NULL &&
        sim_our_count(reader, "parallel.zero") == 0 &&
        !g_str_equal(sim_our_word(reader, "precision"), "fp32"))
        sim_reader_warn(reader, "dtype",
                        "without bfloat16 here, frozen weights may be loaded in fp32; they are "
                        "counted in 16 bits");
}

static void translate(SimReader *reader)
{
    sim_trainer_read(reader, "model_name_or_path");
}

const SimFormat sim_format_trainer = {
    .name = "TrainingArguments",
    .own_keys = "model_name_or_path per_device_train_batch_size max_seq_length num_train_epochs "
                "gradient_checkpointing",
    .alien_keys = "model model.*",
    .base = &sim_format_fsdp,
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = SIM_TRAINER_DEFAULTS,
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = "use_cpu no_cuda use_mps_device",
    .translate = translate,
    .finish = sim_trainer_finish_loaded,
};
