/* The config.json of a dense decoder. */
#include "input/huggingface/reader.h"

/* The share of layers with a sliding window. */
static double read_sliding_fraction(SimHfReader *reader)
{
    const cJSON *types = sim_hf_member(reader, "layer_types");
    double period = sim_hf_number(reader, "sliding_window_pattern", 0);
    if (!cJSON_IsArray(types) || types->child == NULL)
        return period >= 1 ? 1 - 1 / period : 1;

    double n_sliding = 0;
    for (const cJSON *type = types->child; type != NULL; type = type->next) {
        const char *name = cJSON_GetStringValue(type);
        if (g_strcmp0(name, "sliding_attention") == 0) {
            n_sliding++;
        } else if (g_strcmp0(name, "full_attention") != 0) {
            g_autofree char *quoted = sim_json_quote(type);
            sim_hf_refuse(
                reader, "layer_types: %s is not modelled; use full_attention or sliding_attention",
                quoted);
        }
    }
    return n_sliding / cJSON_GetArraySize(types);
}

static void set_sliding_fraction(SimHfReader *reader, double fraction)
{
    if (fraction <= 0)
        sim_json_set(reader->model, "sliding_window", NULL);
    gboolean is_mixed = fraction < 1 && cJSON_HasObjectItem(reader->model, "sliding_window");
    cJSON *share = is_mixed ? cJSON_CreateNumber(fraction) : NULL;
    sim_json_set(reader->model, "sliding_layer_fraction", share);
}

static void read_dropout(SimHfReader *reader, const char *key)
{
    double rate = sim_hf_number(reader, key, -1);
    if (rate >= 0)
        sim_json_set(reader->model, "dropout", cJSON_CreateBool(rate > 0));
}

/* attention_bias counts unless the family fixes those biases. */
void sim_hf_read_sizes(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", "num_hidden_layers");
    sim_hf_require(reader, "hidden", "hidden_size");
    sim_hf_require(reader, "heads", "num_attention_heads");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "kv_heads", "num_key_value_heads");
    sim_hf_copy(reader, "head_dim", "head_dim");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    if (!cJSON_HasObjectItem(reader->model, "qkv_bias")) {
        sim_hf_copy(reader, "qkv_bias", "attention_bias");
        sim_hf_copy(reader, "out_bias", "attention_bias");
    }
    read_dropout(reader, "attention_dropout");
}

void sim_hf_read_decoder(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_copy(reader, "sliding_window", "sliding_window");
    set_sliding_fraction(reader, read_sliding_fraction(reader));
}

void sim_hf_read_llama(SimHfReader *reader)
{
    sim_hf_read_decoder(reader);
    sim_hf_copy(reader, "mlp_bias", "mlp_bias");
}

void sim_hf_read_windowed(SimHfReader *reader, double fraction)
{
    sim_hf_read_decoder(reader);
    if (!cJSON_IsTrue(sim_hf_member(reader, "use_sliding_window")))
        set_sliding_fraction(reader, 0);
    else if (cJSON_GetArraySize(sim_hf_member(reader, "layer_types")) == 0)
        set_sliding_fraction(reader, fraction);
}

/* The layers from max_window_layers on have the window. */
void sim_hf_read_qwen(SimHfReader *reader)
{
    double n_layers = MAX(sim_hf_number(reader, "num_hidden_layers", 1), 1);
    sim_hf_read_windowed(reader, 1 - sim_hf_number(reader, "max_window_layers", 0) / n_layers);
}

void sim_hf_read_gpt2(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", sim_hf_either(reader, "n_layer", "num_hidden_layers"));
    sim_hf_require(reader, "hidden", sim_hf_either(reader, "n_embd", "hidden_size"));
    sim_hf_require(reader, "heads", sim_hf_either(reader, "n_head", "num_attention_heads"));
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "ffn", "n_inner");
    sim_hf_require(reader, "learned_positions",
                   sim_hf_either(reader, "max_position_embeddings", "n_positions"));
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    double hidden = sim_hf_number(reader, "n_embd", sim_hf_number(reader, "hidden_size", 1));
    if (!cJSON_HasObjectItem(reader->model, "ffn"))
        sim_json_set(reader->model, "ffn", cJSON_CreateNumber(4 * hidden));
    read_dropout(reader, "attn_pdrop");
}

void sim_hf_read_bloom(SimHfReader *reader)
{
    const char *hidden = sim_hf_either(reader, "n_embed", "hidden_size");
    sim_hf_require(reader, "layers", sim_hf_either(reader, "n_layer", "num_hidden_layers"));
    sim_hf_require(reader, "hidden", hidden);
    sim_hf_require(reader, "heads", sim_hf_either(reader, "n_head", "num_attention_heads"));
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    sim_hf_set_count(reader, "ffn", 4 * sim_hf_count(reader, hidden, 1, 1));
    read_dropout(reader, "attention_dropout");
}

/* transformers builds every MPT with ALiBi, no biases and an MLP of 4 d_model. A layer norm with no
 * bias has the weights and the traffic of an RMS norm. */
void sim_hf_read_mpt(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", "n_layers");
    sim_hf_require(reader, "hidden", "d_model");
    sim_hf_require(reader, "heads", "n_heads");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    sim_hf_set_count(reader, "ffn", 4 * sim_hf_count(reader, "d_model", 1, 1));
    if (sim_hf_number(reader, "expansion_ratio", 4) != 4)
        sim_warn(reader->notes,
                 "%s: expansion_ratio is taken as 4, as transformers takes it; set model.ffn",
                 reader->origin);
}
