/* A platform with faults: a copy of the healthy one's devices and links, on the same routes. */
#pragma once

#include "input/faults.h"
#include "platform/platform.h"

/* Takes over @healthy, even on failure. @faults is a GArray of SimFault. */
SimPlatform *sim_platform_add_faults(SimPlatform *healthy, const SimPlatformRequest *request,
                                     const GArray *faults, GError **error);
