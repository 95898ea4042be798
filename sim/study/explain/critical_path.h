/* Finds in a timeline the critical path: the chain of operations, each waiting for the one before,
 * that ends the step. */
#pragma once

#include "core/io/json.h"
#include "core/timeline.h"
#include "platform/platform.h"

typedef struct {
    guint lane;
    const SimOp *op; /* NULL for the host's time */
    const SimCall *call;
    const char *axis; /* of a message, else NULL */
    SimSpan span;     /* of a message, from when the last member posted it */
} SimPathStep;

/* SimPathStep, which follow each other without gaps from time 0 to the last end. Every lane of
 * @timeline needs its spans. @platform is the one simulated, or NULL for a measured timeline. */
GArray *sim_find_critical_path(const SimSchedule *schedule, const SimPlatform *platform,
                               const SimTimeline *timeline);

/* "critical_path" of a result, for such a @path. The caller frees it. */
cJSON *sim_sum_path(const GArray *path, const SimTimeline *timeline);
