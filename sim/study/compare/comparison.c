#include "study/compare/comparison.h"

#include <math.h>

#include "core/error.h"

static guint hash_op(gconstpointer data)
{
    const SimRecordedOp *op = data;
    return ((g_direct_hash(op->name) * 31 + g_direct_hash(op->unit)) * 31 +
            g_direct_hash(op->phase)) *
               31 +
           (guint)op->microbatch;
}

static gboolean ops_match(gconstpointer first, gconstpointer second)
{
    const SimRecordedOp *a = first;
    const SimRecordedOp *b = second;
    return a->name == b->name && a->what == b->what && a->phase == b->phase && a->unit == b->unit &&
           a->microbatch == b->microbatch;
}

static void add_difference(GArray *rows, SimDifference row)
{
    for (guint i = 0; i < rows->len; i++) {
        SimDifference *known = &g_array_index(rows, SimDifference, i);
        if (known->kind == row.kind && known->name == row.name && known->what == row.what &&
            known->phase == row.phase) {
            known->count += row.count;
            known->first_s += row.first_s;
            known->second_s += row.second_s;
            return;
        }
    }
    g_array_append_val(rows, row);
}

/* Operations that are alike pair up in their order. */
static void compare_ranks(SimComparison *comparison, const GArray *first, const GArray *second)
{
    g_autoptr(GHashTable) waiting =
        g_hash_table_new_full(hash_op, ops_match, NULL, (GDestroyNotify)g_queue_free);
    for (guint i = 0; i < second->len; i++) {
        SimRecordedOp *op = &g_array_index(second, SimRecordedOp, i);
        if (!g_hash_table_contains(waiting, op))
            g_hash_table_insert(waiting, op, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(waiting, op), op);
    }
    guint n_matched = 0;
    for (guint i = 0; i < first->len; i++) {
        const SimRecordedOp *op = &g_array_index(first, SimRecordedOp, i);
        GQueue *alike = g_hash_table_lookup(waiting, op);
        const SimRecordedOp *twin = alike != NULL ? g_queue_pop_head(alike) : NULL;
        comparison->is_same_order &=
            twin != NULL && twin == &g_array_index(second, SimRecordedOp, MIN(i, second->len - 1));
        if (twin == NULL)
            continue;
        n_matched++;
        add_difference(comparison->kinds, (SimDifference){op->kind, NULL, NULL, NULL, 1,
                                                          op->duration_s, twin->duration_s});
        add_difference(comparison->operations,
                       (SimDifference){op->kind, op->name, op->what, op->phase, 1, op->duration_s,
                                       twin->duration_s});
    }
    comparison->is_same_order &= first->len == second->len;
    comparison->n_matched += n_matched;
    comparison->n_only_first += first->len - n_matched;
    comparison->n_only_second += second->len - n_matched;
}

static gint by_time(gconstpointer first, gconstpointer second)
{
    const SimDifference *a = first;
    const SimDifference *b = second;
    return (a->second_s < b->second_s) - (a->second_s > b->second_s);
}

static gint by_difference(gconstpointer first, gconstpointer second)
{
    const SimDifference *a = first;
    const SimDifference *b = second;
    double a_s = fabs(a->first_s - a->second_s);
    double b_s = fabs(b->first_s - b->second_s);
    return (a_s < b_s) - (a_s > b_s);
}

static void average_and_sort(GArray *rows, guint n_ranks, GCompareFunc order)
{
    for (guint i = 0; i < rows->len; i++) {
        SimDifference *row = &g_array_index(rows, SimDifference, i);
        row->count /= n_ranks;
        row->first_s /= n_ranks;
        row->second_s /= n_ranks;
    }
    g_array_sort(rows, order);
}

static gboolean is_in_file(const SimRecording *recording, guint rank)
{
    return g_array_index(recording->shown_as, gint, rank) == (gint)rank;
}

static gboolean compare_all(SimComparison *comparison, const SimRecording *first,
                            const SimRecording *second, GError **error)
{
    if (first->shown_as->len != second->shown_as->len)
        return sim_refuse(error,
                          "%s has %u ranks and %s has %u; compare two timelines of one workload",
                          first->path, first->shown_as->len, second->path, second->shown_as->len);
    for (guint rank = 0; rank < first->shown_as->len; rank++) {
        const SimRecordedRank *a = sim_recording_rank(first, rank);
        const SimRecordedRank *b = sim_recording_rank(second, rank);
        if (a == NULL || b == NULL || (!is_in_file(first, rank) && !is_in_file(second, rank)))
            continue;
        comparison->n_ranks++;
        comparison->first_peak_bytes = MAX(comparison->first_peak_bytes, a->peak_bytes);
        comparison->second_peak_bytes = MAX(comparison->second_peak_bytes, b->peak_bytes);
        compare_ranks(comparison, a->ops, b->ops);
    }
    if (comparison->n_ranks == 0)
        return sim_refuse(
            error, "%s and %s show no rank in common; write them with the same --trace-ranks",
            first->path, second->path);
    return TRUE;
}

SimComparison *sim_compare(const SimRecording *first, const SimRecording *second, GError **error)
{
    g_autoptr(SimComparison) comparison = g_new0(SimComparison, 1);
    comparison->is_same_order = TRUE;
    comparison->kinds = g_array_new(FALSE, FALSE, sizeof(SimDifference));
    comparison->operations = g_array_new(FALSE, FALSE, sizeof(SimDifference));
    if (!compare_all(comparison, first, second, error))
        return NULL;
    average_and_sort(comparison->kinds, comparison->n_ranks, by_time);
    average_and_sort(comparison->operations, comparison->n_ranks, by_difference);
    return g_steal_pointer(&comparison);
}

void sim_comparison_free(SimComparison *comparison)
{
    g_array_unref(comparison->kinds);
    g_array_unref(comparison->operations);
    g_free(comparison);
}
