/* Arithmetic on whole numbers that are not negative. */
#pragma once

#include <glib.h>

static inline gint64 sim_divide_up(gint64 value, gint64 divisor)
{
    return (value + divisor - 1) / divisor;
}

static inline gint64 sim_round_up(gint64 value, gint64 multiple)
{
    return sim_divide_up(value, multiple) * multiple;
}

static inline gint64 sim_gcd(gint64 a, gint64 b)
{
    while (b != 0) {
        gint64 rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static inline gint64 sim_lcm(gint64 a, gint64 b)
{
    return a / MAX(sim_gcd(a, b), 1) * b;
}
