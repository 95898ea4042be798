/* Issues the all-reduces and reduce-scatters of gradients over the data-parallel ranks. */
#pragma once

#include "plan/builder.h"

/* Makes room for the whole gradients of @group, which may be NULL, where they rest sharded. */
void sim_prepare_gradients(SimBuilder *builder, SimParameterGroup *group);

/* Call around each backward pass, of any kind. */
void sim_open_reductions(SimBuilder *builder, const SimPass *pass);
void sim_close_reductions(SimBuilder *builder, const SimPass *pass);

/* Reduces @group, which @pass has just completed, if it is time to. */
void sim_reduce_if_due(SimBuilder *builder, SimParameterGroup *group, const SimPass *pass);

/* After the last pass: reduces what overlap has not. */
void sim_reduce_remaining(SimBuilder *builder);
