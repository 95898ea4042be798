/* A config.json gives sizes; the structure and the defaults belong to its model_type, as the
 * transformers package defines them. */
#include "input/huggingface.h"

#include "core/error.h"

typedef struct {
    const char *model_type;
    const char *shape; /* what the family's code fixes, and its defaults */
    gboolean reads_attention_bias, window_is_opt_in;
} Family;

#define GEMMA "\"gated\": true, \"tied_embeddings\": true, \"head_dim\": 256"
#define GEMMA2 GEMMA ", \"post_norms\": true, \"kv_heads\": 4, \"sliding_window\": 4096"

static const Family families[] = {
    {"llama", "{\"gated\": true}", .reads_attention_bias = TRUE},
    {"mistral", .shape = "{\"gated\": true, \"kv_heads\": 8, \"sliding_window\": 4096}"},
    {"phi3", .shape = "{\"gated\": true}"},
    {"qwen2", "{\"gated\": true, \"qkv_bias\": true}", .window_is_opt_in = TRUE},
    {"qwen3", "{\"gated\": true, \"qk_norm\": true, \"head_dim\": 128}", TRUE, TRUE},
    {"gemma", "{" GEMMA "}", .reads_attention_bias = TRUE},
    {"gemma2", "{" GEMMA2 ", \"sliding_layer_fraction\": 0.5}", .reads_attention_bias = TRUE},
    {"gemma3_text", "{" GEMMA2 ", \"qk_norm\": true, \"sliding_layer_fraction\": 0.8333333333}",
     .reads_attention_bias = TRUE},
    {"gpt2", .shape = "{\"gated\": false, \"tied_embeddings\": true, \"dropout\": true}"},
};

typedef struct {
    const char *ours, *theirs, *gpt2_name;
    gboolean is_required;
} Renaming;

static const Renaming renamings[] = {
    {"layers", "num_hidden_layers", "n_layer", TRUE},
    {"hidden", "hidden_size", "n_embd", TRUE},
    {"heads", "num_attention_heads", "n_head", TRUE},
    {"vocab", "vocab_size", NULL, TRUE},
    {"ffn", "intermediate_size", "n_inner", TRUE},
    {"kv_heads", "num_key_value_heads", NULL, FALSE},
    {"head_dim", "head_dim", NULL, FALSE},
    {"tied_embeddings", "tie_word_embeddings", NULL, FALSE},
    {"learned_positions", "n_positions", NULL, FALSE},
    {"mlp_bias", "mlp_bias", NULL, FALSE},
    {"sliding_window", "sliding_window", NULL, FALSE},
};

gboolean sim_is_huggingface_config(const cJSON *root)
{
    return cJSON_HasObjectItem(root, "model_type") || cJSON_HasObjectItem(root, "architectures") ||
           cJSON_HasObjectItem(root, "_class_name");
}

/* Takes over @value. A null removes the key. */
static void set(cJSON *model, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(model, key);
    if (cJSON_IsNull(value))
        cJSON_Delete(value);
    else
        cJSON_AddItemToObject(model, key, value);
}

