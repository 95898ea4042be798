/* FSDP: all-gathers a unit's weights before each use, with prefetching, and frees them afterwards.
 */
#pragma once

#include "plan/builder.h"

/* Call around each unit's share of a @pass that reads weights. */
void sim_unshard_unit(SimBuilder *builder, const SimPass *pass, guint unit);
void sim_reshard_unit(SimBuilder *builder, const SimPass *pass, guint unit);
