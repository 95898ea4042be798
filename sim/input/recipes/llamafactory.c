/* LLaMA-Factory's YAML: its own arguments, TrainingArguments, and those of its Megatron back end.
 */
#include <inttypes.h>

#include "input/recipes/recipe.h"

#define LORA .needs = "finetuning_type=lora"
#define LIGER(key) THEIRS("enable_liger_kernel", FLAG, key), "true=true"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("stage", WORD, "objective"), "sft= pt= dpo=dpo rm=~dpo kto=! ppo=! grpo=!"},
    {THEIRS("finetuning_type", WORD, "lora"), "lora= full= freeze= oft=!"},
    {THEIRS("cutoff_len", COUNT, "seq")},
    {THEIRS("packing", FLAG, NULL)},
    {THEIRS("neat_packing", FLAG, NULL)},
    {THEIRS("lora_rank", COUNT, "lora.rank"), LORA},
    {THEIRS("lora_dropout", NUMBER, "lora.dropout"), LORA},
    {THEIRS("lora_target", WORD, "lora.targets"), ""},
    {THEIRS("additional_target", WORD, NULL)},
    {THEIRS("quantization_bit", WORD, "quantization"), "4=nf4 8=int8 none= ?=~nf4"},
    {THEIRS("double_quantization", FLAG, "double_quantization"), "false=false"},
    {THEIRS("freeze_trainable_layers", COUNT, NULL)},
    {THEIRS("freeze_trainable_modules", WORD, NULL)},
    {THEIRS("freeze_extra_modules", WORD, NULL)},
    {THEIRS("pure_bf16", FLAG, "precision"), "true=bf16"},
    {THEIRS("pure_bf16", FLAG, "master_weights"), "true=false"},
    {THEIRS("fp8", FLAG, "precision"), "true=fp8"},
    {THEIRS("fp8_enable_fsdp_float8_all_gather", FLAG, "fp8_param_gather"), "true=true"},
    {THEIRS("flash_attn", WORD, "kernels.attention"), "auto= false= " SIM_ATTENTION_KERNELS},
    {THEIRS("disable_gradient_checkpointing", FLAG, "recompute"), "false=full true=none"},
    {THEIRS("gradient_checkpointing", FLAG, "recompute"), "true=full"},
    {THEIRS("use_unsloth_gc", FLAG, "recompute.offload"), "true=[input]"},
    {LIGER("kernels.fused_linear_loss")},
    {LIGER("kernels.fused_norm")},
    {LIGER("kernels.fused_gate")},
    {LIGER("kernels.fused_rotary")},
    {THEIRS("use_muon", FLAG, "optimizer"), "true=muon"},
    {THEIRS("freeze_vision_tower", FLAG, NULL)},
    {THEIRS("freeze_multi_modal_projector", FLAG, NULL)},
    {THEIRS("freeze_language_model", FLAG, NULL)},
    {THEIRS("ray_num_workers", COUNT, "devices")},

    {THEIRS("use_mca", FLAG, NULL)},
    {THEIRS("tensor_model_parallel_size", COUNT, "parallel.tp")},
    {THEIRS("pipeline_model_parallel_size", COUNT, "parallel.pp")},
    {THEIRS("virtual_pipeline_model_parallel_size", COUNT, "parallel.chunks")},
    {THEIRS("context_parallel_size", COUNT, "parallel.cp")},
    {THEIRS("expert_model_parallel_size", COUNT, "parallel.ep")},
    {THEIRS("expert_tensor_parallel_size", COUNT, "parallel.expert_tp")},
    {THEIRS("sequence_parallel", FLAG, "parallel.sequence_parallel")},
    {THEIRS("use_distributed_optimizer", FLAG, "parallel.zero"), "true=1 false=0"},
    {THEIRS("overlap_grad_reduce", FLAG, "overlap.dp")},
    {THEIRS("overlap_param_gather", FLAG, "habits.overlap_param_gather")},
    {THEIRS("bias_activation_fusion", FLAG, "kernels.fused_gate")},
    {THEIRS("apply_rope_fusion", FLAG, "kernels.fused_rotary")},
    {THEIRS("moe_token_dispatcher_type", WORD, "moe.dispatcher"),
     "alltoall=all-to-all allgather=all-gather flex=deepep"},
    {THEIRS("moe_shared_expert_overlap", FLAG, "moe.shared_expert_overlap")},
    {THEIRS("recompute_granularity", WORD, "recompute"), "full=full selective=selective"},
    {0},
};

