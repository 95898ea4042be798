#include "search/megatron_model.h"

#include <inttypes.h>
#include <string.h>

static void add_attention_shape(SimFlagText *flags, const SimTransformerShape *model)
{
    const SimLatentShape *mla = &model->mla;
    sim_flag_count(flags, "num-attention-heads", model->heads, 0);
    sim_flag_if(flags, model->kv_heads != model->heads,
                "--group-query-attention --num-query-groups %" PRId64, model->kv_heads);
    sim_flag_if(flags, mla->kv_rank == 0 && model->head_dim * model->heads != model->hidden,
                "--kv-channels %" PRId64, model->head_dim);
    sim_flag_if(flags, mla->kv_rank > 0, "--multi-latent-attention");
    sim_flag_count(flags, "q-lora-rank", mla->q_rank, 0);
    sim_flag_count(flags, "kv-lora-rank", mla->kv_rank, 0);
    sim_flag_count(flags, "qk-head-dim", mla->qk_nope_dim, 0);
    sim_flag_count(flags, "qk-pos-emb-head-dim", mla->qk_rope_dim, 0);
    sim_flag_count(flags, "v-head-dim", mla->v_dim, 0);
    sim_flag_if(flags, model->qk_norm || mla->kv_rank > 0, "--qk-layernorm");
    sim_flag_if(flags, model->sliding_window > 0, "--window-size %" PRId64 ",0",
                model->sliding_window - 1);
    if (model->sliding_window > 0 && model->sliding_layer_fraction < 1)
        sim_flag_if(flags, TRUE, "--window-attn-skip-freq %.0f",
                    1 / (1 - model->sliding_layer_fraction));
    sim_flag_if(flags, model->attention_sinks, "--softmax-type learnable");
    sim_flag_if(flags, model->attention_gate, "--attention-output-gate");
    sim_flag_if(flags, model->indexer.top_k > 0,
                "--experimental-attention-variant dsa --dsa-indexer-topk %" PRId64
                " --dsa-indexer-n-heads %" PRId64 " --dsa-indexer-head-dim %" PRId64,
                model->indexer.top_k, model->indexer.heads, model->indexer.head_dim);
}

/* A period alone puts the experts in its first layer. Any other pattern is a list. */
static void add_expert_layers(SimFlagText *flags, const SimTransformerShape *model)
{
    if (model->dense_layers == 0 && model->expert_layer_offset == 0) {
        sim_flag_count(flags, "moe-layer-freq", model->expert_layer_period, 1);
        return;
    }
    g_autoptr(GString) list = g_string_new("");
    for (gint64 first = 0, end = 0; first < model->layers; first = end) {
        gboolean has_experts = sim_layer_has_experts(model, first);
        while (end < model->layers && sim_layer_has_experts(model, end) == has_experts)
            end++;
        g_string_append_printf(list, "%s[%d]*%" PRId64, first > 0 ? "+" : "", has_experts,
                               end - first);
    }
    sim_flag_if(flags, TRUE, "--moe-layer-freq '(%s)'", list->str);
}

/* Its sign in a hybrid pattern, or 0 if it has none. */
static char letter_of(const SimLayerPattern *layer, guint index)
{
    static const char *const blocks[] = {"mamba2", "delta_net", "attention", "mlp", "experts"};
    for (gsize i = 0; i < G_N_ELEMENTS(blocks) && layer->options[index] == NULL; i++) {
        if (g_str_equal(layer->blocks[index].type->name, blocks[i]))
            return "MG*-E"[i];
    }
    return '\0';
}

static const SimLayerPattern *layer_at(const SimTransformerShape *model, gint64 layer)
{
    return &g_array_index(model->patterns, SimLayerPattern, layer % model->patterns->len);
}

gboolean sim_megatron_takes_pattern(const SimTransformerShape *model)
{
    return model->patterns != NULL && layer_at(model, 0)->n_blocks == 1;
}

/* A hybrid's layers have one block. Others have attention or a delta-net, and then an MLP or
 * experts. */
gboolean sim_megatron_has_layers(const SimTransformerShape *model)
{
    gboolean is_hybrid = sim_megatron_takes_pattern(model);
    for (guint i = 0; model->patterns != NULL && i < model->patterns->len; i++) {
        const SimLayerPattern *layer = layer_at(model, i);
        const char signs[] = {letter_of(layer, 0),
                              (char)(layer->n_blocks > 1 ? letter_of(layer, 1) : '\0'), '\0'};
        if (layer->n_blocks != (is_hybrid ? 1 : 2) || strlen(signs) != layer->n_blocks ||
            (!is_hybrid && (strchr("G*", signs[0]) == NULL || strchr("-E", signs[1]) == NULL)))
            return FALSE;
    }
    return TRUE;
}

static void add_signs(GString *text, const SimLayerPattern *layer)
{
    for (guint i = 0; i < layer->n_blocks; i++)
        g_string_append_c(text, letter_of(layer, i) != '\0' ? letter_of(layer, i) : '?');
}

