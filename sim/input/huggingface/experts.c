/* The config.json of a mixture of experts. */
#include <inttypes.h>
#include <math.h>

#include "input/huggingface/reader.h"

enum { MAX_LAYERS = 10000 }; /* more are refused later */

typedef gboolean (*IsSparse)(SimHfReader *reader, gint64 layer);

gboolean sim_hf_qwen_is_sparse(SimHfReader *reader, gint64 layer)
{
    const cJSON *exceptions = sim_hf_member(reader, "mlp_only_layers");
    if (exceptions != NULL && !cJSON_IsArray(exceptions) && !cJSON_IsNull(exceptions))
        sim_hf_refuse(reader, "%s: not a list; give one such as [0, 1]", exceptions->string);
    for (const cJSON *item = cJSON_GetArrayItem(exceptions, 0); item != NULL; item = item->next) {
        if (cJSON_GetNumberValue(item) == (double)layer)
            return FALSE;
    }
    return (layer + 1) % sim_hf_count(reader, "decoder_sparse_step", 1, 1) == 0;
}

gboolean sim_hf_deepseek_is_sparse(SimHfReader *reader, gint64 layer)
{
    gboolean is_sparse = layer >= sim_hf_count(reader, "first_k_dense_replace", 0, 0) &&
                         layer % sim_hf_count(reader, "moe_layer_freq", 1, 1) == 0;
    return sim_hf_layer_is(reader, "mlp_layer_types", layer, "sparse", "dense", is_sparse);
}

static void describe_qwen(SimHfReader *reader, gint64 layer, GString *blocks)
{
    g_string_append(blocks,
                    sim_hf_qwen_is_sparse(reader, layer) ? "attention+experts" : "attention+mlp");
}

static void describe_deepseek(SimHfReader *reader, gint64 layer, GString *blocks)
{
    g_string_append(blocks, sim_hf_deepseek_is_sparse(reader, layer) ? "attention+experts"
                                                                     : "attention+mlp");
}

/* In the flat keys, one layer of each period has experts, unless it is one of the leading dense
 * ones. Any other order is listed layer by layer. @keys are those that give it. */
static void place_experts(SimHfReader *reader, IsSparse is_sparse, SimHfLayer describe,
                          const char *keys)
{
    gint64 n_layers = MIN(sim_hf_count(reader, "num_hidden_layers", 1, 0), MAX_LAYERS);
    gint64 first = 0;
    while (first < n_layers && !is_sparse(reader, first))
        first++;
    if (first == n_layers)
        sim_hf_refuse(reader, "%s: no layer is left with experts; change them", keys);
    gint64 period = 1;
    while (first + period < n_layers && !is_sparse(reader, first + period))
        period++;
    for (gint64 layer = first; layer < n_layers; layer++) {
        if (is_sparse(reader, layer) != ((layer - first) % period == 0)) {
            sim_hf_list_layers(reader, describe);
            return;
        }
    }
    sim_hf_set_count(reader, "dense_layers", first);
    sim_hf_set_count(reader, "expert_layer_period", period);
    if (first % period != period - 1)
        sim_hf_set_count(reader, "expert_layer_offset", first % period);
}

void sim_hf_read_routing(SimHfReader *reader)
{
    const char *alias = sim_hf_either(reader, "num_local_experts", "n_routed_experts");
    sim_hf_require(reader, "experts", sim_hf_either(reader, "num_experts", alias));
    sim_hf_require(reader, "top_k",
                   sim_hf_either(reader, "num_experts_per_tok", "experts_per_token"));
}

void sim_hf_read_mixtral(SimHfReader *reader)
{
    sim_hf_read_decoder(reader);
    sim_hf_read_routing(reader);
}

static void read_qwen_experts(SimHfReader *reader)
{
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    place_experts(reader, sim_hf_qwen_is_sparse, describe_qwen,
                  "mlp_only_layers, decoder_sparse_step");
}

