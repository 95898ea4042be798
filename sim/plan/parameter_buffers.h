/* Chooses the buffers in which a unit's kernels read weights and write gradients. */
#pragma once

#include "plan/builder.h"

/* Lists the parameters of @stored, which is first used by @unit, each with its two buffers. Sharded
 * states are whole only in buffers that the scheme sizes later. */
void sim_assign_parameter_buffers(SimBuilder *builder, SimStoredUnit *stored,
                                  const SimLocalGraph *local, guint unit);
