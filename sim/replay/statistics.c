#include "replay/statistics.h"

#include <stdlib.h>

#include "core/sorting.h"

double sim_median(const double *values, gsize n_values)
{
    g_autofree double *sorted = g_memdup2(values, n_values * sizeof *values);
    qsort(sorted, n_values, sizeof *sorted, sim_compare_doubles);
    return sorted[(n_values - 1) / 2];
}

/* Returns how many values are within @margin of the least, and sets their @sum. */
static guint gather_near_least(const double *values, gsize n_values, double margin, double *sum)
{
    double least = G_MAXDOUBLE;
    for (gsize i = 0; i < n_values; i++)
        least = MIN(least, values[i]);
    guint count = 0;
    *sum = 0;
    for (gsize i = 0; i < n_values; i++) {
        if (values[i] <= least + margin * ABS(least)) {
            *sum += values[i];
            count++;
        }
    }
    return count;
}

double sim_undisturbed_mean(const double *values, gsize n_values)
{
    double sum = 0;
    guint count = gather_near_least(values, n_values, 0.10, &sum);
    return sum / MAX(count, 1);
}

guint sim_count_undisturbed(const double *values, gsize n_values)
{
    double sum = 0;
    return gather_near_least(values, n_values, 0.05, &sum);
}
