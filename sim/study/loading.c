#include "study/loading.h"

#include "core/error.h"
#include "core/job/precision.h"
#include "cost/kernel_table.h"
#include "cost/kernel_time.h"
#include "input/schema.h"
#include "platform/open.h"
#include "study/device_limits.h"
#include "study/faults.h"
#include "study/planning.h"

/* @who has no type but @name, which may be NULL for no limit. */
static gboolean adapt_precision(SimWorkload *workload, const char *name, const char *who,
                                GError **error)
{
    if (name == NULL)
        return TRUE;
    int index = sim_find_name(name, sim_dtype_names);
    if (index < 0 || sim_dtype_is_for_matmuls((SimDtype)index))
        return sim_refuse(error, "%s: only_precision: \"%s\" is not valid; use fp32, fp16 or bf16",
                          who, name);

    SimDtype dtype = (SimDtype)index;
    SimRuntime *runtime = &workload->runtime;
    SimDtype replaced = runtime->precision != dtype ? runtime->precision : runtime->grad_dtype;
    if (replaced != dtype)
        sim_note(workload->notes,
                 "%s has only %s, which replaces %s in every kernel, buffer and message", who,
                 sim_dtype_names[dtype], sim_dtype_names[replaced]);
    runtime->precision = runtime->grad_dtype = runtime->communication_data_type = dtype;
    runtime->optimizer_state_dtype = dtype == SIM_FP32 ? dtype : runtime->optimizer_state_dtype;
    runtime->has_one_dtype = TRUE;

    SimEmbeddings *embeddings = &workload->parallel.embeddings;
    if (embeddings->tables != NULL &&
        (embeddings->table_dtype != dtype || embeddings->output_dtype != dtype))
        sim_note(
            workload->notes,
            "there is only %s here, which replaces embeddings.dtype and embeddings.output_dtype",
            sim_dtype_names[dtype]);
    embeddings->table_dtype = embeddings->output_dtype = dtype;
    return TRUE;
}

static gboolean check_type(const SimWorkload *workload, const SimPlatform *platform,
                           const SimDevice *device, const char *key, SimDtype dtype, GError **error)
{
    const char *name = sim_dtype_names[dtype];
    return sim_device_peak_flops_per_s(device, dtype) > 0 ||
           sim_settings_refuse(workload->settings, key, error,
                               "%s has no %s matmuls; use %s, or set " SIM_DEVICE_PREFIX "flops_%s",
                               platform->name, name,
                               device->fp8_flops_per_s > 0             ? "fp8 or bf16"
                               : sim_device_has_type(device, SIM_BF16) ? "bf16"
                                                                       : "fp16",
                               name);
}

/* Refuses the types for which no back end has kernels. @backend is NULL outside a replay. */
static gboolean check_replayable(const SimWorkload *workload, const char *backend, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    const struct {
        gboolean is_used;
        const char *key, *kernels, *remedy;
    } types[] = {
        {runtime->precision == SIM_MXFP8, "precision", "mxfp8 matmuls", "use fp8"},
        {runtime->precision == SIM_NVFP4, "precision", "nvfp4 matmuls", "use fp8"},
        {runtime->precision == SIM_FP8 && runtime->fp8_recipe == SIM_RECIPE_BLOCKWISE, "fp8_recipe",
         "blockwise matmuls", "use tensorwise"},
        {sim_has_fp8_part(runtime, SIM_FP8_ATTENTION), "fp8_parts", "fp8 attention", "remove it"},
        {sim_quantizes(runtime) && runtime->fp8_param_gather, "fp8_param_gather",
         "optimizer for fp8 weights", "remove it"},
        {!runtime->master_weights && sim_storage_dtype(runtime) != SIM_FP32, "master_weights",
         "optimizer without a master copy", "remove it"},
        {runtime->optimizer_state_dtype != SIM_FP32, "optimizer_state_dtype", "16-bit moments",
         "use fp32"},
        {runtime->optimizer >= SIM_OPTIMIZER_ADAM_8BIT, "optimizer", "such optimizer", "use adam"},
        {runtime->optimizer_paged, "optimizer_paged", "paged optimizer", "remove it"},
        {runtime->optimizer_in_backward, "optimizer_in_backward", "such step", "remove it"},
        {runtime->kernels.optimizer != SIM_STEP_FUSED, "kernels.optimizer", "unfused optimizer",
         "use fused"},
        {runtime->loss_chunks > 1, "loss_chunks", "chunked loss", "remove it"},
        {runtime->kernels.fused_linear_loss, "kernels.fused_linear_loss", "such loss", "remove it"},
    };
    if (backend != NULL && runtime->data_loader.samples_per_s > 0)
        sim_note(workload->notes, "data_loader has no effect on a replay, which loads no data");
    for (gsize i = 0; backend != NULL && i < G_N_ELEMENTS(types); i++) {
        if (types[i].is_used)
            return sim_settings_refuse(workload->settings, types[i].key, error, "%s has no %s; %s",
                                       backend, types[i].kernels, types[i].remedy);
    }
    return TRUE;
}

