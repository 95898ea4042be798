/* The blocks of language models, with the shape that each takes. A family's recipe lists them. */
#pragma once

#include "model/layers.h"
#include "model/spec.h"

/* Those that model.blocks can name. Each takes a normalised residual stream, and gives what is
 * added to it. NULL ends the list. */
extern const SimBlockType *const sim_layer_blocks[];

/* For a block's check: NULL if the @n_groups of the key @name divide its @heads. */
const char *sim_check_head_groups(const char *name, gint64 n_groups, gint64 heads);

/* Multi-head latent attention (DeepSeek-V2). A @kv_rank of 0 stands for ordinary attention. */
typedef struct {
    gint64 q_rank, kv_rank, qk_nope_dim, qk_rope_dim, v_dim;
} SimLatentShape;

/* What chooses the @top_k keys that a query sees (DeepSeek-V3.2); 0 for all keys. With no @heads,
 * the choice of an earlier layer is used again. */
typedef struct {
    gint64 top_k, heads, head_dim;
} SimIndexerShape;

typedef enum { SIM_QK_NORM_HEAD, SIM_QK_NORM_ALL_HEADS, SIM_QK_NORM_UNWEIGHTED } SimQkNormKind;

typedef struct {
    gint64 heads, kv_heads, head_dim;
    gint64 window;             /* 0 for none */
    gint64 relative_positions; /* rows of its table of T5's biases; 0 for none */
    SimLatentShape mla;
    SimNormKind norm;
    gboolean qkv_bias, out_bias, qk_norm, rotary, dropout, sinks, is_unmasked;
    gboolean lacks_key_bias; /* in spite of @qkv_bias */

    gint64 value_dim; /* 0 for @head_dim */
    gint64 chunk;     /* tokens that attend only to one another; 0 for all */
    SimIndexerShape indexer;
    SimQkNormKind qk_norm_kind;
    gboolean output_gate, value_norm, keys_are_values, alibi;
} SimAttentionBlock;

/* Its further inputs are another sequence to attend to, and the tables of a rotation. */
extern const SimBlockType sim_block_attention;

/* Its shape is its own. */
extern const SimBlockType sim_block_compressed_attention;

typedef struct {
    gint64 ffn;
    gboolean gated, bias;
} SimMlpBlock;

typedef struct {
    gint64 experts, top_k, ffn, shared_ffn;
    double capacity_factor; /* 0 drops no token */
    gboolean gated, bias, router_bias;
    gint64 groups, top_groups;

    gint64 latent; /* the width of what is routed; 0 for the tokens themselves */
    gboolean shared_gate, norms;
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

/* Where there are several residual streams. The first block copies one into all. The second gives a
 * mix of them, and the weights that the third takes after the streams and a branch's result. */
typedef struct {
    const char *name;
    gint64 n_streams;
    gboolean is_last; /* nothing is written back */
} SimStreamsBlock;

extern const SimBlockType sim_block_widen_streams, sim_block_read_streams, sim_block_write_streams;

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

/* The start of a multi-token prediction module: from the stream and the next tokens' embeddings, to
 * the input of its layer. */
typedef struct {
    SimVocabularyBlock vocabulary;
    SimNormKind norm;
} SimMtpBlock;

extern const SimBlockType sim_block_mtp_input;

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
