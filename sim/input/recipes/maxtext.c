/* MaxText's YAML, with the defaults of its base.yml. */
#include <inttypes.h>
#include <math.h>

#include "input/recipes/recipe.h"

enum { MAX_BASES = 8, NODE_DEVICES = 8 };

#define AXIS(name)                                                                                 \
    {THEIRS("ici_" name "_parallelism", COUNT, NULL)},                                             \
    {                                                                                              \
        THEIRS("dcn_" name "_parallelism", COUNT, NULL)                                            \
    }
#define SAVED(name) THEIRS(name, WORD, NULL)
#define SHAPE(name, type, key) THEIRS(name, type, "model." key)
#define DOTS "input,q,k,v,out,mlp_in,mlp_out"
#define LORA .needs = "lora.enable_lora"

/* A later row overrides an earlier one. */
static const SimTheirKey keys[] = {
    {THEIRS("base_config", WORD, NULL)},
    {THEIRS("model_name", WORD, NULL)},
    {THEIRS("override_model_config", FLAG, NULL)},
    {THEIRS("hardware", WORD, "platform"), "tpu= gpu= gpu_multiprocess= cpu=!"},
    {SHAPE("base_num_decoder_layers", COUNT, "layers")},
    {SHAPE("base_emb_dim", COUNT, "hidden")},
    {SHAPE("base_num_query_heads", COUNT, "heads")},
    {SHAPE("base_num_kv_heads", COUNT, "kv_heads")},
    {SHAPE("head_dim", COUNT, "head_dim")},
    {SHAPE("base_mlp_dim", COUNT, "ffn")},
    {SHAPE("vocab_size", COUNT, "vocab")},
    {SHAPE("mlp_activations", WORD, "gated"), "*,*=true *=false"},
    {SHAPE("logits_via_embedding", FLAG, "tied_embeddings")},
    {SHAPE("use_qk_norm", FLAG, "qk_norm"), "true=true"},
    {SHAPE("attention_bias", FLAG, "qkv_bias"), "true=true"},
    {SHAPE("attention_sink", FLAG, "attention_sinks"), "true=true"},
    {SHAPE("mlp_bias", FLAG, "mlp_bias"), "true=true"},
    {SHAPE("sliding_window_size", COUNT, "sliding_window"), "0="},
    {SHAPE("num_experts", COUNT, "experts"), "1="},
    {SHAPE("num_experts_per_tok", COUNT, "top_k"), ""},
    {SHAPE("base_moe_mlp_dim", COUNT, "expert_ffn"), "-*="},
    {THEIRS("mtp_num_layers", COUNT, NULL)},
    {THEIRS("capacity_factor", NUMBER, NULL)},

    {THEIRS("max_target_length", COUNT, "seq")},
    {THEIRS("per_device_batch_size", NUMBER, NULL)},
    {THEIRS("gradient_accumulation_steps", COUNT, "gradient_accumulation_steps"), ""},
    {THEIRS("dtype", WORD, "precision"), SIM_TORCH_DTYPES},
    {THEIRS("quantization", WORD, "precision"),
     "none= te_mxfp8=mxfp8 te_nvfp4*=nvfp4 *fp8*=fp8 *=~fp8"},
    {THEIRS("weight_dtype", WORD, "master_weights"), "float32= bfloat16=false"},
    {THEIRS("opt_type", WORD, "optimizer"), "adamw=adamw adam_pax=adam sgd=sgd muon=muon"},
    {THEIRS("gradient_clipping_threshold", NUMBER, "habits.clips_gradients"), "0=false *="},
    {THEIRS("attention", WORD, "kernels.attention"),
     "autoselected= flash= cudnn_flash_*= dot_product=unfused *=~vendor"},
    {THEIRS("num_vocab_tiling", COUNT, "loss_chunks"), "1="},
    {THEIRS("optimizer_memory_host_offload", FLAG, "offload_optimizer.device"), "true=~cpu"},
    {THEIRS("use_dpo", FLAG, "objective"), "true=dpo"},
    {THEIRS("lora.enable_lora", FLAG, NULL)},
    {THEIRS("lora.lora_rank", COUNT, "lora.rank"), "0=", LORA},
    {THEIRS("lora.lora_weight_qtype", WORD, "quantization"), "nf4=nf4 int8=int8 *=~nf4", LORA},

    {THEIRS("remat_policy", WORD, "recompute"), "full=full none=none *="},
    {THEIRS("remat_policy", WORD, "recompute.keep"),
     "save_qkv_proj=[input,q,k,v] save_out_proj=[input,out] save_dot_except_mlp=[input,q,k,v,out] "
     "save_dot_except_mlpwi=[input,q,k,v,out,mlp_out] "
     "save_dot_with_context_except_mlp=[input,q,k,v,attention,out] "
     "minimal=[" DOTS "] minimal_with_quantization=[" DOTS "] "
     "minimal_with_context*=[" DOTS ",attention] minimal_flash=[" DOTS ",attention] "
     "full= none= custom= qkv_proj_offloaded= minimal_offloaded="},
    {THEIRS("remat_policy", WORD, "recompute.offload"),
     "qkv_proj_offloaded=[q,k,v] minimal_offloaded=[q,k,v,out,mlp_in,mlp_out] *="},
    {SAVED("decoder_layer_input")},
    {SAVED("query_proj")},
    {SAVED("key_proj")},
    {SAVED("value_proj")},
    {SAVED("qkv_proj")},
    {SAVED("context")},
    {SAVED("out_proj")},
    {SAVED("mlpwi")},
    {SAVED("mlpwi_0")},
    {SAVED("mlpwi_1")},
    {SAVED("mlpwo")},
    {SAVED("moe_mlpwi_0")},
    {SAVED("moe_mlpwi_1")},
    {SAVED("moe_mlpwo")},

    AXIS("data"),
    AXIS("fsdp"),
    AXIS("fsdp_transpose"),
    AXIS("expert"),
    AXIS("tensor"),
    AXIS("tensor_sequence"),
    AXIS("tensor_transpose"),
    AXIS("sequence"),
    AXIS("context"),
    AXIS("pipeline"),
    {THEIRS("num_slices", COUNT, NULL)},
    {THEIRS("num_pipeline_microbatches", COUNT, NULL)},
    {THEIRS("num_layers_per_pipeline_stage", COUNT, NULL)},
    {THEIRS("context_parallel_strategy", WORD, NULL)},
    {0},
};

