/* Writes a timeline as PyTorch profiler files, one for each rank, for Holistic Trace Analysis. */
#pragma once

#include "core/timeline.h"

/* Writes @folder/rankN.json for @ranks, a GArray of guint whose lanes were recorded, or for all
 * ranks if it is NULL. */
gboolean sim_write_kineto(const char *folder, const SimSchedule *schedule,
                          const SimTimeline *timeline, const GArray *ranks, GError **error);
