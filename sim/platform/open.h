/* Opens the platform that a job names: a catalogue machine, built to the job's size, or a SimGrid
 * file. */
#pragma once

#include "platform/fabric/machine.h"

/* @n_devices may be 0 for a SimGrid file, to take all that it has. */
SimPlatform *sim_platform_open(const SimPlatformRequest *request, guint n_devices, GPtrArray *notes,
                               GError **error);

/* The same, with the ranks placed so that the groups of @workload stay whole. */
SimPlatform *sim_platform_open_for(const SimWorkload *workload, GPtrArray *notes, GError **error);

/* The same for any size, and groups with @spans. */
SimPlatform *sim_platform_open_for_groups(const SimGroupSpans *spans,
                                          const SimPlatformRequest *request, guint n_devices,
                                          GPtrArray *notes, GError **error);

/* The segment that sim_platform_open_for() would give, or 0. No SimGrid file is loaded for it. */
gint64 sim_platform_segment_for(const SimWorkload *workload);

/* As sim_platform_open(), for a machine that the caller has loaded and perhaps changed. */
SimPlatform *sim_platform_build(const SimMachine *machine, const SimPlatformRequest *request,
                                guint n_devices, GPtrArray *notes, GError **error);
