/* One round of a search: finds the best of the eligible candidates, trying them in the order of
 * their lower bounds. */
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
    const GPtrArray *excluded; /* SimCandidate whose degrees no other may have; or NULL */
    gboolean needs_room;       /* tight fits are not eligible */
    guint max_trials;          /* simulations, or plans if the goal needs none */
    SimCandidate *only; /* the one candidate, which is simulated even if it does not fit; or NULL */

    /* The outcome, which may be a candidate of an earlier round. */
    SimCandidate *best;
    double bound; /* on the step or the memory of every eligible candidate */
} SimRound;

gboolean sim_round_run(SimRound *round, SimCandidates *all, const SimSearchOptions *options,
                       GError **error);
