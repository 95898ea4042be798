/* Summaries of measured times.
 *
 * Other work on a machine, or another tenant on a core's twin thread, only ever adds time, and
 * comes in bursts. What is well above the least of several measurements is put down to that. */
#pragma once

#include <glib.h>

/* The lower of the middle two for an even count, so that it is one of the values. */
double sim_median(const double *values, gsize n_values);

/* The mean of the values that are within 10% of the least. For single operations. */
double sim_undisturbed_mean(const double *values, gsize n_values);

/* How many values are within 5% of the least. For whole steps, which vary less. */
guint sim_count_undisturbed(const double *values, gsize n_values);
