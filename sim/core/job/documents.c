#include "core/job/documents.h"

/* Pieces of lengths l have sum l (l + 1) / 2 pairs, and so do pieces that are all
 * sum l^2 / sum l long. */
GArray *sim_deal_documents(const GArray *lengths, gint64 seq, gint64 n_sequences, gint64 n_replicas)
{
    GArray *replicas = g_array_new(FALSE, TRUE, sizeof(double));
    g_array_set_size(replicas, (guint)n_replicas);
    gint64 n_tokens = n_sequences / n_replicas * seq;
    gint64 n_left = 0; /* of the latest document */
    for (gint64 sequence = 0, next = 0; sequence < n_sequences; sequence++) {
        for (gint64 room = seq; room > 0;) {
            if (n_left == 0)
                n_left = g_array_index(lengths, gint64, next++ % lengths->len);
            gint64 piece = MIN(n_left, room);
            g_array_index(replicas, double, sequence % n_replicas) += (double)(piece * piece);
            n_left -= piece;
            room -= piece;
        }
    }
    for (guint i = 0; i < replicas->len; i++)
        g_array_index(replicas, double, i) /= (double)n_tokens;
    return replicas;
}

/* In each document, a triangle for the first w queries and then a band w wide. */
double sim_packed_pairs(gint64 seq, gint64 window, double length)
{
    length = MIN(length, (double)seq);
    double w = MIN((double)window, length);
    return (double)seq / length * (w * (w + 1) / 2 + (length - w) * w);
}
