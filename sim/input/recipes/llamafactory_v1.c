/* The YAML of LLaMA-Factory's second trainer, v1, which has no TrainingArguments. */
#include "input/recipes/recipe.h"

#define LORA .needs = "peft_config.name=lora"

static const SimTheirKey keys[] = {
    {THEIRS("model", WORD, NULL)},
    {THEIRS("cutoff_len", COUNT, "seq")},
    {THEIRS("micro_batch_size", COUNT, "micro_batch")},
    {THEIRS("global_batch_size", COUNT, "global_batch")},
    {THEIRS("bf16", FLAG, "precision"), "true=bf16 false=fp32"},
    {THEIRS("flash_attn", WORD, "kernels.attention"), SIM_ATTENTION_KERNELS},
    {THEIRS("enable_activation_checkpointing", FLAG, "recompute"), SIM_CHECKPOINTS},
    {THEIRS("peft_config.name", WORD, "lora"), "lora= freeze="},
    {THEIRS("peft_config.r", COUNT, "lora.rank"), LORA},
    {THEIRS("peft_config.lora_dropout", NUMBER, "lora.dropout"), LORA},
    {THEIRS("peft_config.target_modules", WORD, "lora.targets"), ""},
    {THEIRS("peft_config.modules_to_save", WORD, NULL)},
    {THEIRS("peft_config.freeze_trainable_layers", COUNT, NULL)},
    {THEIRS("peft_config.freeze_trainable_modules", WORD, NULL)},
    {THEIRS("peft_config.freeze_extra_modules", WORD, NULL)},
    {THEIRS("quant_config.quantization_bit", WORD, "quantization"), "4=nf4 8=int8"},
    {THEIRS("dist_config.name", WORD, "parallel.zero"), "fsdp2=3 deepspeed="},
    {THEIRS("dist_config.name", WORD, "fsdp.padding"), "fsdp2=per-tensor *="},
    {THEIRS("dist_config.config_file", WORD, NULL)},
    {THEIRS("dist_config.reshard_after_forward", FLAG, "fsdp.reshard_after_forward")},
    {THEIRS("dist_config.offload_params", FLAG, "offload_param.device"), "true=cpu"},
    {THEIRS("dist_config.offload_params", FLAG, "offload_optimizer.device"), "true=cpu"},
    {THEIRS("dist_config.cp_size", COUNT, "parallel.cp")},
    {THEIRS("dist_config.cp_mode", WORD, "parallel.cp_exchange"), "ulysses=all-to-all"},
    {0},
};

static void translate(SimReader *reader)
{
    g_autoptr(cJSON) frozen = cJSON_CreateArray();
    sim_reader_read_model(reader, "model", NULL);
    sim_format_map(reader);
    if (sim_their_holds(reader, "peft_config.name=lora")) {
        sim_recipe_read_targets(reader, "peft_config.target_modules", "", "");
        sim_recipe_read_saved_modules(reader, "peft_config.modules_to_save");
    } else if (sim_their_holds(reader, "peft_config.name=freeze")) {
        sim_llamafactory_list_frozen(reader, "peft_config.", frozen);
        sim_reader_put_value(reader, "peft_config.name", "freeze", frozen);
    }
    sim_recipe_follow_deepspeed(reader, "dist_config.config_file");
    if (sim_settings_get(reader->ours, "global_batch") == NULL)
        sim_reader_default(reader, "gradient_accumulation_steps", "1");
    sim_reader_default(reader, "framework", "transformers");
    sim_recipe_note_lengths(reader, "cutoff_len", FALSE);
}

const SimFormat sim_format_llamafactory_v1 = {
    .name = "LLaMA-Factory v1",
    .own_keys = "model_class train_dataset dist_config.name peft_config.name",
    .is_recipe = TRUE,
    .keys = keys,
    .defaults = "cutoff_len=2048 micro_batch_size=1 bf16=true "
                "enable_activation_checkpointing=true peft_config.r=8 "
                "peft_config.lora_dropout=0.05 peft_config.target_modules=all "
                "peft_config.freeze_trainable_layers=2",
    .no_effect = "template trust_remote_code *_dataset output_dir learning_rate num_train_epochs "
                 "max_steps max_grad_norm batching_workers lr_scheduler_config.* seed save_* "
                 "resume_from_checkpoint logging_steps sample_backend max_new_tokens "
                 "init_config.* dist_config.dcp_path peft_config.lora_alpha "
                 "peft_config.use_rslora",
    .unmodelled = "model_class=llm kernel_config.* quant_config.name=bnb|auto optim_config.* "
                  "batching_strategy=normal full_determinism peft_config.use_dora",
    .refused = "peft_config.export_dir",
    .translate = translate,
};
