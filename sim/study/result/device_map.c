/* The keys of a model under a device map: where its modules are, what a call copies, and its
 * checkpoint. */
#include <string.h>

#include "shard/device_map/checkpoint.h"
#include "study/result/sections.h"

static const char *describe_placement(const SimWorkload *workload)
{
    const SimDeviceMapRequest *request = &workload->parallel.device_map;
    return request->model_cpu_offload              ? "model CPU offload"
           : request->sequential_cpu_offload       ? "sequential CPU offload"
           : request->disk_offload                 ? "disk offload"
           : request->strategy != SIM_MAP_EXPLICIT ? sim_map_strategy_names[request->strategy]
           : sim_settings_is_given(workload->settings, "device_map") ? "as given"
                                                                     : "all on one GPU";
}

/* As Accelerate writes it: a GPU's number, "cpu" or "disk". */
static cJSON *name_device(gint location)
{
    return sim_location_is_gpu(location)
               ? cJSON_CreateNumber(location)
               : cJSON_CreateString(location == SIM_ON_CPU ? "cpu" : "disk");
}

static const SimModule *module_of(const SimModuleTree *tree, const SimDeviceMap *map, guint entry)
{
    return g_hash_table_lookup(tree->by_path, g_array_index(map->entries, SimMapEntry, entry).path);
}

static gboolean is_numbered(const SimModule *module)
{
    const char *dot = strrchr(module->path, '.');
    return dot != NULL && g_ascii_isdigit(dot[1]) && g_ascii_isdigit(dot[strlen(dot) - 1]);
}

/* The map in short: numbered neighbours on one device share a row. */
static void add_modules(cJSON *list, const SimModuleTree *tree, const SimDeviceMap *map)
{
    const gint *locations = map->locations;
    for (guint entry = 0; entry < map->entries->len;) {
        const SimModule *first = module_of(tree, map, entry++);
        const SimModule *last = first;
        double size_bytes = (double)first->size_bytes;
        while (is_numbered(first) && entry < map->entries->len &&
               module_of(tree, map, entry)->parent == first->parent &&
               locations[module_of(tree, map, entry)->index] == locations[first->index]) {
            last = module_of(tree, map, entry++);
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

static void add_components(cJSON *section, const GPtrArray *components)
{
    for (guint i = 0; i < components->len; i++) {
        const SimModule *component = components->pdata[i];
        cJSON *object =
            cJSON_AddObjectToObject(section, component->parent != NULL ? component->path : "model");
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

/* Over all programs. */
static void add_copies(cJSON *copies, const SimSchedule *schedule)
{
    double between_gpus_bytes = 0;
    double host_bytes[SIM_N_HOST_RESOURCES] = {0};
    for (guint i = 0; i < schedule->programs->len; i++) {
        for (SimCursor at = {.program = schedule->programs->pdata[i]}; sim_cursor_next(&at);) {
            if (at.op->kind == SIM_OP_OFFLOAD)
                host_bytes[at.op->resource] += (double)at.op->kernel.traffic_bytes;
            else if (at.op->n_messages > 0 &&
                     sim_program_slot(at.program, at.op->messages->slot)->role == SIM_SLOT_SEND)
                between_gpus_bytes += (double)at.op->messages->size_bytes;
        }
    }
    cJSON_AddNumberToObject(copies, "between_gpus_bytes", between_gpus_bytes);
    cJSON_AddNumberToObject(copies, "disk_to_host_bytes", host_bytes[SIM_HOST_NVME_READ]);
    cJSON_AddNumberToObject(copies, "host_to_device_bytes", host_bytes[SIM_HOST_LINK_IN]);
    cJSON_AddNumberToObject(copies, "device_to_host_bytes", host_bytes[SIM_HOST_LINK_OUT]);
}

/* One thread reads each tensor and then copies it to its GPU, so nothing overlaps and the times
 * add. Tensors that are mapped to the disk stay in their files. */
static double time_loading_s(const SimPlatform *platform, const SimDeviceMap *map, guint n_gpus)
{
    double drive_bytes_per_s = sim_platform_device(platform, 0)->nvme_bytes_per_s;
    if (drive_bytes_per_s == 0)
        return 0;
    double time_s = (double)map->held_bytes[SIM_ON_CPU] / drive_bytes_per_s;
    for (guint gpu = 0; gpu < n_gpus; gpu++) {
        double link_bytes_per_s = sim_platform_device(platform, gpu)->host_link_bytes_per_s;
        if (link_bytes_per_s == 0)
            return 0;
        time_s += (double)map->held_bytes[gpu] * (1 / drive_bytes_per_s + 1 / link_bytes_per_s);
    }
    return time_s;
}

/* Each library has its own name and size for a file. */
static void add_files(cJSON *checkpoint, const SimDeviceMapRequest *request,
                      const GPtrArray *components)
{
    static const gint64 diffusers_bytes = 10000000000, transformers_bytes = 50000000000;
    gint64 asked_bytes = request->max_shard_bytes;
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(SimCheckpointFile));
    for (guint i = 0; i < components->len; i++) {
        const SimModule *component = components->pdata[i];
        gboolean is_diffusers =
            request->uses_diffusers && !g_str_has_prefix(component->path, "text_encoder");
        gint64 usual_bytes = is_diffusers ? diffusers_bytes : transformers_bytes;
        sim_cut_checkpoint(component, is_diffusers ? "diffusion_pytorch_model" : "model",
                           asked_bytes > 0 ? asked_bytes : usual_bytes, files);
    }

    cJSON *list = cJSON_AddArrayToObject(checkpoint, "files");
    double size_bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const SimCheckpointFile *file = &g_array_index(files, SimCheckpointFile, i);
        cJSON *object = sim_append_object(list);
        cJSON_AddStringToObject(object, "name", file->name);
        cJSON_AddNumberToObject(object, "bytes", (double)file->size_bytes);
        cJSON_AddNumberToObject(object, "tensors", file->n_tensors);
        size_bytes += (double)file->size_bytes;
    }
    cJSON_AddNumberToObject(checkpoint, "bytes", size_bytes);
}

void sim_result_add_device_map(cJSON *result, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimDeviceMap *map = experiment->placing.device_map;
    const SimGraph *graph = experiment->model->units->pdata[0];
    guint n_gpus = experiment->schedule->n_ranks;
    g_autoptr(GPtrArray) components = sim_graph_list_components(graph);
    g_autofree char *model = sim_describe_model(experiment);
    sim_result_describe(result, "model", "%s, %s, forward only", model,
                        sim_dtype_names[workload->runtime.precision]);
    sim_result_describe(result, "call", "%s", workload->call);
    sim_result_describe(result, "placement", "%s", describe_placement(workload));

    cJSON_AddNumberToObject(result, "flops", experiment->model->step_flops);
    add_components(cJSON_AddObjectToObject(result, "components"), components);
    add_placement(result, map, n_gpus);
    add_modules(cJSON_AddArrayToObject(result, "modules"), graph->modules, map);
    add_copies(cJSON_AddObjectToObject(result, "copies"), experiment->schedule);

    cJSON *checkpoint = cJSON_AddObjectToObject(result, "checkpoint");
    add_files(checkpoint, &workload->parallel.device_map, components);
    sim_add_if_known(
        checkpoint, "load_s",
        experiment->platform != NULL ? time_loading_s(experiment->platform, map, n_gpus) : 0);
}
