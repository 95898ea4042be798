/* A recorded trace as an experiment. Its plan is a SimImport. */
#pragma once

#include "study/experiment.h"

/* Reads the schedule, and with it the number of devices. */
gboolean sim_experiment_import(SimExperiment *experiment, GError **error);

/* Whether it is a trace on which the devices' rates and memory have no bearing. */
gboolean sim_experiment_ignores_device(const SimExperiment *experiment);

/* Once the platform is open. */
gboolean sim_experiment_place_trace(SimExperiment *experiment, GError **error);
