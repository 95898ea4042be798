/* Positions of the levers, as the user would write them: edits to their own files, and --set. The
 * changed job is loaded from exactly those, so what is simulated is what the advice says. */
#pragma once

#include "input/sources.h"
#include "search/remedies/levers.h"

typedef struct {
    SimDivision division;
    GArray *edits;      /* SimEdit; those without a file are for --set */
    SimSources sources; /* the user's, with the edits */
} SimChange;

/* NULL if the user's tool has no such setting, or would refuse the job. */
SimChange *sim_change_new(const SimLevers *levers, const SimPositions *positions,
                          const SimSources *sources);
void sim_change_free(SimChange *change);
