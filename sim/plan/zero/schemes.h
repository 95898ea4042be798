/* Each framework's way to shard model states, for a job whose stage of ZeRO is @zero. */
#pragma once

#include "plan/builder.h"

SimShardingScheme sim_scheme_torch(const SimRuntime *runtime, gint64 zero);
SimShardingScheme sim_scheme_deepspeed(const SimRuntime *runtime, gint64 zero);
SimShardingScheme sim_scheme_paddle(const SimRuntime *runtime, gint64 zero);

/* For a job that sim_shards_by_tensor(). */
extern const SimShardingScheme sim_scheme_xla;

/* For a job that sim_has_own_gradients(). */
extern const SimShardingScheme sim_scheme_autograd;