#define IS_MEGATRON "pipeline_model_parallel_size=?*"

static const SimEditRule edits[] = {
    {"recompute", "full selective", "recompute_granularity=%", IS_MEGATRON},
    {"parallel.zero", "1", "use_distributed_optimizer=true", IS_MEGATRON},
    {"parallel.zero offload_* kernels.* recompute.* optimizer lora* quantization", "*", NULL,
     IS_MEGATRON},
    {"parallel.zero", "2", .theirs = "deepspeed=examples/deepspeed/ds_z2_config.json"},
    {"parallel.zero", "3", .theirs = "deepspeed=examples/deepspeed/ds_z3_config.json"},
    {"offload_optimizer.device", "cpu",
     .theirs = "deepspeed=examples/deepspeed/ds_z2_offload_config.json"},
    {"offload_param.device", "cpu",
     .theirs = "deepspeed=examples/deepspeed/ds_z3_offload_config.json"},
    {"parallel.* devices", "*", NULL, "pipeline_model_parallel_size="},
    {"recompute", "selective", .theirs = NULL},
    {"lora lora.rank", "*", "lora_rank=% finetuning_type=lora", "finetuning_type=full|freeze"},
    {0},
};

static const char no_effect[] =
    "template dataset media_dir train_on_prompt mask_history buffer_size mix_strategy "
    "interleave_probs preprocessing_* max_samples ignore_pad_token_for_loss val_size tool_format "
    "default_system *_thinking tokenized_path data_shared_file_system lora_alpha loraplus_* "
    "use_rslora pissa_* create_new_adapter pref_beta pref_ftx pref_bco_weight dpo_label_smoothing "
    "simpo_gamma ld_alpha kto_* ppo_* reward_model* galore_* apollo_* badam_* *swanlab* oft_* "
    "module_dropout use_dft_loss use_eaft_loss eaft_alpha asft_alpha compute_accuracy "
    "disable_shuffling early_stopping_steps plot_loss adapter_folder resize_vocab "
    "split_special_tokens add_*tokens *_special_tokens* rope_scaling moe_aux_loss_coef "
    "use_reentrant_gc train_from_scratch infer_* offload_folder use_kv_cache *_hub_token "
    "print_param_status quantization_type quantization_device_map image_min_pixels video_* "
    "audio_* vllm_* sglang_* ray_* master_addr master_port resources_per_worker.* "
    "placement_strategy profiler_* profile_modules fp8_backend temperature top_p top_k num_beams "
    "max_length max_new_tokens *_penalty skip_special_tokens kt_*";

static const char unmodelled[] =
    "pref_loss=sigmoid|hinge|ipo|kto_pair ref_model* use_dora use_galore use_apollo use_badam "
    "use_adam_mini use_llama_pro use_unsloth use_v1_kernels use_asft_loss shift_attn "
    "mixture_of_depths upcast_layernorm upcast_lmhead_output adapter_name_or_path "
    "quantization_method=bnb|bitsandbytes image_max_pixels image_do_pan_and_scan crop_to_patches "
    "enable_torch_profiler moe_grouped_gemm=true recompute_method=uniform recompute_num_layers=1";

/* The last layers train, or the first ones if the number is negative. */
void sim_llamafactory_list_frozen(SimReader *reader, const char *prefix, cJSON *frozen)
{
    g_autofree char *layers_key = g_strconcat(prefix, "freeze_trainable_layers", NULL);
    g_autofree char *modules_key = g_strconcat(prefix, "freeze_trainable_modules", NULL);
    g_autofree char *extra_key = g_strconcat(prefix, "freeze_extra_modules", NULL);
    const char *modules = sim_their_spelling(reader, modules_key);
    static const char *const ends[] = {"embed_tokens", "norm", "lm_head"};
    gint64 n_layers = sim_our_count(reader, "model.layers");
    gint64 n_trained = sim_their_count(reader, layers_key, 0);
    gint64 first = MAX(-n_trained, 0);
    gint64 last = n_layers - 1 - MAX(n_trained, 0);
    g_autofree char *range = g_strdup_printf("layers.%" PRId64 "-%" PRId64, first, last);
    if (first <= last)
        cJSON_AddItemToArray(frozen, cJSON_CreateString(range));
    g_auto(GStrv) extra = sim_recipe_split(reader, extra_key);
    for (gsize i = 0; i < G_N_ELEMENTS(ends); i++) {
        if (!g_strv_contains((const char *const *)extra, ends[i]))
            cJSON_AddItemToArray(frozen, cJSON_CreateString(ends[i]));
    }
    if (*modules != '\0' && !sim_list_has("all *attn*", modules))
        cJSON_AddItemToArray(frozen, cJSON_CreateString("self_attn"));
    if (*modules != '\0' && !sim_list_has("all *mlp*", modules))
        cJSON_AddItemToArray(frozen, cJSON_CreateString("mlp"));
}

