/* The details of a workload that is a recorded trace. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *paths; /* files and folders, as given */
    gint64 step;      /* the number of the profiler's step, or -1 for all that is recorded */
} SimTraceJob;
