/* One round of a search: the candidates in question are tried in the order of their bounds. */
#pragma once

#include "search/candidates.h"
#include "search/options.h"

typedef enum {
    SIM_GOAL_FASTEST,  /* that fits */
    SIM_GOAL_SMALLEST, /* whether it fits or not; nothing is simulated */
    SIM_GOAL_ANY_FIT,  /* nothing is simulated */
} SimGoal;

typedef struct {
    SimGoal goal;
    double max_memory_bytes;
    const GPtrArray *rivals; /* SimCandidate whose degrees are out of the question; or NULL */
    gboolean needs_room;     /* tight fits are out of the question */
    guint max_trials;        /* simulations, or plans where there are none */

    /* The outcome, which may be a candidate of an earlier round. */
    SimCandidate *best;
    double bound; /* on the goal's figure, for all that are in question */
} SimRound;

gboolean sim_round_run(SimRound *round, SimCandidates *all, const SimSearchOptions *options,
                       GError **error);

/* Simulates @candidate, whether it fits or not. */
gboolean sim_candidate_simulate(SimCandidates *all, SimCandidate *candidate,
                                const SimSearchOptions *options, GError **error);
