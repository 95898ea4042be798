/* The keys "fits" and "memory" of a result. */
#include "study/result/sections.h"

static void add_stage(cJSON *object, const SimStageFootprint *stage)
{
    cJSON_AddStringToObject(object, "name", stage->name);
    cJSON_AddNumberToObject(object, "peak_bytes", stage->peak.peak_bytes);
    cJSON_AddNumberToObject(object, "reserved_bytes", stage->reserved_bytes);
    cJSON_AddNumberToObject(object, "runtime_bytes", stage->runtime_bytes);
    sim_add_if_known(object, "startup_bytes", stage->startup_bytes);
    cJSON_AddNumberToObject(object, "needed_bytes",
                            sim_footprint_excess_bytes(stage) + stage->capacity_bytes);
    cJSON_AddBoolToObject(object, "is_tight", stage->is_tight);
    sim_add_if_known(object, "capacity_bytes", stage->capacity_bytes);
    cJSON_AddStringToObject(object, "peak_phase", sim_phase_names[stage->peak.phase]);
    cJSON_AddNumberToObject(object, "most_activations_bytes", stage->peak.most_activation_bytes);
    cJSON *kinds = cJSON_AddObjectToObject(object, "by_kind");
    for (guint kind = 0; kind < SIM_N_MEMORY_KINDS; kind++) {
        g_autofree char *key = g_strconcat(sim_memory_kind_names[kind], "_bytes", NULL);
        cJSON_AddNumberToObject(kinds, key, stage->peak.kind_bytes[kind]);
    }
}

void sim_result_add_footprint(cJSON *result, const SimFootprint *footprint)
{
    const SimStageFootprint *fullest = footprint->fullest;
    double excess_bytes = sim_footprint_excess_bytes(fullest);
    gboolean is_known = fullest->capacity_bytes > 0 && fullest->peak.peak_bytes > 0;
    gboolean fits = excess_bytes <= 0 && !sim_footprint_overfills_host(footprint);
    cJSON_AddItemToObject(result, "fits", is_known ? cJSON_CreateBool(fits) : cJSON_CreateNull());

    cJSON *memory = cJSON_AddObjectToObject(result, "memory");
    add_stage(memory, fullest);
    sim_add_number_if(memory, "over_bytes", is_known, MAX(excess_bytes, 0));
    cJSON_AddStringToObject(memory, "largest_kind",
                            sim_memory_kind_names[sim_footprint_largest_kind(fullest)]);
    cJSON_AddStringToObject(memory, "largest_buffer", fullest->peak.largest_name);
    cJSON_AddNumberToObject(memory, "largest_buffer_bytes", fullest->peak.largest_bytes);
    cJSON_AddNumberToObject(memory, "host_bytes", footprint->host_bytes);
    sim_add_if_known(memory, "host_capacity_bytes", footprint->host_capacity_bytes);
    cJSON_AddNumberToObject(memory, "nvme_bytes", footprint->nvme_bytes);
    cJSON_AddNumberToObject(memory, "stage", (double)(fullest - footprint->stages));
    cJSON *stages = cJSON_AddArrayToObject(memory, "stages");
    for (guint i = 0; i < footprint->n_stages; i++)
        add_stage(sim_append_object(stages), &footprint->stages[i]);
}
