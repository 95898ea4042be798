#include "study/inference.h"

#include "core/error.h"
#include "model/networks.h"
#include "plan/inference.h"
#include "study/memory/footprint.h"

static const gint64 diffusers_shard_bytes = 10000000000;
static const gint64 transformers_shard_bytes = 50000000000;

static void free_plan(gpointer data)
{
    SimInferencePlan *plan = data;
    g_clear_pointer(&plan->map, sim_device_map_free);
    sim_network_free(plan->net);
    g_array_unref(plan->files);
    g_free(plan);
}

/* accelerate asks for the memory that is free once the runtime has started. */
static SimBudgets read_capacities(const SimExperiment *experiment)
{
    SimBudgets capacities;
    for (guint location = 0; location < SIM_N_LOCATIONS; location++)
        capacities.bytes[location] = SIM_NO_BUDGET;
    for (guint gpu = 0;
         experiment->platform != NULL && gpu < sim_count_devices(&experiment->workload->parallel);
         gpu++) {
        const SimDevice *device = sim_platform_device(experiment->platform, gpu);
        if (device->memory_bytes > 0)
            capacities.bytes[gpu] = (gint64)MAX(device->memory_bytes - device->runtime_bytes, 0);
        if (device->host_memory_bytes > 0)
            capacities.bytes[SIM_ON_CPU] = (gint64)device->host_memory_bytes;
    }
    return capacities;
}

