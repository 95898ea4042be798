/* What the user of a device map should know once it is planned: GPUs that would run out of memory,
 * and what is assumed of offloaded weights. It adds these to the workload's notes. */
#pragma once

#include "study/experiment.h"

/* @is_pipeline is as for sim_device_map_new(). */
void sim_warn_of_device_map(const SimExperiment *experiment, gboolean is_pipeline);
