/* A critical path, summed in three ways. */
#pragma once

#include "study/explain/critical_path.h"

typedef enum {
    SIM_PATH_KERNELS,
    SIM_PATH_MESSAGES,
    SIM_PATH_OFFLOAD,
    SIM_PATH_HOST,
} SimPathKind;

extern const char *const sim_path_kind_names[];

typedef struct {
    SimPathKind kind;
    const char *part; /* the phase of kernels, the axis of messages, or if none the kind */
    const char *name; /* of the operation; NULL in other totals */
    guint rank;       /* in a total for a rank */
    double count, time_s;
} SimPathTotal;

/* The lists are of SimPathTotal, the longest first. Parts and ranks add up to the length. */
typedef struct {
    double length_s;
    GArray *parts, *operations, *ranks;
} SimPathTotals;

SimPathTotals *sim_sum_path(const GArray *path, const SimTimeline *timeline);
void sim_path_totals_free(SimPathTotals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimPathTotals, sim_path_totals_free)
