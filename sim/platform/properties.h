/* A device's properties, from a platform's own and the user's overrides. */
#pragma once

#include "core/job/device.h"
#include "core/job/workload.h"

/* @own holds the platform's keys, under SIM_DEVICE_PREFIX. They override a preset that they name;
 * a preset that the user names replaces them; and the user's keys override all. */
gboolean sim_resolve_device(const SimSettings *own, const SimPlatformRequest *request,
                            SimDevice *device, GPtrArray *notes, GError **error);

/* Applies the object @keys to @device, as if the user had set them. Errors name @blame. */
gboolean sim_change_device(SimDevice *device, const cJSON *keys, const char *blame,
                           GPtrArray *notes, GError **error);
