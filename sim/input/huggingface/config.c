/* A config.json gives sizes; the structure and the defaults belong to its model_type, as the
 * transformers package defines them. */
#include "input/huggingface/config.h"

#include <string.h>

#include "input/huggingface/components.h"
#include "input/huggingface/towers.h"

/* The two texts are the members of JSON objects, with single quotes. */
typedef struct {
    const char *model_type;
    void (*read)(SimHfReader *reader);
    const char *shape;    /* what the family's code fixes, in our keys */
    const char *defaults; /* in its own keys */
} Family;

#define GATED "'gated': true"
#define NO_BIAS GATED ", 'qkv_bias': false, 'out_bias': false"
#define QKV_BIAS GATED ", 'qkv_bias': true, 'out_bias': false"
#define QK_NORM GATED ", 'qk_norm': true"
#define T5 "'norm': 'rms', 'bias': false, 'rotary': false"

#define WINDOW "'sliding_window': 4096"
#define QWEN WINDOW ", 'max_window_layers': 28"
#define GEMMA "'tie_word_embeddings': true, 'head_dim': 256"
#define GEMMA2 GEMMA ", " WINDOW ", 'num_key_value_heads': 4"
#define LATENTS                                                                                    \
    "'kv_lora_rank': 512, 'q_lora_rank': 1536, 'qk_nope_head_dim': 128, 'qk_rope_head_dim': 64, "  \
    "'v_head_dim': 128"
#define DEEPSEEK_V3                                                                                \
    LATENTS ", 'n_shared_experts': 1, 'first_k_dense_replace': 3, 'n_group': 8, 'topk_group': 4"
#define FUSED ", 'fused_projections': true"
#define INDEXER "'index_topk': 2048, 'index_head_dim': 128"
#define OLMO QK_NORM ", 'qk_norm_kind': 'all-heads'"
#define POST_NORMS_ONLY ", 'pre_norms': false, 'post_norms': true"
#define STATE_SPACE GATED ", 'rotary': false"
#define DELTA_NET QK_NORM ", 'attention_gate': true"
#define QWEN3_NEXT "'head_dim': 256, 'linear_num_key_heads': 16, 'linear_num_value_heads': 32"
#define QWEN3_NEXT_MOE                                                                             \
    QWEN3_NEXT ", 'num_key_value_heads': 2, 'moe_intermediate_size': 512, "                        \
               "'shared_expert_intermediate_size': 512"
#define BERT                                                                                       \
    "'tie_word_embeddings': true, 'type_vocab_size': 2, 'hidden_dropout_prob': 0.1, "              \
    "'max_position_embeddings': 512"
#define T5_DEFAULTS "'d_kv': 64, 'relative_attention_num_buckets': 32, 'dropout_rate': 0.1"

