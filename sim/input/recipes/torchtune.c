/* torchtune's configs. The recipe and the number of devices are on its command line, which the
 * configs repeat in a comment. */
#include <string.h>

#include "core/io/file.h"
#include "input/recipes/recipe.h"

#define BUILDER "model._component_"
#define OPTIMIZER "optimizer._component_"
#define LOSS "loss._component_"
#define LORA .needs = BUILDER "=*lora_*"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS(BUILDER, WORD, "quantization"), "*qlora_*=nf4 *="},
    {THEIRS("model.lora_rank", COUNT, "lora.rank"), LORA},
    {THEIRS("model.lora_dropout", NUMBER, "lora.dropout"), LORA},
    {THEIRS("model.lora_attn_modules", WORD, NULL)},
    {THEIRS("model.apply_lora_to_mlp", FLAG, NULL)},
    {THEIRS("model.apply_lora_to_output", FLAG, NULL)},
    {THEIRS("model.quantize_base", FLAG, "quantization"), "true=nf4", LORA},
    {THEIRS("tokenizer.max_seq_len", COUNT, "seq")},
    {THEIRS("dataset.packed", FLAG, NULL)},
    {THEIRS("batch_size", COUNT, "micro_batch")},
    {THEIRS("gradient_accumulation_steps", COUNT, "gradient_accumulation_steps")},
    {THEIRS("dtype", WORD, "precision"), "bf16=bf16 fp32=fp32"},
    {THEIRS("enable_fp8_training", FLAG, "precision"), "true=fp8"},
    {THEIRS("device", WORD, "platform"), "cuda= *=!"},
    {THEIRS("compile", FLAG, "kernels.compiled")},
    {THEIRS("compile.model", FLAG, "kernels.compiled")},
    {THEIRS("clip_grad_norm", WORD, "habits.clips_gradients"), "false=false *=true"},

    {THEIRS(OPTIMIZER, WORD, "optimizer"),
     "torch.optim.adamw=adamw torch.optim.adam=adam *adamw8bit=adam-8bit *adam8bit=adam-8bit "
     "*.pagedadamw=adamw *.adafactor=adafactor *.sgd=sgd *4bit=~adam-8bit *=~adamw"},
    {THEIRS(OPTIMIZER, WORD, "optimizer_paged"), "*.paged*=true *="},
    {THEIRS(OPTIMIZER, WORD, "offload_optimizer.device"), "*.cpuoffloadoptimizer=cpu *="},
    {THEIRS("optimizer.fused", FLAG, "kernels.optimizer"), ""},
    {THEIRS("optimizer_in_bwd", FLAG, "optimizer_in_backward")},
    {THEIRS(LOSS, WORD, "objective"), "*.dpoloss=dpo *.rsoloss=dpo *.simpoloss=~dpo *="},
    {THEIRS(LOSS, WORD, "kernels.fused_linear_loss"), "*linearcrossentropyloss=true *="},
    {THEIRS("loss.num_output_chunks", COUNT, "loss_chunks"), .needs = LOSS "=*chunked*"},

    {THEIRS("enable_activation_checkpointing", FLAG, "recompute"), SIM_CHECKPOINTS},
    {THEIRS("ac_mode", WORD, "recompute"), "full=full selective="},
    {THEIRS("ac_option", COUNT, "recompute.every"), .needs = "ac_mode=selective"},
    {THEIRS("enable_activation_offloading", FLAG, "recompute.offload"), "true=[input]"},

    {THEIRS("fsdp_cpu_offload", FLAG, "offload_param.device"), "true=cpu"},
    {THEIRS("fsdp_cpu_offload", FLAG, "offload_optimizer.device"), "true=cpu"},
    {THEIRS("fsdp.cpu_offload", FLAG, "offload_param.device"), "true=cpu"},
    {THEIRS("fsdp.cpu_offload", FLAG, "offload_optimizer.device"), "true=cpu"},
    {THEIRS("fsdp_reshard_after_forward", FLAG, "fsdp.reshard_after_forward"), "false=false"},
    {THEIRS("tensor_parallel_dim", COUNT, "parallel.tp")},
    {THEIRS("context_parallel_dim", COUNT, "parallel.cp")},
    {THEIRS("data_parallel_shard_dim", COUNT, NULL)},
    {THEIRS("data_parallel_replicate_dim", COUNT, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"parallel.shard", "null",
     .theirs = "data_parallel_shard_dim=-1 data_parallel_replicate_dim=1"},
    {"optimizer", "adam-8bit",
     .theirs = OPTIMIZER "=bitsandbytes.optim.AdamW8bit optimizer.fused=null"},
    {"optimizer_paged", "true", .theirs = OPTIMIZER "=bitsandbytes.optim.PagedAdamW8bit"},
    {"optimizer", "adafactor", .theirs = OPTIMIZER "=torch.optim.Adafactor"},
    {"optimizer", "adamw", .theirs = OPTIMIZER "=torch.optim.AdamW"},
    {"kernels.fused_linear_loss loss_chunks", "*", NULL, LOSS "=*rlhf*"},
    {"kernels.fused_linear_loss", "true",
     .theirs = LOSS "=torchtune.modules.loss.LinearCrossEntropyLoss"},
    {"loss_chunks", "*",
     .theirs = "loss.num_output_chunks=% " LOSS "=torchtune.modules.loss.CEWithChunkedOutputLoss"},
    {0},
};

