/* Writes a timeline as Chrome trace JSON, for Perfetto. */
#pragma once

#include "core/io/output.h"
#include "core/timeline.h"

/* Rank r is process r + 1, whose threads start at SIM_TRACE_TRACKS times that. */
enum { SIM_TRACE_FORMAT = 1, SIM_TRACE_TRACKS = 100 };

/* Writes @ranks, a GArray of guint whose lanes were recorded, or one rank of each lane if it is
 * NULL. */
void sim_write_perfetto(SimOutput *output, const SimSchedule *schedule, const SimTimeline *timeline,
                        const GArray *ranks);
