/* Sorting by a double, and medians. */
#pragma once

#include <glib.h>
#include <math.h>

static inline int sim_compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static inline int sim_compare_at_offset(gconstpointer a, gconstpointer b, gpointer offset)
{
    return sim_compare_doubles((const char *)a + GPOINTER_TO_SIZE(offset),
                               (const char *)b + GPOINTER_TO_SIZE(offset));
}

/* By the double at @offset in each item. Equal items keep their order. */
static inline void sim_sort_by_field(GArray *items, gsize offset)
{
    g_array_sort_with_data(items, sim_compare_at_offset, GSIZE_TO_POINTER(offset));
}

static inline int sim_compare_backwards(gconstpointer first, gconstpointer second, gpointer offset)
{
    return -sim_compare_at_offset(first, second, offset);
}

/* The same, with the largest first. */
static inline void sim_sort_by_field_descending(GArray *items, gsize offset)
{
    g_array_sort_with_data(items, sim_compare_backwards, GSIZE_TO_POINTER(offset));
}

/* Sorts the doubles in @values. Their median is NAN if there are none. */
static inline double sim_sort_for_median(GArray *values)
{
    g_array_sort(values, sim_compare_doubles);
    const double *sorted = (const double *)values->data;
    return values->len > 0 ? (sorted[(values->len - 1) / 2] + sorted[values->len / 2]) / 2 : NAN;
}
