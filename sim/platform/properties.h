/* Merges a platform's device keys, a preset and the user's overrides into a checked SimDevice. */
#pragma once

#include "core/job/device.h"
#include "core/job/platform_request.h"
#include "platform/xml/router.h"

/* @own holds the platform's keys, under SIM_DEVICE_PREFIX. They override a preset that they name;
 * a preset that the user names replaces them; and the user's keys override all. */
gboolean sim_resolve_device(const SimSettings *own, const SimPlatformRequest *request,
                            SimDevice *device, GPtrArray *notes, GError **error);

/* The same for a host of the SimGrid file @file_name, whose own keys are its properties. */
gboolean sim_resolve_host_device(const SimHost *host, const char *file_name,
                                 const SimPlatformRequest *request, SimDevice *device,
                                 GPtrArray *notes, GError **error);

/* Applies the object @keys to @device, as if the user had set them. Errors name @blame. */
gboolean sim_change_device(SimDevice *device, const cJSON *keys, const char *blame,
                           GPtrArray *notes, GError **error);
