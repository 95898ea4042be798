/* Gathering sharded weights: after the update with zero 1 and 2, around each use with zero 3. */
#pragma once

#include "plan/builder.h"

/* Call at the start of the step and after the update. The weights are gathered at one of the two.
 */
void sim_gather_updated_weights(SimBuilder *builder, gboolean is_step_start);

/* Call around each unit's share of @pass. */
void sim_gather_before_unit(SimBuilder *builder, const SimPass *pass, guint unit);
void sim_release_after_unit(SimBuilder *builder, const SimPass *pass, guint unit);
