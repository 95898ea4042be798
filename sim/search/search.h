/* The fastest layout that fits with room, or else tightly, by branch and bound: layouts are
 * simulated in the order of their lower bounds, until the next exceeds the best step so far. */
#pragma once

#include "search/candidates.h"
#include "search/options.h"

/* Both lists have SimCandidate that are simulated and fit, fastest first. In @best, tight fits come
 * after all that have room. */
typedef struct {
    SimSearchOptions options; /* with their defaults */
    GError *failure;          /* of the first round that failed; later ones find nothing */
    SimCandidates *all;
    guint n_simulated;
    GPtrArray *best;     /* one for each division of the devices */
    GPtrArray *frontier; /* each takes less memory than those before it */
    double bound_s;      /* on every other layout; below the winner's step only after --limit */

    /* Where nothing fits: */
    const SimCandidate *smallest; /* simulated; or NULL */
    gint64 n_enough_devices;      /* or 0 if no doubling up to @n_tried_devices does */
    gint64 n_tried_devices;
} SimSearch;

/* Refuses a space that has no valid layout. The answer does not depend on the number of jobs. */
SimSearch *sim_search(SimSpace *space, const SimSearchOptions *options, GError **error);
void sim_search_free(SimSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSearch, sim_search_free)
