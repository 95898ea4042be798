/* The recipes for language models: from the flat keys below `model` to a list of blocks, for
 * training or for generating. input/schema.c has the meaning of each field. */
#pragma once

#include "model/blocks/blocks.h"

enum { SIM_MAX_LAYER_BLOCKS = 4 };

/* The blocks of one layer. A block whose type has no keys of its own has no shape here, unless its
 * options change the model's keys: it then has a SimTransformerShape. */
typedef struct {
    guint n_blocks;
    SimBlock blocks[SIM_MAX_LAYER_BLOCKS];
    const char *options[SIM_MAX_LAYER_BLOCKS]; /* as the user wrote them, or NULL */
} SimLayerPattern;

typedef struct {
    const char *name; /* NULL for a bare shape */
    gint64 layers, hidden, heads, kv_heads, head_dim, ffn, vocab;
    gint64 learned_positions, sliding_window;
    double sliding_layer_fraction;
    SimNormKind norm;
    gboolean gated, tied_embeddings, rotary, dropout, qk_norm, post_norms, fused_projections;
    gboolean bias, qkv_bias, out_bias, mlp_bias, router_bias, attention_sinks;
    gint64 experts, top_k, expert_ffn, shared_expert_ffn;
    gint64 dense_layers, expert_layer_period, expert_layer_offset;
    gint64 expert_groups, top_groups; /* 0 for no limit */
    double capacity_factor;           /* 0 drops no token */
    SimLatentShape mla;
    gint64 encoder_layers, relative_positions;
    GArray *patterns; /* SimLayerPattern, which the layers take in turn; NULL for the usual ones */

    gint64 value_dim, attention_chunk;
    SimIndexerShape indexer;
    SimQkNormKind qk_norm_kind;
    gboolean attention_gate, value_norm, keys_are_values, alibi;
    gboolean pre_norms, embedding_norm;
    gint64 residual_streams;

    gint64 expert_latent;
    gboolean shared_expert_gate, expert_norms;

    gint64 mtp_layers;
    gboolean mtp_shared;
    GArray *mtp_patterns; /* one SimLayerPattern; NULL for that of the last layer */
} SimTransformerShape;

SimModelSpec *sim_transformer_for_training(const SimTransformerShape *shape, gint64 seq);

/* transformers' generate(); or with no new tokens, one forward pass. */
SimModelSpec *sim_transformer_for_generating(const SimTransformerShape *shape, gint64 batch,
                                             gint64 prompt_tokens, gint64 new_tokens);

/* The shape of each block of @type in the layers. A type with no keys of its own has a
 * SimTransformerShape. The caller frees the array. */
GPtrArray *sim_list_layer_blocks(const SimTransformerShape *shape, const SimBlockType *type);

/* Whether any layer has a block of @type. */
gboolean sim_layers_have(const SimTransformerShape *shape, const SimBlockType *type);

/* Whether any has softmax attention, of whatever kind. */
gboolean sim_layers_attend(const SimTransformerShape *shape);

gboolean sim_layer_has_experts(const SimTransformerShape *shape, gint64 layer);
