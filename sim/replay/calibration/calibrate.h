/* Measuring this machine, and writing it as a SimGrid platform. */
#pragma once

#include "core/io/output.h"
#include "replay/calibration/fit.h"
#include "replay/launcher.h"

/* Runs the probes on @n_ranks ranks at once, within the options' budget. */
gboolean sim_calibrate(const SimReplayOptions *options, guint n_ranks, SimCalibration *calibration,
                       GPtrArray *notes, GError **error);

/* @n_hosts devices on one switch. Those beyond @n_real carry a note that they do not exist. */
void sim_write_calibration(SimOutput *output, const SimCalibration *calibration, guint n_hosts,
                           guint n_real);
