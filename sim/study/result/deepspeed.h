/* The section "deepspeed": a job in the terms of DeepSpeed's memory estimators, their tables, and
 * where the job departs from what they assume. */
#pragma once

#include "input/workload.h"
#include "study/memory/deepspeed_tables.h"
#include "study/result/result.h"

/* Fields of @given that are 0 come from @workload, or are DeepSpeed's defaults. Without a
 * @workload, @given needs total_params. The caller frees the section. */
cJSON *sim_estimate_as_deepspeed(const SimZeroSetup *given, const SimWorkload *workload,
                                 GError **error);
