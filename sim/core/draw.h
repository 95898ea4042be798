/* Random numbers that are a function of their keys, whatever the order of drawing. */
#pragma once

#include <glib.h>
#include <math.h>

/* The finaliser of SplitMix64, over both arguments. */
static inline guint64 sim_mix(guint64 a, guint64 b)
{
    guint64 x = (a + 0x9e3779b97f4a7c15U) * 0xd6e8feb86659fd93U + b;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9U;
    x = (x ^ (x >> 27)) * 0x94d049bb133111ebU;
    return x ^ (x >> 31);
}

/* The variance of the logarithm of a log-normal factor with a mean of 1. */
static inline double sim_log_variance(double deviation)
{
    return log1p(deviation * deviation);
}

/* Such a factor, by Box and Muller's transform. */
static inline double sim_draw_factor(guint64 seed, guint64 index, double log_variance)
{
    guint64 bits = sim_mix(seed, index);
    double u = ((double)(bits >> 32) + 0.5) * 0x1p-32;
    double v = (double)(bits & G_MAXUINT32) * 0x1p-32;
    return exp(sqrt(-2 * log_variance * log(u)) * cos(2 * G_PI * v) - log_variance / 2);
}

/* No draw is smaller, as u is at least 2^-33. */
static inline double sim_least_factor(double log_variance)
{
    return exp(-sqrt(2 * log_variance * 33 * G_LN2) - log_variance / 2);
}
