/* A user's SimGrid file as a platform. */
#pragma once

#include "platform/platform.h"

gboolean sim_platform_read_file(SimPlatform *platform, const SimPlatformRequest *request,
                                GPtrArray *notes, GError **error);
