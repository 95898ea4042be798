/* How long a kernel takes with the device to itself. */
#pragma once

#include "core/job/device.h"

/* The device must have a peak for the kernel's type. */
double sim_kernel_time_s(const SimDevice *device, const SimKernel *kernel);

/* The useful arithmetic of a matmul or of attention, without padding; 0 for other kernels. */
double sim_kernel_flops(const SimKernel *kernel);

/* The rate of the family's memory traffic, or 0 if the device does not give it. */
double sim_kernel_bytes_per_s(const SimDevice *device, SimKernelFamily family);

/* One rank's rate on @resource in a job of @n_ranks, or 0 if the device does not give it. All ranks
 * of a host offload at the same time, so each has an even share of what is the host's. */
double sim_offload_bytes_per_s(const SimDevice *device, SimHostResource resource, guint n_ranks);
