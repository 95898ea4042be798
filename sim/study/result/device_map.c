/* The keys of a model under a device map: where its modules are, what a call copies, and its
 * checkpoint. */
#include <inttypes.h>
#include <string.h>

#include "study/result/sections.h"

static const char *describe_placement(const SimWorkload *workload)
{
    const SimInference *inference = workload->details;
    return inference->model_cpu_offload              ? "model CPU offload"
           : inference->sequential_cpu_offload       ? "sequential CPU offload"
           : inference->disk_offload                 ? "disk offload"
           : inference->strategy != SIM_MAP_EXPLICIT ? sim_map_strategy_names[inference->strategy]
           : sim_settings_is_given(workload->settings, "device_map") ? "as given"
                                                                     : "all on one GPU";
}

static void describe_job(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimInference *inference = workload->details;
    g_autofree char *model =
        sim_describe_model(experiment, inference->n_components > 0 ? "diffusion" : "transformer");
    sim_result_describe(result, "model", "%s, %s, forward only", model,
                        sim_dtype_names[workload->runtime.precision]);
    if (inference->n_components > 0)
        sim_result_describe(
            result, "call",
            "%" PRId64 " image%s of %" PRId64 " x %" PRId64 " in %" PRId64 " steps%s%s",
            workload->parallel.global_batch, sim_plural((double)workload->parallel.global_batch),
            inference->width, inference->height, inference->num_inference_steps,
            sim_inference_is_guided(inference) ? ", with guidance" : "",
            inference->n_components == 1 ? ", the denoiser alone" : "");
    else
        sim_result_describe(result, "call", "%s x %s tokens in, %s generated",
                            sim_format_count((double)workload->parallel.global_batch).text,
                            sim_format_count((double)inference->prompt_tokens).text,
                            inference->max_new_tokens > 0
                                ? sim_format_count((double)inference->max_new_tokens).text
                                : "none");
    sim_result_describe(result, "placement", "%s", describe_placement(workload));
}

/* As Accelerate writes it: a GPU's number, "cpu" or "disk". */
static cJSON *name_device(gint location)
{
    return sim_location_is_gpu(location)
               ? cJSON_CreateNumber(location)
               : cJSON_CreateString(location == SIM_ON_CPU ? "cpu" : "disk");
}

static const SimModule *module_of(const SimInferencePlan *plan, guint entry)
{
    return g_hash_table_lookup(plan->net->tree->by_path,
                               g_array_index(plan->map->entries, SimMapEntry, entry).path);
}

static gboolean is_numbered(const SimModule *module)
{
    const char *dot = strrchr(module->path, '.');
    return dot != NULL && g_ascii_isdigit(dot[1]) && g_ascii_isdigit(dot[strlen(dot) - 1]);
}

/* The map in short: numbered neighbours on one device share a row. */
static void add_modules(cJSON *list, const SimInferencePlan *plan)
{
    const gint *locations = plan->map->locations;
    for (guint entry = 0; entry < plan->map->entries->len;) {
        const SimModule *first = module_of(plan, entry++);
        const SimModule *last = first;
        double size_bytes = (double)first->size_bytes;
        while (is_numbered(first) && entry < plan->map->entries->len &&
               module_of(plan, entry)->parent == first->parent &&
               locations[module_of(plan, entry)->index] == locations[first->index]) {
            last = module_of(plan, entry++);
            size_bytes += (double)last->size_bytes;
        }
        gboolean is_tied = first->children->len > 0 && sim_module_child(first, 0)->tied != NULL;
        if (size_bytes == 0 && !is_tied)
            continue;
        g_autofree char *name = g_strconcat(
            first->parent != NULL ? first->path : "the whole model", last != first ? " to " : NULL,
            last != first ? strrchr(last->path, '.') + 1 : NULL, NULL);
        cJSON *row = sim_append_object(list);
        cJSON_AddStringToObject(row, "name", name);
        cJSON_AddNumberToObject(row, "bytes", size_bytes);
        cJSON_AddItemToObject(row, "device", name_device(locations[first->index]));
    }
}

static void add_components(cJSON *components, const SimNetwork *net)
{
    for (guint i = 0; i < net->components->len; i++) {
        const SimModule *component = net->components->pdata[i];
        cJSON *object = cJSON_AddObjectToObject(
            components, component->parent != NULL ? component->path : "model");
        cJSON_AddNumberToObject(object, "parameters", (double)component->n_parameters);
        cJSON_AddNumberToObject(object, "bytes", (double)component->size_bytes);
    }
}

static void add_placement(cJSON *result, const SimDeviceMap *map, guint n_gpus)
{
    cJSON *entries = cJSON_AddObjectToObject(result, "device_map");
    for (guint i = 0; i < map->entries->len; i++) {
        SimMapEntry entry = g_array_index(map->entries, SimMapEntry, i);
        cJSON_AddItemToObject(entries, entry.path, name_device(entry.location));
    }
    cJSON *list = cJSON_AddArrayToObject(result, "placement");
    for (gint location = 0; location < SIM_N_LOCATIONS; location++) {
        if (location >= (gint)n_gpus && sim_location_is_gpu(location))
            continue;
        cJSON *object = sim_append_object(list);
        gint64 budget_bytes = map->budgets.bytes[location];
        cJSON_AddItemToObject(object, "device", name_device(location));
        sim_add_number_if(object, "budget_bytes", budget_bytes != SIM_NO_BUDGET,
                          (double)budget_bytes);
        cJSON_AddNumberToObject(object, "weights_bytes", (double)map->held_bytes[location]);
    }
}

static void add_copies(cJSON *copies, const SimSchedule *schedule)
{
    SimCopyTotals totals = sim_sum_copies(schedule);
    cJSON_AddNumberToObject(copies, "between_gpus_bytes", totals.between_gpus_bytes);
    cJSON_AddNumberToObject(copies, "disk_to_host_bytes", totals.host_bytes[SIM_HOST_NVME_READ]);
    cJSON_AddNumberToObject(copies, "host_to_device_bytes", totals.host_bytes[SIM_HOST_LINK_IN]);
    cJSON_AddNumberToObject(copies, "device_to_host_bytes", totals.host_bytes[SIM_HOST_LINK_OUT]);
}

static void add_checkpoint(cJSON *checkpoint, const SimInferencePlan *plan)
{
    cJSON *list = cJSON_AddArrayToObject(checkpoint, "files");
    double size_bytes = 0;
    for (guint i = 0; i < plan->files->len; i++) {
        const SimCheckpointFile *file = &g_array_index(plan->files, SimCheckpointFile, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", file->name);
        cJSON_AddNumberToObject(object, "bytes", (double)file->size_bytes);
        cJSON_AddNumberToObject(object, "tensors", file->n_tensors);
        size_bytes += (double)file->size_bytes;
    }
    cJSON_AddNumberToObject(checkpoint, "bytes", size_bytes);
    sim_add_if_known(checkpoint, "load_s", plan->load_s);
}

void sim_result_add_device_map(cJSON *result, const SimExperiment *experiment)
{
    const SimInferencePlan *plan = sim_experiment_device_map(experiment);
    describe_job(result, experiment);
    cJSON_AddNumberToObject(result, "flops", plan->net->flops);
    add_components(cJSON_AddObjectToObject(result, "components"), plan->net);
    add_placement(result, plan->map, experiment->schedule->n_ranks);
    add_modules(cJSON_AddArrayToObject(result, "modules"), plan);
    add_copies(cJSON_AddObjectToObject(result, "copies"), experiment->schedule);
    add_checkpoint(cJSON_AddObjectToObject(result, "checkpoint"), plan);
}