static const SimEditRule edits[] = {
    {"parallel.shard", "null", .theirs = "dcn_fsdp_parallelism=-1 dcn_data_parallelism=1"},
    {"micro_batch", "*", "per_device_batch_size=%", "ici_tensor_parallelism=|1"},
    {"gradient_accumulation_steps", "*", .theirs = "gradient_accumulation_steps=%"},
    {0},
};

static const char no_effect[] =
    "default_prompt return_log_prob freeze_*_encoder_params audio_* run_name steps *checkpoint* "
    "load_*_path base_output_directory jax_* log_* *metrics* *wandb* *tensorboard* *goodput* "
    "*profiler* profile_* dump_* tokenize* dataset_* eval_* hf_* grain_* train_* *chat_template* "
    "add_?os use_truncation packing max_segments_per_seq num_epoch reuse_example_batch "
    "*learning_rate* lr_schedule_type wsd_* warmup_* adam_* muon_* *_seed enable_data_shuffling "
    "enable_dropout use_iota_embed scan_* param_scan_axis *rope_* *max_position_embeddings "
    "beta_fast beta_slow mscale normaliz* mlp_activations_limit routed_* load_balance_loss_weight "
    "norm_topk_prob *sa_block_* sa_*_layout w?_tile_* tile_* allow_split_physical_axes "
    "sharding_tolerance shardy use_sft sft_* dpo_* dpo.* use_tunix_gradient_accumulation "
    "max_prefill_predict_length prompt decode_* lora.lora_* context_parallel_load_balance "
    "inhomogeneous_layer_cycle_interval megablox compile_topology*";

static const char unmodelled[] =
    "decoder_block=llama2|default|mistral|mixtral|qwen3|qwen3_moe global_parameter_scale=1 "
    "shared_experts first_num_dense_layers attention_type=global sparse_matmul=true dropout_rate "
    "logits_dot_in_fp32 activations_in_float32 matmul_precision=default mu_dtype "
    "grad_dtype=float32 parameter_memory_host_offload shard_optimizer_over_data use_multimodal "
    "use_audio use_te_grouped_gemm use_ring_of_experts enable_rampup_batch_size "
    "trainable_parameters_mask lora.lora_module_path pipeline_fsdp_ag_once "
    "pipeline_delay_activation_forwarding num_pipeline_repeats=-1 fused_qkv fused_mlp "
    "logical_axis_rules mesh_axes data_sharding custom_mesh* ?c?_*_parallelism=1 enable_diloco "
    "*_logits_soft_cap";

