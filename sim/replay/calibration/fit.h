/* Fits a device and its links to the result of replaying the probes. */
#pragma once

#include "core/job/device.h"
#include "replay/calibration/probes.h"

typedef struct {
    SimDevice device;
    guint n_ranks;                         /* that were measured at once */
    double link_bytes_per_s;               /* one way, for each device; 0 with one rank */
    double matmul_error, collective_error; /* of the fit: the median over the probes, as a share */
    double probes_s; /* the undisturbed time of all kernel probes: lower on a quieter machine */
    double spread;   /* of the probes' total time, from round to round */
} SimCalibration;

SimCalibration sim_fit_calibration(const SimProbes *probes, const cJSON *result);
