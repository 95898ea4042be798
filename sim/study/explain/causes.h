/* Finds for each operation of one rank the one whose end let it start. The critical path follows
 * these causes. */
#pragma once

#include "core/timeline.h"

#define SIM_NO_CAUSE G_MAXUINT

/* Time between the end of the cause and the start of the operation is the host's. */
typedef struct {
    guint op_index, call_index;
    guint cause; /* a position in issue order, or SIM_NO_CAUSE for the start of the step */
} SimCause;

/* By position, for a lane that has its spans. @is_serial is as for its launch queue.
 * The caller frees the array. */
SimCause *sim_find_causes(const SimSchedule *schedule, const SimTimeline *timeline, guint lane,
                          gboolean is_serial);
