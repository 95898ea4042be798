/* The config.json of a model whose attention is sparse, or differs from layer to layer. */
#include <inttypes.h>
#include <string.h>

#include "core/integers.h"
#include "input/huggingface/reader.h"

static const char *second_block(gboolean is_sparse)
{
    return is_sparse ? "+experts" : "+mlp";
}

static gboolean slides(SimHfReader *reader, gint64 layer, gboolean fallback)
{
    return sim_hf_layer_is(reader, "layer_types", layer, "sliding_attention", "full_attention",
                           fallback);
}

/* In GLM, a layer may use the keys that an earlier layer's indexer chose. */
static gboolean shares_indexer(SimHfReader *reader, gint64 layer)
{
    const char *letters = cJSON_GetStringValue(sim_hf_member(reader, "index_topk_pattern"));
    gint64 place = layer + 1 - sim_hf_count(reader, "index_skip_topk_offset", 0, 2);
    gboolean shares = MAX(place, 0) % MAX(sim_hf_count(reader, "index_topk_freq", 0, 1), 1) != 0;
    if (letters != NULL)
        shares = (gsize)layer < strlen(letters) && letters[layer] == 'S';
    else
        shares = sim_hf_layer_is(reader, "index_topk_pattern", layer, "shared", "full", shares);
    return sim_hf_layer_is(reader, "indexer_types", layer, "shared", "full", shares);
}

static void describe_sparse_deepseek(SimHfReader *reader, gint64 layer, GString *blocks)
{
    g_string_printf(blocks, "attention%s%s",
                    shares_indexer(reader, layer) ? "(indexer.heads=0)" : "",
                    second_block(sim_hf_deepseek_is_sparse(reader, layer)));
}

void sim_hf_read_sparse_deepseek(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_read_latents(reader);
    sim_hf_read_deepseek_experts(reader);
    sim_hf_require(reader, "indexer.top_k", "index_topk");
    sim_hf_require(reader, "indexer.heads", "index_n_heads");
    sim_hf_require(reader, "indexer.head_dim", "index_head_dim");
    sim_hf_list_layers(reader, describe_sparse_deepseek);
}

static gint64 read_compression(SimHfReader *reader, const char *type, const char *old_key,
                               gint64 usual)
{
    double rate =
        sim_json_as_number(sim_json_member(sim_hf_member(reader, "compress_rates"), type));
    return sim_hf_count(reader, old_key, 1, rate >= 1 && rate < 1e9 ? (gint64)rate : usual);
}

/* Older files name a layer's type by its usual ratio. */
static void describe_deepseek_v4(SimHfReader *reader, gint64 layer, GString *blocks)
{
    const char *key =
        cJSON_IsArray(sim_hf_member(reader, "layer_types")) ? "layer_types" : "compress_ratios";
    gboolean is_indexed = sim_hf_layer_is(reader, key, layer, "compressed_sparse_attention 4",
                                          "heavily_compressed_attention 128 sliding_attention 0",
                                          layer > 2 && layer % 2 == 1);
    gboolean is_plain =
        sim_hf_layer_is(reader, key, layer, "sliding_attention 0",
                        "heavily_compressed_attention 128 compressed_sparse_attention 4", FALSE);
    g_string_append(blocks, "compressed_attention");
    if (is_indexed)
        g_string_append_printf(
            blocks, "(ratio=%" PRId64 ",top_k=%" PRId64 ")",
            read_compression(reader, "compressed_sparse_attention", "compress_rate_csa", 4),
            sim_hf_count(reader, "index_topk", 1, 512));
    else if (!is_plain)
        g_string_append_printf(
            blocks, "(ratio=%" PRId64 ")",
            read_compression(reader, "heavily_compressed_attention", "compress_rate_hca", 128));
    g_string_append(blocks, "+experts");
}

/* Layers that route by a table of token ids still compute the router's scores, to weigh by. There
 * is always one shared expert. */
void sim_hf_read_deepseek_v4(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", "num_hidden_layers");
    sim_hf_require(reader, "hidden", "hidden_size");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    sim_hf_require(reader, "residual_streams", "hc_mult");
    sim_hf_read_deepseek_experts(reader);
    sim_hf_copy(reader, "shared_expert_ffn", "moe_intermediate_size");
    sim_hf_require(reader, "compressed_attention.heads", "num_attention_heads");
    sim_hf_copy(reader, "compressed_attention.head_dim", "head_dim");
    sim_hf_copy(reader, "compressed_attention.q_rank", "q_lora_rank");
    sim_hf_copy(reader, "compressed_attention.out_groups", "o_groups");
    sim_hf_copy(reader, "compressed_attention.out_rank", "o_lora_rank");
    sim_hf_copy(reader, "compressed_attention.window", "sliding_window");
    sim_hf_copy(reader, "compressed_attention.index_heads", "index_n_heads");
    sim_hf_copy(reader, "compressed_attention.index_dim", "index_head_dim");
    sim_hf_list_layers(reader, describe_deepseek_v4);
}

