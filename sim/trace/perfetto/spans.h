/* Reads the trace that a replay wrote, and hands on a timeline of the schedule that it ran. */
#pragma once

#include "core/timeline.h"

/* A lane for each rank. Markers are not in a trace, and get empty spans at time 0. */
SimTimeline *sim_read_spans(const SimSchedule *schedule, const char *path, GError **error);
