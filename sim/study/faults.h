/* An experiment's faults, and the healthy run to compare with. */
#pragma once

#include "study/breakdown.h"

/* Gives the platform the workload's faults. This comes after planning, which knows nothing of them,
 * so that the healthy run is the workload's run without faults. */
gboolean sim_experiment_add_faults(SimExperiment *experiment, GError **error);

/* Sets @healthy to the breakdown of the step without faults, or to NULL if there are none. */
gboolean sim_break_down_healthy(const SimExperiment *experiment, SimBreakdown **healthy,
                                GError **error);
