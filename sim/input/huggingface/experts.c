/* The config.json of a mixture of experts. */
#include <inttypes.h>
#include <math.h>

#include "core/integers.h"
#include "input/huggingface/reader.h"

/* Layer i has experts if i >= first, (i + shift) % period is 0 and it is not excepted. */
typedef struct {
    gint64 first, period, shift;
    const cJSON *exceptions; /* the first of a list */
    const char *keys;        /* that say so */
} ExpertLayers;

static gboolean has_experts(const ExpertLayers *rule, gint64 layer)
{
    for (const cJSON *item = rule->exceptions; item != NULL; item = item->next) {
        if (cJSON_GetNumberValue(item) == (double)layer)
            return FALSE;
    }
    return layer >= rule->first && (layer + rule->shift) % rule->period == 0;
}

/* In a shape, one layer of each period has experts, unless it is one of the leading dense ones. Any
 * other pattern keeps its numbers of dense and expert layers, but not their order. */
static void place_experts(SimHfReader *reader, const ExpertLayers *rule)
{
    gint64 n_layers = sim_hf_count(reader, "num_hidden_layers", 1, 0);
    gint64 first = n_layers;
    gint64 n_sparse = 0;
    for (gint64 layer = n_layers - 1; layer >= 0; layer--) {
        first = has_experts(rule, layer) ? layer : first;
        n_sparse += first == layer;
    }
    if (n_sparse == 0)
        sim_hf_refuse(reader, "%s: no layer is left with experts; change them", rule->keys);

    gint64 period = rule->period;
    if (n_sparse != sim_divide_up(n_layers - first, period)) {
        first = n_layers - n_sparse;
        period = 1;
        sim_warn(reader->notes,
                 "%s: %s: the order of the layers is not modelled: the %" PRId64
                 " dense ones come first, which changes only what each pipeline stage holds",
                 reader->origin, rule->keys, first);
    }
    cJSON_AddNumberToObject(reader->model, "dense_layers", (double)first);
    cJSON_AddNumberToObject(reader->model, "expert_layer_period", (double)period);
    if (first % period != period - 1)
        cJSON_AddNumberToObject(reader->model, "expert_layer_offset", (double)(first % period));
}

static void read_routing(SimHfReader *reader)
{
    const char *alias = sim_hf_either(reader, "num_local_experts", "n_routed_experts");
    sim_hf_require(reader, "experts", sim_hf_either(reader, "num_experts", alias));
    sim_hf_require(reader, "top_k",
                   sim_hf_either(reader, "num_experts_per_tok", "experts_per_token"));
}

void sim_hf_read_mixtral(SimHfReader *reader)
{
    sim_hf_read_decoder(reader);
    read_routing(reader);
}

static void read_qwen_experts(SimHfReader *reader)
{
    const cJSON *exceptions = sim_hf_member(reader, "mlp_only_layers");
    if (exceptions != NULL && !cJSON_IsArray(exceptions) && !cJSON_IsNull(exceptions))
        sim_hf_refuse(reader, "%s: not a list; give one such as [0, 1]", exceptions->string);
    read_routing(reader);
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    ExpertLayers rule = {.period = sim_hf_count(reader, "decoder_sparse_step", 1, 1),
                         .shift = 1,
                         .exceptions = cJSON_GetArrayItem(exceptions, 0),
                         .keys = "mlp_only_layers, decoder_sparse_step"};
    place_experts(reader, &rule);
}

/* Every second layer below max_window_layers has the window. */
void sim_hf_read_qwen2_moe(SimHfReader *reader)
{
    double n_layers = MAX(sim_hf_number(reader, "num_hidden_layers", 1), 1);
    double n_sliding = ceil(MIN(sim_hf_number(reader, "max_window_layers", 0), n_layers) / 2);
    sim_note(reader->notes,
             "%s: the shared expert's gate is not modelled: the count lacks its hidden_size "
             "parameters in each layer with experts",
             reader->origin);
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

static void note_deepseek(SimHfReader *reader)
{
    const char *method = cJSON_GetStringValue(sim_hf_member(reader, "topk_method"));
    double n_groups = sim_hf_number(reader, "n_group", 1);
    double n_chosen = sim_hf_number(reader, "topk_group", n_groups);
    if (n_chosen < n_groups && g_strcmp0(method, "greedy") != 0)
        sim_warn(reader->notes,
                 "%s: topk_group is not modelled: a token goes to any experts, not to those of %g "
                 "of the %g groups",
                 reader->origin, n_chosen, n_groups);
    if (sim_hf_number(reader, "ep_size", 1) > 1)
        sim_warn(reader->notes, "%s: ep_size is not read; set parallel.ep", reader->origin);

    static const char *const biases[] = {"attention_bias", "mlp_bias"};
    for (gsize i = 0; i < G_N_ELEMENTS(biases); i++) {
        if (cJSON_IsTrue(sim_hf_member(reader, biases[i])))
            sim_note(reader->notes, "%s: %s is not modelled: the count lacks those biases",
                     reader->origin, biases[i]);
    }
}

/* The bias that balances V3's router is not trained by gradients, and is not a parameter. */
void sim_hf_read_deepseek(SimHfReader *reader)
{
    sim_hf_read_mixtral(reader);
    sim_hf_require(reader, "expert_ffn", "moe_intermediate_size");
    sim_hf_require(reader, "mla.kv_rank", "kv_lora_rank");
    sim_hf_copy(reader, "mla.q_rank", "q_lora_rank");
    sim_hf_require(reader, "mla.qk_nope_dim", "qk_nope_head_dim");
    sim_hf_require(reader, "mla.qk_rope_dim", "qk_rope_head_dim");
    sim_hf_require(reader, "mla.v_dim", "v_head_dim");
    gint64 n_shared = sim_hf_count(reader, "n_shared_experts", 0, 0);
    gint64 width = sim_hf_count(reader, "moe_intermediate_size", 1, 0);
    ExpertLayers rule = {.first = sim_hf_count(reader, "first_k_dense_replace", 0, 0),
                         .period = sim_hf_count(reader, "moe_layer_freq", 1, 1),
                         .keys = "first_k_dense_replace, moe_layer_freq"};
    cJSON_AddNumberToObject(reader->model, "shared_expert_ffn", (double)(n_shared * width));
    /* Both follow from the latents. */
    sim_json_set(reader->model, "head_dim", NULL);
    sim_json_set(reader->model, "kv_heads", NULL);
    note_deepseek(reader);
    place_experts(reader, &rule);
}
