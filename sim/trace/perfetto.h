/* Timelines as Chrome trace JSON, for Perfetto. */
#pragma once

#include "core/output.h"
#include "core/timeline.h"

/* Writes @ranks, a GArray of guint whose lanes were recorded, or one rank of each lane if it is
 * NULL. */
void sim_write_perfetto(SimOutput *output, const SimSchedule *schedule, const SimTimeline *timeline,
                        const GArray *ranks);