/* The times that a user gives are those of the user's own host. */
static void adapt_to_host(SimWorkload *workload, const SimDevice *device)
{
    SimHabits *habits = &workload->runtime.habits;
    if (device->launch_s == 0 || sim_settings_is_given(workload->settings, "habits.launch_time"))
        return;
    habits->launch_s = device->launch_s;
    if (!sim_settings_is_given(workload->settings, "habits.operator_time"))
        habits->operator_s = 0;
    if (!sim_settings_is_given(workload->settings, "habits.hook_time"))
        habits->hook_s = 0;
    if (!sim_settings_is_given(workload->settings, "habits.staging_bandwidth"))
        habits->staging_bytes_per_s = 0;
    if (!sim_settings_is_given(workload->settings, "habits.page_fault_bandwidth"))
        habits->page_fault_bytes_per_s = 0;
    if (!sim_settings_is_given(workload->settings, "habits.message_launch_time"))
        habits->message_launch_s = device->launch_s;
}

/* DeepEP, HybridEP and CUDA graphs are for GPUs, whose kernels need SMs too. */
static gboolean check_gpu_settings(const SimWorkload *workload, const SimPlatform *platform,
                                   const SimDevice *device, GError **error)
{
    const SimRuntime *runtime = &workload->runtime;
    gboolean holds_sms = sim_deduplicates(runtime->moe.dispatcher) && workload->parallel.ep > 1;
    if (platform->places->is_on_torus && (holds_sms || runtime->cuda_graphs != 0))
        sim_warn(workload->notes, "%s is for GPUs, and is timed as if %s had it",
                 holds_sms ? sim_dispatcher_names[runtime->moe.dispatcher] : "cuda_graphs",
                 platform->name);
    if (holds_sms && sim_settings_is_given(workload->settings, "moe.sms") &&
        device->compute_units > 0 && runtime->moe.n_sms >= device->compute_units)
        return sim_settings_refuse(workload->settings, "moe.sms", error,
                                   "a device of %s has only %.0f; give fewer", platform->name,
                                   (double)device->compute_units);
    return TRUE;
}

/* Takes the device's one type, its host's size and its launch time. Warns of what it leaves
 * unknown. */
