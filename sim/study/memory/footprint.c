#include "study/memory/footprint.h"

#include <math.h>

#include "core/error.h"
#include "core/units.h"
#include "plan/pipeline/pipeline.h"
#include "shard/lowering.h"

static void measure_host(SimFootprint *footprint, const SimExperiment *experiment)
{
    const SimSchedule *schedule = experiment->schedule;
    const SimDevice *device = sim_platform_device(experiment->platform, 0);
    double n_ranks = (double)MIN(device->host_devices, schedule->n_ranks);
    footprint->host_capacity_bytes = device->host_memory_bytes;
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        double host_bytes = sim_find_tier_peak_bytes(program, SIM_TIER_HOST);
        double nvme_bytes = sim_find_tier_peak_bytes(program, SIM_TIER_NVME);
        if (schedule->takes_turns) {
            footprint->host_bytes += host_bytes;
            footprint->nvme_bytes += nvme_bytes;
        } else {
            footprint->host_bytes = MAX(footprint->host_bytes, n_ranks * host_bytes);
            footprint->nvme_bytes = MAX(footprint->nvme_bytes, n_ranks * nvme_bytes);
        }
    }
}

/* An allocator that finds the device full frees its cached blocks and tries again. */
static void release_cache(SimStageFootprint *stage)
{
    if (!sim_footprint_overfills_device(stage))
        return;
    double excess_bytes = sim_footprint_excess_bytes(stage);
    stage->reserved_bytes = MAX(stage->reserved_bytes - excess_bytes, stage->peak.peak_bytes);
    stage->is_tight = sim_footprint_excess_bytes(stage) <= 0;
}

/* FSDP shards the weights that train in the type that they were built in. */
static SimDtype built_dtype(const SimRuntime *runtime, const SimTensor *weights)
{
    gboolean is_wide =
        runtime->habits.sharding_rules == SIM_RULES_TORCH && runtime->fsdp.fp32_shards;
    return is_wide && weights->needs_gradient ? SIM_FP32 : sim_storage_dtype(runtime);
}

static double count_local_bytes(const SimExperiment *experiment, guint unit, gboolean counts_tied)
{
    g_autoptr(SimLocalGraph) local =
        sim_start_lowering(experiment->model->units->pdata[unit], &experiment->placing.layout,
                           &experiment->workload->runtime, 0);
    double count = 0;
    for (guint i = 0; i < local->parameters->len; i++) {
        const SimLocalParameter *parameter =
            &g_array_index(local->parameters, SimLocalParameter, i);
        if (counts_tied || !parameter->tensor->is_tied)
            count += (double)sim_array_bytes(built_dtype(local->runtime, parameter->tensor),
                                             parameter->rows * parameter->row_elements);
    }
    return count;
}

/* Without a pipeline, a tied head has no table of its own. With one, it shares a copy with any
 * multi-token prediction. */
static double count_rank_bytes(const SimExperiment *experiment, const SimPipeline *pipeline,
                               guint rank)
{
    guint after_layers = experiment->model->units->len - 1 - experiment->model->spec->n_mtp_units;
    double count = 0;
    for (guint chunk = 0; chunk < pipeline->shape.n_chunks; chunk++) {
        const guint *units = &pipeline->first_units[sim_pipeline_stage(pipeline, rank, chunk)];
        for (guint unit = units[0]; unit < units[1]; unit++)
            count += count_local_bytes(experiment, unit,
                                       unit == 0 ||
                                           (pipeline->shape.n_ranks > 1 && unit == after_layers));
    }
    return count;
}

/* The weights of each program while the model is built: split by tp, pp and ep but not yet by zero.
 * NULL if the job never holds more of them than in a step. The caller frees the list. */
static double *find_unsharded_bytes(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    if (!sim_trains_layers(experiment->workload) || workload->parallel.zero < 3 ||
        workload->runtime.habits.model_init == SIM_INIT_SHARDED)
        return NULL;

    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload->model, &workload->parallel,
                                                       &workload->runtime, workload->notes, NULL);
    double *size_bytes = g_new(double, experiment->schedule->programs->len);
    guint n_classes = MAX(experiment->placing.layout.classes.n_classes, 1);
    for (guint i = 0; i < experiment->schedule->programs->len; i++)
        size_bytes[i] = count_rank_bytes(experiment, pipeline, i / n_classes);
    return size_bytes;
}

