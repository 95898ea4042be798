/* Which buffers the kernels of a block find weights in, and leave gradients in. */
#pragma once

#include "plan/builder.h"

/* Lists the parameters of @block, which is first used by @unit, each with its two buffers. Sharded
 * states are whole only in buffers that the scheme sizes later. */
void sim_house_parameters(SimBuilder *builder, SimBlock *block, const SimLocalGraph *local,
                          guint unit);
