/* The end of a step: the last sums of gradients, their norm, and the optimizer. */
#pragma once

#include "plan/builder.h"

/* Call once every reduction over dp is issued. */
void sim_plan_update(SimBuilder *builder);