/* Every second layer below max_window_layers has the window. */
void sim_hf_read_qwen2_moe(SimHfReader *reader)
{
    double n_layers = MAX(sim_hf_number(reader, "num_hidden_layers", 1), 1);
    double n_sliding = ceil(MIN(sim_hf_number(reader, "max_window_layers", 0), n_layers) / 2);
    sim_hf_read_windowed(reader, n_sliding / n_layers);
    sim_hf_copy(reader, "shared_expert_ffn", "shared_expert_intermediate_size");
    sim_hf_copy(reader, "qkv_bias", "qkv_bias");
    read_qwen_experts(reader);
}

void sim_hf_read_qwen3_moe(SimHfReader *reader)
{
    sim_hf_read_windowed(reader, 1);
    read_qwen_experts(reader);
}

void sim_hf_read_expert_groups(SimHfReader *reader)
{
    const char *method = cJSON_GetStringValue(sim_hf_member(reader, "topk_method"));
    const char *groups = sim_hf_either(reader, "num_expert_group", "n_group");
    double n_groups = sim_hf_number(reader, groups, 1);
    if (sim_hf_number(reader, "topk_group", n_groups) >= n_groups ||
        g_strcmp0(method, "greedy") == 0)
        return;
    sim_hf_copy(reader, "expert_groups", groups);
    sim_hf_copy(reader, "top_groups", "topk_group");
}

static void note_deepseek(SimHfReader *reader)
{
    if (sim_hf_number(reader, "ep_size", 1) > 1)
        sim_warn(reader->notes, "%s: ep_size is not read; set parallel.ep", reader->origin);
    if (cJSON_IsTrue(sim_hf_member(reader, "mlp_bias")))
        sim_note(reader->notes, "%s: mlp_bias is not modelled: the count lacks those biases",
                 reader->origin);
}

void sim_hf_read_latents(SimHfReader *reader)
{
    sim_hf_require(reader, "mla.kv_rank", "kv_lora_rank");
    sim_hf_copy(reader, "mla.q_rank", "q_lora_rank");
    sim_hf_require(reader, "mla.qk_nope_dim", "qk_nope_head_dim");
    sim_hf_require(reader, "mla.qk_rope_dim", "qk_rope_head_dim");
    sim_hf_require(reader, "mla.v_dim", "v_head_dim");
    sim_hf_copy(reader, "qkv_bias", "attention_bias");
    sim_hf_copy(reader, "out_bias", "attention_bias");
    /* Both follow from the latents. */
    sim_json_set(reader->model, "head_dim", NULL);
    sim_json_set(reader->model, "kv_heads", NULL);
}

/* The bias that balances V3's router is not trained by gradients, and is not a parameter. */
void sim_hf_read_deepseek_experts(SimHfReader *reader)
{
    sim_hf_read_routing(reader);
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    const char *shared = sim_hf_either(reader, "num_shared_experts", "n_shared_experts");
    sim_hf_set_count(reader, "shared_expert_ffn",
                     sim_hf_count(reader, shared, 0, 0) *
                         sim_hf_count(reader, "moe_intermediate_size", 1, 0));
    sim_hf_read_expert_groups(reader);
    note_deepseek(reader);
}

static void place_deepseek_experts(SimHfReader *reader)
{
    sim_hf_read_deepseek_experts(reader);
    place_experts(reader, sim_hf_deepseek_is_sparse, describe_deepseek,
                  "first_k_dense_replace, moe_layer_freq");
}

void sim_hf_read_deepseek(SimHfReader *reader)
{
    sim_hf_read_decoder(reader);
    sim_hf_read_latents(reader);
    place_deepseek_experts(reader);
}

void sim_hf_read_glm4_moe(SimHfReader *reader)
{
    sim_hf_read_decoder(reader);
    sim_hf_copy(reader, "qkv_bias", "attention_bias");
    sim_hf_copy(reader, "qk_norm", "use_qk_norm");
    place_deepseek_experts(reader);
}