const char *sim_advise_on_startup(const SimWorkload *workload)
{
    static const char *const advice[] = {
        [SIM_RULES_TORCH] = ("Build it on the meta device (in Megatron, with "
                             "--init-model-with-meta-device), and set habits.model_init=sharded"),
        [SIM_RULES_DEEPSPEED] =
            "Build it under deepspeed.zero.Init, and set habits.model_init=sharded",
        [SIM_RULES_PADDLE] = "Use stage 1 with tp or pp, which split the model as it is built",
    };
    if (workload->runtime.habits.sharding_rules == SIM_RULES_TORCH &&
        g_strcmp0(workload->framework, "transformers") == 0)
        return "Turn on cpu_ram_efficient_loading in fsdp_config, which is "
               "habits.model_init=sharded";
    return advice[workload->runtime.habits.sharding_rules];
}

/* If it is unknown whether the user's code builds the whole model on a device, an overflow at
 * start-up is only a warning. */
static void measure_startup(SimFootprint *footprint, const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    g_autofree double *unsharded_bytes = find_unsharded_bytes(experiment);
    double at_risk_bytes = 0;
    for (guint i = 0; unsharded_bytes != NULL && i < footprint->n_stages; i++) {
        SimStageFootprint *stage = &footprint->stages[i];
        gboolean overflows = stage->capacity_bytes > 0 &&
                             unsharded_bytes[i] + stage->runtime_bytes > stage->capacity_bytes;
        if (workload->runtime.habits.model_init == SIM_INIT_WHOLE) {
            stage->startup_bytes = unsharded_bytes[i];
            stage->is_tight = stage->is_tight && !overflows;
        } else if (overflows && sim_footprint_excess_bytes(stage) <= 0) {
            at_risk_bytes = MAX(at_risk_bytes, unsharded_bytes[i]);
        }
    }
    if (at_risk_bytes > 0)
        sim_warn(workload->notes,
                 "the job runs out of memory at start-up if your code puts the whole model (%s) "
                 "on a device before sharding it. %s",
                 sim_format_bytes(at_risk_bytes).text, sim_advise_on_startup(workload));
}

static gboolean is_fuller(const SimStageFootprint *a, const SimStageFootprint *b)
{
    return a->is_tight && b->is_tight
               ? a->peak.peak_bytes > b->peak.peak_bytes
               : sim_footprint_excess_bytes(a) > sim_footprint_excess_bytes(b);
}

SimFootprint *sim_measure_footprint(const SimExperiment *experiment)
{
    const SimSchedule *schedule = experiment->schedule;
    SimFootprint *footprint = g_new0(SimFootprint, 1);
    footprint->n_stages = schedule->programs->len;
    footprint->stages = g_new0(SimStageFootprint, footprint->n_stages);

    for (guint i = 0; i < footprint->n_stages; i++) {
        SimStageFootprint *stage = &footprint->stages[i];
        stage->name = ((const SimProgram *)schedule->programs->pdata[i])->name;
        stage->peak = sim_find_memory_peak(schedule->programs->pdata[i]);
        /* Resident states are allocated once. Only transient buffers fragment the memory. */
        double transient_bytes = stage->peak.peak_bytes - stage->peak.resident_bytes;
        if (schedule->takes_turns) /* offloaded weights also arrive in one piece */
            transient_bytes = stage->peak.peak_bytes - stage->peak.kind_bytes[SIM_MEMORY_WEIGHTS];
        stage->reserved_bytes =
            stage->peak.peak_bytes +
            ceil(experiment->workload->runtime.habits.allocator_slack * transient_bytes);
        stage->capacity_bytes = G_MAXDOUBLE;
    }
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        SimStageFootprint *stage = &footprint->stages[schedule->program_of_rank[rank]];
        const SimDevice *device = sim_platform_device(experiment->platform, rank);
        stage->capacity_bytes = MIN(stage->capacity_bytes, floor(device->memory_bytes));
        stage->runtime_bytes = MAX(stage->runtime_bytes, floor(device->runtime_bytes));
    }
    for (guint i = 0; i < footprint->n_stages; i++)
        release_cache(&footprint->stages[i]);
    measure_startup(footprint, experiment);
    measure_host(footprint, experiment);
    footprint->fullest = footprint->stages;
    for (guint i = 1; i < footprint->n_stages; i++) {
        if (is_fuller(&footprint->stages[i], footprint->fullest))
            footprint->fullest = &footprint->stages[i];
    }
    return footprint;
}

void sim_footprint_free(SimFootprint *footprint)
{
    g_free(footprint->stages);
    g_free(footprint);
}

SimMemoryKind sim_footprint_largest_kind(const SimStageFootprint *stage)
{
    guint largest = 0;
    for (guint kind = 1; kind < SIM_N_MEMORY_KINDS; kind++)
        largest = stage->peak.kind_bytes[kind] > stage->peak.kind_bytes[largest] ? kind : largest;
    return (SimMemoryKind)largest;
}
