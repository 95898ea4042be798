/* nanotron's YAML, which writes its model out. */
#include "input/recipes/recipe.h"

#define CONFIG "model.model_config."
#define MOE CONFIG "moe_config."

static const SimTheirKey keys[] = {
    {THEIRS(CONFIG "num_hidden_layers", COUNT, "model.layers")},
    {THEIRS(CONFIG "hidden_size", COUNT, "model.hidden")},
    {THEIRS(CONFIG "num_attention_heads", COUNT, "model.heads")},
    {THEIRS(CONFIG "num_key_value_heads", COUNT, "model.kv_heads")},
    {THEIRS(CONFIG "intermediate_size", COUNT, "model.ffn")},
    {THEIRS(CONFIG "vocab_size", COUNT, "model.vocab")},
    {THEIRS(CONFIG "tie_word_embeddings", FLAG, "model.tied_embeddings")},
    {THEIRS(CONFIG "attention_bias", FLAG, "model.qkv_bias")},
    {THEIRS(CONFIG "sliding_window_size", COUNT, "model.sliding_window")},
    {THEIRS(MOE "num_experts", COUNT, "model.experts")},
    {THEIRS(MOE "top_k", COUNT, "model.top_k")},
    {THEIRS(MOE "moe_intermediate_size", COUNT, "model.expert_ffn")},
    {THEIRS(MOE "enable_shared_expert", FLAG, NULL)},
    {THEIRS(MOE "shared_expert_intermediate_size", COUNT, "model.shared_expert_ffn"),
     .needs = MOE "enable_shared_expert"},
    {THEIRS(MOE "token_dispatcher_type", WORD, "moe.dispatcher"),
     "alltoall=all-to-all allgather=all-gather"},
    {THEIRS(CONFIG "_attn_implementation", WORD, "kernels.attention"),
     "*ring*=flash2 " SIM_ATTENTION_KERNELS},
    {THEIRS(CONFIG "_fused_rms_norm", FLAG, "kernels.fused_norm")},
    {THEIRS(CONFIG "_fused_rotary_emb", FLAG, "kernels.fused_rotary")},
    {THEIRS(CONFIG "_use_doc_masking", FLAG, NULL)},
    {THEIRS("model.dtype", WORD, "precision"), SIM_TORCH_DTYPES},
    {THEIRS("model.make_vocab_size_divisible_by", COUNT, "habits.vocab_multiple")},
    {THEIRS("model.ddp_bucket_cap_mb", COUNT, NULL)},

    {THEIRS("tokens.sequence_length", COUNT, "seq")},
    {THEIRS("tokens.micro_batch_size", COUNT, "micro_batch")},
    {THEIRS("tokens.batch_accumulation_per_replica", COUNT, "gradient_accumulation_steps")},

    {THEIRS("optimizer.zero_stage", COUNT, "parallel.zero")},
    {THEIRS("optimizer.accumulate_grad_in_fp32", FLAG, "grad_dtype"), "true=fp32"},
    {THEIRS("optimizer.accumulate_grad_in_fp32", FLAG, "master_weights"), "false=false"},
    {THEIRS("optimizer.optimizer_factory.name", WORD, "optimizer"), "adamw=adamw sgd=sgd"},
    {THEIRS("optimizer.optimizer_factory.torch_adam_is_fused", FLAG, "kernels.optimizer"),
     "false=foreach"},
    {THEIRS("optimizer.torch_adam_is_fused", FLAG, "kernels.optimizer"), "false=foreach"},
    {THEIRS("optimizer.clip_grad", NUMBER, NULL)},

    {THEIRS("parallelism.dp", COUNT, "parallel.dp")},
    {THEIRS("parallelism.tp", COUNT, "parallel.tp")},
    {THEIRS("parallelism.pp", COUNT, "parallel.pp")},
    {THEIRS("parallelism.context_parallel_size", COUNT, "parallel.cp")},
    {THEIRS("parallelism.expert_parallel_size", COUNT, "parallel.ep")},
    {THEIRS("parallelism.pp_engine", WORD, NULL)},
    {THEIRS("parallelism.tp_mode", WORD, "parallel.sequence_parallel"),
     "reduce_scatter=true all_reduce=false"},
    {THEIRS("parallelism.tp_linear_async_communication", FLAG, NULL)},
    {THEIRS("parallelism.tp_recompute_allgather", FLAG, NULL)},
    {THEIRS("parallelism.recompute_layer", FLAG, "recompute"), SIM_CHECKPOINTS},
    {0},
};

