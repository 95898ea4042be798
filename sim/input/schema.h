/* The keys of a workload. */
#pragma once

#include "core/job/keys.h"
#include "input/workload.h"

#define SIM_DEFAULT_FRAMEWORK "megatron"
#define SIM_DEFAULT_PLATFORM "dgx-h100"

extern const SimKey sim_workload_keys[];
extern const char *const sim_recompute_names[], *const sim_graph_scope_names[];
extern const char *const sim_recomputed_module_names[], *const sim_offloaded_module_names[];
extern const char *const sim_exchange_names[];

/* Call once the keys are read: fills in the defaults that depend on other keys. */
void sim_schema_derive_defaults(SimWorkload *workload);

/* Whether @key is about the platform or its engine, and so holds for every kind of workload. */
static inline gboolean sim_is_platform_key(const char *key)
{
    return sim_key_is_within(key, "platform") || sim_key_is_within(key, "simgrid") ||
           g_str_equal(key, "engine");
}
