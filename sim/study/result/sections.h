/* The sections of sim_job_result(), one to a file. Each adds its lines to "job" and its own keys,
 * and is called only for an experiment that has its part. */
#pragma once

#include "core/units.h"
#include "study/experiment.h"
#include "study/result/result.h"

void sim_result_add_pipeline(cJSON *result, const SimExperiment *experiment);
void sim_result_add_einsums(cJSON *result, const SimExperiment *experiment);
void sim_result_add_mesh(cJSON *result, const SimExperiment *experiment, gboolean is_brief);
void sim_result_add_embeddings(cJSON *result, const SimExperiment *experiment, gboolean is_brief);
void sim_result_add_device_map(cJSON *result, const SimExperiment *experiment);
void sim_result_add_trace(cJSON *result, const SimExperiment *experiment);

/* "llama3-8b: 8,030,261,248 parameters", with @fallback for a model that has no name. The caller
 * frees it. */
static inline char *sim_describe_model(const SimExperiment *experiment, const char *fallback)
{
    const char *name = experiment->workload->transformer.name;
    return g_strdup_printf("%s: %s parameters", name != NULL ? name : fallback,
                           sim_format_count((double)experiment->model->n_parameters).text);
}