static gboolean is_shape(const char *name)
{
    const SimTheirKey *key = sim_format_find(&sim_format_maxtext, name);
    return key != NULL && key->ours != NULL && sim_key_is_within(key->ours, "model");
}

/* base.yml has some 900 keys. Of it, only the modelled ones are read, and as defaults. */
static void add_base(SimReader *reader, const cJSON *root, const char *path)
{
    g_autofree char *file = g_path_get_basename(path);
    gboolean is_root = g_str_equal(file, "base.yml");
    g_autoptr(SimSettings) base = sim_settings_new(path);
    sim_settings_put(base, "", root, path);
    for (guint i = 0; i < base->entries->len; i++) {
        const SimSetting *setting = base->entries->pdata[i];
        if (is_root && sim_format_find(reader->format, setting->key) != NULL)
            sim_settings_put_default(reader->theirs, setting->key, setting->value, path);
        else if (!is_root && sim_their(reader, setting->key) == NULL)
            sim_settings_put(reader->theirs, setting->key, setting->value, path);
    }
}

static void follow_bases(SimReader *reader)
{
    for (guint depth = 0; sim_their(reader, "base_config") != NULL; depth++) {
        g_autofree char *path = NULL;
        g_autoptr(cJSON) root = sim_recipe_load_named(reader, "base_config", &path);
        if (depth == MAX_BASES)
            sim_reader_refuse(reader, "base_config", "over the limit of 8 files; name no circle");
        else if (path == NULL && !sim_their_holds(reader, "base_config=*base.yml"))
            sim_reader_refuse(reader, "base_config",
                              "%s is not here; put it beside this file, or remove the key",
                              sim_their_word(reader, "base_config", "the file"));
        sim_settings_remove(reader->theirs, "base_config");
        if (root != NULL && path != NULL)
            add_base(reader, root, path);
    }
}

/* The file of a named model overrides the shape in the config. */
static void read_model(SimReader *reader)
{
    if (!sim_their_holds(reader, "model_name=default"))
        sim_reader_read_model(reader, "model_name", NULL);
    gboolean is_named = !sim_their_holds(reader, "model_name=default") ||
                        sim_settings_get(reader->ours, "model.name") != NULL;
    for (const SimTheirKey *key = keys; is_named && key->name != NULL; key++) {
        gboolean is_given = sim_their_is_given(reader, key->name);
        if (!is_shape(key->name) || (is_given && sim_their_flag(reader, "override_model_config")))
            continue;
        if (is_given)
            sim_reader_warn(
                reader, key->name,
                "gives way to the model that is named, unless override_model_config is set");
        sim_settings_remove(reader->theirs, key->name);
    }
}

static void read_experts(SimReader *reader)
{
    static const SimTheirKey rows[] = {
        {SHAPE("num_experts_per_tok", COUNT, "top_k")},
        {SHAPE("capacity_factor", COUNT, "capacity_factor"), "-*="},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rows) && sim_our_count(reader, "model.experts") > 0; i++)
        sim_format_map_key(reader, &rows[i]);
}

static void read_custom_policy(SimReader *reader, const char *place, const char *key)
{
    static const char *const tensors[][2] = {
        {"input", "decoder_layer_input"}, {"q", "query_proj qkv_proj"},
        {"k", "key_proj qkv_proj"},       {"v", "value_proj qkv_proj"},
        {"attention", "context"},         {"out", "out_proj"},
        {"mlp_in", "mlpwi* moe_mlpwi*"},  {"mlp_out", "mlpwo moe_mlpwo"},
    };
    g_autoptr(cJSON) list = cJSON_CreateArray();
    for (gsize i = 0; i < G_N_ELEMENTS(tensors); i++) {
        gboolean is_there = FALSE;
        for (const SimTheirKey *row = keys; row->name != NULL; row++)
            is_there |= sim_list_has(tensors[i][1], row->name) &&
                        g_str_equal(sim_their_spelling(reader, row->name), place);
        if (is_there)
            cJSON_AddItemToArray(list, cJSON_CreateString(tensors[i][0]));
    }
    if (list->child != NULL)
        sim_reader_put_value(reader, "remat_policy", key, list);
}

/* The product of the sizes of the axes that match @patterns, in a mesh of @n_slices slices. One
 * axis of ici and one of dcn may be -1, and takes what the others leave. */
