/* Words for what a rank is doing. */
#pragma once

#include "core/schedule.h"
#include "replay/status.h"

/* Such as: while running step 2, in operation "up" (forward, layer 3, ...). @schedule may be NULL.
 * The caller frees it. */
char *sim_describe_status(const SimSchedule *schedule, guint rank, const SimRankStatus *status);
