/* Sums a timeline into a SimBreakdown: how fast the step is, and where its time goes. */
#pragma once

#include "core/timeline.h"
#include "study/experiment.h"

typedef struct {
    const char *axis;
    double time_s;
} SimAxisTime;

/* The parts are means over the ranks, and add up to the step. */
typedef struct {
    double step_s, tokens_per_s, mfu;
    double model_flops_per_s; /* of all devices, as MFU counts them */
    double flops_per_device;  /* in the matmuls and attention that it runs, recomputation too */
    double compute_s, bubble_s, host_s;
    GArray *exposed; /* SimAxisTime */
} SimBreakdown;

SimBreakdown *sim_break_down(const SimExperiment *experiment, const SimTimeline *timeline);
void sim_breakdown_free(SimBreakdown *breakdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimBreakdown, sim_breakdown_free)
