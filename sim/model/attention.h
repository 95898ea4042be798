/* The core of attention, which every block that attends shares: rotary positions, and queries
 * against keys and values, as one fused kernel or through a matrix of scores. */
#pragma once

#include "model/layers.h"

typedef struct {
    const char *prefix; /* of its names */

    /* Queries are (batch, seq, key-value heads, heads of each, width). Keys and values lack the
     * fourth dimension, and may have a length of their own. */
    SimTensor *q, *k, *v;
    SimTensor *bias; /* of the scores, or NULL */
    gint64 window;   /* keys that a query sees; 0 for all */
    gboolean is_unmasked, has_dropout, has_sinks;
    gint64 relative_positions; /* rows of a table of biases that it learns; 0 for none */

    /* Of a mask that is no plain window: */
    double pairs;         /* that it leaves in each sample, or 0 */
    SimTensor *selection; /* the positions of the keys that each query sees, or NULL */
    SimTensor *entries;   /* further keys, which are their own values; or NULL */

    gboolean has_alibi;
} SimAttention;

/* A kernel with another causal mask is timed as the window that leaves as many @pairs. */
gint64 sim_window_with_pairs(gint64 seq, double pairs);

/* The result has the queries' shape and the values' width. */
SimTensor *sim_attend(SimRecorder *rec, const SimAttention *attention);

/* The same for @qkv that are matrices, with a row for each token of the batch. */
SimTensor *sim_attend_matrices(SimRecorder *rec, gint64 batch, gint64 heads, SimTensor *const *qkv,
                               SimAttention attention);

/* One kernel, or given tables of @cosines and @sines, x cos + rotate_half(x) sin written out. */
SimTensor *sim_rotate(SimRecorder *rec, const char *name, SimTensor *x, SimTensor *cosines,
                      SimTensor *sines);
