/* What a device holds while the model is built, before zero 3 has sharded it. */
#pragma once

#include "study/experiment.h"

/* The weights of each program, split by tp, pp and ep but not by zero. NULL if the job never holds
 * more of them than in a step. The caller frees the list. */
double *sim_find_unsharded_bytes(const SimExperiment *experiment);

/* A sentence on how to avoid holding them. */
const char *sim_advise_on_startup(const SimWorkload *workload);
