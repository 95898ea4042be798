/* The layouts of a search, each with bounds that are tightened only when it comes first in the
 * queue. */
#pragma once

#include "search/bounds.h"
#include "search/space.h"

/* How much is known of a layout. Each step costs more than the one before. */
typedef enum {
    SIM_KNOWN_NOTHING,
    SIM_KNOWN_WORK,
    SIM_KNOWN_ORDER,
    SIM_KNOWN_STAGES, /* the last that needs no plan of its own */
    SIM_KNOWN_PLAN,   /* its memory is exact */
    SIM_KNOWN_STEP,
} SimKnowledge;

typedef struct {
    const SimChoices *choices;
    SimKnowledge known;
    double step_s, memory_bytes;  /* lower bounds on the step and the reserved memory */
    gboolean overflows, is_tight; /* @is_tight is known only from its plan */
    const char *refusal;          /* interned; NULL unless it is invalid */
    cJSON *result;                /* a prediction with its workload, once it is simulated */
} SimCandidate;

typedef struct {
    const SimSpace *space;
    GArray *layouts, *variants; /* SimChoices */
    guint n_candidates;
    SimCandidate *candidates;
    gint64 pod_domains;    /* the platform repeats after so many domains; 0 if it does not */
    gint64 segment;        /* the block in which ranks are placed; 0 if each layout has its own */
    double capacity_bytes; /* of the largest device that any probe has met */

    /* Caches, each keyed by the choices that affect it. */
    GHashTable *segments, *unit_probes, *stage_probes, *pipeline_bounds;
} SimCandidates;

SimCandidates *sim_candidates_new(const SimSpace *space, GError **error);
void sim_candidates_free(SimCandidates *all);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimCandidates, sim_candidates_free)

/* Adds the variants of @layout that are no candidates yet. There is room for this once. */
void sim_candidates_add_variants(SimCandidates *all, const SimChoices *layout);

/* Takes the next step towards SIM_KNOWN_STAGES. Bounds only ever rise. @bounds_states_first starts
 * with the model's states, which pays where few layouts fit. */
void sim_candidate_refine(SimCandidates *all, SimCandidate *candidate,
                          gboolean bounds_states_first);
