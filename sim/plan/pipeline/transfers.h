/* Issues a rank's passes in the pipeline's order, and between them the sends and receives of
 * activations and their gradients. */
#pragma once

#include "plan/builder.h"
#include "plan/pipeline/receives.h"

/* @receives are the rank's own, from sim_plan_receives(). */
void sim_plan_pipeline(SimBuilder *builder, const GArray *receives);
