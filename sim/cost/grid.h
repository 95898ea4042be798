/* Rings along every axis of a group that forms a grid on a torus. */
#pragma once

#include "platform/platform.h"

typedef struct {
    gboolean is_grid; /* if not, no edge was added */
    guint weight;     /* of the edges out of one member, together */
    guint n_steps;
} SimGridRings;

/* Appends to @edges a ring in each direction along each axis on which @ranks differ. */
SimGridRings sim_lay_grid_rings(const SimPlatform *platform, const guint *ranks, guint n_ranks,
                                GArray *edges);
