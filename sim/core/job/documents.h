/* Documents packed into sequences, where a token attends only to its own document. They lie end to
 * end, and one that runs over the end of a sequence is cut there. */
#pragma once

#include <glib.h>

typedef struct {
    gboolean is_given;
    double mean_length; /* 0 unless it is given */
    GArray *lengths;    /* gint64, which repeat; or NULL */

    /* For each data-parallel replica, the one length that would leave attention as many pairs as
     * its documents do in a step. NULL without @lengths. */
    GArray *replica_lengths; /* double */
} SimDocuments;

/* Replicas take the step's sequences in turn. */
GArray *sim_deal_documents(const GArray *lengths, gint64 seq, gint64 n_sequences,
                           gint64 n_replicas);

/* The query-key pairs of a causal sequence of documents that all have @length. */
double sim_packed_pairs(gint64 seq, gint64 window, double length);
