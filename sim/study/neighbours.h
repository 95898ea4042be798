/* Jobs that share the first one's platform, each on the devices that follow the one before. It
 * hands on their timelines, alone and together. */
#pragma once

#include "engine/together.h"
#include "study/loading.h"

enum { SIM_MAX_NEIGHBOURS = 15 };

typedef struct {
    SimExperiment *experiment; /* on a platform of its own size */
    guint first_rank;
    SimTimeline *alone, *together;
} SimNeighbour;

/* Returns a GArray of SimNeighbour, whose first is for @first and does not own it. @paths are the
 * others' workloads. */
GArray *sim_run_neighbours(SimExperiment *first, char **paths, GError **error);
