/* Towers: encoders of images or sound in front of a language model. This is a pass over that
 * model's list of blocks. input/towers.c has the meaning of each field. */
#pragma once

#include "model/blocks/encoders.h"

enum { SIM_MAX_DEEPSTACK = 8 };

typedef enum { SIM_TOWER_VISION, SIM_TOWER_AUDIO, SIM_N_TOWERS } SimTowerKind;

/* What can be frozen, as bits. The towers come first, by their kinds. */
enum { SIM_FREEZE_PROJECTOR = 1 << SIM_N_TOWERS, SIM_FREEZE_LANGUAGE = 2 << SIM_N_TOWERS };

typedef enum { SIM_PROJECTOR_PLAIN, SIM_PROJECTOR_LAYER_NORM, SIM_PROJECTOR_RMS } SimProjectorNorm;

typedef struct {
    gint64 layers; /* 0 if the model has no such tower */
    gint64 hidden, heads, kv_heads, head_dim, ffn;
    SimNormKind norm;
    gboolean gated, bias, key_bias, qk_norm, post_norms, rotary, dropout, first_norm, last_norm;
    gint64 patch_size, image_size, channels, positions, window;
    gboolean patch_bias, class_token;
    GArray *full_layers, *deepstack_layers; /* gint64; either may be NULL */
    gint64 idle_parameters;

    gboolean is_cross_attended; /* and so it has no projector */
    gint64 merge;
    gboolean averages, projector_bias;
    SimProjectorNorm projector_norm;
    GArray *projector_widths; /* gint64, or NULL */

    /* Of the batch: */
    gint64 n_inputs; /* images or clips in a sequence */
    gint64 side;     /* of an image, in pixels */
} SimTower;

typedef struct {
    SimTower towers[SIM_N_TOWERS];
    guint frozen;
} SimTowers;

extern const char *const sim_tower_names[SIM_N_TOWERS];

/* Of one image or clip: the tokens in the tower, and those that it hands on. */
gint64 sim_tower_tokens(const SimTower *tower);
gint64 sim_tower_output_tokens(const SimTower *tower);

/* Puts any @towers into @spec, which trains a language model that is @hidden wide. */
void sim_add_towers(SimModelSpec *spec, const SimTowers *towers, gint64 hidden);

static inline gboolean sim_has_towers(const SimTowers *towers)
{
    return towers->towers[SIM_TOWER_VISION].layers > 0 ||
           towers->towers[SIM_TOWER_AUDIO].layers > 0;
}
