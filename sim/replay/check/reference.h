/* Every kernel of backend.h from its textbook definition: naive, on the host, in double precision.
 * It shares no arithmetic with formulas.h, so that it can check it. */
#pragma once

#include "replay/backend.h"

/* Operands as in SimLaunch. An output that the kernel also reads holds its earlier values. */
typedef struct {
    SimKernel kernel;
    double *inputs[SIM_MAX_LAUNCH_INPUTS], *outputs[SIM_MAX_LAUNCH_OUTPUTS];
} SimReference;

/* The backward pass of attention recomputes out and lse, and does not read them. */
void sim_reference_compute(const SimReference *r);
