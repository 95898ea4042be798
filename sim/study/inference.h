/* A forward-only workload, placed and scheduled, with what its user should know of the map. */
#pragma once

#include "model/network.h"
#include "shard/device_map/checkpoint.h"
#include "shard/device_map/device_map.h"
#include "study/experiment.h"

typedef struct {
    SimNetwork *net;
    SimDeviceMap *map;
    GArray *files; /* SimCheckpointFile */
    double load_s; /* from the drives to the map's devices; 0 if the platform lacks a rate */
} SimInferencePlan;

/* Sets the experiment's model and schedule, and its plan to a SimInferencePlan. */
gboolean sim_study_inference(SimExperiment *experiment, GError **error);

/* What a job copies, over all its programs. */
typedef struct {
    double between_gpus_bytes;
    double host_bytes[SIM_N_HOST_RESOURCES];
} SimCopyTotals;

SimCopyTotals sim_sum_copies(const SimSchedule *schedule);
