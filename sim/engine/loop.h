/* The event loop, which runs a folded schedule and hands on the times of its timeline. */
#pragma once

#include "core/timeline.h"
#include "engine/fold.h"

/* Fills in @timeline, whose lanes are laid out. */
gboolean sim_run_event_loop(const SimSchedule *schedule, const SimPlatform *platform,
                            const SimFold *fold, SimTimeline *timeline, GError **error);
