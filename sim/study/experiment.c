#include "study/experiment.h"

#include "core/error.h"
#include "model/transformer.h"
#include "plan/plan.h"

static gboolean check_device(const SimWorkload *workload, const SimPlatform *platform,
                             const SimDevice *device, GError **error)
{
    if (sim_device_peak_flops_per_s(device, workload->precision) == 0)
        return sim_settings_refuse(workload->settings, "precision", error,
                                   "%s has no fp8 matmuls; use bf16, or set " SIM_DEVICE_PREFIX
                                   "flops_fp8",
                                   platform->name);
    if (device->memory_bytes == 0)
        sim_note(
            workload->notes,
            "%s gives no device memory, so whether the job fits is unknown; set " SIM_DEVICE_PREFIX
            "memory, or take a whole device with " SIM_DEVICE_PREFIX "preset=dgx-h100",
            platform->name);
    if (device->memory_bytes_per_s == 0)
        sim_note(workload->notes,
                 "%s gives no memory bandwidth, so memory traffic is free and the step is too "
                 "short; set " SIM_DEVICE_PREFIX "memory_bandwidth",
                 platform->name);
    if (device->matmul_efficiency == 1)
        sim_note(workload->notes,
                 "matmuls on %s run at the full peak; set " SIM_DEVICE_PREFIX
                 "matmul_efficiency to what the device sustains",
                 platform->name);
    return TRUE;
}

SimExperiment *sim_experiment_load(const SimSources *sources, GError **error)
{
    g_autoptr(SimExperiment) experiment = g_new0(SimExperiment, 1);
    SimWorkload *workload = experiment->workload = sim_workload_load(sources, error);
    if (workload == NULL)
        return NULL;

    SimPlatform *platform = experiment->platform = sim_platform_open(
        &workload->platform, sim_workload_devices(workload), workload->notes, error);
    if (platform == NULL)
        return NULL;
    for (guint i = 0; i < platform->devices->len; i++) {
        if (!check_device(workload, platform, &g_array_index(platform->devices, SimDevice, i),
                          error))
            return NULL;
    }
    experiment->model = sim_transformer_build(workload);
    experiment->schedule = sim_plan_step(workload, experiment->model, error);
    return experiment->schedule != NULL ? g_steal_pointer(&experiment) : NULL;
}

void sim_experiment_free(SimExperiment *experiment)
{
    g_clear_pointer(&experiment->schedule, sim_schedule_free);
    g_clear_pointer(&experiment->model, sim_model_free);
    g_clear_pointer(&experiment->platform, sim_platform_free);
    g_clear_pointer(&experiment->workload, sim_workload_free);
    g_free(experiment);
}
