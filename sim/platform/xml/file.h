/* Fills in a platform from a user's SimGrid file: its devices, their places, and how to route. */
#pragma once

#include "platform/platform.h"

gboolean sim_platform_read_file(SimPlatform *platform, const SimPlatformRequest *request,
                                GPtrArray *notes, GError **error);
