/* The sizes and types of the operands that each kernel takes, in the order of backend.h. The worker
 * finds buffers for them, and the self-check and calibration make them up. */
#pragma once

#include "replay/backend.h"

typedef struct {
    int64_t elements;
    SimDtype dtype;    /* the usual one */
    bool is_fixed;     /* no other type will do */
    bool is_state;     /* weights, their gradients or the optimizer's state */
    bool is_updated;   /* an output that is also read */
    bool is_adaptable; /* may lie in the other kind of buffer, failing one of its own */
    int64_t n_touched; /* of its elements, if not all */
} SimOperandRole;

typedef struct {
    unsigned n_inputs, n_outputs;
    SimOperandRole inputs[SIM_MAX_LAUNCH_INPUTS], outputs[SIM_MAX_LAUNCH_OUTPUTS];
} SimOperandRoles;

SimOperandRoles sim_kernel_roles(const SimKernel *kernel);

/* What the kernel reads and writes, if its operands have their usual types. */
int64_t sim_roles_traffic_bytes(const SimOperandRoles *roles);
