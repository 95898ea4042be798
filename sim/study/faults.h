/* Puts a workload's faults on its platform, which keeps a healthy copy for comparison. */
#pragma once

#include "core/schedule.h"
#include "input/workload.h"
#include "platform/platform.h"

/* A job on the platform. */
typedef struct {
    const SimSchedule *schedule;
    SimDtype precision;
    guint first_rank;
} SimFaultyJob;

/* Gives *@platform, which may be NULL, the workload's faults. This comes after planning, which
 * knows nothing of them, so that the healthy run is the workload's run without faults. */
gboolean sim_apply_faults(const SimWorkload *workload, const SimFaultyJob *jobs, guint n_jobs,
                          SimPlatform **platform, GError **error);
