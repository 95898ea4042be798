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
} SimTechnique;

/* What a framework can run. */
typedef struct {
    const char *framework; /* NULL for any other */
    const char *schedules, *recompute;
    gint64 last_stage, last_stage_in_pipeline; /* of ZeRO */
    gint64 first_hybrid_stage;                 /* that can shard over a part of dp; 4 for none */
    gboolean has_cp, has_sequence_parallel, lacks_stage_2;
    guint techniques; /* SimTechnique bits */
} SimFrameworkFeatures;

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