/* torchtune.models.llama3_1.lora_llama3_1_8b builds the model llama3_1_8b. */
static void read_model(SimReader *reader)
{
    const char *builder = sim_their_word(reader, BUILDER, "");
    sim_reader_read_model(reader, BUILDER,
                          strrchr(builder, '.') != NULL ? strrchr(builder, '.') + 1 : builder);
}

static void read_targets(SimReader *reader)
{
    const char *name = "model.lora_attn_modules";
    g_auto(GStrv) modules = sim_recipe_split(reader, name);
    g_autoptr(cJSON) targets = cJSON_CreateArray();
    for (char **module = modules; *module != NULL; module++)
        cJSON_AddItemToArray(
            targets, cJSON_CreateString(g_str_equal(*module, "output_proj") ? "o_proj" : *module));
    static const char *const mlp[] = {"gate_proj", "up_proj", "down_proj"};
    for (gsize i = 0; i < G_N_ELEMENTS(mlp) && sim_their_flag(reader, "model.apply_lora_to_mlp");
         i++)
        cJSON_AddItemToArray(targets, cJSON_CreateString(mlp[i]));
    if (sim_their_flag(reader, "model.apply_lora_to_output"))
        cJSON_AddItemToArray(targets, cJSON_CreateString("lm_head"));
    sim_reader_put_value(reader, name, "lora.targets", targets);
}

/* The devices of the first `tune run` in the file's comments, or 0. */
static gint64 read_comment(const char *path)
{
    g_autofree char *text =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sim_text_load(path, NULL) : NULL;
    g_autoptr(GRegex) regex = g_regex_new(
        "^#\\s*tune run +(?:--nnodes[ =](\\d{1,4}) +)?(?:--nproc[_-]per[_-]node[ =](\\d{1,4}) |"
        "\\w+_single_device)",
        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (text == NULL || !g_regex_match(regex, text, 0, &match))
        return 0;
    gint64 n_devices = 1;
    for (int i = 1; i < g_match_info_get_match_count(match); i++) {
        g_autofree char *digits = g_match_info_fetch(match, i);
        n_devices *= MAX(g_ascii_strtoll(digits, NULL, 10), 1);
    }
    return n_devices;
}

static void read_devices(SimReader *reader)
{
    sim_recipe_read_mesh(reader, "data_parallel_shard_dim", "data_parallel_replicate_dim");
    if (sim_settings_get(reader->ours, "parallel.dp") != NULL ||
        sim_settings_get(reader->ours, "devices") != NULL)
        return;
    gint64 n_devices = read_comment(reader->theirs->origin);
    if (n_devices > 0 && sim_reader_default_count(reader, "devices", n_devices))
        sim_reader_note(reader, "tune run",
                        "this comment gives the devices, %" G_GINT64_FORMAT
                        "; set devices for another number",
                        n_devices);
    sim_recipe_require_devices(reader, "--nproc_per_node times --nnodes, or 1 for a single device");
}

/* OmegaConf fills in ${key}. */
static void prepare(SimReader *reader)
{
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        SimSetting *setting = reader->theirs->entries->pdata[i];
        const char *text = cJSON_GetStringValue(setting->value);
        if (text == NULL || !g_str_has_prefix(text, "${") || !g_str_has_suffix(text, "}"))
            continue;
        g_autofree char *name = g_strndup(text + 2, strlen(text) - 3);
        const SimSetting *source = sim_their(reader, name);
        if (source == NULL || sim_format_find(reader->format, setting->key) == NULL)
            continue;
        cJSON *value = cJSON_Duplicate(source->value, TRUE);
        cJSON_Delete(setting->value);
        setting->value = value;
    }
}

