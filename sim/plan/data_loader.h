/* The input pipeline, at the rate that the job states. */
#pragma once

#include "plan/builder.h"

/* Opens the step with the loading of a later batch. Workers load it beside the step, which then
 * lasts at least as long. Without them the thread loads it before it issues anything. */
void sim_plan_data_loader(SimBuilder *builder);
