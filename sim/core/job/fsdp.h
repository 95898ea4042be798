/* Which of FSDP's habits apply to a job. Both its parallelism and its runtime have a say. */
#pragma once

#include "core/job/parallelism.h"
#include "core/job/runtime.h"

/* Whether fsdp.by_tensor holds: it gives way to a pipeline and to FSDP's other settings. */
static inline gboolean sim_shards_by_tensor(const SimParallelism *parallel,
                                            const SimRuntime *runtime)
{
    const SimFsdp *fsdp = &runtime->fsdp;
    return fsdp->by_tensor && runtime->habits.sharding_rules == SIM_RULES_TORCH &&
           parallel->zero == 3 && parallel->pp == 1 && runtime->overlap.dp && fsdp->prefetch == 1 &&
           fsdp->reshard_after_forward == 1 && fsdp->gradient_sync == SIM_SYNC_EVERY &&
           fsdp->padding == SIM_PADDING_FLAT;
}

static inline gboolean sim_follows_fsdp(const SimParallelism *parallel, const SimRuntime *runtime)
{
    return !parallel->mesh.is_given && runtime->habits.sharding_rules == SIM_RULES_TORCH &&
           parallel->zero >= 2 && !runtime->fsdp.by_tensor;
}

/* Whether FSDP widens, narrows and packs even in a sharding group of one rank. */
static inline gboolean sim_shards_alone(const SimParallelism *parallel, const SimRuntime *runtime)
{
    return sim_follows_fsdp(parallel, runtime) && parallel->zero == 3 && runtime->fsdp.fp32_shards;
}

/* Whether each weight's gradient is a tensor of its own in the weights' type, as autograd makes it,
 * until FSDP packs those of a unit for their reduction. */
static inline gboolean sim_packs_gradients(const SimParallelism *parallel,
                                           const SimRuntime *runtime)
{
    return sim_follows_fsdp(parallel, runtime) &&
           (parallel->shard > 1 || sim_shards_alone(parallel, runtime)) &&
           !runtime->kernels.fused_accumulation && runtime->fsdp.gradient_sync == SIM_SYNC_EVERY;
}
