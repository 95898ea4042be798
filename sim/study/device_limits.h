/* Holds a job to the 16-bit types and the attention kernels that its device has. What the user
 * chose and the device lacks is refused; a default gives way to one that the device has. */
#pragma once

#include "input/workload.h"
#include "platform/platform.h"

/* Whether @workload is in bf16 only by default, and some device has none. It must then be loaded
 * again in fp16, as other defaults depend on the precision. */
gboolean sim_needs_fp16_default(const SimWorkload *workload, const SimPlatform *platform);

gboolean sim_keep_to_devices(SimWorkload *workload, const SimPlatform *platform, GError **error);
