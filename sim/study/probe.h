/* One collective by itself, as nccl-tests runs it. */
#pragma once

#include "core/program.h"
#include "cost/collective.h"
#include "platform/platform.h"

/* Times @collective over all devices at each of @sizes_bytes, into @times_s. */
gboolean sim_probe_collective(SimPlatform *platform, SimCollective collective,
                              const gint64 *sizes_bytes, guint n_sizes, double *times_s,
                              GError **error);

/* The same times from the plans alone, with no simulation, and those plans. */
gboolean sim_probe_plans(SimPlatform *platform, SimCollective collective, const gint64 *sizes_bytes,
                         guint n_sizes, SimFlowPlan *plans, double *times_s, GError **error);
