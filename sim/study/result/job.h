/* What a result says about its job before anything is simulated: the model, the batch, the layout
 * and the platform, and a section for each part that the experiment has. */
#pragma once

#include "study/experiment.h"
#include "study/result/result.h"

/* Starts a result. With @is_brief, it lacks the lists that no text or page shows and that can be
 * long: a rank's slices of each tensor, embedding shards and groups, and tables that are summed up.
 * The caller frees it. */
cJSON *sim_job_result(const SimExperiment *experiment, gboolean is_brief);

/* "collectives": what @rank sends in a step, and "collectives_rank". */
void sim_result_add_traffic(cJSON *result, const SimSchedule *schedule, guint rank);
