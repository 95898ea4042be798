/* The event loop of one simulation. Only for a child process: see simgrid/child.h. */
#pragma once

#include "core/timeline.h"
#include "engine/fold.h"

/* Fills in @timeline, whose lanes are laid out. Returns whether every rank finished. Frees nothing:
 * the process is about to end. */
gboolean sim_run_event_loop(const SimSchedule *schedule, const SimPlatform *platform,
                            const SimFold *fold, SimTimeline *timeline);
