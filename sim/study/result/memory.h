/* The result of `memory`: the peak by stage and kind, beside DeepSpeed's estimates. docs/memory.md
 * lists its keys. */
#pragma once

#include "core/io/json.h"
#include "input/sources.h"

/* All zeros give what `memory --json` prints. */
typedef struct {
    /* For DeepSpeed's estimates, as they are typed, such as "2851e6". Each may be NULL. */
    const char *total_params, *largest_layer_params, *gpus_per_node, *nodes, *buffer_factor;
    gboolean is_brief; /* as for sim_job_result() */
} SimMemoryRequest;

/* @sources may be empty if there are total_params, and may lack seq and the batch: the result then
 * has only the estimates. The caller frees it. */
cJSON *sim_memory_result(const SimSources *sources, const SimMemoryRequest *request,
                         GError **error);
