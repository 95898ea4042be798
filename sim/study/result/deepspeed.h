/* The section "deepspeed": a job in the terms of DeepSpeed's memory estimators, their tables, and
 * where the job departs from what they assume. */
#pragma once

#include "input/workload.h"
#include "study/result/result.h"

typedef struct {
    gint64 total_params;
    gint64 largest_layer_params; /* 0 if unknown, which leaves out stage 3 */
    gint64 gpus_per_node, nodes;
    double buffer_factor; /* on the host's figure only */
} SimZeroSetup;

/* Fields of @given that are 0 come from @workload, or are DeepSpeed's defaults. Without a
 * @workload, @given needs total_params. The caller frees the section. */
cJSON *sim_estimate_as_deepspeed(const SimZeroSetup *given, const SimWorkload *workload,
                                 GError **error);
