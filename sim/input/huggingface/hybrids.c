/* The config.json of a model with recurrent layers: state spaces or linear attention. */
#include <inttypes.h>
#include <string.h>

#include "core/integers.h"
#include "input/huggingface/reader.h"

static gboolean is_linear(SimHfReader *reader, gint64 layer, gboolean fallback)
{
    return sim_hf_layer_is(reader, sim_hf_either(reader, "layer_types", "layers_block_type"), layer,
                           "linear_attention mamba", "full_attention attention", fallback);
}

/* A model of one kind of @block, with no attention. */
static void read_state_space(SimHfReader *reader, const char *block)
{
    sim_hf_require(reader, "layers", "num_hidden_layers");
    sim_hf_require(reader, "hidden", "hidden_size");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_copy(reader, "tied_embeddings", "tie_word_embeddings");
    cJSON_AddStringToObject(reader->model, "blocks", block);
}

static void read_step_rank(SimHfReader *reader, const char *key)
{
    if (g_strcmp0(cJSON_GetStringValue(sim_hf_member(reader, key)), "auto") != 0)
        sim_hf_copy(reader, "mamba.dt_rank", key);
}

static gint64 expand(SimHfReader *reader, const char *key)
{
    return sim_hf_count(reader, key, 1, 2) * sim_hf_count(reader, "hidden_size", 1, 1);
}

void sim_hf_read_mamba(SimHfReader *reader)
{
    read_state_space(reader, "mamba");
    sim_hf_set_count(reader, "mamba.channels",
                     sim_hf_count(reader, "intermediate_size", 1, expand(reader, "expand")));
    sim_hf_copy(reader, "mamba.state", "state_size");
    sim_hf_copy(reader, "mamba.conv", "conv_kernel");
    sim_hf_copy(reader, "mamba.bias", "use_bias");
    sim_hf_copy(reader, "mamba.conv_bias", "use_conv_bias");
    read_step_rank(reader, "time_step_rank");
}

void sim_hf_read_mamba2(SimHfReader *reader)
{
    read_state_space(reader, "mamba2");
    sim_hf_require(reader, "mamba2.heads", "num_heads");
    sim_hf_copy(reader, "mamba2.head_dim", "head_dim");
    sim_hf_copy(reader, "mamba2.state", "state_size");
    sim_hf_copy(reader, "mamba2.groups", "n_groups");
    sim_hf_copy(reader, "mamba2.conv", "conv_kernel");
    sim_hf_copy(reader, "mamba2.chunk", "chunk_size");
    sim_hf_copy(reader, "mamba2.bias", "use_bias");
    sim_hf_copy(reader, "mamba2.conv_bias", "use_conv_bias");
}

/* The keys of ssm_cfg are the arguments of mamba_ssm's layer. */
static void read_ssm_layer(SimHfReader *reader, gint64 hidden)
{
    const char *layer = cJSON_GetStringValue(sim_hf_member(reader, "layer"));
    gint64 channels = hidden * sim_hf_count(reader, "expand", 1, 2);
    if (g_strcmp0(layer, "Mamba2") == 0) {
        sim_hf_set_count(reader, "mamba2.heads", channels / sim_hf_count(reader, "headdim", 1, 64));
        sim_hf_set_count(reader, "mamba2.groups", sim_hf_count(reader, "ngroups", 1, 1));
        sim_hf_copy(reader, "mamba2.head_dim", "headdim");
        sim_hf_copy(reader, "mamba2.state", "d_state");
        sim_hf_copy(reader, "mamba2.conv", "d_conv");
        sim_hf_copy(reader, "mamba2.chunk", "chunk_size");
        sim_hf_copy(reader, "mamba2.bias", "bias");
        sim_hf_copy(reader, "mamba2.conv_bias", "conv_bias");
    } else if (layer == NULL || g_str_equal(layer, "Mamba1")) {
        sim_hf_set_count(reader, "mamba.channels", channels);
        sim_hf_copy(reader, "mamba.state", "d_state");
        sim_hf_copy(reader, "mamba.conv", "d_conv");
        sim_hf_copy(reader, "mamba.bias", "bias");
        sim_hf_copy(reader, "mamba.conv_bias", "conv_bias");
        read_step_rank(reader, "dt_rank");
    } else {
        sim_hf_refuse(reader, "ssm_cfg.layer: %s is not modelled; use Mamba1 or Mamba2", layer);
    }
}

