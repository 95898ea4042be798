/* The whole training run, in the answer of run. Both do nothing without training.tokens. */
#pragma once

#include "study/experiment.h"

void cli_print_training(const SimExperiment *experiment, double step_s);
void cli_add_training(cJSON *root, const SimExperiment *experiment, double step_s);
