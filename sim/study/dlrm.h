/* Planning an experiment on a recommendation model. */
#pragma once

#include "study/experiment.h"

/* The experiment has its platform, even in a replay. Its plan is a SimEmbeddingPlan. */
gboolean sim_experiment_plan_dlrm(SimExperiment *experiment, GError **error);