/* mamba_ssm's own format, which has no model_type. */
void sim_hf_read_mamba_ssm(SimHfReader *reader)
{
    sim_hf_require(reader, "layers", "n_layer");
    sim_hf_require(reader, "hidden", "d_model");
    sim_hf_require(reader, "vocab", "vocab_size");
    sim_hf_set_count(reader, "vocab",
                     sim_round_up(sim_hf_count(reader, "vocab_size", 1, 1),
                                  sim_hf_count(reader, "pad_vocab_size_multiple", 1, 8)));
    sim_hf_copy(reader, "tied_embeddings", "tie_embeddings");
    if (cJSON_IsFalse(sim_hf_member(reader, "rms_norm")))
        sim_json_set(reader->model, "norm", cJSON_CreateString("layer"));
    if (cJSON_GetArraySize(sim_hf_member(reader, "attn_layer_idx")) > 0)
        sim_hf_refuse(reader,
                      "%s: attention in this format is not read; give the layers in model.blocks",
                      "attn_layer_idx");

    gint64 hidden = sim_hf_count(reader, "d_model", 1, 1);
    gint64 ffn = sim_round_up(sim_hf_count(reader, "d_intermediate", 0, 0), 128);
    cJSON *config = reader->config;
    reader->config = cJSON_GetObjectItemCaseSensitive(config, "ssm_cfg");
    read_ssm_layer(reader, hidden);
    reader->config = config;
    g_autofree char *blocks =
        g_strconcat(cJSON_HasObjectItem(reader->model, "mamba2") ? "mamba2" : "mamba",
                    ffn > 0 ? "+mlp" : "", NULL);
    cJSON_AddStringToObject(reader->model, "blocks", blocks);
    if (ffn > 0)
        sim_hf_set_count(reader, "ffn", ffn);
}

static gboolean is_at_offset(SimHfReader *reader, gint64 layer, const char *period,
                             const char *offset)
{
    return layer % sim_hf_count(reader, period, 1, 1) == sim_hf_count(reader, offset, 0, 0);
}

static void describe_jamba(SimHfReader *reader, gint64 layer, GString *blocks)
{
    gboolean attends = is_at_offset(reader, layer, "attn_layer_period", "attn_layer_offset");
    gboolean is_sparse = cJSON_HasObjectItem(reader->model, "experts") &&
                         is_at_offset(reader, layer, "expert_layer_period", "expert_layer_offset");
    g_string_printf(blocks, "%s+%s", attends ? "attention" : "mamba",
                    is_sparse ? "experts" : "mlp");
}

void sim_hf_read_jamba(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    if (sim_hf_count(reader, "num_experts", 0, 0) > 1)
        sim_hf_read_routing(reader);
    sim_hf_set_count(reader, "mamba.channels", expand(reader, "mamba_expand"));
    sim_hf_copy(reader, "mamba.state", "mamba_d_state");
    sim_hf_copy(reader, "mamba.conv", "mamba_d_conv");
    sim_hf_copy(reader, "mamba.bias", "mamba_proj_bias");
    sim_hf_copy(reader, "mamba.conv_bias", "mamba_conv_bias");
    read_step_rank(reader, "mamba_dt_rank");
    sim_hf_list_layers(reader, describe_jamba);
}

