#include "study/experiment.h"

#include "core/error.h"
#include "cost/kernel_table.h"
#include "cost/kernel_time.h"
#include "input/training.h"
#include "model/transformer.h"
#include "plan/plan.h"
#include "platform/open.h"
#include "study/dlrm.h"
#include "study/faults.h"
#include "study/inference.h"
#include "study/mesh_plan.h"
#include "study/trace_job.h"

/* @who has no type but @name, which may be NULL for no limit. */
static gboolean replace_precision(SimWorkload *workload, const char *name, const char *who,
                                  GError **error)
{
    if (name == NULL)
        return TRUE;
    int index = sim_find_name(name, sim_dtype_names);
    if (index < 0 || sim_dtype_is_for_matmuls((SimDtype)index))
        return sim_refuse(error, "%s: only_precision: \"%s\" is not valid; use fp32, fp16 or bf16",
                          who, name);

    SimDtype dtype = (SimDtype)index;
    if (workload->runtime.precision != dtype || workload->runtime.grad_dtype != dtype)
        sim_note(
            workload->notes,
            "%s has only %s, which replaces %s in every kernel, buffer and message", who,
            sim_dtype_names[dtype],
            sim_dtype_names[workload->runtime.precision != dtype ? workload->runtime.precision
                                                                 : workload->runtime.grad_dtype]);
    workload->runtime.precision = workload->runtime.grad_dtype =
        workload->runtime.communication_data_type = dtype;
    workload->runtime.has_one_dtype = TRUE;
    return TRUE;
}

static gboolean suit_device(SimWorkload *workload, const SimPlatform *platform,
                            const SimDevice *device, GError **error)
{
    if (!replace_precision(workload, device->only_precision, platform->name, error))
        return FALSE;
    workload->parallel.node_devices = device->host_devices;
    if (device->launch_s > 0 && !sim_settings_is_given(workload->settings, "habits.launch_time")) {
        workload->runtime.habits.launch_s = device->launch_s;
        if (!sim_settings_is_given(workload->settings, "habits.message_launch_time"))
            workload->runtime.habits.message_launch_s = device->launch_s;
    }

    if (sim_device_peak_flops_per_s(device, workload->runtime.precision) == 0)
        return sim_settings_refuse(workload->settings, "precision", error,
                                   "%s has no fp8 matmuls; use bf16, or set " SIM_DEVICE_PREFIX
                                   "flops_fp8",
                                   platform->name);
    if (device->memory_bytes == 0)
        sim_warn(
            workload->notes,
            "%s gives no device memory, so whether the job fits is unknown; set " SIM_DEVICE_PREFIX
            "memory, or take a whole device with " SIM_DEVICE_PREFIX "preset=dgx-h100",
            platform->name);
    if (device->memory_bytes_per_s == 0)
        sim_warn(workload->notes,
                 "%s gives no memory bandwidth, so memory traffic is free and the step is too "
                 "short; set " SIM_DEVICE_PREFIX "memory_bandwidth",
                 platform->name);
    if (device->matmul_efficiency == 0)
        sim_warn(workload->notes,
                 "matmuls on %s run at the full peak; set " SIM_DEVICE_PREFIX
                 "matmul_efficiency to what the device sustains",
                 platform->name);
    return TRUE;
}

static gboolean open_platform(SimExperiment *experiment, GError **error)
{
    SimWorkload *workload = experiment->workload;
    g_autoptr(GPtrArray) notes = sim_experiment_ignores_platform(experiment)
                                     ? g_ptr_array_new_with_free_func(g_free)
                                     : g_ptr_array_ref(workload->notes);
    SimPlatform *platform = experiment->platform = sim_platform_open_for(workload, notes, error);
    if (sim_experiment_ignores_device(experiment))
        return platform != NULL;
    for (guint i = 0; platform != NULL && i < platform->devices->len; i++) {
        SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        if (!suit_device(workload, platform, device, error))
            return FALSE;
        if (workload->kind != SIM_WORKLOAD_INFERENCE && workload->kind != SIM_WORKLOAD_DIFFUSION)
            device->n_in_step = sim_count_devices(&workload->parallel);
    }
    return platform != NULL;
}