static gint64 count_axes(const SimReader *reader, const char *patterns, gint64 n_devices,
                         gint64 n_slices)
{
    double product = 1;
    for (int is_dcn = 0; is_dcn < 2; is_dcn++) {
        double left = is_dcn ? (double)n_slices : (double)n_devices / (double)n_slices;
        gboolean takes_rest = FALSE;
        for (const SimTheirKey *key = keys; key->name != NULL; key++) {
            if (!g_str_has_prefix(key->name, is_dcn ? "dcn_" : "ici_"))
                continue;
            double size = sim_their_number(reader, key->name, 1);
            gboolean is_wanted = sim_list_has(patterns, key->name + 4);
            takes_rest |= size < 1 && is_wanted;
            left /= MAX(size, 1);
            product *= is_wanted ? MAX(size, 1) : 1;
        }
        product *= takes_rest ? MAX(floor(left), 1) : 1;
    }
    return (gint64)MIN(product, G_MAXINT);
}

static gboolean is_fixed(const SimReader *reader, const char *prefix)
{
    for (const SimTheirKey *key = keys; key->name != NULL; key++) {
        if (g_str_has_prefix(key->name, prefix) && sim_their_count(reader, key->name, 1) < 1)
            return FALSE;
    }
    return TRUE;
}

/* The product of the sizes that are given to the axes of ici or of dcn. */
static gint64 count_fixed(const SimReader *reader, const char *prefix)
{
    double product = 1;
    for (const SimTheirKey *key = keys; key->name != NULL; key++) {
        if (g_str_has_prefix(key->name, prefix))
            product *= MAX(sim_their_number(reader, key->name, 1), 1);
    }
    return (gint64)MIN(product, G_MAXINT);
}

/* JAX takes each node of GPUs for a slice. */
static gint64 count_slices(SimReader *reader, gint64 n_devices)
{
    gint64 given =
        MAX(sim_their_count(reader, "num_slices", 0), sim_our_count(reader, "platform.slices"));
    gint64 n_local = sim_our_count(reader, "platform.node_devices");
    if (is_fixed(reader, "dcn_"))
        return count_fixed(reader, "dcn_");
    if (is_fixed(reader, "ici_"))
        return MAX(n_devices / count_fixed(reader, "ici_"), 1);
    if (given > 0 || sim_their_holds(reader, "hardware=tpu"))
        return MAX(given, count_fixed(reader, "dcn_"));
    return MAX(n_devices / (n_local > 0 ? n_local : NODE_DEVICES), 1);
}

static void put_degree(SimReader *reader, const char *name, const char *key, gint64 degree)
{
    if (degree > 1)
        sim_reader_put_count(reader, sim_their_is_given(reader, name) ? name : "", key, degree);
}

static void read_mesh(SimReader *reader)
{
    if (is_fixed(reader, "ici_") && is_fixed(reader, "dcn_"))
        sim_reader_default_count(reader, "devices",
                                 count_fixed(reader, "ici_") * count_fixed(reader, "dcn_"));
    if (sim_settings_get(reader->ours, "parallel.dp") != NULL)
        sim_reader_default_count(
            reader, "devices",
            sim_our_count(reader, "parallel.dp") *
                count_axes(reader, "tensor* context* sequence* pipeline*", 1, 1));
    sim_reader_require(reader, "devices", "the chips or GPUs, which an axis of -1 fills");
    gint64 n_devices = MAX(sim_our_count(reader, "devices"), 1);
    gint64 n_slices = count_slices(reader, n_devices);
    put_degree(reader, "ici_tensor_parallelism", "parallel.tp",
               count_axes(reader, "tensor*", n_devices, n_slices));
    put_degree(reader, "ici_context_parallelism", "parallel.cp",
               count_axes(reader, "context* sequence*", n_devices, n_slices));
    put_degree(reader, "ici_expert_parallelism", "parallel.ep",
               count_axes(reader, "expert*", n_devices, n_slices));
    put_degree(reader, "dcn_pipeline_parallelism", "parallel.pp",
               count_axes(reader, "pipeline*", n_devices, n_slices));
    gint64 n_shards = count_axes(reader, "fsdp* expert* context* sequence*", n_devices, n_slices);
    sim_reader_default(reader, "parallel.zero", n_shards > 1 ? "3" : "0");
    if (n_shards > 1 && count_axes(reader, "data*", n_devices, n_slices) > 1 &&
        sim_reader_default_count(reader, "parallel.shard", n_shards))
        sim_reader_note(
            reader, "dcn_data_parallelism",
            "weights are sharded over %" PRId64 " devices, and replicated between those", n_shards);
    if (n_slices > 1 && sim_their_holds(reader, "hardware=tpu"))
        sim_reader_default_count(reader, "platform.slices", n_slices);
    if (sim_our_count(reader, "parallel.cp") > 1)
        sim_reader_default(reader, "parallel.cp_exchange",
                           count_axes(reader, "sequence*", n_devices, n_slices) > 1 ? "all-to-all"
                           : sim_their_holds(reader, "context_parallel_strategy=ring")
                               ? "ring"
                               : "all-gather");
}

