/* A recorded trace as an experiment. Its plan is a SimImport. */
#pragma once

#include "study/experiment.h"

/* Reads the schedule, and with it the number of devices. */
gboolean sim_experiment_import(SimExperiment *experiment, GError **error);

/* Whether it is a trace on which the devices' rates and memory have no bearing. */
gboolean sim_experiment_ignores_device(const SimExperiment *experiment);

/* Whether it is a trace that runs as recorded, for which the user has named no platform. */
gboolean sim_experiment_ignores_platform(const SimExperiment *experiment);

/* The lowest rank that is no stand-in for one that a trace lacks. */
guint sim_experiment_first_rank(const SimExperiment *experiment);

/* Once the platform is open. */
gboolean sim_experiment_place_trace(SimExperiment *experiment, GError **error);
