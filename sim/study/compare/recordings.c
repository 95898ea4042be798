/* Compares two files of --trace, operation by operation. Operations match if their rank, name,
 * shapes, phase, unit and micro-batch do. */
#include <math.h>

#include "core/error.h"
#include "core/sorting.h"
#include "core/units.h"
#include "study/compare/result.h"
#include "study/compare/sides.h"
#include "study/picture/trace_picture.h"

enum { N_WORST = 8 };

/* Of operations that are on both sides: their number and their time, summed over the ranks. */
typedef struct {
    const char *kind;
    const char *name, *what, *phase; /* NULL in a total for a kind */
    double count, first_s, second_s;
    double gap_s; /* between those two */
} Difference;

typedef struct {
    GArray *kinds, *operations; /* Difference */
    double n_matched, n_only_first, n_only_second;
    gboolean is_same_order;
    double first_peak_bytes, second_peak_bytes; /* on the fullest rank */
} Comparison;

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

static void add_difference(GArray *rows, Difference row)
{
    for (guint i = 0; i < rows->len; i++) {
        Difference *known = &g_array_index(rows, Difference, i);
        if (known->kind == row.kind && known->name == row.name && known->what == row.what &&
            known->phase == row.phase) {
            known->count += row.count;
            known->first_s += row.first_s;
            known->second_s += row.second_s;
            known->gap_s = fabs(known->first_s - known->second_s);
            return;
        }
    }
    g_array_append_val(rows, row);
}

/* Operations that are alike pair up in their order. */
static void compare_ranks(Comparison *comparison, const GArray *first, const GArray *second)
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
        Difference row = {
            op->kind, op->name,       op->what,         op->phase,
            1,        op->duration_s, twin->duration_s, fabs(op->duration_s - twin->duration_s)};
        add_difference(comparison->operations, row);
        row.name = row.what = row.phase = NULL;
        add_difference(comparison->kinds, row);
    }
    comparison->is_same_order &= first->len == second->len;
    comparison->n_matched += n_matched;
    comparison->n_only_first += first->len - n_matched;
    comparison->n_only_second += second->len - n_matched;
}

/* The @n_most rows with the largest value in the field at @offset. */
static void add_rows(cJSON *list, GArray *rows, gsize offset, guint n_most, guint n_ranks)
{
    sim_sort_by_field_descending(rows, offset);
    for (guint i = 0; i < MIN(rows->len, n_most); i++) {
        const Difference *row = &g_array_index(rows, Difference, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "kind", row->kind);
        if (row->name != NULL) {
            cJSON_AddStringToObject(object, "name", row->name);
            cJSON_AddStringToObject(object, "phase", row->phase);
            cJSON_AddStringToObject(object, "what", row->what);
        }
        cJSON_AddNumberToObject(object, "count", row->count / n_ranks);
        sim_add_difference(object, "s", row->first_s / n_ranks, row->second_s / n_ranks);
    }
}

static void add_mismatches(cJSON *root, const Comparison *comparison, const SimRecording *first,
                           const SimRecording *second)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    if (comparison->n_only_first + comparison->n_only_second > 0)
        sim_warn(notes,
                 "these are not the same job: %s operations are only in %s, and %s only in %s",
                 sim_format_count(comparison->n_only_first).text, first->path,
                 sim_format_count(comparison->n_only_second).text, second->path);
    if (first->precision != second->precision)
        sim_warn(notes,
                 "one is in %s and the other in %s; simulate on the platform from calibrate, or "
                 "with --set precision=%s",
                 first->precision, second->precision, second->precision);
    cJSON_AddNumberToObject(root, "matched", comparison->n_matched);
    cJSON_AddNumberToObject(root, "only_in_first", comparison->n_only_first);
    cJSON_AddNumberToObject(root, "only_in_second", comparison->n_only_second);
    cJSON_AddBoolToObject(root, "same_operations", comparison->is_same_order);
    sim_result_add_notes(root, notes);
}