/* Despite its name, no_rope_layers has a 1 for each layer that rotates. Those also have the chunks
 * and the norms. */
static void describe_llama4(SimHfReader *reader, gint64 layer, GString *blocks)
{
    gint64 period = sim_hf_count(reader, "no_rope_layer_interval", 1, 4);
    gboolean rotates =
        sim_hf_layer_is(reader, "no_rope_layers", layer, "1", "0", (layer + 1) % period != 0);
    gboolean has_chunks = sim_hf_layer_is(reader, "layer_types", layer, "chunked_attention",
                                          "full_attention", rotates);
    const cJSON *listed = sim_hf_member(reader, "moe_layers");
    gboolean is_sparse = !cJSON_IsArray(listed) &&
                         (layer + 1) % sim_hf_count(reader, "interleave_moe_layer_step", 1, 1) == 0;
    for (const cJSON *item = cJSON_GetArrayItem(listed, 0); item != NULL; item = item->next)
        is_sparse |= cJSON_GetNumberValue(item) == (double)layer;
    g_string_printf(blocks, "attention(attention_chunk=%" PRId64 "%s)%s",
                    has_chunks ? sim_hf_count(reader, "attention_chunk_size", 1, 0) : 0,
                    rotates ? "" : ",rotary=false,qk_norm=false", second_block(is_sparse));
}

void sim_hf_read_llama4(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "ffn", "intermediate_size_mlp");
    sim_hf_require(reader, "expert_ffn", "intermediate_size");
    sim_hf_require(reader, "shared_expert_ffn", "intermediate_size");
    sim_hf_copy(reader, "qk_norm", "use_qk_norm");
    if (cJSON_IsTrue(sim_hf_member(reader, "use_qk_norm")))
        cJSON_AddStringToObject(reader->model, "qk_norm_kind", "unweighted");
    sim_hf_list_layers(reader, describe_llama4);
}

/* What per_layer_config says of @layer, whose number it may pad with zeros; else @fallback. */
static gint64 read_of_layer(SimHfReader *reader, gint64 layer, const char *key, gint64 fallback)
{
    const cJSON *layers = sim_hf_member(reader, "per_layer_config");
    if (!cJSON_IsObject(layers))
        return fallback;
    cJSON *config = reader->config;
    gint64 count = sim_hf_count(reader, key, 1, 1);
    for (cJSON *item = layers->child; item != NULL; item = item->next) {
        reader->config = item;
        if (g_ascii_strtoll(item->string, NULL, 10) == layer)
            count = sim_hf_count(reader, key, 1, count);
    }
    reader->config = config;
    return count;
}

/* The last layer always sees all keys. */
static void describe_gemma4(SimHfReader *reader, gint64 layer, GString *blocks)
{
    gboolean is_last = layer + 1 == sim_hf_count(reader, "num_hidden_layers", 1, 1);
    gboolean shares = cJSON_IsTrue(sim_hf_member(reader, "attention_k_eq_v"));
    gint64 kv_heads = sim_hf_count(reader, "num_key_value_heads", 1, 1);
    if (shares)
        kv_heads = sim_hf_count(reader, "num_global_key_value_heads", 1, kv_heads);
    g_string_append(blocks, "attention");
    if (!slides(reader, layer, (layer + 1) % 6 != 0) || is_last)
        g_string_append_printf(blocks,
                               "(sliding_window=0,head_dim=%" PRId64 ",kv_heads=%" PRId64 "%s)",
                               read_of_layer(reader, layer, "head_dim",
                                             sim_hf_count(reader, "global_head_dim", 1, 512)),
                               read_of_layer(reader, layer, "num_key_value_heads", kv_heads),
                               shares ? ",keys_are_values=true" : "");
    g_string_append(blocks, second_block(cJSON_HasObjectItem(reader->model, "experts")));
}