/* A circular pipeline gives each stage a layer or a few at a time. */
static gint64 read_pipeline(SimReader *reader)
{
    gint64 pp = sim_our_count(reader, "parallel.pp");
    gint64 n_layers =
        CLAMP(sim_their_count(reader, "num_layers_per_pipeline_stage", 1), 1, G_MAXINT);
    gint64 n_chunks = sim_our_count(reader, "model.layers") / (pp * n_layers);
    gint64 n_microbatches = sim_their_count(reader, "num_pipeline_microbatches", -1);
    sim_reader_default_count(reader, "parallel.chunks", MAX(n_chunks, 1));
    if (sim_reader_default(reader, "parallel.schedule", n_chunks > 1 ? "interleaved" : "gpipe") &&
        n_chunks > 1)
        sim_reader_warn(reader, "num_layers_per_pipeline_stage",
                        "the circular pipeline is not modelled; interleaved 1F1B stands in for it");
    return n_microbatches > 0 ? MIN(n_microbatches, G_MAXINT) : pp;
}

/* The batch is counted for each device, also for those that share their sequences. */
static void read_batch(SimReader *reader)
{
    const char *name = "per_device_batch_size";
    gint64 pp = sim_our_count(reader, "parallel.pp");
    gint64 n_microbatches = pp > 1 ? read_pipeline(reader) : 1;
    double size = sim_their_number(reader, name, 1) * (double)sim_our_count(reader, "parallel.tp") *
                  (double)(sim_our_count(reader, "parallel.cp") * pp) / (double)n_microbatches;
    if (size < 1 || size > G_MAXINT || fabs(size - round(size)) > 1e-3)
        sim_reader_refuse(reader, name,
                          "gives a replica micro-batches of %g sequences; make that a whole number",
                          size);
    else
        sim_reader_put_count(reader, name, "micro_batch", llround(size));
    name = "gradient_accumulation_steps";
    sim_reader_put_count(reader, name, name,
                         CLAMP(sim_their_count(reader, name, 1), 0, G_MAXINT) * n_microbatches);
}

static void translate(SimReader *reader)
{
    static const SimTheirKey mtp = {SHAPE("mtp_num_layers", COUNT, "mtp_layers"), "0="};
    read_model(reader);
    sim_format_map(reader);
    sim_format_map_key(reader, &mtp);
    read_experts(reader);
    if (sim_their_holds(reader, "remat_policy=custom")) {
        read_custom_policy(reader, "device", "recompute.keep");
        read_custom_policy(reader, "offload", "recompute.offload");
    }
    if (sim_their_flag(reader, "lora.enable_lora"))
        sim_reader_default(reader, "lora.targets", "all-linear");
    read_mesh(reader);
    read_batch(reader);
    sim_reader_put(reader, "", "framework", "xla");
    if (sim_their_holds(reader, "hardware=tpu") && !sim_settings_get(reader->ours, "platform.name"))
        sim_reader_warn(reader, "hardware",
                        "is tpu, and no platform is named; add --platform tpu-v5p");
}

const SimFormat sim_format_maxtext = {
    .name = "MaxText",
    .own_keys = "base_config per_device_batch_size ?c?_*_parallelism remat_policy base_emb_dim",
    .is_recipe = TRUE,
    .keys = keys,
    .edits = edits,
    .defaults = "model_name=default hardware=tpu per_device_batch_size=12 max_target_length=2048 "
                "gradient_accumulation_steps=1 dtype=bfloat16 opt_type=adamw remat_policy=full "
                "decoder_layer_input=device ici_fsdp_parallelism=-1 dcn_data_parallelism=-1 "
                "base_num_decoder_layers=16 base_emb_dim=2048 base_num_query_heads=16 "
                "base_num_kv_heads=16 head_dim=128 base_mlp_dim=7168 vocab_size=32000 "
                "mlp_activations=silu,linear",
    .online = "rl.*=GRPO num_generations=GRPO grpo_*=GRPO loss_algo=GRPO",
    .no_effect = no_effect,
    .unmodelled = unmodelled,
    .refused =
        "model_call_mode teacher_overrides.* student_overrides.* training_objective=causal_lm",
    .prepare = follow_bases,
    .translate = translate,
};
