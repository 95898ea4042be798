#include "study/machine.h"

#include "core/error.h"
#include "cost/kernel_time.h"
#include "engine/engine.h"
#include "input/load.h"
#include "platform/open.h"
#include "platform/xml/export.h"
#include "study/probe.h"
#include "study/result/result.h"

/* Its notes will be the platform's too. */
static SimWorkload *load_settings(const SimSources *sources, GError **error)
{
    SimSources own = {.platform = sources->platform,
                      .assignments = sources->assignments,
                      .engine = sources->engine,
                      .simgrid_options = sources->simgrid_options};
    return sim_workload_load_platform(&own, error);
}

/* NULL also where @workload is. */
static SimPlatform *open_platform(const SimWorkload *workload, guint n_devices, GError **error)
{
    return workload != NULL
               ? sim_platform_open(&workload->platform, n_devices, workload->notes, error)
               : NULL;
}

static void add_platform(cJSON *object, const SimPlatform *platform)
{
    cJSON_AddStringToObject(object, "platform", platform->name);
    cJSON_AddNumberToObject(object, "devices", platform->n_devices);
    cJSON_AddStringToObject(object, "network", platform->network);
}

static void add_device_kind(cJSON *object, const SimPlatform *platform, guint kind)
{
    const SimDevice *device = &g_array_index(platform->devices, SimDevice, kind);
    guint count = 0;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        count += platform->places[rank].device == kind;
    cJSON_AddStringToObject(object, "name", device->name);
    cJSON_AddNumberToObject(object, "count", count);
    sim_add_if_known(object, "flops_per_s", device->flops_per_s);
    sim_add_if_known(object, "fp8_flops_per_s", device->fp8_flops_per_s);
    sim_add_if_known(object, "mxfp8_flops_per_s", device->mxfp8_flops_per_s);
    sim_add_if_known(object, "nvfp4_flops_per_s", device->nvfp4_flops_per_s);
    sim_add_if_known(object, "fp32_flops_per_s", device->fp32_flops_per_s);
    sim_add_if_known(object, "memory_bytes", device->memory_bytes);
    sim_add_if_known(object, "memory_bytes_per_s", device->memory_bytes_per_s);
    sim_add_if_known(object, "power_limit_w", device->power_limit_w);
}

cJSON *sim_platform_result(const SimSources *sources, guint n_devices, const char *xml_path,
                           GError **error)
{
    g_autoptr(SimWorkload) workload = load_settings(sources, error);
    g_autoptr(SimPlatform) platform = open_platform(workload, n_devices, error);
    if (platform == NULL || (xml_path != NULL && !sim_platform_export(platform, xml_path, error)))
        return NULL;
    cJSON *root = sim_result_new();
    add_platform(root, platform);
    cJSON *kinds = cJSON_AddArrayToObject(root, "device_kinds");
    for (guint kind = 0; kind < platform->devices->len; kind++)
        add_device_kind(sim_append_object(kinds), platform, kind);
    sim_add_text_if_known(root, "platform_file", xml_path);
    sim_result_add_notes(root, workload->notes);
    return root;
}

/* Sends and receives have no protocol. */
static void add_timing(cJSON *row, double size_bytes, double time_s, double bus_factor,
                       const SimFlowPlan *plan)
{
    cJSON_AddNumberToObject(row, "bytes", size_bytes);
    cJSON_AddNumberToObject(row, "time_s", time_s);
    cJSON_AddNumberToObject(row, "algbw_bytes_per_s", size_bytes / time_s);
    cJSON_AddNumberToObject(row, "busbw_bytes_per_s", size_bytes / time_s * bus_factor);
    cJSON_AddStringToObject(row, "algorithm", sim_plan_name(plan));
    sim_add_text_if_known(row, "protocol",
                          plan->protocol != SIM_PROTOCOL_AUTO ? sim_protocol_names[plan->protocol]
                                                              : NULL);
}

static gboolean add_table(cJSON *table, SimPlatform *platform, SimCollective collective,
                          const GArray *sizes, GError **error)
{
    if (platform->n_devices < 2)
        return sim_refuse(error, "%s: has one device; a collective needs two or more",
                          platform->name);
    const gint64 *sizes_bytes = (const gint64 *)sizes->data;
    g_autofree SimFlowPlan *plans = g_new0(SimFlowPlan, sizes->len);
    g_autofree double *times_s = g_new0(double, sizes->len);
    if (!sim_probe_plans(platform, collective, sizes_bytes, sizes->len, plans, times_s, error))
        return FALSE;
    cJSON_AddStringToObject(table, "op", sim_collective_names[collective]);
    add_platform(table, platform);
    cJSON_AddStringToObject(table, "engine", sim_engine_name(platform));
    cJSON *rows = sizes->len > 1 ? cJSON_AddArrayToObject(table, "results") : NULL;
    for (guint i = 0; i < sizes->len; i++)
        add_timing(rows != NULL ? sim_append_object(rows) : table, (double)sizes_bytes[i],
                   times_s[i], sim_bus_factor(collective, platform->n_devices), &plans[i]);
    return TRUE;
}