/* Each layer of a Nemotron-H is one block, given by a letter or by a name. */
static const char *name_nemotron_block(SimHfReader *reader, const cJSON *layers, gint64 layer)
{
    static const struct {
        char letter;
        const char *name, *block;
    } kinds[] = {
        {'M', "linear_attention", "mamba2"},
        {'M', "mamba", "mamba2"},
        {'*', "full_attention", "attention"},
        {'*', "attention", "attention"},
        {'E', "moe", "experts"},
        {'-', "mlp", "mlp"},
    };
    const char *name = cJSON_GetStringValue(cJSON_GetArrayItem(layers, (int)layer));
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (cJSON_IsString(layers) ? layers->valuestring[layer] == kinds[i].letter
                                   : g_strcmp0(name, kinds[i].name) == 0)
            return kinds[i].block;
    }
    sim_hf_refuse(reader,
                  "%s: layer %" PRId64 " is not modelled; use M, *, E and -, or a list of mamba, "
                  "attention, moe and mlp",
                  layers->string, layer);
    return "mlp";
}

static const cJSON *find_nemotron_layers(SimHfReader *reader, const char *list, const char *pattern)
{
    const cJSON *layers = sim_hf_member(reader, list);
    return cJSON_IsArray(layers) ? layers : sim_hf_member(reader, pattern);
}

static gint64 count_nemotron_layers(const cJSON *layers)
{
    return cJSON_IsString(layers) ? (gint64)strlen(layers->valuestring)
                                  : cJSON_GetArraySize(layers);
}

static void describe_nemotron_h(SimHfReader *reader, gint64 layer, GString *blocks)
{
    const cJSON *layers =
        find_nemotron_layers(reader, "layers_block_type", "hybrid_override_pattern");
    g_string_append(blocks, name_nemotron_block(reader, layers, layer));
    if (!g_str_equal(blocks->str, "experts") || cJSON_HasObjectItem(reader->model, "experts"))
        return;
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    sim_hf_require(reader, "shared_expert_ffn", "moe_shared_expert_intermediate_size");
    sim_hf_read_expert_groups(reader);
    sim_hf_copy(reader, "expert_latent", "moe_latent_size");
    if (cJSON_IsTrue(sim_hf_member(reader, "mlp_bias")))
        sim_note(reader->notes,
                 "%s: mlp_bias also gives the routed experts biases, which transformers does not",
                 reader->origin);
}

static void read_nemotron_mtp(SimHfReader *reader)
{
    const cJSON *layers =
        find_nemotron_layers(reader, "mtp_layers_block_type", "mtp_hybrid_override_pattern");
    g_autoptr(GString) blocks = g_string_new("");
    for (gint64 layer = 0; layer < count_nemotron_layers(layers) && reader->error == NULL; layer++)
        g_string_append_printf(blocks, "%s%s", layer > 0 ? "+" : "",
                               name_nemotron_block(reader, layers, layer));
    if (blocks->len > 0 && sim_hf_number(reader, "num_nextn_predict_layers", 0) +
                                   sim_hf_number(reader, "mtp_layers", 0) >
                               0)
        cJSON_AddStringToObject(reader->model, "mtp_blocks", blocks->str);
}

/* The pattern decides the number of layers. A file may have the keys of experts and no layer of
 * them. */
