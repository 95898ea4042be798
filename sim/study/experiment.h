/* A workload, planned and placed on its platform: what every question about it starts from. */
#pragma once

#include "core/schedule.h"
#include "input/load.h"
#include "model/model.h"
#include "platform/platform.h"

typedef struct {
    SimWorkload *workload;
    SimModel *model;
    SimSchedule *schedule;
    SimPlatform *platform;
} SimExperiment;

SimExperiment *sim_experiment_load(const SimSources *sources, GError **error);
void sim_experiment_free(SimExperiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimExperiment, sim_experiment_free)
