#include "study/result/job.h"

#include "study/experiment.h"
#include "study/result/sections.h"
#include "study/traffic.h"

static void add_platform(cJSON *result, const SimExperiment *experiment)
{
    const SimPlatform *platform = experiment->platform;
    if (!sim_experiment_ignores_platform(experiment))
        sim_result_describe(result, "platform", "%s: %s device%s, %s", platform->name,
                            sim_format_count(platform->n_devices).text,
                            sim_plural(platform->n_devices), platform->network);
    cJSON_AddStringToObject(result, "platform", platform->name);
    if (platform->faults->len > 0)
        cJSON_AddItemToObject(result, "faults", sim_json_list_texts(platform->faults));
}

static void add_sections(cJSON *result, const SimExperiment *experiment, gboolean is_brief)
{
    if (sim_trains_layers(experiment->workload))
        sim_result_add_pipeline(result, experiment);
    if (experiment->workload->parallel.program != NULL)
        sim_result_add_einsums(result, experiment);
    if (experiment->workload->parallel.mesh.is_given)
        sim_result_add_mesh(result, experiment, is_brief);
    if (experiment->placing.embeddings != NULL)
        sim_result_add_embeddings(result, experiment, is_brief);
    if (experiment->placing.device_map != NULL)
        sim_result_add_device_map(result, experiment);
    if (experiment->trace != NULL)
        sim_result_add_trace(result, experiment);
}

cJSON *sim_job_result(const SimExperiment *experiment, gboolean is_brief)
{
    const SimWorkload *workload = experiment->workload;
    cJSON *result = sim_result_new();
    cJSON_AddObjectToObject(result, "job");
    sim_add_text_if_known(result, "model_name", workload->transformer.name);
    cJSON_AddStringToObject(result, "framework", workload->framework);
    cJSON_AddNumberToObject(result, "devices", experiment->schedule->n_ranks);
    cJSON_AddStringToObject(result, "precision", sim_dtype_names[workload->runtime.precision]);
    cJSON_AddNumberToObject(result, "parameters", (double)experiment->model->n_parameters);
    cJSON_AddNumberToObject(result, "active_parameters",
                            (double)experiment->model->n_active_parameters);
    sim_add_text_if_known(result, "items", workload->items);
    add_sections(result, experiment, is_brief);
    if (experiment->platform != NULL)
        add_platform(result, experiment);
    return result;
}

void sim_result_add_traffic(cJSON *result, const SimSchedule *schedule, guint rank)
{
    g_autoptr(GArray) rows = sim_sum_traffic(sim_schedule_program(schedule, rank));
    cJSON_AddNumberToObject(result, "collectives_rank", rank);
    sim_list_traffic(cJSON_AddArrayToObject(result, "collectives"), rows);
}
