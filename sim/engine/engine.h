/* The folded engine. It runs a schedule on a platform, in the calling thread, and hands on a
 * timeline. */
#pragma once

#include "core/timeline.h"
#include "platform/platform.h"

typedef struct {
    gboolean no_fold;             /* simulate every rank, not one of each class */
    gboolean records_spans;       /* keep the time of every operation */
    const GArray *recorded_ranks; /* guint: only for the lanes of these; NULL for all lanes */
    const char *const *free_axes; /* whose messages take no time: NULL-terminated, or NULL */
} SimRunOptions;

/* @schedule must have passed sim_schedule_check(). */
SimTimeline *sim_simulate(const SimSchedule *schedule, SimPlatform *platform,
                          const SimRunOptions *options, GError **error);
