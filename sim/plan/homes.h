/* Which buffers the kernels of a unit find weights in, and leave gradients in. */
#pragma once

#include "plan/builder.h"

/* Lists the parameters of @stored, which is first used by @unit, each with its two buffers. Sharded
 * states are whole only in buffers that the scheme sizes later. */
void sim_house_parameters(SimBuilder *builder, SimStoredUnit *stored, const SimLocalGraph *local,
                          guint unit);
