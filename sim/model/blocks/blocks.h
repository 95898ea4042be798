/* The blocks of language models, with the shape that each takes. A family's recipe lists them. */
#pragma once

#include "model/layers.h"
#include "model/spec.h"

/* Those that model.blocks can name. Each takes a normalised residual stream, and gives what is
 * added to it. NULL ends the list. */
extern const SimBlockType *const sim_layer_blocks[];

/* Multi-head latent attention (DeepSeek-V2). A @kv_rank of 0 stands for ordinary attention. */
typedef struct {
    gint64 q_rank, kv_rank, qk_nope_dim, qk_rope_dim, v_dim;
} SimLatentShape;

typedef struct {
    gint64 heads, kv_heads, head_dim;
    gint64 window;             /* 0 for none */
    gint64 relative_positions; /* rows of its table of T5's biases; 0 for none */
    SimLatentShape mla;
    SimNormKind norm;
    gboolean qkv_bias, out_bias, qk_norm, rotary, dropout, sinks, is_unmasked;
} SimAttentionBlock;

/* Its further inputs are another sequence to attend to, and the tables of a rotation. */
extern const SimBlockType sim_block_attention;

typedef struct {
    gint64 ffn;
    gboolean gated, bias;
} SimMlpBlock;

typedef struct {
    gint64 experts, top_k, ffn, shared_ffn;
    double capacity_factor; /* 0 drops no token */
    gboolean gated, bias, router_bias;
    gint64 groups, top_groups;
} SimExpertsBlock;

extern const SimBlockType sim_block_mlp, sim_block_experts;

/* A norm, and the end of a branch: it adds its second input to its first. */
typedef struct {
    const char *name;
    const char *module; /* of the norm; NULL for a branch that ends without one */
    SimNormKind norm;
    gboolean dropout;
} SimResidualBlock;

extern const SimBlockType sim_block_norm, sim_block_residual;

/* The two ends of a language model. */
typedef struct {
    const char *table_module;
    const char *declared; /* the modules that are registered next */
    gint64 vocab, hidden, positions;
    gboolean is_tied, dropout;
    gboolean feeds_decoder; /* it also embeds a decoder's tokens, as a second output */
    gboolean samples;       /* only each sample's last token gets logits */
} SimVocabularyBlock;

/* From token ids, which in training come with the batch; and to logits. */
extern const SimBlockType sim_block_embedding, sim_block_lm_head;

/* From logits, with no shape; and from logits and the ids that the next tokens overwrite. */
extern const SimBlockType sim_block_cross_entropy, sim_block_choose_tokens;

/* From token ids to the cosines and sines that eager code shares among its layers. */
typedef struct {
    const char *module;
    gint64 width;
} SimRotaryBlock;

extern const SimBlockType sim_block_rotary_tables;

/* Makes a tensor out of nothing; or with an input, out of that. */
typedef struct {
    const char *name;
    SimShape shape; /* of rank 0 for that of the input */
} SimFillBlock;

extern const SimBlockType sim_block_fill;