static const Family families[] = {
    {"llama", sim_hf_read_llama, GATED, ""},
    {"mistral", sim_hf_read_decoder, NO_BIAS, WINDOW ", 'num_key_value_heads': 8"},
    {"smollm3", sim_hf_read_llama, GATED, "'tie_word_embeddings': true, 'num_key_value_heads': 4"},
    {"phi3", sim_hf_read_decoder, NO_BIAS FUSED, ""},
    {"qwen2", sim_hf_read_qwen, QKV_BIAS, QWEN},
    {"qwen3", sim_hf_read_qwen, QK_NORM, QWEN ", 'head_dim': 128"},
    {"gemma", sim_hf_read_decoder, GATED, GEMMA ", 'num_key_value_heads': 16"},
    {"gemma2", sim_hf_read_decoder, GATED ", 'post_norms': true",
     GEMMA2 ", 'sliding_window_pattern': 2, 'attn_logit_softcapping': 50, "
            "'final_logit_softcapping': 30"},
    /* A text_config leaves out every size that equals its default. */
    {"gemma3_text", sim_hf_read_decoder, QK_NORM ", 'post_norms': true",
     GEMMA2 ", 'sliding_window_pattern': 6, 'vocab_size': 262208, 'hidden_size': 2304, "
            "'intermediate_size': 9216, 'num_hidden_layers': 26, 'num_attention_heads': 8"},
    {"gpt2", sim_hf_read_gpt2, "'gated': false" FUSED,
     "'tie_word_embeddings': true, 'n_positions': 1024, 'attn_pdrop': 0.1"},
    {"mixtral", sim_hf_read_mixtral, NO_BIAS, "'num_key_value_heads': 8"},
    {"gpt_oss", sim_hf_read_mixtral,
     GATED ", 'mlp_bias': true, 'router_bias': true, 'attention_sinks': true",
     "'num_key_value_heads': 8, 'head_dim': 64, 'attention_bias': true, 'sliding_window': 128, "
     "'sliding_window_pattern': 2"},
    {"qwen2_moe", sim_hf_read_qwen2_moe, QKV_BIAS ", 'shared_expert_gate': true",
     QWEN ", 'num_key_value_heads': 16, 'shared_expert_intermediate_size': 5632"},
    {"qwen3_moe", sim_hf_read_qwen3_moe, QK_NORM, WINDOW ", 'num_key_value_heads': 4"},
    {"deepseek_v2", sim_hf_read_deepseek, NO_BIAS,
     LATENTS ", 'n_shared_experts': 2, 'topk_method': 'greedy'"},
    {"deepseek_v3", sim_hf_read_deepseek, NO_BIAS, DEEPSEEK_V3},
    {"kimi_k2", sim_hf_read_deepseek, NO_BIAS, DEEPSEEK_V3},
    {"deepseek_v32", sim_hf_read_sparse_deepseek, NO_BIAS,
     DEEPSEEK_V3 ", " INDEXER ", 'index_n_heads': 64"},
    {"glm_moe_dsa", sim_hf_read_sparse_deepseek, NO_BIAS,
     INDEXER
     ", 'index_n_heads': 32, 'kv_lora_rank': 512, 'q_lora_rank': 2048, 'qk_nope_head_dim': 192, "
     "'qk_rope_head_dim': 64, 'v_head_dim': 256, 'n_shared_experts': 1, 'first_k_dense_replace': "
     "3"},
    {"deepseek_v4", sim_hf_read_deepseek_v4, GATED ", 'rotary': false", "'hc_mult': 4"},
    {"glm4_moe", sim_hf_read_glm4_moe, NO_BIAS,
     "'num_key_value_heads': 8, 'n_shared_experts': 1, 'first_k_dense_replace': 1"},
    {"glm4_moe_lite", sim_hf_read_deepseek, NO_BIAS,
     "'kv_lora_rank': 512, 'q_lora_rank': 768, 'qk_nope_head_dim': 192, 'qk_rope_head_dim': 64, "
     "'v_head_dim': 256, 'n_shared_experts': 1, 'first_k_dense_replace': 1"},
    {"minimax_m2", sim_hf_read_mixtral, OLMO ", 'qkv_bias': false, 'out_bias': false",
     "'num_key_value_heads': 8, 'head_dim': 128"},
    {"mimo", sim_hf_read_qwen, QKV_BIAS, QWEN},
    {"mimo_v2_flash", sim_hf_read_mimo_v2, NO_BIAS,
     "'num_key_value_heads': 4, 'head_dim': 192, 'v_head_dim': 128, 'sliding_window': 128"},
    {"olmo2", sim_hf_read_decoder, OLMO POST_NORMS_ONLY, ""},
    {"olmo3", sim_hf_read_decoder, OLMO POST_NORMS_ONLY, WINDOW ", 'sliding_window_pattern': 4"},
    {"olmoe", sim_hf_read_mixtral, OLMO, ""},
    {"bloom", sim_hf_read_bloom, "'gated': false, 'alibi': true, 'embedding_norm': true" FUSED,
     "'tie_word_embeddings': true"},
    {"mpt", sim_hf_read_mpt, "'gated': false, 'alibi': true, 'bias': false, 'norm': 'rms'" FUSED,
     "'tie_word_embeddings': true"},
    {"llama4_text", sim_hf_read_llama4, GATED,
     "'num_key_value_heads': 8, 'head_dim': 128, 'use_qk_norm': true, 'attention_chunk_size': "
     "8192, "
     "'intermediate_size_mlp': 16384"},
    {"gemma4_text", sim_hf_read_gemma4, QK_NORM ", 'post_norms': true, 'value_norm': true",
     GEMMA ", 'num_key_value_heads': 4, 'sliding_window': 512, 'hidden_size_per_layer_input': 256"},
    {"nemotron-nas", sim_hf_read_nemotron_nas, GATED, ""},
    {"qwen2_vl_text", sim_hf_read_qwen, QKV_BIAS,
     WINDOW ", 'max_window_layers': 80, 'num_key_value_heads': 8"},
    {"qwen2_5_vl_text", sim_hf_read_qwen, QKV_BIAS,
     WINDOW ", 'max_window_layers': 80, 'num_key_value_heads': 8"},
    {"qwen3_vl_text", sim_hf_read_qwen, QK_NORM, "'head_dim': 128, 'num_key_value_heads': 32"},
    {"qwen3_vl_moe_text", sim_hf_read_qwen3_moe, QK_NORM, "'num_key_value_heads': 16"},
    {"mamba", sim_hf_read_mamba, STATE_SPACE, "'tie_word_embeddings': true"},
    {"mamba2", sim_hf_read_mamba2, STATE_SPACE, "'num_heads': 128"},
    {"mamba_ssm", sim_hf_read_mamba_ssm, STATE_SPACE, "'tie_embeddings': true"},
    {"jamba", sim_hf_read_jamba, NO_BIAS ", 'rotary': false, 'mamba': {'norms': true}",
     "'num_key_value_heads': 8, 'num_experts': 16, 'num_experts_per_tok': 2, 'attn_layer_period': "
     "8, "
     "'attn_layer_offset': 4, 'expert_layer_period': 2, 'expert_layer_offset': 1"},
    {"nemotron_h", sim_hf_read_nemotron_h,
     "'gated': false, 'norm': 'rms', 'bias': false, 'qkv_bias': false, 'out_bias': false",
     "'num_key_value_heads': 8, 'head_dim': 128, 'mamba_num_heads': 128, 'chunk_size': 128, "
     "'mtp_hybrid_override_pattern': '*E'"},
    {"granitemoehybrid", sim_hf_read_granite_hybrid, GATED,
     "'num_local_experts': 8, 'num_experts_per_tok': 2, 'shared_intermediate_size': 1024, "
     "'mamba_n_heads': 128, 'mamba_n_groups': 1, 'mamba_d_state': 256"},
    {"qwen3_next", sim_hf_read_qwen3_next, DELTA_NET,
     QWEN3_NEXT_MOE ", 'num_experts': 512, 'num_experts_per_tok': 10"},
    {"qwen3_5_moe_text", sim_hf_read_qwen3_next, DELTA_NET,
     QWEN3_NEXT_MOE ", 'num_experts': 256, 'num_experts_per_tok': 8"},
    {"qwen3_5_text", sim_hf_read_qwen3_next, DELTA_NET, QWEN3_NEXT ", 'num_key_value_heads': 4"},
    {"kimi_linear", sim_hf_read_kimi_linear, NO_BIAS ", 'rotary': false",
     "'kv_lora_rank': 512, 'qk_nope_head_dim': 128, 'qk_rope_head_dim': 64, 'v_head_dim': 128, "
     "'n_shared_experts': 1, 'first_k_dense_replace': 1, 'linear_num_heads': 32, "
     "'linear_head_dim': 128"},
    {"minimax", sim_hf_read_minimax, NO_BIAS, "'num_key_value_heads': 8"},
    {"t5", sim_hf_read_t5, T5, T5_DEFAULTS ", 'tie_word_embeddings': true"},
    {"mt5", sim_hf_read_t5, T5, T5_DEFAULTS ", 'feed_forward_proj': 'gated-gelu'"},
    {"bert", sim_hf_read_bert, "", BERT},
    {"roberta", sim_hf_read_bert, "", BERT},
    {"xlm-roberta", sim_hf_read_bert, "", BERT},
    {"vit", sim_hf_read_vit, "", "'image_size': 224, 'patch_size': 16"},
    {"whisper", sim_hf_read_whisper, "",
     "'tie_word_embeddings': true, 'max_target_positions': 448"},
};

