/* A mean, with the number of values behind it. */
#pragma once

#include <math.h>

typedef struct {
    double sum, count;
} SimMean;

/* Passes over NAN. */
static inline void sim_mean_add(SimMean *mean, double value)
{
    if (!isnan(value))
        *mean = (SimMean){mean->sum + value, mean->count + 1};
}

/* NAN if there is no value. */
static inline double sim_mean_of(SimMean mean)
{
    return mean.count > 0 ? mean.sum / mean.count : NAN;
}
