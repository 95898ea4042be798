/* The links of TPU slices, and the routes within one. A route follows the axes in order, each the
 * shorter way round. */
#pragma once

#include "platform/fabric/slices.h"

/* Signed steps along each axis. */
typedef struct {
    gint steps[SIM_TORUS_AXES];
} SimTorusPath;

typedef struct {
    SimSlices slices;
    guint n_axes, chip_devices;
    guint strides[SIM_TORUS_AXES];
    SimCables axes[SIM_TORUS_AXES]; /* by chip: to its neighbour at the next coordinate */
    SimCables dies;
    SimTorusPath *paths; /* of a twisted torus: from a slice's first chip to each of its chips */
} SimTorus;

/* With no cables yet. */
SimTorus *sim_torus_new(const SimSlices *slices, guint n_axes, guint chip_devices);
void sim_torus_free(SimTorus *torus);

/* Chips are numbered across all slices. */
static inline guint sim_torus_chip(const SimTorus *torus, guint rank)
{
    const SimSlices *slices = &torus->slices;
    return rank / slices->n_ranks * slices->n_chips + rank % slices->n_ranks / torus->chip_devices;
}

static inline guint sim_torus_coordinate(const SimTorus *torus, guint chip, guint axis)
{
    return chip / torus->strides[axis] % torus->slices.lengths[axis];
}

/* These write links at @next, and return where they stopped. */

/* Along one axis of a torus that is not twisted, from @chip, which is at @here. */
guint *sim_torus_write_line(const SimTorus *torus, guint axis, guint chip, guint here, guint there,
                            guint *next);

guint *sim_torus_write_route(const SimTorus *torus, const SimPlace *places, guint from, guint to,
                             guint *next);