static void cut_checkpoints(const SimInference *inference, SimInferencePlan *plan)
{
    for (guint i = 0; i < plan->net->components->len; i++) {
        const SimModule *component = plan->net->components->pdata[i];
        gboolean is_diffusers =
            inference->n_components > 0 && !g_str_has_prefix(component->path, "text_encoder");
        gint64 usual_bytes = is_diffusers ? diffusers_shard_bytes : transformers_shard_bytes;
        sim_cut_checkpoint(
            component, is_diffusers ? "diffusion_pytorch_model" : "model",
            inference->max_shard_bytes > 0 ? inference->max_shard_bytes : usual_bytes, plan->files);
    }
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

static void warn_of_gpu(const SimWorkload *workload, guint gpu, const SimStageFootprint *stage)
{
    const SimInference *inference = workload->details;
    gboolean is_automatic = inference->strategy != SIM_MAP_EXPLICIT;
    double passing_bytes = stage->reserved_bytes - stage->peak.resident_bytes;
    double free_bytes = MAX(stage->capacity_bytes - stage->runtime_bytes, 0);
    double room_bytes = free_bytes - passing_bytes;
    gint64 budget_bytes = inference->max_memory.bytes[gpu];
    if (stage->capacity_bytes > 0 && sim_footprint_excess_bytes(stage) > 0 &&
        stage->peak.resident_bytes <= free_bytes) {
        g_autofree char *remedy = room_bytes <= 0 || stage->peak.resident_bytes == 0
                                      ? g_strdup("use a smaller batch or input")
                                  : is_automatic
                                      ? g_strdup_printf("give it a max_memory below %s",
                                                        sim_format_bytes(room_bytes).text)
                                      : g_strdup_printf("leave it less than %s of weights",
                                                        sim_format_bytes(room_bytes).text);
        sim_warn(workload->notes,
                 "this map loads, but GPU %u would then run out of memory: running adds "
                 "%s, which the libraries do not count, to %s of weights, and it has %s free; %s",
                 gpu, sim_format_bytes(passing_bytes).text,
                 sim_format_bytes(stage->peak.resident_bytes).text,
                 sim_format_bytes(free_bytes).text, remedy);
    } else if (stage->capacity_bytes > 0 && sim_footprint_excess_bytes(stage) > 0) {
        sim_warn(workload->notes,
                 "GPU %u would run out of memory while loading its %s of weights, as it "
                 "has %s free; %s",
                 gpu, sim_format_bytes(stage->peak.resident_bytes).text,
                 sim_format_bytes(free_bytes).text,
                 is_automatic ? "lower max_memory to less than that"
                              : "use a device_map strategy or an offload mode");
    } else if (is_automatic && budget_bytes != SIM_NO_BUDGET &&
               stage->reserved_bytes > (double)budget_bytes) {
        sim_note(workload->notes,
                 "GPU %u peaks at %s, above its max_memory of %s, which limits only the "
                 "weights that stay on it",
                 gpu, sim_format_bytes(stage->reserved_bytes).text,
                 sim_format_bytes((double)budget_bytes).text);
    }
}

static void warn_of_machine(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    g_autoptr(SimFootprint) footprint = sim_measure_footprint(experiment);
    for (guint gpu = 0; gpu < footprint->n_stages; gpu++)
        warn_of_gpu(workload, gpu, &footprint->stages[gpu]);
    gint64 host_devices = sim_platform_device(experiment->platform, 0)->host_devices;
    if (host_devices > 1 && footprint->n_stages > host_devices)
        sim_warn(workload->notes,
                 "a device map is one process, which reaches only the %d devices of one "
                 "host of %s",
                 (int)host_devices, experiment->platform->name);
}

static void note_map(const SimExperiment *experiment, const SimDeviceMap *map)
{
    const SimInference *inference = experiment->workload->details;
    GPtrArray *notes = experiment->workload->notes;
    guint n_on_cpu = 0;
    for (guint i = 0; i < map->entries->len; i++)
        n_on_cpu += g_array_index(map->entries, SimMapEntry, i).location == SIM_ON_CPU;
    if (inference->n_components > 1 && inference->strategy == SIM_MAP_BALANCED && n_on_cpu > 1)
        sim_warn(notes,
                 "%u components go to the cpu, but diffusers keeps only the last in "
                 "hf_device_map and leaves the others unhooked; all are streamed here",
                 n_on_cpu);
    if (map->held_bytes[SIM_ON_CPU] + map->held_bytes[SIM_ON_DISK] > 0 &&
        experiment->platform != NULL &&
        !sim_settings_is_given(experiment->workload->settings, SIM_DEVICE_PREFIX "host_bandwidth"))
        sim_warn(notes, "weights are copied at the platform's host_bandwidth; accelerate copies "
                        "from pageable memory, which is slower, so set " SIM_DEVICE_PREFIX
                        "host_bandwidth to a measured rate");
    if (map->held_bytes[SIM_ON_DISK] > 0)
        sim_note(notes, "weights on the disk need an offload_folder, and are read for every call "
                        "as if the host cached none");
    if (experiment->workload->transformer.experts > 0)
        sim_note(notes, "tokens are taken to spread evenly over the experts");
}

gboolean sim_study_inference(SimExperiment *experiment, GError **error)
{
    const SimWorkload *workload = experiment->workload;
    const SimInference *inference = workload->details;
    SimInferencePlan *plan = experiment->plan = g_new0(SimInferencePlan, 1);
    experiment->free_plan = free_plan;
    plan->files = g_array_new(FALSE, FALSE, sizeof(SimCheckpointFile));
    plan->net =
        (inference->n_components > 0 ? sim_diffusion_network : sim_language_network)(workload);
    if (plan->net->is_too_large)
        return sim_settings_refuse(workload->settings, "model", error,
                                   "its weights or an activation are over the limit of 4 PB; check "
                                   "the shape, the batch and the input's size");

    SimBudgets capacities = read_capacities(experiment);
    plan->map = sim_device_map_new(workload, plan->net->tree, inference->n_components > 1,
                                   &capacities, error);
    if (plan->map == NULL ||
        (experiment->schedule = sim_plan_inference(workload, plan->net, plan->map, error)) == NULL)
        return FALSE;
    experiment->model = sim_model_new();
    experiment->model->n_parameters = plan->net->tree->root->n_parameters;
    experiment->model->n_active_parameters =
        experiment->model->n_parameters - plan->net->n_idle_parameters;
    experiment->model->step_flops = plan->net->flops;

    cut_checkpoints(inference, plan);
    if (experiment->platform != NULL) {
        plan->load_s =
            time_loading_s(experiment->platform, plan->map, experiment->schedule->n_ranks);
        warn_of_machine(experiment);
    }
    note_map(experiment, plan->map);
    return TRUE;
}

SimCopyTotals sim_sum_copies(const SimSchedule *schedule)
{
    SimCopyTotals totals = {0};
    for (guint i = 0; i < schedule->programs->len; i++) {
        for (SimCursor at = {.program = schedule->programs->pdata[i]}; sim_cursor_next(&at);) {
            if (at.op->kind == SIM_OP_OFFLOAD)
                totals.host_bytes[at.op->resource] += (double)at.op->kernel.traffic_bytes;
            else if (at.op->n_messages > 0 &&
                     sim_program_slot(at.program, at.op->messages->slot)->role == SIM_SLOT_SEND)
                totals.between_gpus_bytes += (double)at.op->messages->size_bytes;
        }
    }
    return totals;
}
