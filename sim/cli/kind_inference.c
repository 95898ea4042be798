#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/kinds.h"
#include "study/inference.h"
#include "study/memory/footprint.h"

enum { MAX_LISTED_FILES = 16 };

static SimText location_text(gint location)
{
    SimText text = {""};
    if (sim_location_is_gpu(location))
        g_snprintf(text.text, sizeof text.text, "GPU %d", location);
    else
        g_strlcpy(text.text, location == SIM_ON_CPU ? "cpu" : "disk", sizeof text.text);
    return text;
}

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

static void print_job(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    const SimInference *inference = workload->details;
    printf("# model     %s: %s parameters, %s, forward only\n",
           workload->transformer.name != NULL ? workload->transformer.name
           : inference->n_components > 0      ? "diffusion"
                                              : "transformer",
           sim_format_count((double)experiment->model->n_parameters).text,
           sim_dtype_names[workload->runtime.precision]);
    if (inference->n_components > 0)
        printf("# call      %" PRId64 " image%s of %" PRId64 " x %" PRId64 " in %" PRId64
               " steps%s%s\n",
               workload->parallel.global_batch, workload->parallel.global_batch > 1 ? "s" : "",
               inference->width, inference->height, inference->num_inference_steps,
               sim_inference_is_guided(inference) ? ", with guidance" : "",
               inference->n_components == 1 ? ", the denoiser alone" : "");
    else
        printf("# call      %s x %s tokens in, %s generated\n",
               sim_format_count((double)workload->parallel.global_batch).text,
               sim_format_count((double)inference->prompt_tokens).text,
               inference->max_new_tokens > 0
                   ? sim_format_count((double)inference->max_new_tokens).text
                   : "none");
    printf("# placement %s\n", describe_placement(workload));
}

static const SimModule *module_of(const SimInferencePlan *plan, guint entry)
{
    return g_hash_table_lookup(plan->net->tree->by_path,
                               g_array_index(plan->map->entries, SimMapEntry, entry).path);
}

static gboolean is_numbered(const SimModule *module)
{
    return g_ascii_isdigit(module->path[MAX(strlen(module->path), 1) - 1]) &&
           strrchr(module->path, '.') != NULL && g_ascii_isdigit(strrchr(module->path, '.')[1]);
}

/* Numbered neighbours in one place share a line. */
static void print_map(const SimInferencePlan *plan)
{
    const gint *locations = plan->map->locations;
    printf("\nDevice map\n");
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
        g_autofree char *label = g_strconcat(
            first->parent != NULL ? first->path : "the whole model", last != first ? " to " : NULL,
            last != first ? strrchr(last->path, '.') + 1 : NULL, NULL);
        gboolean is_tied = first->children->len > 0 && sim_module_child(first, 0)->tied != NULL;
        if (size_bytes > 0 || is_tied)
            printf("  %-44s%10s  %s\n", label,
                   size_bytes > 0 ? sim_format_bytes(size_bytes).text : "tied",
                   location_text(locations[first->index]).text);
    }
}

static void print_cell(double size_bytes, gboolean is_known)
{
    printf("%11s", is_known ? sim_format_bytes(size_bytes).text : "-");
}

static void print_devices(const SimExperiment *experiment, const SimDeviceMap *map)
{
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    printf("\n%-9s%11s%11s%11s%11s%11s%11s\n", "Devices", "budget", "weights", "peak", "reserved",
           "runtime", "capacity");
    for (gint location = 0; location < SIM_N_LOCATIONS; location++) {
        const SimStageFootprint *stage =
            location < (gint)footprint->n_stages ? &footprint->stages[location] : NULL;
        if (stage == NULL && map->held_bytes[location] == 0)
            continue;
        printf("  %-7s", location_text(location).text);
        print_cell((double)map->budgets.bytes[location],
                   map->budgets.bytes[location] != SIM_NO_BUDGET);
        print_cell((double)map->held_bytes[location], TRUE);
        if (stage != NULL) {
            print_cell(stage->peak.peak_bytes, TRUE);
            print_cell(stage->reserved_bytes, TRUE);
            print_cell(stage->runtime_bytes, TRUE);
            print_cell(stage->capacity_bytes, stage->capacity_bytes > 0);
            printf("%s", stage->capacity_bytes > 0 && sim_footprint_excess_bytes(stage) > 0
                             ? "  OUT OF MEMORY"
                         : stage->peak.peak_bytes == 0 ? "  unused"
                                                       : "");
        }
        printf("\n");
    }
}

static const struct {
    SimHostResource resource;
    const char *key;
} host_copies[] = {
    {SIM_HOST_NVME_READ, "disk_to_host_bytes"},
    {SIM_HOST_LINK_IN, "host_to_device_bytes"},
    {SIM_HOST_LINK_OUT, "device_to_host_bytes"},
};

static void print_copies(const SimSchedule *schedule)
{
    SimCopyTotals totals = sim_sum_copies(schedule);
    if (totals.between_gpus_bytes + totals.host_bytes[SIM_HOST_LINK_IN] > 0)
        printf("\nCopied in one call\n");
    if (totals.between_gpus_bytes > 0)
        printf("  %-18s%10s\n", "between GPUs", sim_format_bytes(totals.between_gpus_bytes).text);
    for (gsize i = 0; i < G_N_ELEMENTS(host_copies); i++) {
        SimHostResource resource = host_copies[i].resource;
        if (totals.host_bytes[resource] > 0)
            printf("  %-18s%10s\n", sim_host_resource_names[resource],
                   sim_format_bytes(totals.host_bytes[resource]).text);
    }
}

