/* The arithmetic of matmuls and attention, at the clock of a short run. docs/kernels.md has the
 * formulas. Each refinement is off on a device that lacks its key. */
#pragma once

#include "core/job/device.h"

double sim_matmul_arithmetic_s(const SimDevice *device, const SimKernel *kernel);
double sim_attention_arithmetic_s(const SimDevice *device, const SimKernel *kernel);
