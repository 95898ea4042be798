/* The all-gathers or broadcasts that bring updated weights from their owners to the other ranks.
 * Megatron calls this the parameter sync. */
#pragma once

#include "plan/builder.h"

/* Call at the start of the step and after the update. The weights travel at one of the two. */
void sim_sync_parameters(SimBuilder *builder, gboolean is_step_start);

/* Call before the first forward pass of @unit. */
void sim_await_param_sync(SimBuilder *builder, guint unit);
