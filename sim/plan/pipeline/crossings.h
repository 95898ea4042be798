/* The activations that cross a cut between two stages: the residual stream, and any other that an
 * earlier unit writes and a later one reads. transfers.c sends them, and their gradients back. */
#pragma once

#include "model/model.h"

typedef struct {
    const SimPort *port;           /* of the unit that writes it */
    guint first_reader;            /* the unit that owns it */
    guint next_reader;             /* the first one after the cut, which owns its gradient there */
    guint buffer, gradient_buffer; /* which the planner sets */
} SimCrossing;

/* The SimCrossing of a cut before unit @cut. The caller frees the array. */
GArray *sim_list_crossings(const SimModel *model, guint cut);

/* Whether several units read one activation, as the layers of a decoder read its encoder.
 * Prediction modules do not count: they are always on the stage of the head. */
gboolean sim_shares_activations(const SimModel *model);
