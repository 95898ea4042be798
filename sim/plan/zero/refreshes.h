/* Bringing updated weights from their owners to the ranks that keep them whole. */
#pragma once

#include "plan/builder.h"

/* Call at the start of the step and after the update. The weights travel at one of the two. */
void sim_refresh_weights(SimBuilder *builder, gboolean is_step_start);

/* Call before the first forward pass of @unit. */
void sim_await_refresh(SimBuilder *builder, guint unit);
