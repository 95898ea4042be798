/* The result of `calibrate` with no logs: this machine, as probes measure it. */
#include "core/error.h"
#include "fit/results.h"
#include "replay/calibration/calibrate.h"
#include "study/result/result.h"

enum { LEAST_HOSTS = 8 };

static void add_property(const char *name, const char *text, gpointer object)
{
    cJSON_AddStringToObject(object, name, text);
}

static void add_rates(cJSON *root, const SimCalibration *calibration)
{
    const SimDevice *device = &calibration->device;
    cJSON_AddNumberToObject(root, "flops_per_s", device->flops_per_s);
    sim_add_if_known(root, "attention_flops_per_s",
                     device->flops_per_s * device->vendor_attention.efficiency);
    cJSON_AddNumberToObject(root, "memory_bytes_per_s", device->memory_bytes_per_s);
    sim_add_if_known(root, "packing_bytes_per_s", device->packing_bytes_per_s);
    sim_add_if_known(root, "host_link_bytes_per_s", device->host_link_bytes_per_s);
    sim_add_if_known(root, "host_cpu_bytes_per_s", device->host_cpu_bytes_per_s);
    sim_add_if_known(root, "nvme_bytes_per_s", device->nvme_bytes_per_s);
    sim_add_if_known(root, "link_bytes_per_s", calibration->link_bytes_per_s);
    cJSON *families = cJSON_AddObjectToObject(root, "family_bytes_per_s");
    for (guint family = SIM_KERNEL_NORM; family < SIM_KERNEL_OPTIMIZER; family++)
        sim_add_if_known(families, sim_kernel_family_names[family],
                         device->family_bytes_per_s[family]);
    cJSON *collectives = cJSON_AddObjectToObject(root, "busbw_bytes_per_s");
    for (guint i = 0; i < SIM_N_COLLECTIVES; i++)
        sim_add_if_known(collectives, sim_collective_names[i],
                         calibration->link_bytes_per_s * device->collective_efficiencies[i]);
}

static cJSON *describe(const SimCalibration *calibration, guint n_hosts, const char *xml_path)
{
    const SimDevice *device = &calibration->device;
    cJSON *root = sim_result_new();
    cJSON_AddStringToObject(root, "platform", xml_path);
    cJSON_AddStringToObject(root, "device", device->name);
    cJSON_AddNumberToObject(root, "devices", n_hosts);
    cJSON_AddNumberToObject(root, "measured_ranks", calibration->n_ranks);
    add_rates(root, calibration);
    cJSON_AddNumberToObject(root, "launch_s", device->launch_s);
    sim_add_if_known(root, "message_latency_s", device->collective_latency_s);
    cJSON_AddItemToObject(root, "overlaps",
                          calibration->n_ranks > 1 ? cJSON_CreateBool(!sim_device_is_serial(device))
                                                   : cJSON_CreateNull());
    cJSON_AddNumberToObject(root, "collective_share", device->collective_share);
    cJSON_AddNumberToObject(root, "matmul_fit_error", calibration->matmul_error);
    sim_add_if_known(root, "collective_fit_error", calibration->collective_error);
    cJSON_AddNumberToObject(root, "probes_s", calibration->probes_s);
    cJSON_AddNumberToObject(root, "spread", calibration->spread);
    sim_device_for_each_property(device, add_property, cJSON_AddObjectToObject(root, "properties"));
    return root;
}

static void note_limits(const SimCalibration *calibration, GPtrArray *notes)
{
    if (calibration->matmul_error > 0.15)
        sim_warn(notes, "the matmuls fit badly, so do not trust this platform; calibrate "
                        "again on an idle machine, or with more --seconds");
    else if (calibration->spread > 0.05)
        sim_note(notes, "the machine was busy at times; the platform describes its quiet moments");
    sim_note(notes, "host memory stands in for NVMe, as in a replay; for real drives, set "
                    "platform.device.nvme_bandwidth");
}

cJSON *sim_calibration_result(const SimBackendKind *backend, guint n_ranks, double budget_s,
                              const char *xml_path, GError **error)
{
    SimReplayOptions replay = {
        backend,           .n_warmup = 1,        .n_steps = 10000,
        .keeps_all = TRUE, .budget_s = budget_s, .timeout_s = SIM_DEFAULT_TIMEOUT_S};
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    SimCalibration calibration;
    if (!sim_calibrate(&replay, n_ranks, &calibration, notes, error))
        return NULL;
    guint n_real = backend->runs_on_host ? g_get_num_processors() : n_ranks;
    guint n_hosts = n_ranks == 1 ? 1 : MAX(MAX(n_real, n_ranks), LEAST_HOSTS);
    g_autoptr(SimOutput) output = sim_output_open(xml_path, error);
    if (output == NULL)
        return NULL;
    sim_write_calibration(output, &calibration, n_hosts, n_real);
    if (!sim_output_commit(output, error))
        return NULL;
    cJSON *root = describe(&calibration, n_hosts, xml_path);
    note_limits(&calibration, notes);
    sim_result_add_notes(root, notes);
    return root;
}
