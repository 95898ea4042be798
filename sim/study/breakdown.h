/* Sums a timeline into a SimBreakdown: how fast the step is, and where its time goes. */
#pragma once

#include "core/timeline.h"
#include "study/experiment.h"

/* The parts are means over the ranks, and add up to the step. */
typedef struct {
    double step_s, mfu;
    double compute_s, bubble_s, host_s;
    cJSON *exposed; /* an object with the seconds of each axis, and of "offload" */
} SimBreakdown;

SimBreakdown *sim_break_down(const SimExperiment *experiment, const SimTimeline *timeline);
void sim_breakdown_free(SimBreakdown *breakdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimBreakdown, sim_breakdown_free)
