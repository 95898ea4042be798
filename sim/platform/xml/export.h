/* Writes platforms as SimGrid files. */
#pragma once

#include "platform/platform.h"

/* A generated machine, with the links of its hosts, which it gains. */
gboolean sim_platform_export(SimPlatform *platform, const char *path, GError **error);

/* Open and close the outermost zone, which carries the properties of @device. */
void sim_export_begin(SimOutput *output, const char *about, const SimDevice *device);
void sim_export_end(SimOutput *output);
