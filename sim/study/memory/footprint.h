/* Sets the peak memory of each program (a pipeline stage, or a single device) against its device's
 * capacity. Results and searches take the verdict from the SimFootprint. */
#pragma once

#include "plan/memory.h"
#include "study/experiment.h"

typedef struct {
    const char *name; /* of its program, such as "stage 2" or "GPU 2" */
    SimMemoryPeak peak;
    double reserved_bytes; /* by the allocator */
    double runtime_bytes;  /* outside it */
    double startup_bytes;  /* the weights before zero 3 shards them; 0 unless model_init is whole */
    gboolean is_tight;     /* it fits only if the allocator gives back what it has cached */
    double capacity_bytes; /* of the stage's smallest device; 0 if unknown */
} SimStageFootprint;

typedef struct {
    guint n_stages;
    SimStageFootprint *stages;
    const SimStageFootprint *fullest; /* with the least room to spare */

    /* What offload takes on one host, if all its ranks hold as much as the one that holds most. */
    double host_bytes, nvme_bytes;
    double host_capacity_bytes; /* 0 if unknown */
} SimFootprint;

SimFootprint *sim_measure_footprint(const SimExperiment *experiment);
void sim_footprint_free(SimFootprint *footprint);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimFootprint, sim_footprint_free)

/* Negative while there is room. */
static inline double sim_footprint_excess_bytes(const SimStageFootprint *stage)
{
    return MAX(stage->reserved_bytes, stage->startup_bytes) + stage->runtime_bytes -
           stage->capacity_bytes;
}

static inline gboolean sim_footprint_overfills_device(const SimStageFootprint *stage)
{
    return stage->capacity_bytes > 0 && sim_footprint_excess_bytes(stage) > 0;
}

/* Whether building the model, and not the step, decides the verdict. */
static inline gboolean sim_footprint_peaks_at_startup(const SimStageFootprint *stage)
{
    return stage->startup_bytes > stage->reserved_bytes;
}

static inline gboolean sim_footprint_overfills_host(const SimFootprint *footprint)
{
    return footprint->host_capacity_bytes > 0 &&
           footprint->host_bytes > footprint->host_capacity_bytes;
}

SimMemoryKind sim_footprint_largest_kind(const SimStageFootprint *stage);

/* A sentence on how to avoid holding the whole model at start-up. */
const char *sim_advise_on_startup(const SimWorkload *workload);
