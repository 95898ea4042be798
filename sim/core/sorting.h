/* The order of numbers, and their middle. */
#pragma once

#include <glib.h>
#include <math.h>

static inline int sim_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the doubles in @values. Their median is NAN if there are none. */
static inline double sim_sort_for_median(GArray *values)
{
    g_array_sort(values, sim_compare_doubles);
    const double *sorted = (const double *)values->data;
    return values->len > 0 ? (sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2 : NAN;
}
