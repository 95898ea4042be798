/* Finds changes that make a job fit: each lever that suffices alone, and combinations from which no
 * lever can be dropped. It only plans, and stops at a budget that is counted in work, so the answer
 * is the same on any machine. */
#pragma once

#include "search/remedies/changes.h"
#include "study/experiment.h"

typedef struct SimFinder SimFinder;

typedef struct {
    SimPositions positions;
    const SimChange *change; /* the finder's */
    double work;             /* of simulating it, in operations */
} SimRemedy;

SimFinder *sim_finder_new(const SimLevers *levers, const SimSources *sources);
void sim_finder_free(SimFinder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimFinder, sim_finder_free)

/* An array of SimRemedy, which the finder owns, from the least work to the most. */
const GArray *sim_find_remedies(SimFinder *finder);

/* Whether the budget ended the search. */
gboolean sim_finder_is_spent(const SimFinder *finder);