static gboolean adapt_to_device(SimWorkload *workload, const SimPlatform *platform,
                                const SimDevice *device, GError **error)
{
    if (!adapt_precision(workload, device->only_precision, platform->name, error) ||
        !check_gpu_settings(workload, platform, device, error))
        return FALSE;
    workload->parallel.node_devices = device->host_devices;
    adapt_to_host(workload, device);
    double usable_bytes = MAX(device->memory_bytes - device->runtime_bytes, 0);
    if (workload->runtime.usable_bytes == 0 || usable_bytes < workload->runtime.usable_bytes)
        workload->runtime.usable_bytes = usable_bytes;

    workload->runtime.takes_any_fp8_layout = device->fp8_layouts == SIM_FP8_ANY_LAYOUT;
    if (!check_type(workload, platform, device, "precision", workload->runtime.precision, error) ||
        (sim_has_fp8_part(&workload->runtime, SIM_FP8_ATTENTION) &&
         !check_type(workload, platform, device, "fp8_parts", SIM_FP8, error)))
        return FALSE;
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

/* A torus's ranks are row-major over its slices, axes and dies; other machines' over their domains.
 * Where the job does not fill such a grid, it is left unknown. */
static void find_physical_axes(SimNamedMesh *mesh, const SimPlatform *platform)
{
    const SimPlace *last = &platform->places[platform->n_devices - 1];
    gint64 n_domains = last->domain + 1;
    const guint16 *at = last->coordinates;
    const SimNamedAxis torus[] = {{"dcn", n_domains},
                                  {"x", at[0] + 1},
                                  {"y", at[1] + 1},
                                  {"z", at[2] + 1},
                                  {"die", at[SIM_DIE_AXIS] + 1}};
    const SimNamedAxis switched[] = {{"network", n_domains},
                                     {"nvlink", platform->n_devices / n_domains}};
    const SimNamedAxis *axes = last->is_on_torus ? torus : switched;
    gint64 size = 1;
    for (gsize i = 0; i < (last->is_on_torus ? G_N_ELEMENTS(torus) : G_N_ELEMENTS(switched)); i++) {
        size *= axes[i].size;
        if (axes[i].size > 1)
            mesh->physical_axes[mesh->n_physical_axes++] = axes[i];
    }
    if (size != platform->n_devices ||
        platform->places[platform->n_devices / n_domains - 1].domain != 0) {
        mesh->physical_axes[0] = (SimNamedAxis){"ranks", platform->n_devices};
        mesh->n_physical_axes = 1;
    }
}

/* An exported trace runs on the platform that it was made for, unless the user names another. */
static gboolean inherit_platform(SimWorkload *workload, const cJSON *section, GError **error)
{
    SimSettings *settings = workload->settings;
    if (!cJSON_IsObject(section) || sim_settings_is_given(settings, "platform.name"))
        return TRUE;
    g_autoptr(SimSettings) exported = sim_settings_new(settings->origin);
    sim_settings_put(exported, "platform", section, settings->origin);
    for (guint i = 0; i < exported->entries->len; i++) {
        const SimSetting *setting = exported->entries->pdata[i];
        if (!sim_settings_is_given(settings, setting->key))
            sim_settings_put(settings, setting->key, setting->value, setting->origin);
    }
    for (const SimKey *key = sim_workload_keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, "platform") &&
            !sim_keys_read((SimKey[]){*key, {0}}, settings, "", workload, error))
            return FALSE;
    }
    sim_note(workload->notes, "the platform is the one that the trace was exported for");
    return TRUE;
}

static gboolean import_trace(SimExperiment *experiment, SimWorkload *workload,
                             const SimExperimentOptions *options, GError **error)
{
    const SimTraceJob *job = &workload->trace;
    if (options->backend_name != NULL)
        return sim_refuse(error, "%s: a recorded trace has no shapes to replay; give a workload",
                          workload->settings->origin);
    SimImportRequest request = {
        job->paths,      job->step,           sim_settings_is_given(workload->settings, "platform"),
        workload->notes, (guint)job->n_ranks, &workload->platform};
    experiment->trace = sim_import(&request, error);
    if (experiment->trace == NULL)
        return FALSE;
    experiment->schedule = g_steal_pointer(&experiment->trace->schedule);
    experiment->model = sim_model_new();

    guint n_ranks = experiment->schedule->n_ranks;
    workload->parallel.dp = workload->parallel.global_batch = n_ranks;
    if (job->n_ranks > 0 && job->n_ranks != n_ranks)
        return sim_settings_refuse(workload->settings, "trace.ranks", error,
                                   "a %s gives its own number of ranks; remove the key",
                                   experiment->trace->format);
    return inherit_platform(workload, experiment->trace->platform, error);
}

/* Devices that take turns never wait for a straggler, and a trace's times may include what overlap
 * costs. */
