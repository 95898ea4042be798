/* Issues the messages that make sharded weights whole. Below zero 3 they are the all-gathers or
 * broadcasts after each update, which Megatron calls the parameter sync. FSDP all-gathers a unit's
 * weights before each use, with prefetching, and frees them afterwards. */
#pragma once

#include "plan/builder.h"

/* Call at the start of the step and after the update. The weights travel at one of the two. */
void sim_sync_parameters(SimBuilder *builder, gboolean is_step_start);

/* Call before the first forward pass of @unit. */
void sim_await_param_sync(SimBuilder *builder, guint unit);

/* In FSDP, call around each unit's share of a @pass that reads weights. */
void sim_unshard_unit(SimBuilder *builder, const SimPass *pass, guint unit);
void sim_reshard_unit(SimBuilder *builder, const SimPass *pass, guint unit);