static double number_or(const cJSON *config, const char *key, double fallback)
{
    const cJSON *value = sim_json_member(config, key);
    return cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

static const Family *find_family(const cJSON *config, const char *origin, GError **error)
{
    static const char *const expert_keys[] = {"num_local_experts", "num_experts",
                                              "n_routed_experts"};
    for (gsize i = 0; i < G_N_ELEMENTS(expert_keys); i++) {
        if (number_or(config, expert_keys[i], 0) > 1) {
            (void)sim_refuse(error,
                             "%s: %s: mixtures of experts are not modelled; use a dense model",
                             origin, expert_keys[i]);
            return NULL;
        }
    }
    const char *type = cJSON_GetStringValue(sim_json_member(config, "model_type"));
    g_autoptr(GString) known = g_string_new("");
    for (gsize i = 0; i < G_N_ELEMENTS(families); i++) {
        if (g_strcmp0(type, families[i].model_type) == 0)
            return &families[i];
        g_string_append_printf(known, "%s%s", i > 0 ? ", " : "", families[i].model_type);
    }
    (void)sim_refuse(
        error,
        "%s: model_type: %s is not one that can be read (%s); if the model is a decoder "
        "transformer, give its shape under \"model\"",
        origin, type != NULL ? type : "absent, which", known->str);
    return NULL;
}

static gboolean copy_sizes(cJSON *model, const cJSON *config, const char *origin, GError **error)
{
    for (gsize i = 0; i < G_N_ELEMENTS(renamings); i++) {
        const Renaming *renaming = &renamings[i];
        const cJSON *value = sim_json_member(config, renaming->theirs);
        if (value == NULL && renaming->gpt2_name != NULL)
            value = sim_json_member(config, renaming->gpt2_name);
        if (value != NULL)
            set(model, renaming->ours, cJSON_Duplicate(value, TRUE));
        if (!renaming->is_required || cJSON_HasObjectItem(model, renaming->ours))
            continue;

        if (!g_str_equal(renaming->ours, "ffn") || cJSON_IsTrue(sim_json_member(model, "gated")))
            return sim_refuse(error, "%s: %s: missing; add it", origin, renaming->theirs);
        set(model, "ffn", cJSON_CreateNumber(4 * number_or(model, "hidden", 0)));
    }
    return TRUE;
}

/* The share of layers with a sliding window, or a negative number if the file does not say. */
static double sliding_fraction(const cJSON *config, const Family *family, double n_layers)
{
    const cJSON *types = sim_json_member(config, "layer_types");
    if (cJSON_GetArraySize(types) > 0) {
        double n_sliding = 0;
        for (const cJSON *type = types->child; type != NULL; type = type->next)
            n_sliding += g_strcmp0(cJSON_GetStringValue(type), "sliding_attention") == 0;
        return n_sliding / cJSON_GetArraySize(types);
    }
    if (family->window_is_opt_in)
        return MAX(0, 1 - number_or(config, "max_window_layers", 28) / n_layers);
    double period = number_or(config, "sliding_window_pattern", 0);
    return period >= 1 ? 1 - 1 / period : -1;
}

static void copy_features(cJSON *model, const cJSON *config, const Family *family)
{
    const cJSON *bias = sim_json_member(config, "attention_bias");
    if (family->reads_attention_bias && bias != NULL) {
        set(model, "qkv_bias", cJSON_Duplicate(bias, TRUE));
        set(model, "out_bias", cJSON_Duplicate(bias, TRUE));
    }
    double dropout = number_or(config, "attention_dropout", number_or(config, "attn_pdrop", -1));
    if (dropout >= 0)
        set(model, "dropout", cJSON_CreateBool(dropout > 0));

    if (family->window_is_opt_in && !cJSON_IsTrue(sim_json_member(config, "use_sliding_window")))
        set(model, "sliding_window", cJSON_CreateNull());
    double fraction = sliding_fraction(config, family, number_or(model, "layers", 1));
    if (fraction >= 0 && cJSON_HasObjectItem(model, "sliding_window"))
        set(model, "sliding_layer_fraction", cJSON_CreateNumber(fraction));
}

static void note_unmodelled(const cJSON *config, const char *origin, GPtrArray *notes)
{
    static const char *const keys[] = {
        "attn_logit_softcapping", "final_logit_softcapping", "quantization_config",
        "add_cross_attention",    "vision_config",           "audio_config",
    };
    for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
        const cJSON *value = sim_json_member(config, keys[i]);
        if (value != NULL && !cJSON_IsNull(value) && !cJSON_IsFalse(value))
            sim_note(notes, "%s: %s is not modelled", origin, keys[i]);
    }
}

cJSON *sim_huggingface_to_model(const cJSON *config, const char *origin, GPtrArray *notes,
                                GError **error)
{
    note_unmodelled(config, origin, notes);
    const cJSON *text_config = sim_json_member(config, "text_config");
    if (cJSON_IsObject(text_config))
        return sim_huggingface_to_model(text_config, origin, notes, error);

    const Family *family = find_family(config, origin, error);
    if (family == NULL)
        return NULL;
    g_autoptr(cJSON) model = cJSON_Parse(family->shape);
    if (!copy_sizes(model, config, origin, error))
        return NULL;
    copy_features(model, config, family);
    return g_steal_pointer(&model);
}
