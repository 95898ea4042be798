/* From a job to its schedule: it chooses the layout that the job's parallelism asks for, shards the
 * model for it, and has the step planned. */
#pragma once

#include "study/experiment.h"

/* Sets the placing, the model and the schedule. In a replay the platform may be NULL, unless the
 * job has embedding tables. */
gboolean sim_plan_experiment(SimExperiment *experiment, GError **error);
