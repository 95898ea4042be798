/* The sections of a result. */
#pragma once

#include "core/units.h"
#include "study/breakdown.h"
#include "study/memory/footprint.h"
#include "study/result/result.h"

/* Those of sim_job_result(). Each adds its lines to "job" and its own keys, and is called only for
 * an experiment that has its part. */
void sim_result_add_mesh(cJSON *result, const SimExperiment *experiment, gboolean is_brief);
void sim_result_add_embeddings(cJSON *result, const SimExperiment *experiment, gboolean is_brief);
void sim_result_add_device_map(cJSON *result, const SimExperiment *experiment);

/* "step_s", the rates and "breakdown". */
void sim_result_add_step(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step);

/* "healthy", the step without faults, and "change", what they add to it. */
void sim_result_add_faults(cJSON *result, const SimExperiment *experiment, const SimBreakdown *step,
                           const SimBreakdown *healthy);

/* "accuracy". Warns of each scale on which the job lies beyond all runs of its machine and
 * framework. */
void sim_result_add_accuracy(cJSON *result, const SimExperiment *experiment,
                             const SimBreakdown *step);

/* "fits" and "memory". */
void sim_result_add_footprint(cJSON *result, const SimFootprint *footprint);

/* "llama3-8b: 8,030,261,248 parameters". The caller frees it. */
char *sim_describe_model(const SimExperiment *experiment);