/* Keys that ask for something unless they are null, false or 0. */
static const struct {
    const char *key, *consequence;
} unmodelled[] = {
    {"attn_logit_softcapping", "attention is timed without the cap"},
    {"final_logit_softcapping", "the loss is timed without the cap"},
    {"quantization_config", "every weight is held and trained in the job's precision"},
    {"add_cross_attention", "the layers have self-attention only"},
    {"use_bidirectional_attention", "attention is causal"},
    {"vision_config", "only the text model is counted"},
    {"mm_vision_tower", "only the text model is counted"},
    {"audio_config", "only the text model is counted"},
    {"router_jitter_noise", "the router's input gets no noise"},
};

/* mamba_ssm saves no model_type. Its ssm_cfg names the layer. */
static gboolean is_mamba_ssm(const cJSON *root)
{
    return cJSON_HasObjectItem(root, "ssm_cfg") && !cJSON_HasObjectItem(root, "model_type");
}

gboolean sim_is_huggingface_config(const cJSON *root)
{
    return is_mamba_ssm(root) || cJSON_HasObjectItem(root, "model_type") ||
           cJSON_HasObjectItem(root, "architectures") || cJSON_HasObjectItem(root, "_class_name") ||
           cJSON_HasObjectItem(root, "peft_type");
}

