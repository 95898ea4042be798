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
    gpointer plan; /* what its kind of workload has decided, for printing; or NULL */
    GDestroyNotify free_plan;
} SimExperiment;

/* What a replay asks for. A simulation leaves all of it empty. */
typedef struct {
    const char *backend_name;   /* for messages */
    const char *only_precision; /* of that back end, or NULL */
    gboolean has_no_platform;   /* the experiment's is then NULL, unless its plan needs one */
} SimExperimentOptions;

SimExperiment *sim_experiment_load_for(const SimSources *sources,
                                       const SimExperimentOptions *options, GError **error);

static inline SimExperiment *sim_experiment_load(const SimSources *sources, GError **error)
{
    return sim_experiment_load_for(sources, &(SimExperimentOptions){0}, error);
}
void sim_experiment_free(SimExperiment *experiment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimExperiment, sim_experiment_free)
