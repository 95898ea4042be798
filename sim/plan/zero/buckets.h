/* Filling buckets with tensors. Frameworks differ only in their rule. */
#pragma once

#include <glib.h>

#include "core/kernel.h"

typedef struct {
    gint64 limit; /* elements, or with @counts_bytes bytes */
    gboolean counts_bytes;
    gboolean is_ceiling; /* a bucket closes before it would pass the limit, not once it is there */
    gint64 start_multiple; /* elements; only this padding counts to the limit */
    gint64 tensor_alignment_bytes, tensor_multiple; /* a tensor is padded to their product */
    gint64 bucket_multiple;                         /* elements */
} SimBucketRule;

typedef struct {
    gint64 elements;
    SimDtype dtype;
    guint kind; /* each type and kind has its own open bucket */
    gboolean stands_alone;

    guint bucket; /* the result */
    gint64 start; /* within that bucket */
} SimBucketItem;

/* Takes @items in order. Returns each bucket's padded elements, as gint64, in the order of their
 * first members. A multiple of 0 in @rule stands for 1. */
GArray *sim_fill_buckets(const SimBucketRule *rule, SimBucketItem *items, guint n_items);