cJSON *sim_collective_result(const SimSources *sources, const SimCollectiveRequest *request,
                             GError **error)
{
    g_autoptr(SimWorkload) workload = load_settings(sources, error);
    if (workload == NULL)
        return NULL;
    g_autoptr(cJSON) root = sim_result_new();
    gboolean has_several = request->group_sizes->len * request->collectives->len > 1;
    cJSON *tables = has_several ? cJSON_AddArrayToObject(root, "tables") : NULL;
    for (guint group = 0; group < request->group_sizes->len; group++) {
        guint n_devices = (guint)g_array_index(request->group_sizes, gint64, group);
        g_autoptr(SimPlatform) platform = open_platform(workload, n_devices, error);
        if (platform == NULL)
            return NULL;
        for (guint i = 0; i < request->collectives->len; i++) {
            if (!add_table(has_several ? sim_append_object(tables) : root, platform,
                           g_array_index(request->collectives, SimCollective, i),
                           request->sizes_bytes, error))
                return NULL;
        }
    }
    sim_result_add_notes(root, workload->notes);
    return g_steal_pointer(&root);
}

static gboolean add_kernel(cJSON *row, const SimPlatform *platform, const SimKernel *kernel,
                           GError **error)
{
    const SimDevice *device = sim_platform_device(platform, 0);
    double flops = sim_kernel_flops(kernel);
    if (flops > 0 && sim_device_peak_flops_per_s(device, kernel->dtype) == 0)
        return sim_refuse(
            error, "%s has no %s peak; choose another dtype, or set " SIM_DEVICE_PREFIX "flops%s",
            platform->name, sim_dtype_names[kernel->dtype],
            sim_dtype_is_quantized(kernel->dtype)
                ? sim_join_name("_", sim_dtype_names[kernel->dtype])
                : "");
    if (flops > 0 && !sim_device_has_type(device, kernel->dtype))
        return sim_refuse(error, "%s has no bf16; give the dtype fp16", platform->name);
    if (sim_kernel_family(kernel) == SIM_KERNEL_ATTENTION &&
        !sim_device_has_attention(device, kernel->attention.method))
        return sim_refuse(error, "%s has no FlashAttention; give the method vendor",
                          platform->name);
    if (flops == 0 && sim_kernel_bytes_per_s(device, sim_kernel_family(kernel)) == 0)
        return sim_refuse(error,
                          "%s gives no memory bandwidth, which is all that %s needs; "
                          "set " SIM_DEVICE_PREFIX "memory_bandwidth",
                          platform->name, sim_function_name(kernel->function));
    double time_s = sim_kernel_time_s(device, kernel);
    cJSON_AddStringToObject(row, "kernel", sim_kernel_describe(kernel).text);
    cJSON_AddBoolToObject(row, "backward", kernel->is_backward);
    cJSON_AddNumberToObject(row, "time_s", time_s);
    cJSON_AddNumberToObject(row, "flops", flops);
    cJSON_AddNumberToObject(row, "bytes", (double)kernel->traffic_bytes);
    cJSON_AddNumberToObject(row, "flops_per_s", flops / time_s);
    cJSON_AddNumberToObject(row, "bytes_per_s", (double)kernel->traffic_bytes / time_s);
    return TRUE;
}

cJSON *sim_kernel_result(const SimSources *sources, const GArray *kernels, gboolean is_list,
                         GError **error)
{
    g_autoptr(SimWorkload) workload = load_settings(sources, error);
    g_autoptr(SimPlatform) platform = open_platform(workload, 1, error);
    if (platform == NULL)
        return NULL;
    g_autoptr(cJSON) root = sim_result_new();
    cJSON_AddStringToObject(root, "platform", platform->name);
    cJSON *rows = is_list ? cJSON_AddArrayToObject(root, "results") : NULL;
    for (guint i = 0; i < kernels->len; i++) {
        if (!add_kernel(is_list ? sim_append_object(rows) : root, platform,
                        &g_array_index(kernels, SimKernel, i), error))
            return NULL;
    }
    if (platform->devices->len > 1)
        sim_note(workload->notes, "the devices of %s differ; these times are for rank 0's",
                 platform->name);
    sim_result_add_notes(root, workload->notes);
    return g_steal_pointer(&root);
}
