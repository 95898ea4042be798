/* The host's clock. */
#pragma once

#include <time.h>

/* GLib's has only microseconds. */
static inline double sim_clock_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
