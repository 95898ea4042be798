/* From a user's files to an experiment. The job is read, takes on what only its machine, its back
 * end or its trace can say, and is planned. After this nothing changes a workload. */
#pragma once

#include "input/load.h"
#include "study/experiment.h"

/* What a replay asks for, or a job beside others. Any other leaves all of it empty. */
typedef struct {
    const char *backend_name;   /* for messages */
    const char *only_precision; /* of that back end, or NULL */
    gboolean has_no_platform;   /* the experiment's is then NULL, unless its plan needs one */
    gboolean has_neighbours;    /* its platform is only for planning, and has no faults or sites */
    gboolean
        is_for_memory; /* its step is cut to the micro-batches that it takes to reach the peak */
} SimExperimentOptions;

SimExperiment *sim_experiment_load_for(const SimSources *sources,
                                       const SimExperimentOptions *options, GError **error);

static inline SimExperiment *sim_experiment_load(const SimSources *sources, GError **error)
{
    return sim_experiment_load_for(sources, &(SimExperimentOptions){0}, error);
}
