/* Users' files to a checked workload. */
#pragma once

#include "input/sources.h"
#include "input/workload.h"

SimWorkload *sim_workload_load(const SimSources *sources, GError **error);

/* The checked workload as one object that loads to the same result. Its notes go to @notes. */
cJSON *sim_workload_resolve(const SimSources *sources, GPtrArray *notes, GError **error);

/* For commands that need no model: only the platform of the result is filled in. */
SimWorkload *sim_workload_load_platform(const SimSources *sources, GError **error);
