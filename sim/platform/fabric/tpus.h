/* Builds a TPU machine to a job's size: places its ranks in slices, and joins those by DCN. */
#pragma once

#include "platform/fabric/fabric.h"

gboolean sim_build_tpus(SimPlatform *platform, const SimPlatformRequest *request, GError **error);
