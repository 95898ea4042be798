/* Issues a rank's forward and backward passes in the pipeline's order, with the gathers, reductions
 * and offloads inside them. */
#pragma once

#include "plan/builder.h"

/* @receives are the rank's own, from sim_plan_receives(). */
void sim_plan_passes(SimBuilder *builder, const GArray *receives);
