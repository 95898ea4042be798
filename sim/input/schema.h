/* The keys of a workload. */
#pragma once

#include "core/job/keys.h"
#include "input/workload.h"

#define SIM_DEFAULT_FRAMEWORK "megatron"
#define SIM_DEFAULT_PLATFORM "dgx-h100"

extern const SimKey sim_workload_keys[];
extern const char *const sim_recompute_names[];
extern const char *const sim_exchange_names[];

/* Call once the keys are read: fills in the defaults that depend on other keys. */
void sim_schema_derive_defaults(SimWorkload *workload);