/* A multimodal file keeps its language model in text_config, whose keys then win. */
static cJSON *flatten(const cJSON *file)
{
    cJSON *config = cJSON_Duplicate(file, TRUE);
    const cJSON *text_config = sim_json_member(file, "text_config");
    if (cJSON_IsObject(text_config))
        sim_hf_overlay(config, text_config);
    sim_hf_add_text_defaults(config, file);
    if (is_mamba_ssm(config))
        cJSON_AddStringToObject(config, "model_type", "mamba_ssm");
    return config;
}

/* The language model of the type NAME is NAME_text. */
static const Family *find_family(const char *type, const char *origin, GError **error)
{
    g_autoptr(GString) known = g_string_new("");
    g_autofree char *text_type = g_strconcat(type != NULL ? type : "", "_text", NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++) {
        if (type != NULL && (g_ascii_strcasecmp(type, families[i].model_type) == 0 ||
                             g_ascii_strcasecmp(text_type, families[i].model_type) == 0))
            return &families[i];
        g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", families[i].model_type);
    }
    (void)sim_refuse(error,
                     "%s: model_type: %s is not one that can be read (%s); if the model is a "
                     "transformer, give its shape under \"model\"",
                     origin, type != NULL ? type : "absent, which", known->str);
    return NULL;
}

static void check_experts_are_read(SimHfReader *reader)
{
    static const char *const keys[] = {"num_local_experts", "num_experts", "n_routed_experts"};
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (sim_hf_number(reader, keys[i], 0) > 1 && !cJSON_HasObjectItem(reader->model, "experts"))
            sim_hf_refuse(reader,
                          "%s: a %s model has no experts; remove the key, and set "
                          "model.experts and model.top_k to add some",
                          keys[i], sim_json_text(reader->config, "model_type"));
    }
}

/* transformers leaves these modules out, and so do we unless our own keys ask for them. */
static void read_mtp(SimHfReader *reader)
{
    static const char *const keys[] = {"num_nextn_predict_layers", "mtp_num_hidden_layers",
                                       "num_mtp_modules"};
    sim_hf_copy(reader, "mtp_layers", "mtp_layers");
    sim_hf_copy(reader, "mtp_shared", "mtp_shared");
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        if (sim_hf_number(reader, keys[i], 0) > 0 &&
            !cJSON_HasObjectItem(reader->model, "mtp_layers"))
            sim_note(reader->notes,
                     "%s: %s is not read: only model.mtp_layers adds multi-token prediction",
                     reader->origin, keys[i]);
    }
}