/* These parts get no adapters either, and "all" never has the projector. */
static void read_frozen_parts(SimReader *reader)
{
    static const char *const parts[][2] = {{"freeze_vision_tower", "vision"},
                                           {"freeze_multi_modal_projector", "projector"},
                                           {"freeze_language_model", "language"}};
    g_autoptr(cJSON) frozen = cJSON_CreateArray();
    gboolean adapts_all = sim_their_holds(reader, "finetuning_type=lora") &&
                          sim_their_holds(reader, "lora_target=all");
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        if ((sim_their_flag(reader, parts[i][0]) ||
             (adapts_all && g_str_equal(parts[i][1], "projector"))) &&
            sim_settings_is_given(reader->ours, "model.vision"))
            cJSON_AddItemToArray(frozen, cJSON_CreateString(parts[i][1]));
    }
    if (sim_their_holds(reader, "finetuning_type=freeze"))
        sim_llamafactory_list_frozen(reader, "", frozen);
    sim_recipe_freeze(reader, "", frozen);
}

/* USE_MCA=1 in the environment chooses Megatron, which the file shows by its arguments. */
static gboolean is_megatron(const SimReader *reader)
{
    return sim_their_flag(reader, "use_mca") || sim_their(reader, "tensor_model_parallel_size") ||
           sim_their(reader, "pipeline_model_parallel_size") ||
           sim_their(reader, "expert_model_parallel_size");
}

static void translate(SimReader *reader)
{
    if (is_megatron(reader)) {
        sim_reader_default(reader, "framework", "megatron");
        sim_reader_default(reader, "recompute", "none");
        sim_reader_default(reader, "overlap.dp", "false");
        sim_reader_default(reader, "habits.overlap_param_gather", "false");
    }
    /* It loads a checkpoint in its own type, and widens only what trains. */
    if (sim_their_holds(reader, "finetuning_type=lora") && !is_megatron(reader))
        sim_reader_default(reader, "precision", "bf16");
    sim_trainer_read(reader, "model_name_or_path");
    if (sim_their_holds(reader, "finetuning_type=lora")) {
        sim_recipe_read_targets(reader, "lora_target", "", "");
        sim_recipe_read_saved_modules(reader, "additional_target");
    }
    read_frozen_parts(reader);
    sim_recipe_note_lengths(reader, "cutoff_len",
                            sim_their_flag(reader, "packing") ||
                                sim_their_flag(reader, "neat_packing") ||
                                sim_their_holds(reader, "stage=pt"));
}

static void finish(SimReader *reader)
{
    sim_trainer_finish(reader, FALSE);
    const SimSetting *precision = sim_settings_get(reader->ours, "precision");
    if (precision == NULL || !precision->is_default)
        return;
    sim_reader_warn(
        reader, "bf16", "neither it nor fp16 is true, so %s",
        g_str_equal(sim_our_word(reader, "precision"), "fp32")
            ? "the job trains in fp32; add bf16: true for mixed precision"
            : "the frozen weights keep the checkpoint's type, which is taken to have 16 bits");
}

const SimFormat sim_format_llamafactory = {
    .name = "LLaMA-Factory",
    .own_keys = "finetuning_type cutoff_len lora_target quantization_bit template stage",
    .alien_keys = "fine_tuning *_parallel_degree fp16_opt_level sharding amp_master_grad",
    .base = &sim_format_trainer,
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = SIM_TRAINER_DEFAULTS
    " stage=sft finetuning_type=lora cutoff_len=2048 lora_rank=8 "
    "lora_dropout=0 lora_target=all freeze_trainable_layers=2 freeze_vision_tower=true "
    "freeze_multi_modal_projector=true "
    "disable_gradient_checkpointing=false",
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused = "do_train=true export_dir use_kt use_hyper_parallel",
    .translate = translate,
    .finish = finish,
};
