#include "plan/zero/buckets.h"

#include "core/integers.h"

typedef struct {
    gboolean is_open;
    guint bucket;
    gint64 load; /* what is compared with the limit */
} OpenBucket;

static gint64 padded_elements(const SimBucketRule *rule, const SimBucketItem *item)
{
    gint64 aligned = MAX(rule->tensor_alignment_bytes / sim_dtype_bytes(item->dtype), 1);
    return sim_round_up(item->elements, aligned * MAX(rule->tensor_multiple, 1));
}

static void add_item(const SimBucketRule *rule, SimBucketItem *item, OpenBucket *open,
                     GArray *sizes)
{
    gint64 weight = item->elements * (rule->counts_bytes ? sim_dtype_bytes(item->dtype) : 1);
    if (!open->is_open || item->stands_alone ||
        (rule->is_ceiling && open->load + weight > rule->limit)) {
        *open = (OpenBucket){TRUE, sizes->len, 0};
        g_array_set_size(sizes, sizes->len + 1);
    }
    gint64 *size = &g_array_index(sizes, gint64, open->bucket);
    item->bucket = open->bucket;
    item->start = sim_round_up(*size, MAX(rule->start_multiple, 1));
    open->load += item->start - *size + weight;
    *size = item->start + padded_elements(rule, item);
    open->is_open = !item->stands_alone && (rule->is_ceiling || open->load < rule->limit);
}

GArray *sim_fill_buckets(const SimBucketRule *rule, SimBucketItem *items, guint n_items)
{
    GArray *sizes = g_array_new(FALSE, TRUE, sizeof(gint64));
    g_autoptr(GHashTable) by_kind = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (SimBucketItem *item = items; item < items + n_items; item++) {
        gpointer key = GUINT_TO_POINTER(item->kind * SIM_N_DTYPES + item->dtype);
        if (!g_hash_table_contains(by_kind, key))
            g_hash_table_insert(by_kind, key, g_new0(OpenBucket, 1));
        add_item(rule, item, g_hash_table_lookup(by_kind, key), sizes);
    }
    for (guint i = 0; i < sizes->len; i++) {
        gint64 *size = &g_array_index(sizes, gint64, i);
        *size = sim_round_up(*size, MAX(rule->bucket_multiple, 1));
    }
    return sizes;
}
