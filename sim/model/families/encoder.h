/* The two ends of an encoder that trains alone, such as BERT or ViT. This is a pass over the list
 * of blocks that the flat keys give. input/towers.c has the meaning of each field. */
#pragma once

#include "model/blocks/encoders.h"

typedef struct {
    gboolean is_given;
    gint64 token_types, patch_size, channels;
    gboolean masked_lm;
    SimClassifierBlock classifier;
} SimEncoderEnds;

/* @spec trains layers that are all an encoder's, on @seq tokens. */
void sim_set_encoder_ends(SimModelSpec *spec, const SimEncoderEnds *ends, gint64 seq,
                          gboolean ties_embeddings);
