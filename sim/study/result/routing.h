/* The "routing" of a result: how ECMP's step varies with the seed of its hash. */
#pragma once

#include "study/experiment.h"

/* Simulates the seeds that follow the job's own, which gave @step_s. Adds nothing where routing is
 * balanced. */
gboolean sim_result_add_routing(cJSON *result, const SimExperiment *experiment, double step_s,
                                GError **error);

/* The same where @steps_s has the step of each of the platform's seeds. Sorts them. */
void sim_result_add_seeds(cJSON *result, const SimPlatform *platform, double *steps_s);