/* With experts, the dense MLP runs beside them as a shared one. */
void sim_hf_read_gemma4(SimHfReader *reader)
{
    static const char *const unmodelled[] = {"hidden_size_per_layer_input", "num_kv_shared_layers"};
    for (gsize i = 0; i < G_N_ELEMENTS(unmodelled); i++) {
        if (sim_hf_number(reader, unmodelled[i], 0) > 0)
            sim_hf_refuse(reader, "%s: not modelled; set it to 0 to simulate the layers without it",
                          unmodelled[i]);
    }
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_copy(reader, "sliding_window", "sliding_window");
    if (cJSON_IsTrue(sim_hf_member(reader, "enable_moe_block"))) {
        sim_hf_require(reader, "experts", "num_experts");
        sim_hf_require(reader, "top_k", "top_k_experts");
        sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
        sim_hf_require(reader, "shared_expert_ffn", "intermediate_size");
        cJSON_AddTrueToObject(reader->model, "expert_norms");
    }
    sim_json_set(reader->config, "num_experts", NULL);
    sim_hf_list_layers(reader, describe_gemma4);
}

/* Sliding layers have sinks, and twice the key-value heads. The published files list the layers
 * under the older keys. */
static void describe_mimo_v2(SimHfReader *reader, gint64 layer, GString *blocks)
{
    gboolean has_window = sim_hf_layer_is(reader, "hybrid_layer_pattern", layer, "1", "0",
                                          layer > 0 && (layer + 1) % 6 != 0);
    gboolean is_sparse = cJSON_IsArray(sim_hf_member(reader, "moe_layer_freq"))
                             ? sim_hf_layer_is(reader, "moe_layer_freq", layer, "1", "0", TRUE)
                             : layer > 0;
    g_string_append(blocks, "attention");
    if (slides(reader, layer, has_window))
        g_string_append_printf(
            blocks, "(sliding_window=%" PRId64 ",kv_heads=%" PRId64 ",attention_sinks=true)",
            sim_hf_count(reader, "sliding_window", 1, 0),
            2 * sim_hf_count(reader, "num_key_value_heads", 1, 1));
    g_string_append(blocks, second_block(sim_hf_layer_is(reader, "mlp_layer_types", layer, "sparse",
                                                         "dense", is_sparse)));
}

void sim_hf_read_mimo_v2(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    sim_hf_read_expert_groups(reader);
    sim_hf_require(reader, "value_dim", "v_head_dim");
    sim_hf_copy(reader, "qkv_bias", "attention_bias");
    sim_hf_list_layers(reader, describe_mimo_v2);
    double twice = 2 * sim_hf_number(reader, "num_key_value_heads", 0);
    if (sim_hf_number(reader, "swa_num_key_value_heads", twice) != twice)
        sim_warn(reader->notes,
                 "%s: swa_num_key_value_heads is taken as %g, as transformers takes it",
                 reader->origin, twice);
}

/* Points @reader at one half of a layer of block_configs. FALSE if the layer has no such half. */
static gboolean enter_nas_block(SimHfReader *reader, const cJSON *layer, const char *name)
{
    reader->config = cJSON_GetObjectItemCaseSensitive(layer, name);
    if (!cJSON_IsObject(reader->config))
        sim_hf_refuse(reader, "block_configs: a layer has no %s; give one for every layer", name);
    if (cJSON_IsTrue(sim_hf_member(reader, "replace_with_linear")))
        sim_hf_refuse(reader,
                      "block_configs: replace_with_linear is not modelled; set no_op for that %s",
                      name);
    return reader->error == NULL && !cJSON_IsTrue(sim_hf_member(reader, "no_op"));
}

/* An MLP is 2/3 of ffn_mult times the hidden size, rounded up to 256. */
static void describe_nemotron_nas(SimHfReader *reader, gint64 layer, GString *blocks)
{
    cJSON *config = reader->config;
    gint64 heads = sim_hf_count(reader, "num_attention_heads", 1, 1);
    double hidden = (double)sim_hf_count(reader, "hidden_size", 1, 1);
    const cJSON *halves = cJSON_GetArrayItem(sim_hf_member(reader, "block_configs"), (int)layer);
    if (enter_nas_block(reader, halves, "attention"))
        g_string_append_printf(blocks, "attention(kv_heads=%" PRId64 ",sliding_window=%" PRId64 ")",
                               heads / sim_hf_count(reader, "n_heads_in_group", 1, 1),
                               sim_hf_count(reader, "window_length", 1, 0));
    if (enter_nas_block(reader, halves, "ffn")) {
        double width = 2 * CLAMP(sim_hf_number(reader, "ffn_mult", 0), 0, 1e6) * hidden / 3;
        g_string_append_printf(blocks, "%smlp(ffn=%" PRId64 ")", blocks->len > 0 ? "+" : "",
                               sim_round_up((gint64)width, 256));
    }
    reader->config = config;
}

/* Every MLP has its own width, so the model's is only a placeholder. */
void sim_hf_read_nemotron_nas(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_copy(reader, "ffn", "hidden_size");
    sim_hf_copy(reader, "mlp_bias", "mlp_bias");
    sim_hf_list_layers(reader, describe_nemotron_nas);
}
