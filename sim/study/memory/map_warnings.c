#include "study/memory/map_warnings.h"

#include "core/error.h"
#include "core/units.h"
#include "study/memory/footprint.h"

static void warn_of_gpu(const SimWorkload *workload, guint gpu, const SimStageFootprint *stage)
{
    const SimDeviceMapRequest *request = &workload->parallel.device_map;
    gboolean is_automatic = request->strategy != SIM_MAP_EXPLICIT;
    double transient_bytes = stage->reserved_bytes - stage->peak.resident_bytes;
    double free_bytes = MAX(stage->capacity_bytes - stage->runtime_bytes, 0);
    double room_bytes = free_bytes - transient_bytes;
    gint64 budget_bytes = request->max_memory.bytes[gpu];
    if (sim_footprint_overfills_device(stage) && stage->peak.resident_bytes <= free_bytes) {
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
                 gpu, sim_format_bytes(transient_bytes).text,
                 sim_format_bytes(stage->peak.resident_bytes).text,
                 sim_format_bytes(free_bytes).text, remedy);
    } else if (sim_footprint_overfills_device(stage)) {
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

void sim_warn_of_device_map(const SimExperiment *experiment, gboolean is_pipeline)
{
    if (experiment->platform != NULL)
        warn_of_machine(experiment);

    const SimDeviceMap *map = experiment->placing.device_map;
    const SimDeviceMapRequest *request = &experiment->workload->parallel.device_map;
    GPtrArray *notes = experiment->workload->notes;
    guint n_on_cpu = 0;
    for (guint i = 0; i < map->entries->len; i++)
        n_on_cpu += g_array_index(map->entries, SimMapEntry, i).location == SIM_ON_CPU;
    if (is_pipeline && request->strategy == SIM_MAP_BALANCED && n_on_cpu > 1)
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
