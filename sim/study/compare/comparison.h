/* Where two timelines of one job differ. */
#pragma once

#include "trace/perfetto/recorded.h"

/* Of operations that are in both: their number and total time, as means over the ranks. */
typedef struct {
    const char *kind;
    const char *name, *what, *phase; /* NULL in a total for a kind */
    double count, first_s, second_s;
} SimDifference;

typedef struct {
    guint n_ranks; /* compared */
    guint64 n_matched, n_only_first, n_only_second;
    gboolean is_same_order;
    GArray *kinds;                              /* SimDifference, the longest first */
    GArray *operations;                         /* SimDifference, the largest difference first */
    double first_peak_bytes, second_peak_bytes; /* on the fullest rank */
} SimComparison;

/* Operations match if their rank, name, shapes, phase, unit and micro-batch do. */
SimComparison *sim_compare(const SimRecording *first, const SimRecording *second, GError **error);
void sim_comparison_free(SimComparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimComparison, sim_comparison_free)
