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

/* FSDP's CPU offload: the shards, their gradients and the update are all on the host. */
static inline gboolean sim_fsdp_offloads(const SimParallelism *parallel, const SimRuntime *runtime)
{
    return sim_follows_fsdp(parallel, runtime) && parallel->zero == 3 &&
           runtime->offload_param.device != SIM_TIER_DEVICE;
}

/* Whether FSDP widens, narrows and packs even in a sharding group of one rank. */
static inline gboolean sim_shards_alone(const SimParallelism *parallel, const SimRuntime *runtime)
{
    return sim_follows_fsdp(parallel, runtime) && parallel->zero == 3 &&
           (runtime->fsdp.fp32_shards || sim_fsdp_offloads(parallel, runtime));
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

/* Whether nothing is reduced, and each gradient is a tensor that lives only from the first backward
 * pass to the update. */
static inline gboolean sim_has_own_gradients(const SimParallelism *parallel,
                                             const SimRuntime *runtime)
{
    return (runtime->habits.frees_gradients || runtime->optimizer_in_backward) &&
           runtime->habits.sharding_rules == SIM_RULES_TORCH && sim_is_by_degrees(parallel) &&
           parallel->dp * parallel->cp * parallel->pp == 1 &&
           sim_count_expert_replicas(parallel) == 1 && !sim_shards_alone(parallel, runtime);
}

/* Whether a backward pass writes each gradient anew, and does not add to a sum. */
static inline gboolean sim_writes_gradients_anew(const SimParallelism *parallel,
                                                 const SimRuntime *runtime)
{
    return sim_packs_gradients(parallel, runtime) ||
           (sim_has_own_gradients(parallel, runtime) && sim_microbatches_per_step(parallel) == 1 &&
            runtime->grad_dtype == sim_storage_dtype(runtime));
}

/* Whether gradients are used and freed as they come. DDP's buckets hold them all regardless. */
static inline gboolean sim_steps_in_backward(const SimParallelism *parallel,
                                             const SimRuntime *runtime)
{
    return runtime->optimizer_in_backward &&
           (sim_has_own_gradients(parallel, runtime) || sim_shards_alone(parallel, runtime) ||
            (parallel->zero >= 2 && parallel->shard > 1));
}