static void translate(SimReader *reader)
{
    read_model(reader);
    sim_format_map(reader);
    if (sim_their_holds(reader, BUILDER "=*lora_*"))
        read_targets(reader);
    if (sim_their_holds(reader, OPTIMIZER "=torch.optim.adam*"))
        sim_reader_put(reader, "optimizer.fused", "kernels.optimizer",
                       sim_their_flag(reader, "optimizer.fused") ? "fused" : "foreach");
    if (!sim_their_holds(reader, LOSS "=|*crossentropyloss|*.cewithchunkedoutputloss|*.rlhf.*"))
        sim_reader_warn(reader, LOSS, "timed as a plain cross-entropy");
    read_devices(reader);
    sim_reader_put(reader, "", "framework", "torchtune");
    sim_recipe_note_lengths(reader, "tokenizer.max_seq_len",
                            sim_their_flag(reader, "dataset.packed"));
}

/* The distributed recipes always shard, and all train in the type of the weights. */
static void finish(SimReader *reader)
{
    if (sim_our_count(reader, "parallel.dp") * sim_our_count(reader, "parallel.cp") > 1)
        sim_reader_default(reader, "parallel.zero", "3");
    if (sim_our_count(reader, "parallel.tp") > 1)
        sim_reader_default(reader, "parallel.sequence_parallel", "true");
    sim_reader_default(reader, "habits.model_init", "sharded");
    sim_reader_default(reader, "master_weights", "false");
    sim_recipe_finish_mesh(reader, "data_parallel_replicate_dim");
}

const SimFormat sim_format_torchtune = {
    .name = "torchtune",
    .own_keys = "*._component_",
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = "gradient_accumulation_steps=1 clip_grad_norm=false model.lora_rank=8 "
                "model.lora_dropout=0 loss.num_output_chunks=8",
    .online = "ppo_*=PPO policy_model.*=PPO reward_and_value_model.*=PPO grpo_*=GRPO",
    .no_effect = "output_dir tokenizer.* dataset* dataloader.* collate_fn *checkpointer.* seed "
                 "shuffle epochs max_steps_per_epoch lr_scheduler.* optimizer.lr optimizer.betas "
                 "optimizer.eps optimizer.weight_decay metric_logger.* log_* profiler.* "
                 "resume_from_checkpoint save_* enable_async_checkpointing run_val_every_n_steps "
                 "batch_size_val low_cpu_ram model.lora_alpha loss.beta loss.label_smoothing "
                 "loss.ignore_index loss.gamma tensor_parallel_plan.* compile.* "
                 "memory_efficient_fsdp_wrap cudnn_deterministic_mode",
    .unmodelled = "model.use_dora model.*_trainable model.image_size custom_sharded_layers "
                  "quantizer.* profiler.enabled optimizer.offload_gradients fp8_recipe_name "
                  "activation_offloading_use_streams=true",
    .refused = "teacher_model.* kd_loss.* tasks prompt.* max_new_tokens",
    .prepare = prepare,
    .translate = translate,
    .finish = finish,
};