static double checkpoint_bytes(const GArray *files)
{
    double size_bytes = 0;
    for (guint i = 0; i < files->len; i++)
        size_bytes += (double)g_array_index(files, SimCheckpointFile, i).size_bytes;
    return size_bytes;
}

static void print_checkpoint(const SimInferencePlan *plan)
{
    guint n_files = plan->files->len;
    printf("\nCheckpoint: %s in %s file%s", sim_format_bytes(checkpoint_bytes(plan->files)).text,
           sim_format_count(n_files).text, n_files > 1 ? "s" : "");
    if (plan->load_s > 0)
        printf(", loaded in %s at the full rate of the drives and links",
               sim_format_seconds(plan->load_s).text);
    printf("\n");
    for (guint i = 0; i < MIN(n_files, MAX_LISTED_FILES); i++) {
        const SimCheckpointFile *file = &g_array_index(plan->files, SimCheckpointFile, i);
        printf("  %-64s%10s\n", file->name, sim_format_bytes((double)file->size_bytes).text);
    }
    if (n_files > MAX_LISTED_FILES)
        printf("  and %s more, which --json lists\n",
               sim_format_count(n_files - MAX_LISTED_FILES).text);
}

static void print_plan(const SimExperiment *experiment)
{
    const SimInferencePlan *plan = experiment->plan;
    print_map(plan);
    if (experiment->platform != NULL)
        print_devices(experiment, plan->map);
    print_copies(experiment->schedule);
    print_checkpoint(plan);
}

static cJSON *location_to_json(gint location)
{
    return sim_location_is_gpu(location) ? cJSON_CreateNumber(location)
                                         : cJSON_CreateString(location_text(location).text);
}

static void add_placement(cJSON *root, const SimDeviceMap *map, guint n_gpus)
{
    cJSON *entries = cJSON_AddObjectToObject(root, "device_map");
    for (guint i = 0; i < map->entries->len; i++) {
        SimMapEntry entry = g_array_index(map->entries, SimMapEntry, i);
        cJSON_AddItemToObject(entries, entry.path, location_to_json(entry.location));
    }
    cJSON *list = cJSON_AddArrayToObject(root, "placement");
    for (gint location = 0; location < SIM_N_LOCATIONS; location++) {
        if (location >= (gint)n_gpus && sim_location_is_gpu(location))
            continue;
        cJSON *object = cli_append_object(list);
        gint64 budget_bytes = map->budgets.bytes[location];
        cJSON_AddItemToObject(object, "device", location_to_json(location));
        cJSON_AddItemToObject(object, "budget_bytes",
                              budget_bytes != SIM_NO_BUDGET
                                  ? cJSON_CreateNumber((double)budget_bytes)
                                  : cJSON_CreateNull());
        cJSON_AddNumberToObject(object, "weights_bytes", (double)map->held_bytes[location]);
    }
}

static void add_checkpoint(cJSON *root, const SimInferencePlan *plan)
{
    cJSON *checkpoint = cJSON_AddObjectToObject(root, "checkpoint");
    cJSON_AddNumberToObject(checkpoint, "bytes", checkpoint_bytes(plan->files));
    cli_add_if_known(checkpoint, "load_s", plan->load_s);
    cJSON *list = cJSON_AddArrayToObject(checkpoint, "files");
    for (guint i = 0; i < plan->files->len; i++) {
        const SimCheckpointFile *file = &g_array_index(plan->files, SimCheckpointFile, i);
        cJSON *object = cli_append_object(list);
        cJSON_AddStringToObject(object, "name", file->name);
        cJSON_AddNumberToObject(object, "bytes", (double)file->size_bytes);
        cJSON_AddNumberToObject(object, "tensors", file->n_tensors);
    }
}

static void add_plan(cJSON *root, const SimExperiment *experiment)
{
    const SimInferencePlan *plan = experiment->plan;
    cJSON_AddNumberToObject(root, "flops", plan->net->flops);
    cJSON *components = cJSON_AddObjectToObject(root, "components");
    for (guint i = 0; i < plan->net->components->len; i++) {
        const SimModule *component = plan->net->components->pdata[i];
        cJSON *object = cJSON_AddObjectToObject(
            components, component->parent != NULL ? component->path : "model");
        cJSON_AddNumberToObject(object, "parameters", (double)component->n_parameters);
        cJSON_AddNumberToObject(object, "bytes", (double)component->size_bytes);
    }
    add_placement(root, plan->map, experiment->schedule->n_ranks);

    SimCopyTotals totals = sim_sum_copies(experiment->schedule);
    cJSON *copies = cJSON_AddObjectToObject(root, "copies");
    cJSON_AddNumberToObject(copies, "between_gpus_bytes", totals.between_gpus_bytes);
    for (gsize i = 0; i < G_N_ELEMENTS(host_copies); i++)
        cJSON_AddNumberToObject(copies, host_copies[i].key,
                                totals.host_bytes[host_copies[i].resource]);
    add_checkpoint(root, plan);
}

const CliKind cli_kind_mapped_model = {
    .items = "tokens", .print_job = print_job, .print_plan = print_plan, .add_plan = add_plan};
const CliKind cli_kind_diffusion = {
    .items = "images", .print_job = print_job, .print_plan = print_plan, .add_plan = add_plan};
