/* Times one collective by itself, as nccl-tests does, for `collective` and `calibrate`. */
#pragma once

#include "core/schedule.h"
#include "cost/collective.h"
#include "platform/platform.h"

/* A step that is only @collective, over all ranks. */
SimSchedule *sim_probe_schedule(guint n_ranks, SimCollective collective, gint64 size_bytes);

/* The algorithm and the time of @collective over all devices, at each of @sizes_bytes. It has the
 * links to itself, so this needs no simulation. */
gboolean sim_probe_plans(SimPlatform *platform, SimCollective collective, const gint64 *sizes_bytes,
                         guint n_sizes, SimFlowPlan *plans, double *times_s, GError **error);
