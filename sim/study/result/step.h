/* The keys of a result that say how long a step takes, and what follows from that. */
#pragma once

#include "study/breakdown.h"
#include "study/result/result.h"

/* "step_s", the rates and "breakdown". */
void sim_result_add_step(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step);

/* "healthy", the step without faults, and "change", what they add to it. */
void sim_result_add_faults(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step,
                           const SimBreakdown *healthy);