static const SimEditRule edits[] = {
    {"parallel.zero", "2 3", .theirs = NULL},
    {0},
};

static void read_parallelism(SimReader *reader)
{
    static const SimTheirKey engine = {THEIRS("parallelism.pp_engine", WORD, "parallel.schedule"),
                                       "1f1b=1f1b afab=gpipe"};
    static const SimTheirKey habits[] = {
        {THEIRS("parallelism.tp_linear_async_communication", FLAG, "habits.async_tp_backward")},
        {THEIRS("parallelism.tp_recompute_allgather", FLAG, "habits.keeps_gathered_inputs"),
         "true=false"},
    };
    if (sim_our_count(reader, "parallel.pp") > 1)
        sim_format_map_key(reader, &engine);
    for (gsize i = 0; i < G_N_ELEMENTS(habits) && sim_our_count(reader, "parallel.tp") > 1; i++)
        sim_format_map_key(reader, &habits[i]);
    /* Its expert-parallel ranks are an axis of their own, and ours are among those of dp. */
    gint64 ep = sim_our_count(reader, "parallel.ep");
    if (ep > 1 && sim_their(reader, "parallelism.dp") != NULL)
        sim_reader_put_count(reader, "parallelism.dp", "parallel.dp",
                             CLAMP(sim_their_count(reader, "parallelism.dp", 1), 0, G_MAXINT) * ep);
}

static void translate(SimReader *reader)
{
    const char *bucket = "model.ddp_bucket_cap_mb";
    reader->skips_model = sim_settings_get(reader->ours, "model.name") != NULL;
    if (reader->skips_model)
        sim_reader_note(reader, "model.model_config", "gives way to the model that is named");
    sim_format_map(reader);
    sim_reader_put(reader, "", "model.gated", "true");
    sim_reader_put(reader, "", "framework", "pytorch");
    read_parallelism(reader);
    if (sim_their(reader, bucket) != NULL)
        sim_reader_put_count(reader, bucket, "buckets.size_bytes",
                             CLAMP(sim_their_count(reader, bucket, 0), 0, G_MAXINT) << 20);
    if (sim_their_lacks_value(reader, "optimizer.clip_grad"))
        sim_reader_default(reader, "habits.clips_gradients", "false");
    if (sim_their_flag(reader, CONFIG "_use_doc_masking"))
        sim_recipe_note_lengths(reader, CONFIG "_use_doc_masking", TRUE);
}

const SimFormat sim_format_nanotron = {
    .name = "nanotron",
    .own_keys = CONFIG "* tokens.sequence_length parallelism.dp",
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = "model.dtype=bfloat16 parallelism.pp_engine=afab parallelism.tp_mode=ALL_REDUCE "
                "tokens.batch_accumulation_per_replica=1",
    .no_effect =
        "general.* checkpoints.* logging.* metrics_logging* tokenizer.* data.* data_stages "
        "lighteval* s3_upload* doremi.* model.init_method.* tokens.* optimizer.*adam_* "
        "optimizer.learning_rate_scheduler.* optimizer.weight_decay* " CONFIG "*_token_id " CONFIG
        "rope_* " CONFIG "is_*_config " CONFIG "initializer_range " CONFIG
        "max_position_embeddings " CONFIG "pretraining_tp " CONFIG "rms_norm_eps " CONFIG
        "use_cache " CONFIG "hidden_act " CONFIG "z_loss_coefficient " CONFIG "no_rope_layer",
    .unmodelled = "profiler.* parallelism.moe_layer_recompute " CONFIG "z_loss_enabled " CONFIG
                  "flex_attention_mask " CONFIG "_use_qkv_packed=true " MOE "layers=[-1]",
    .refused = CONFIG "is_starcoder2_config " CONFIG "is_mamba_config",
    .translate = translate,
};