static void note_unmodelled(SimHfReader *reader)
{
    for (gsize i = 0; i < G_N_ELEMENTS(unmodelled); i++) {
        const char *key = unmodelled[i].key;
        const cJSON *value = sim_hf_member(reader, key);
        if (cJSON_IsTrue(value) || cJSON_IsObject(value) ||
            (cJSON_IsString(value) && g_str_has_suffix(key, "_tower")) ||
            sim_hf_number(reader, key, 0) != 0)
            sim_warn(reader->notes, "%s: %s is not modelled: %s", reader->origin, key,
                     unmodelled[i].consequence);
    }
    const char *name = sim_hf_architecture(reader);
    if (name != NULL && !cJSON_HasObjectItem(reader->model, "encoder") &&
        !g_str_has_suffix(name, "ForCausalLM") &&
        !g_str_has_suffix(name, "ForConditionalGeneration") && strstr(name, "LMHead") == NULL &&
        !g_str_has_suffix(name, "T5EncoderModel"))
        sim_warn(reader->notes, "%s: architectures: %s is simulated with a language-model head",
                 reader->origin, name);
}

/* A config has many keys that do not matter here, so only near misses of absent ones are noted. */
static void note_misspellings(SimHfReader *reader, const cJSON *given)
{
    for (const cJSON *member = given->child; member != NULL; member = member->next) {
        if (g_ptr_array_find_with_equal_func(reader->sought, member->string, g_str_equal, NULL))
            continue;
        for (guint i = 0; i < reader->sought->len; i++) {
            const char *key = reader->sought->pdata[i];
            if (sim_is_misspelling(member->string, key) && sim_json_member(given, key) == NULL)
                sim_warn(reader->notes,
                         "%s: %s: not a known key, so it is left out; did you mean %s?",
                         reader->origin, member->string, key);
        }
    }
}

static void check_signs(SimHfReader *reader)
{
    for (guint i = 0; i < reader->sought->len; i++) {
        const char *key = reader->sought->pdata[i];
        double number = sim_json_as_number(sim_json_member(reader->config, key));
        if (number < 0)
            sim_hf_refuse(reader, "%s: %g is not valid; give a number that is not negative", key,
                          number);
    }
}

cJSON *sim_huggingface_to_model(const cJSON *file, const char *origin, GPtrArray *notes,
                                GError **error)
{
    if (cJSON_HasObjectItem(file, "peft_type")) {
        (void)sim_refuse(error,
                         "%s: peft_type: an adapter is not a model; name it as a FILE, and its "
                         "base as the model",
                         origin);
        return NULL;
    }
    if (sim_json_text(file, "model_type") == NULL && cJSON_HasObjectItem(file, "_class_name"))
        return sim_denoiser_to_model(file, origin, error);
    g_autoptr(cJSON) given = flatten(file);
    const Family *family = find_family(sim_json_text(given, "model_type"), origin, error);
    if (family == NULL)
        return NULL;
    g_autoptr(cJSON) config = sim_hf_parse_members(family->defaults);
    sim_hf_overlay(config, given);

    g_autoptr(cJSON) model = sim_hf_parse_members(family->shape);
    g_autoptr(GPtrArray) sought = g_ptr_array_new();
    SimHfReader reader = {config, model, origin, notes, .sought = sought};
    family->read(&reader);
    read_mtp(&reader);
    sim_hf_read_tower(&reader, file);
    check_experts_are_read(&reader);
    check_signs(&reader);
    note_unmodelled(&reader);
    note_misspellings(&reader, given);
    if (reader.error == NULL)
        return g_steal_pointer(&model);
    g_propagate_error(error, reader.error);
    return NULL;
}
