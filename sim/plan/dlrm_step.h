/* From a DLRM and its embedding plan to the schedule of one training step. */
#pragma once

#include "core/schedule.h"
#include "model/dlrm.h"
#include "shard/embedding/loads.h"

typedef struct {
    const SimWorkload *workload;
    const SimDlrm *dlrm;
    const SimDlrmDense *dense;
    const SimEmbeddingGrid *grid;
    const SimEmbeddingLoads *loads;
    gboolean copies_batch; /* from the host */
} SimDlrmJob;

/* Ranks with equal loads share a program. */
SimSchedule *sim_plan_dlrm_step(const SimDlrmJob *job, GError **error);
