/* How long a kernel takes with the device to itself. */
#pragma once

#include "core/device.h"

/* The device must have a peak for the kernel's type. */
double sim_kernel_time_s(const SimDevice *device, const SimKernel *kernel);