static gboolean open_platform(SimExperiment *experiment, SimWorkload *workload, GError **error)
{
    const SimImport *trace = experiment->trace;
    g_autoptr(GPtrArray) notes =
        sim_experiment_ignores_platform(experiment) || experiment->has_neighbours
            ? g_ptr_array_new_with_free_func(g_free)
            : g_ptr_array_ref(workload->notes);
    SimWorkload placed = *workload;
    if (experiment->has_neighbours)
        placed.platform.network.n_sites = 1;
    SimPlatform *platform = experiment->platform = sim_platform_open_for(&placed, notes, error);
    if (platform == NULL)
        return FALSE;
    gboolean ignores_device = trace != NULL && trace->ignores_device;
    for (guint i = 0; i < platform->devices->len; i++) {
        SimDevice *device = &g_array_index(platform->devices, SimDevice, i);
        if (!ignores_device && !workload->parallel.device_map.is_given)
            device->n_in_step = sim_count_devices(&workload->parallel);
        if (trace != NULL && trace->includes_overlap)
            device->collective_share = 0;
        if (!ignores_device && !adapt_to_device(workload, platform, device, error))
            return FALSE;
    }
    if (workload->parallel.mesh.is_given)
        find_physical_axes(&workload->parallel.mesh, platform);
    return TRUE;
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
             source.device, experiment->kernel_times);
    if (n_missing > 0)
        sim_warn(workload->notes,
                 "%u kinds of kernel are not in %s, and are modelled on the platform's "
                 "device; measure this workload with replay --solo",
                 n_missing, experiment->kernel_times);
}

/* Sets *@table if the job names kernel times that apply. */
static gboolean load_kernel_times(SimExperiment *experiment, SimWorkload *workload,
                                  const SimExperimentOptions *options, SimKernelTable **table,
                                  SimKernelSource *source, GError **error)
{
    const char *path = workload->runtime.kernels.times;
    if (path != NULL && options->backend_name != NULL)
        sim_note(workload->notes, "kernels.times has no effect on a replay");
    if (path == NULL || options->backend_name != NULL)
        return TRUE;
    experiment->kernel_times = path;
    *table = sim_kernel_table_load(path, source, error);
    return *table != NULL && adapt_precision(workload, source->only_precision, path, error);
}

/* After two rounds a pipeline is full, and every gradient is there. GPipe keeps them all. */
static void shorten_step(SimParallelism *parallel)
{
    gint64 n_enough = 2 * MAX(parallel->pp, parallel->microbatch_group);
    if (sim_is_by_degrees(parallel) && g_strcmp0(parallel->schedule, "gpipe") != 0)
        parallel->global_batch =
            MIN(parallel->global_batch, n_enough * parallel->micro_batch * parallel->dp);
}

SimExperiment *sim_experiment_load_for(const SimSources *sources,
                                       const SimExperimentOptions *options, GError **error)
{
    SimWorkload *workload = sim_workload_load(sources, error);
    if (workload == NULL)
        return NULL;
    g_autoptr(SimExperiment) experiment = g_new0(SimExperiment, 1);
    g_autoptr(SimKernelTable) table = NULL;
    SimKernelSource source = {0};
    experiment->workload = workload;
    experiment->has_neighbours = options->has_neighbours;
    if (options->is_for_memory)
        shorten_step(&workload->parallel);
    gboolean is_trace = workload->trace.paths != NULL;
    gboolean needs_platform =
        !options->has_no_platform || is_trace || workload->parallel.embeddings.tables != NULL;
    if (!adapt_precision(workload, options->only_precision, options->backend_name, error) ||
        !check_replayable(workload, options->backend_name, error) ||
        !load_kernel_times(experiment, workload, options, &table, &source, error) ||
        (is_trace && !import_trace(experiment, workload, options, error)) ||
        (needs_platform && !open_platform(experiment, workload, error)))
        return NULL;
    gboolean runs_kernels = needs_platform && !is_trace && options->backend_name == NULL;
    if (runs_kernels && !sources->defaults_to_fp16 &&
        sim_needs_fp16_default(workload, experiment->platform)) {
        SimSources in_fp16 = *sources;
        in_fp16.defaults_to_fp16 = TRUE;
        return sim_experiment_load_for(&in_fp16, options, error);
    }
    if ((runs_kernels && !sim_keep_to_devices(workload, experiment->platform, error)) ||
        (!is_trace && !sim_plan_experiment(experiment, error)))
        return NULL;

    if (table != NULL)
        use_kernel_times(experiment, table, source);
    SimFaultyJob job = {experiment->schedule, .precision = workload->runtime.precision};
    if ((!options->has_neighbours &&
         !sim_apply_faults(workload, &job, 1, &experiment->platform, error)) ||
        (experiment->platform != NULL && !check_host_resources(experiment, error)))
        return NULL;
    return g_steal_pointer(&experiment);
}
