#include "study/memory/startup.h"

#include "plan/pipeline/pipeline.h"
#include "shard/lowering.h"
#include "study/experiment.h"

static double count_local_parameters(const SimExperiment *experiment, guint unit,
                                     gboolean counts_tied)
{
    g_autoptr(SimLocalGraph) local =
        sim_start_lowering(experiment->model->units->pdata[unit], &experiment->placing.layout,
                           &experiment->workload->runtime, 0);
    double count = 0;
    for (guint i = 0; i < local->parameters->len; i++) {
        const SimLocalParameter *parameter =
            &g_array_index(local->parameters, SimLocalParameter, i);
        if (counts_tied || !parameter->tensor->is_tied)
            count += (double)(parameter->rows * parameter->row_elements);
    }
    return count;
}

/* Without a pipeline, a tied head has no table of its own. */
static double count_rank_parameters(const SimExperiment *experiment, const SimPipeline *pipeline,
                                    guint rank)
{
    double count = 0;
    for (guint chunk = 0; chunk < pipeline->shape.n_chunks; chunk++) {
        const guint *units = &pipeline->first_units[sim_pipeline_stage(pipeline, rank, chunk)];
        for (guint unit = units[0]; unit < units[1]; unit++)
            count +=
                count_local_parameters(experiment, unit, unit == 0 || pipeline->shape.n_ranks > 1);
    }
    return count;
}

/* FSDP shards the weights in the type that they were built in. */
static SimDtype built_dtype(const SimWorkload *workload)
{
    return workload->runtime.habits.sharding_rules == SIM_RULES_TORCH &&
                   workload->runtime.fsdp.fp32_shards
               ? SIM_FP32
               : sim_storage_dtype(&workload->runtime);
}

double *sim_find_unsharded_bytes(const SimExperiment *experiment)
{
    const SimWorkload *workload = experiment->workload;
    if (!sim_trains_layers(experiment->workload) || workload->parallel.zero < 3 ||
        workload->runtime.habits.model_init == SIM_INIT_SHARDED)
        return NULL;

    g_autoptr(SimPipeline) pipeline = sim_pipeline_new(workload->model, &workload->parallel,
                                                       &workload->runtime, workload->notes, NULL);
    double *size_bytes = g_new(double, pipeline->shape.n_ranks);
    for (guint rank = 0; rank < pipeline->shape.n_ranks; rank++)
        size_bytes[rank] = count_rank_parameters(experiment, pipeline, rank) *
                           (double)sim_dtype_bytes(built_dtype(workload));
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
    return advice[workload->runtime.habits.sharding_rules];
}
