/* What stands before and after the layers of an encoder: from pixels or sound to tokens, and from
 * tokens to a language model or to a loss. The layers themselves are the usual blocks. */
#pragma once

#include "model/blocks/blocks.h"

enum { SIM_MAX_PROJECTOR_WIDTHS = 4 };

/* From the batch's images or clips to a stream with a sample for each of them. */
typedef struct {
    gint64 n_inputs;     /* for each sequence */
    gint64 tokens;       /* of each, with any class token */
    gint64 patch_values; /* in a patch of an image, or in a frame of sound */
    gint64 hidden, positions;
    gboolean bias, class_token;
} SimStemBlock;

extern const SimBlockType sim_block_patches, sim_block_sound;

/* From a tower's stream to tokens for a language model. */
typedef struct {
    gint64 tokens; /* that it gives for each image or clip */
    gint64 merge;  /* neighbours that it puts side by side; 1 if it averages them */
    gboolean has_norm, bias;
    SimNormKind norm;
    gboolean normalises_merged;
    gint64 widths[SIM_MAX_PROJECTOR_WIDTHS + 1]; /* of its linear layers; a 0 ends them */
} SimProjectorBlock;

extern const SimBlockType sim_block_projector;

/* Puts its second input among the tokens of its first. It has no shape. */
extern const SimBlockType sim_block_insert_tokens;

/* The shape of each is one gint64. The first makes a sample of every window of so many tokens; or
 * with a second input, joins them again. The second holds so many weights that no token meets. The
 * third adds a table of so many token types. */
extern const SimBlockType sim_block_windows, sim_block_idle_weights, sim_block_token_types;

/* An MLP whose width is padded where tensor parallelism does not divide it. */
extern const SimBlockType sim_block_padded_mlp;

/* From the stream to a loss on labels, or with none on the pooler's result. */
typedef struct {
    gint64 labels;
    gboolean pooler, labels_each_token;
} SimClassifierBlock;

extern const SimBlockType sim_block_classifier;

/* What BERT has before its logits, and after them. Neither has a shape. */
extern const SimBlockType sim_block_masked_lm_transform, sim_block_logit_bias;