void sim_hf_read_nemotron_h(SimHfReader *reader)
{
    gint64 n_layers = count_nemotron_layers(
        find_nemotron_layers(reader, "layers_block_type", "hybrid_override_pattern"));
    if (n_layers == 0) {
        sim_hf_refuse(reader, "%s: missing; add it", "hybrid_override_pattern");
        return;
    }
    if (sim_hf_count(reader, "num_hidden_layers", 1, n_layers) != n_layers)
        sim_warn(reader->notes,
                 "%s: num_hidden_layers is not read: the pattern has %" PRId64
                 " layers; set model.layers",
                 reader->origin, n_layers);
    sim_json_set(reader->config, "num_hidden_layers", cJSON_CreateNumber((double)n_layers));
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_copy(reader, "mlp_bias", "mlp_bias");
    sim_hf_require(reader, "mamba2.heads", "mamba_num_heads");
    sim_hf_copy(reader, "mamba2.head_dim", "mamba_head_dim");
    sim_hf_copy(reader, "mamba2.state", "ssm_state_size");
    sim_hf_copy(reader, "mamba2.groups", sim_hf_either(reader, "mamba_n_groups", "n_groups"));
    sim_hf_copy(reader, "mamba2.conv", sim_hf_either(reader, "mamba_d_conv", "conv_kernel"));
    sim_hf_copy(reader, "mamba2.chunk", sim_hf_either(reader, "mamba_chunk_size", "chunk_size"));
    sim_hf_copy(reader, "mamba2.bias", "use_bias");
    sim_hf_copy(reader, "mamba2.conv_bias",
                sim_hf_either(reader, "mamba_conv_bias", "use_conv_bias"));
    sim_hf_list_layers(reader, describe_nemotron_h);
    sim_json_set(reader->config, "n_routed_experts", NULL);
    read_nemotron_mtp(reader);
}

static void describe_granite(SimHfReader *reader, gint64 layer, GString *blocks)
{
    g_string_printf(blocks, "%s+%s", is_linear(reader, layer, TRUE) ? "mamba2" : "attention",
                    cJSON_HasObjectItem(reader->model, "experts") ? "experts" : "mlp");
}

/* Without experts, the shared MLP is all that a layer has. */
void sim_hf_read_granite_hybrid(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    if (sim_hf_count(reader, "num_local_experts", 0, 0) > 0) {
        sim_hf_read_routing(reader);
        sim_hf_require(reader, "expert_ffn", "intermediate_size");
        sim_hf_require(reader, "shared_expert_ffn", "shared_intermediate_size");
    } else {
        sim_hf_require(reader, "ffn", "shared_intermediate_size");
    }
    const char *positions = cJSON_GetStringValue(sim_hf_member(reader, "position_embedding_type"));
    cJSON_AddBoolToObject(reader->model, "rotary", g_strcmp0(positions, "rope") == 0);
    sim_hf_require(reader, "mamba2.heads", "mamba_n_heads");
    sim_hf_set_count(reader, "mamba2.head_dim",
                     expand(reader, "mamba_expand") / sim_hf_count(reader, "mamba_n_heads", 1, 1));
    sim_hf_copy(reader, "mamba2.state", "mamba_d_state");
    sim_hf_copy(reader, "mamba2.groups", "mamba_n_groups");
    sim_hf_copy(reader, "mamba2.conv", "mamba_d_conv");
    sim_hf_copy(reader, "mamba2.chunk", "mamba_chunk_size");
    sim_hf_copy(reader, "mamba2.bias", "mamba_proj_bias");
    sim_hf_copy(reader, "mamba2.conv_bias", "mamba_conv_bias");
    sim_hf_list_layers(reader, describe_granite);
}

static void describe_qwen3_next(SimHfReader *reader, gint64 layer, GString *blocks)
{
    gint64 period = sim_hf_count(reader, "full_attention_interval", 1, 4);
    gboolean is_sparse =
        cJSON_HasObjectItem(reader->model, "experts") && sim_hf_qwen_is_sparse(reader, layer);
    g_string_printf(blocks, "%s+%s",
                    is_linear(reader, layer, (layer + 1) % period != 0) ? "delta_net" : "attention",
                    is_sparse ? "experts" : "mlp");
}

