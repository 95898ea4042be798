/* Parameter groups, and the model states that stay in memory. */
#pragma once

#include "plan/builder.h"

/* Adds the buffers for weights, gradients and optimizer state, as yet without a size. */
void sim_add_state_buffers(SimBuilder *builder);

/* Forms the groups from the blocks, and sizes every buffer that holds parameters. */
void sim_form_groups(SimBuilder *builder);

/* With zero 2 and 3, the group that holds @unit's parameters. */
SimParameterGroup *sim_group_of_unit(const SimBuilder *builder, guint unit);
