/* The result of `memory`: the peak by stage and kind, beside DeepSpeed's estimates. docs/memory.md
 * lists its keys. */
#pragma once

#include "core/options.h"
#include "input/sources.h"
#include "study/result/deepspeed.h"

/* All zeros give what `memory --json` prints. */
typedef struct {
    SimZeroSetup given;        /* for DeepSpeed's estimates */
    const char *buffer_factor; /* as it is typed, or NULL */
    gboolean is_brief;         /* as for sim_job_result() */
} SimMemoryRequest;

/* Adds the options that fill @request. */
void sim_add_memory_options(GArray *options, SimMemoryRequest *request);

/* @sources may be empty if there are total_params, and may lack seq and the batch: the result then
 * has only the estimates. The caller frees it. */
cJSON *sim_memory_result(const SimSources *sources, const SimMemoryRequest *request,
                         GError **error);
