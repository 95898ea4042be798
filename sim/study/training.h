/* A whole training run: its steps, checkpoints, failures and cost. */
#pragma once

#include "core/io/json.h"
#include "study/experiment.h"

/* One copy of the weights and of the optimizer's state. */
double sim_checkpoint_bytes(const SimExperiment *experiment);

/* "training" of a result, for a workload that has training.tokens. Times are expected values, and
 * null if the job fails too often to get anywhere. The caller frees it. */
cJSON *sim_training_run(const SimExperiment *experiment, double step_s);
