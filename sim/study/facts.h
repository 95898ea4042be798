/* What an experiment has besides its schedule. Each pointer is NULL if it has no such part. */
#pragma once

#include "core/job/einsums.h"
#include "shard/embedding/plan.h"
#include "study/inference.h"
#include "study/mesh_plan.h"
#include "trace/import.h"

static inline const SimImport *sim_experiment_trace(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_TRACE ? experiment->plan : NULL;
}

static inline const SimEmbeddingPlan *sim_experiment_embeddings(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_DLRM ? experiment->plan : NULL;
}

static inline const SimInferencePlan *sim_experiment_device_map(const SimExperiment *experiment)
{
    SimWorkloadKind kind = experiment->workload->kind;
    return kind == SIM_WORKLOAD_INFERENCE || kind == SIM_WORKLOAD_DIFFUSION ? experiment->plan
                                                                            : NULL;
}

static inline const SimMeshPlan *sim_experiment_mesh(const SimExperiment *experiment)
{
    return experiment->workload->parallel.mesh.is_given ? experiment->plan : NULL;
}

static inline const SimEinsumProgram *sim_experiment_einsums(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_EINSUMS ? experiment->workload->details
                                                              : NULL;
}

/* Whether it trains a stack of layers under the `parallel` keys, with one stage or more. */
static inline gboolean sim_experiment_has_pipeline(const SimExperiment *experiment)
{
    return experiment->workload->kind == SIM_WORKLOAD_TRANSFORMER;
}

/* What a step has global_batch x seq of; NULL if that is unknown. */
static inline const char *sim_workload_items(const SimWorkload *workload)
{
    static const char *const items[SIM_N_WORKLOAD_KINDS] = {
        [SIM_WORKLOAD_TRANSFORMER] = "tokens", [SIM_WORKLOAD_INFERENCE] = "tokens",
        [SIM_WORKLOAD_EINSUMS] = "samples",    [SIM_WORKLOAD_DLRM] = "samples",
        [SIM_WORKLOAD_DIFFUSION] = "images",
    };
    return items[workload->kind];
}