static void add_pattern(SimFlagText *flags, const SimTransformerShape *model,
                        const SimPipeline *pipeline)
{
    g_autoptr(GString) text = g_string_new("");
    guint stage = 1;
    for (gint64 layer = 0; layer <= model->layers; layer++) {
        for (; stage < sim_pipeline_n_stages(pipeline) && pipeline->first_units[stage] <= layer + 1;
             stage++)
            g_string_append_c(text, '|');
        if (layer < model->layers)
            add_signs(text, layer_at(model, layer));
    }
    for (gint64 depth = 0; depth < model->mtp_layers; depth++)
        add_signs(g_string_append_c(text, '/'),
                  model->mtp_patterns != NULL
                      ? &g_array_index(model->mtp_patterns, SimLayerPattern, 0)
                      : layer_at(model, model->layers - 1));
    sim_flag_if(flags, TRUE, "--hybrid-layer-pattern '%s'", text->str);
    sim_flag_if(flags, TRUE,
                "--spec megatron.core.models.hybrid.hybrid_layer_specs hybrid_stack_spec");
}

/* @flag with a list that says whether each layer's block at @index has the sign @letter. */
static void add_frequency(SimFlagText *flags, const char *flag, guint index, char letter)
{
    const SimTransformerShape *model = &flags->workload->transformer;
    g_autoptr(GString) list = g_string_new("");
    for (gint64 layer = 0; layer < model->layers; layer++)
        g_string_append_printf(list, "%s%d", layer > 0 ? "," : "",
                               letter_of(layer_at(model, layer), index) == letter);
    sim_flag_if(flags, strchr(list->str, '1') != NULL, "%s '[%s]'", flag, list->str);
}

/* The sizes of the first layer that has a block of each kind. */
static void add_block_sizes(SimFlagText *flags, const SimTransformerShape *model)
{
    static const char *const rows[][3] = {
        {"mamba2", "heads", "mamba-num-heads"},
        {"mamba2", "head_dim", "mamba-head-dim"},
        {"mamba2", "state", "mamba-state-dim"},
        {"mamba2", "groups", "mamba-num-groups"},
        {"delta_net", "heads", "linear-num-value-heads"},
        {"delta_net", "key_heads", "linear-num-key-heads"},
        {"delta_net", "key_dim", "linear-key-head-dim"},
        {"delta_net", "value_dim", "linear-value-head-dim"},
        {"delta_net", "conv", "linear-conv-kernel-dim"},
    };
    gint64 size = 0;
    for (gsize row = 0; row < G_N_ELEMENTS(rows); row++) {
        guint i = 0;
        while (i < model->patterns->len &&
               !g_str_equal(layer_at(model, i)->blocks->type->name, rows[row][0]))
            i++;
        if (i == model->patterns->len)
            continue;
        const SimBlock *block = layer_at(model, i)->blocks;
        const SimKey *key = block->type->keys;
        while (!g_str_equal(key->name, rows[row][1]))
            key++;
        gint64 own = G_STRUCT_MEMBER(const gint64, block->shape, key->offset);
        size = own > 0 ? own : size; /* key heads are as many as heads, if absent */
        sim_flag_count(flags, rows[row][2], size, 0);
    }
}

static void add_layers(SimFlagText *flags, const SimTransformerShape *model,
                       const SimPipeline *pipeline)
{
    if (model->patterns == NULL) {
        if (model->experts > 0)
            add_expert_layers(flags, model);
        return;
    }
    if (sim_megatron_takes_pattern(model)) {
        add_pattern(flags, model, pipeline);
    } else {
        add_frequency(flags, "--experimental-attention-variant gdn --linear-attention-freq", 0,
                      'G');
        add_frequency(flags, "--moe-layer-freq", 1, 'E');
    }
    add_block_sizes(flags, model);
}

void sim_flag_model(SimFlagText *flags, const SimPipeline *pipeline)
{
    const SimTransformerShape *model = &flags->workload->transformer;
    sim_flag_count(flags, "num-layers", model->layers, 0);
    sim_flag_count(flags, "hidden-size", model->hidden, 0);
    sim_flag_count(flags, "ffn-hidden-size", model->ffn, 0);
    add_attention_shape(flags, model);
    sim_flag_count(flags, "vocab-size", model->vocab, 0);
    sim_flag_count(flags, "make-vocab-size-divisible-by",
                   flags->workload->runtime.habits.vocab_multiple, 128);
    sim_flag_count(flags, "max-position-embeddings",
                   MAX(model->learned_positions, flags->workload->seq), 0);
    sim_flag_if(flags, model->learned_positions == 0, "--position-embedding-type %s",
                model->rotary ? "rope" : "none");
    sim_flag_if(flags, model->gated, "--swiglu");
    sim_flag_if(flags, model->norm == SIM_NORM_RMS, "--normalization RMSNorm");
    sim_flag_if(flags, !model->bias, "--disable-bias-linear");
    sim_flag_if(flags, !model->bias && model->qkv_bias, "--add-qkv-bias");
    sim_flag_if(flags, !model->tied_embeddings, "--untie-embeddings-and-output-weights");
    sim_flag_if(flags, !model->dropout, "--attention-dropout 0 --hidden-dropout 0");
    sim_flag_count(flags, "mtp-num-layers", model->mtp_layers, 0);
    sim_flag_if(flags, model->mtp_shared && model->mtp_layers > 0, "--mtp-use-repeated-layer");
    add_layers(flags, model, pipeline);
}