static void add_comparison(cJSON *root, const SimRecording *first, const SimRecording *second,
                           const GArray *ranks)
{
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(Difference));
    g_autoptr(GArray) operations = g_array_new(FALSE, FALSE, sizeof(Difference));
    Comparison comparison = {kinds, operations, .is_same_order = TRUE};
    for (guint i = 0; i < ranks->len; i++) {
        const SimRecordedRank *a = sim_recording_rank(first, g_array_index(ranks, guint, i));
        const SimRecordedRank *b = sim_recording_rank(second, g_array_index(ranks, guint, i));
        comparison.first_peak_bytes = MAX(comparison.first_peak_bytes, a->peak_bytes);
        comparison.second_peak_bytes = MAX(comparison.second_peak_bytes, b->peak_bytes);
        compare_ranks(&comparison, a->ops, b->ops);
    }
    sim_add_difference(cJSON_AddObjectToObject(root, "step"), "s", first->step_s, second->step_s);
    sim_add_difference(cJSON_AddObjectToObject(root, "memory"), "bytes",
                       comparison.first_peak_bytes, comparison.second_peak_bytes);
    add_rows(cJSON_AddArrayToObject(root, "kinds"), kinds, offsetof(Difference, second_s),
             G_MAXUINT, ranks->len);
    add_rows(cJSON_AddArrayToObject(root, "worst"), operations, offsetof(Difference, gap_s),
             N_WORST, ranks->len);
    cJSON_AddNumberToObject(root, "ranks", ranks->len);
    add_mismatches(root, &comparison, first, second);
}

static gboolean is_in_file(const SimRecording *recording, guint rank)
{
    return g_array_index(recording->shown_as, gint, rank) == (gint)rank;
}

/* The ranks that both sides have, and that at least one has as itself. */
static gboolean list_ranks(const SimRecording *first, const SimRecording *second, GArray *ranks,
                           GError **error)
{
    for (guint rank = 0; rank < first->shown_as->len; rank++) {
        if (sim_recording_rank(first, rank) != NULL && sim_recording_rank(second, rank) != NULL &&
            (is_in_file(first, rank) || is_in_file(second, rank)))
            g_array_append_val(ranks, rank);
    }
    return ranks->len > 0 ||
           sim_refuse(error,
                      "%s and %s show no rank in common; write them with the same --trace-ranks",
                      first->path, second->path);
}

static gboolean write_both(cJSON *root, const SimRecording *const sides[2], const char *path,
                           GError **error)
{
    cJSON_AddStringToObject(root, "trace_file", path);
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    return output != NULL && sim_write_side_by_side(output, sides[0], sides[1], error) &&
           sim_output_commit(output, error);
}

static SimSide side_of(const SimRecording *recording)
{
    return (SimSide){recording->path, recording->is_measured, recording->shown_as->len};
}

cJSON *sim_compare_recordings(const SimComparisonRequest *request, GError **error)
{
    g_autoptr(SimRecording) a = sim_recording_load(request->paths[0], error);
    g_autoptr(SimRecording) b = a != NULL ? sim_recording_load(request->paths[1], error) : NULL;
    if (b == NULL)
        return NULL;
    gboolean swaps = a->is_measured && !b->is_measured;
    const SimRecording *sides[] = {swaps ? b : a, swaps ? a : b};
    g_autoptr(GArray) ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(cJSON) root = sim_start_comparison(side_of(sides[0]), side_of(sides[1]), error);
    if (root == NULL || !list_ranks(sides[0], sides[1], ranks, error) ||
        (request->trace_path != NULL && !write_both(root, sides, request->trace_path, error)))
        return NULL;
    add_comparison(root, sides[0], sides[1], ranks);
    if (request->draws_timeline &&
        !cJSON_AddItemToObject(
            root, "timeline",
            sim_picture_recordings(sides, sim_json_member(root, "labels"), ranks, error)))
        return NULL;
    return g_steal_pointer(&root);
}
