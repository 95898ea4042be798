/* The results of `replay`, which runs an experiment's schedule on real hardware. The caller frees
 * each; it is NULL if @error is set. */
#pragma once

#include "replay/launcher.h"
#include "study/experiment.h"

/* Runs every rank. With @explains, the critical path is read from the options' trace. */
cJSON *sim_measured_result(const SimExperiment *experiment, const SimReplayOptions *options,
                           gboolean explains, GError **error);

/* Only writes the schedule, for workers that the user starts. */
cJSON *sim_write_schedule_result(const SimExperiment *experiment, const SimBackendKind *backend,
                                 const char *path, GError **error);

/* For --solo: runs the kernels of @rank, writes their times to @path and puts them into the
 * schedule, which is then simulated like any other. */
gboolean sim_measure_kernels(SimExperiment *experiment, guint rank, const SimReplayOptions *options,
                             const char *path, GError **error);
