/* Puts a workload's faults on its platform, which keeps its healthy twin for comparison. */
#pragma once

#include "study/experiment.h"

/* Gives the platform the workload's faults. This comes after planning, which knows nothing of them,
 * so that the healthy run is the workload's run without faults. */
gboolean sim_experiment_add_faults(SimExperiment *experiment, GError **error);
