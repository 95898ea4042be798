/* The values that a search tries for recomputation, dispatchers, overlaps and the cut into stages.
 * Every layout is tried plain, and with the techniques that usually pay all on. The best one is
 * then tried with every combination: its variants. */
#pragma once

#include "search/space.h"

typedef enum {
    SIM_HAS_TP_OVERLAP = 1 << 0,
    SIM_HAS_UNEVEN_STAGES = 1 << 1,
    SIM_HAS_MODULES = 1 << 2,      /* recomputation by module */
    SIM_HAS_EXPERT_STACK = 1 << 3, /* DeepEP, HybridEP, and the overlaps of their traffic */

    /* What only the remedies for a job that does not fit use: */
    SIM_HAS_DEGREES = 1 << 4,   /* tp, pp, cp and ep are settings, and need no new code */
    SIM_HAS_ONLY_FSDP = 1 << 5, /* it shards everything, or nothing */
    SIM_HAS_FUSED_LOSS = 1 << 6,
    SIM_HAS_LOSS_CHUNKS = 1 << 7,
    SIM_HAS_LINEAR_LOSS = 1 << 8,
    SIM_HAS_NARROW_MOMENTS = 1 << 9,
    SIM_HAS_BITSANDBYTES = 1 << 10, /* 8-bit and paged optimizers, and 4-bit weights */
    SIM_HAS_EARLY_STEP = 1 << 11,
    SIM_HAS_INPUT_OFFLOAD = 1 << 12,
    SIM_HAS_OPTIMIZER_OFFLOAD = 1 << 13, /* without the weights */
    SIM_HAS_WEIGHT_OFFLOAD = 1 << 14,
    SIM_HAS_LORA = 1 << 15,

    /* What a search leaves out: */
    SIM_LACKS_TP = 1 << 16,
    SIM_LACKS_PP_AND_EP = 1 << 17,
} SimTechnique;

enum { SIM_MIN_TOKENS_PER_CP_RANK = 2048 };

/* What a framework can run. */
typedef struct {
    const char *framework; /* NULL for any other */
    const char *schedules, *recompute;
    gint64 last_stage, last_stage_in_pipeline; /* of ZeRO */
    gint64 first_hybrid_stage;                 /* that can shard over a part of dp; 4 for none */
    gboolean has_cp, has_sequence_parallel, lacks_stage_2;
    guint techniques; /* SimTechnique bits */
} SimFrameworkFeatures;

const SimFrameworkFeatures *sim_framework_features(const char *framework);

/* The SimLayerPart bits of the modules that save much memory for little work; and those with the
 * whole MLP or expert block. */
guint sim_find_cheap_modules(const SimWorkload *sample);
guint sim_find_heavy_modules(const SimWorkload *sample);

/* As a JSON list, interned. */
const char *sim_spell_modules(guint modules);

/* A choice whose values are being listed, given those that are made before it. */
struct SimListing {
    const SimSpace *space;
    const SimWorkload *sample;
    const SimFrameworkFeatures *features;
    const SimChoices *made;
    guint index;
    gint64 n_left; /* of the devices */
    gboolean lists_variants;
    GPtrArray *values;
};

/* Appends the values between the spaces of @words. NULL leaves the key out. */
void sim_list_words(const SimListing *list, const char *words);

void sim_list_recompute(const SimListing *list);
void sim_list_balance(const SimListing *list);
void sim_list_dispatchers(const SimListing *list);
void sim_list_tp_overlap(const SimListing *list);
void sim_list_expert_overlap(const SimListing *list);
void sim_list_shared_overlap(const SimListing *list);
