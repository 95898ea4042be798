/* Summing gradients over the data-parallel ranks. */
#pragma once

#include "plan/builder.h"

/* Makes room for the whole gradients of @unit, where they rest sharded. */
void sim_prepare_gradients(SimBuilder *builder, guint unit);

/* Whether the backward pass at @pass_index of the rank's order reduces each group as it completes
 * it. */
gboolean sim_pass_reduces(const SimBuilder *builder, guint pass_index);

void sim_reduce_group(SimBuilder *builder, SimParameterGroup *group, gboolean is_last_microbatch);

/* Waits for the reduction that still holds whole gradients, if any, and frees them. */
void sim_finish_reduction(SimBuilder *builder);

/* After the last pass: reduces what overlap has not. */
void sim_reduce_remaining(SimBuilder *builder);
