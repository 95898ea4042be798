/* Builds a GPU machine to a job's size: places its ranks in domains, nodes and pods, and gives it
 * its links. */
#pragma once

#include "platform/fabric/fabric.h"

gboolean sim_build_gpus(SimPlatform *platform, const SimPlatformRequest *request, GError **error);

/* The ranks in each domain where the user does not say. */
gint64 sim_usual_segment(const SimMachineSpec *spec, const SimGroupSpans *spans, guint n_devices);
