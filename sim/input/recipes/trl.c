/* The configs of TRL's scripts and of the alignment handbook: TrainingArguments, a ModelConfig, and
 * an SFTConfig or a DPOConfig. */
#include "input/formats/edits.h"
#include "input/recipes/recipe.h"

#define PEFT .needs = "use_peft"

static const SimTheirKey keys[] = {
    {THEIRS("max_length", COUNT, "seq")},
    {THEIRS("max_seq_length", COUNT, "seq")},
    {THEIRS("packing", FLAG, NULL)},
    {THEIRS("use_peft", FLAG, NULL)},
    {THEIRS("lora_r", COUNT, "lora.rank"), PEFT},
    {THEIRS("lora_dropout", NUMBER, "lora.dropout"), PEFT},
    {THEIRS("lora_target_modules", WORD, "lora.targets"), ""},
    {THEIRS("lora_target_parameters", WORD, NULL)},
    {THEIRS("lora_modules_to_save", WORD, NULL)},
    {THEIRS("load_in_4bit", FLAG, "quantization"), "true=nf4"},
    {THEIRS("use_bnb_nested_quant", FLAG, "double_quantization"), .needs = "load_in_4bit"},
    {THEIRS("load_in_8bit", FLAG, "quantization"), "true=int8"},
    {THEIRS("use_flash_attention_2", FLAG, "kernels.attention"), "true=flash2",
     .new_name = "attn_implementation"},
    {THEIRS("use_liger_loss", FLAG, "kernels.fused_linear_loss"), "true=true",
     .new_name = "use_liger_kernel"},
    {THEIRS("activation_offloading", FLAG, "recompute.offload"), "true=[input]"},
    {THEIRS("loss_type", WORD, "kernels.fused_linear_loss"),
     "chunked_nll=~true kto=! grpo=! dr_grpo=! dapo=! bnpo=! *="},
    {THEIRS("beta", NUMBER, NULL)},
    {THEIRS("max_prompt_length", COUNT, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"kernels.fused_linear_loss", "true", .theirs = "use_liger_kernel=true"},
    {"lora lora.rank", "*", .theirs = "lora_r=% use_peft=true lora_target_modules=all-linear",
     "use_peft=|false"},
    {SIM_QUANTIZED_STORAGE, "bf16", .theirs = "bnb_4bit_quant_storage=bfloat16"},
    {SIM_QUANTIZED_STORAGE, "fp16", .theirs = "bnb_4bit_quant_storage=float16"},
    {0},
};

/* The script decides the objective, and the file shows it only by these keys. */
static void read_objective(SimReader *reader)
{
    gboolean has_loss = !sim_their_holds(reader, "loss_type=|nll|dft|chunked_nll");
    const char *name = has_loss                            ? "loss_type"
                       : sim_their(reader, "beta") != NULL ? "beta"
                                                           : "max_prompt_length";
    if (sim_their(reader, name) == NULL)
        return;
    sim_reader_put(reader, name, "objective", "dpo");
    sim_reader_note(reader, name,
                    "the job is taken to be DPO; ORPO, CPO and SimPO run no reference model");
}

static void translate(SimReader *reader)
{
    if (sim_their_is_given(reader, "activation_checkpointing"))
        sim_settings_remove(reader->theirs, "gradient_checkpointing");
    sim_trainer_read(reader, "model_name_or_path");
    read_objective(reader);
    if (sim_their_flag(reader, "use_peft")) {
        sim_recipe_read_targets(reader, "lora_target_modules", "lora_target_parameters", "");
        sim_recipe_read_saved_modules(reader, "lora_modules_to_save");
    }
    const SimSetting *seq = sim_settings_get(reader->ours, "seq");
    if (seq != NULL && seq->is_default)
        sim_reader_warn(reader, "max_length", "absent, so TRL's 1024 is taken; set seq");
    else if (seq != NULL)
        sim_recipe_note_lengths(
            reader, sim_their(reader, "max_seq_length") ? "max_seq_length" : "max_length",
            sim_their_flag(reader, "packing"));
}

const SimFormat sim_format_trl = {
    .name = "TRL",
    .own_keys = "use_peft lora_r lora_target_modules packing max_length dataset_mix* datasets "
                "dataset_num_proc beta loss_type max_prompt_length num_generations reward_* "
                "num_ppo_epochs use_vllm load_in_4bit load_in_8bit actor_rollout_ref.*",
    .alien_keys = "model model.*",
    .base = &sim_format_trainer,
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = SIM_TRAINER_DEFAULTS
    " max_length=1024 bf16=true gradient_checkpointing=true "
    "use_bnb_nested_quant=false lora_r=16 lora_dropout=0.05 lora_target_modules=q_proj,v_proj",
    .online = "num_ppo_epochs=PPO kl_coef=PPO cliprange*=PPO vf_coef=PPO rloo_k=RLOO "
              "num_generations=GRPO reward_funcs=GRPO reward_weights=GRPO scale_rewards=GRPO "
              "temperature=GRPO num_iterations=GRPO epsilon*=GRPO use_vllm=GRPO vllm_*=GRPO "
              "actor_rollout_ref.*=PPO reward_model_path=PPO judge=online-DPO "
              "missing_eos_penalty=online-DPO",
    .no_effect = "datasets test_split_size chat_template* *_token system_prompt truncation_* "
                 "shuffle_dataset packing_strategy padding_free pad_to_multiple_of padding_value "
                 "completion_only_loss assistant_only_loss label_pad_token_id lora_alpha "
                 "use_rslora bnb_4bit_* router_aux_loss_coef disable_dropout "
                 "max_completion_length loss_weights ld_alpha f_*divergence* label_smoothing "
                 "use_weighting discopop_tau rpo_alpha ref_model_* *_adapter_name "
                 "precompute_ref_batch_size generate_during_eval ignore_bias_buffers wandb_* "
                 "gradient_checkpointing_use_reentrant overwrite_hub_revision benchmarks",
    .unmodelled = "use_dora lora_task_type=causal_lm model_init_kwargs.* precompute_ref_log_probs "
                  "reference_free sync_ref_model force_use_ref_model use_logits_to_keep "
                  "simpo_gamma cpo_alpha center_rewards_coefficient",
    .refused = "desirable_weight undesirable_weight teacher_model* lmbda",
    .translate = translate,
    .finish = sim_trainer_finish_loaded,
};
