/* The details of a workload that is a recorded trace. */
#pragma once

#include <glib.h>

typedef struct {
    GPtrArray *paths; /* files and folders, as given */
    gint64 step;      /* the number of the profiler's step, or -1 for all that is recorded */
    gint64 n_ranks;   /* of the job, or 0 for as many as the trace implies */
} SimTraceJob;