/* Also Qwen3.5, with experts or without. */
void sim_hf_read_qwen3_next(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_copy(reader, "ffn", "intermediate_size");
    if (sim_hf_count(reader, "num_experts", 0, 0) > 0) {
        sim_hf_read_routing(reader);
        sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
        sim_hf_require(reader, "shared_expert_ffn", "shared_expert_intermediate_size");
        cJSON_AddTrueToObject(reader->model, "shared_expert_gate");
    }
    sim_hf_require(reader, "delta_net.heads", "linear_num_value_heads");
    sim_hf_require(reader, "delta_net.key_heads", "linear_num_key_heads");
    sim_hf_copy(reader, "delta_net.key_dim", "linear_key_head_dim");
    sim_hf_copy(reader, "delta_net.value_dim", "linear_value_head_dim");
    sim_hf_copy(reader, "delta_net.conv", "linear_conv_kernel_dim");
    sim_hf_list_layers(reader, describe_qwen3_next);
}

/* linear_attn_config counts layers from 1. */
static void describe_kimi_linear(SimHfReader *reader, gint64 layer, GString *blocks)
{
    const cJSON *full = sim_json_find(reader->config, "linear_attn_config.full_attn_layers");
    gboolean attends = full == NULL && layer > 0 && layer % 4 == 0;
    for (const cJSON *item = cJSON_GetArrayItem(full, 0); item != NULL; item = item->next)
        attends |= cJSON_GetNumberValue(item) == (double)(layer + 1);
    g_string_printf(blocks, "%s+%s", is_linear(reader, layer, !attends) ? "delta_net" : "attention",
                    sim_hf_deepseek_is_sparse(reader, layer) ? "experts" : "mlp");
}

static void copy_kimi_linear(SimHfReader *reader, const char *ours, const char *flat,
                             const char *nested)
{
    const cJSON *value = sim_json_member(sim_hf_member(reader, "linear_attn_config"), nested);
    sim_hf_copy(reader, ours, flat);
    if (value != NULL)
        sim_json_set(reader->model, ours, cJSON_Duplicate(value, TRUE));
}

void sim_hf_read_kimi_linear(SimHfReader *reader)
{
    const cJSON *top_k = sim_hf_member(reader, "num_experts_per_token");
    if (top_k != NULL)
        sim_json_set(reader->config, "num_experts_per_tok", cJSON_Duplicate(top_k, TRUE));
    sim_hf_read_sizes(reader);
    sim_hf_require(reader, "ffn", "intermediate_size");
    sim_hf_read_latents(reader);
    sim_hf_read_deepseek_experts(reader);
    copy_kimi_linear(reader, "delta_net.heads", "linear_num_heads", "num_heads");
    copy_kimi_linear(reader, "delta_net.key_dim", "linear_head_dim", "head_dim");
    copy_kimi_linear(reader, "delta_net.value_dim", "linear_head_dim", "head_dim");
    copy_kimi_linear(reader, "delta_net.gate_rank", "linear_head_dim", "head_dim");
    copy_kimi_linear(reader, "delta_net.conv", "linear_conv_kernel_dim", "short_conv_kernel_size");
    sim_hf_list_layers(reader, describe_kimi_linear);
}

static void describe_minimax(SimHfReader *reader, gint64 layer, GString *blocks)
{
    g_string_printf(blocks, "%s+experts",
                    is_linear(reader, layer, layer % 2 == 1) ? "linear_attention" : "attention");
}

void sim_hf_read_minimax(SimHfReader *reader)
{
    sim_hf_read_sizes(reader);
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "expert_ffn", "intermediate_size");
    sim_hf_copy(reader, "sliding_window", "sliding_window");
    gint64 heads = sim_hf_count(reader, "num_attention_heads", 1, 1);
    sim_hf_set_count(reader, "linear_attention.heads", heads);
    sim_hf_set_count(
        reader, "linear_attention.head_dim",
        sim_hf_count(reader, "head_dim", 1, sim_hf_count(reader, "hidden_size", 1, 1) / heads));
    sim_hf_copy(reader, "linear_attention.chunk", "block_size");
    sim_hf_list_layers(reader, describe_minimax);
}
