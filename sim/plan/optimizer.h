/* The optimizer on one rank: the size of its moments, and the kernels and scratch memory of its
 * step. update.h and the reductions say when the step runs. */
#pragma once

#include "plan/builder.h"

/* The moments of @elements of the rank's own parameters. Call once the groups are formed. */
gint64 sim_rank_moment_bytes(const SimBuilder *builder, gint64 elements);

/* One pass that reads the gradients, and reads and writes the moments, any master copy and the
 * weights. */
SimKernel sim_optimizer_kernel(const SimBuilder *builder, gint64 elements);

/* The traffic that the optimizer's own code adds to that pass. */
gint64 sim_unfused_step_bytes(const SimRuntime *runtime, gint64 elements);

/* Updates @elements on the device, from the gradients of the whole step. */
void sim_step_on_device(SimBuilder *builder, gint64 elements);

/* Updates the rank's share of @group, whose gradients have just been reduced. */
void sim_step_group(SimBuilder *builder, const SimParameterGroup *group, gint unit);

/* The share of the paged moments for which a device that runs @program has no room. */
double sim_find_spilled_share(const SimBuilder *builder);
