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
    double *steps_s; /* together, for each of ECMP's seeds; NULL if routing is balanced */
} SimNeighbour;

/* Returns a GArray of SimNeighbour, whose first is for @first and does not own it. @paths are the
 * others' workloads. @first is loaded with has_neighbours. */
GArray *sim_run_neighbours(SimExperiment *first, char **paths, GError **error);