/* Refuses an offload over a resource for which some device gives no rate. */
static gboolean check_host_resources(const SimExperiment *experiment, GError **error)
{
    static const char *const keys[] = {"host_bandwidth", "host_bandwidth", "nvme_bandwidth",
                                       "nvme_bandwidth", "host_optimizer_bandwidth"};
    const SimPlatform *platform = experiment->platform;
    for (guint resource = 0; resource < SIM_N_HOST_RESOURCES; resource++) {
        gpointer stream = (gpointer)g_intern_string(sim_host_resource_names[resource]);
        gboolean is_used = FALSE;
        for (guint i = 0; i < experiment->schedule->programs->len; i++)
            is_used |= g_ptr_array_find(
                ((SimProgram *)experiment->schedule->programs->pdata[i])->streams, stream, NULL);
        for (guint i = 0; is_used && i < platform->devices->len; i++) {
            if (sim_offload_bytes_per_s(&g_array_index(platform->devices, SimDevice, i), resource,
                                        1) == 0)
                return sim_refuse(
                    error,
                    "%s: %s: missing, and this job's offload needs it; set " SIM_DEVICE_PREFIX "%s",
                    platform->name, keys[resource], keys[resource]);
        }
    }
    return TRUE;
}

static void use_kernel_times(const SimExperiment *experiment, const SimKernelTable *table,
                             SimKernelSource source)
{
    const SimWorkload *workload = experiment->workload;
    guint n_missing = sim_kernel_table_apply(table, experiment->schedule);
    sim_note(workload->notes,
             "kernel times are those measured on %s, from %s; the platform's rates and power limit "
             "do not change them",
             source.device, workload->runtime.kernels.times);
    if (n_missing > 0)
        sim_warn(workload->notes,
                 "%u kinds of kernel are not in %s, and are modelled on the platform's "
                 "device; measure this workload with replay --solo",
                 n_missing, workload->runtime.kernels.times);
}

static gboolean plan_transformer(SimExperiment *experiment, GError **error)
{
    if (experiment->workload->parallel.mesh.is_given)
        return sim_plan_on_mesh(experiment, error);
    experiment->model = sim_transformer_build(experiment->workload);
    experiment->schedule = sim_plan_step(experiment->workload, experiment->model, error);
    return experiment->schedule != NULL;
}

/* Each sets the model and the schedule. In a replay there may be no platform. */
static gboolean (*const planners[SIM_N_WORKLOAD_KINDS])(SimExperiment *experiment,
                                                        GError **error) = {
    [SIM_WORKLOAD_TRANSFORMER] = plan_transformer,
    [SIM_WORKLOAD_DLRM] = sim_experiment_plan_dlrm,
    [SIM_WORKLOAD_INFERENCE] = sim_study_inference,
    [SIM_WORKLOAD_DIFFUSION] = sim_study_inference,
    [SIM_WORKLOAD_EINSUMS] = sim_plan_on_mesh,
    [SIM_WORKLOAD_TRACE] = sim_experiment_place_trace,
};

SimExperiment *sim_experiment_load_for(const SimSources *sources,
                                       const SimExperimentOptions *options, GError **error)
{
    g_autoptr(SimExperiment) experiment = g_new0(SimExperiment, 1);
    SimWorkload *workload = experiment->workload = sim_workload_load(sources, error);
    if (workload == NULL ||
        !replace_precision(workload, options->only_precision, options->backend_name, error))
        return NULL;

    SimKernelSource source = {0};
    g_autoptr(SimKernelTable) table = NULL;
    const char *times_path = workload->runtime.kernels.times;
    if (times_path != NULL && options->backend_name != NULL)
        sim_note(workload->notes, "kernels.times has no effect on a replay");
    else if (times_path != NULL &&
             ((table = sim_kernel_table_load(times_path, &source, error)) == NULL ||
              !replace_precision(workload, source.only_precision, times_path, error)))
        return NULL;
    if (workload->kind == SIM_WORKLOAD_TRACE && options->backend_name != NULL) {
        (void)sim_refuse(error, "%s: a recorded trace has no shapes to replay; give a workload",
                         workload->settings->origin);
        return NULL;
    }
    if (workload->kind == SIM_WORKLOAD_TRACE && !sim_experiment_import(experiment, error))
        return NULL;
    gboolean plans_for_platform =
        workload->kind == SIM_WORKLOAD_DLRM || workload->kind == SIM_WORKLOAD_TRACE;
    if ((!options->has_no_platform || plans_for_platform) && !open_platform(experiment, error))
        return NULL;

    if (!sim_training_check(workload, error) || !planners[workload->kind](experiment, error))
        return NULL;
    if (table != NULL)
        use_kernel_times(experiment, table, source);
    if (!sim_apply_faults(workload, experiment->schedule, &experiment->platform, error) ||
        (experiment->platform != NULL && !check_host_resources(experiment, error)))
        return NULL;
    return g_steal_pointer(&experiment);
}

void sim_experiment_free(SimExperiment *experiment)
{
    if (experiment->plan != NULL)
        experiment->free_plan(experiment->plan);
    g_clear_pointer(&experiment->schedule, sim_schedule_free);
    g_clear_pointer(&experiment->model, sim_model_free);
    g_clear_pointer(&experiment->platform, sim_platform_free);
    g_clear_pointer(&experiment->workload, sim_workload_free);
    g_free(experiment);
}
