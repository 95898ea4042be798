/* FSDP: gathering a unit's sharded weights around each use. */
#pragma once

#include "plan/builder.h"

/* Call around each unit's share of a @pass that reads weights. */
void sim_gather_unit(SimBuilder *builder, const SimPass *pass, guint unit);
void sim_release_unit(SimBuilder *builder, const SimPass *pass, guint unit);
