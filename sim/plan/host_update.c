#include "plan/host_update.h"

#include "core/integers.h"
#include "core/job/fsdp.h"
#include "plan/optimizer.h"
#include "plan/zero/states.h"

/* In DeepSpeed's stage 2 a bucket has few owners, and the next reduction waits for them. Every rank
 * is given the copy of the busiest. */
static gint64 count_copied(const SimBuilder *builder, const SimParameterGroup *group)
{
    return sim_offloaded_elements(
        builder,
        group->largest_slice > 0
            ? group->largest_slice
            : sim_divide_up(group->elements, sim_builder_size(builder, group->grid->shard)));
}

/* FSDP sends each shard as it is, and sums on the CPU. DeepSpeed's sum so far comes from the host
 * and goes back, the last time in fp32. Stage 3 makes that round trip in the first and the last
 * pass too, before it sends the fp32 copy. */
void sim_send_gradients_to_host(SimBuilder *builder, SimChain *chain,
                                const SimParameterGroup *group, gboolean is_last)
{
    gint64 elements = count_copied(builder, group);
    SimBufferUse device = {.buffer = group->gradients};
    SimBufferUse host = {.buffer = builder->buffers.host_gradients};
    gint64 final_bytes = sim_array_bytes(sim_builder_dtype(builder, host.buffer), elements);
    if (builder->scheme.is_fsdp) {
        sim_chain_copy(builder, chain, device, host, final_bytes);
        return;
    }
    gint64 size_bytes = sim_array_bytes(builder->runtime->grad_dtype, elements);
    if (builder->microbatch > 0)
        sim_chain_copy(builder, chain, host, device, size_bytes);
    if (!is_last || builder->zero == 3)
        sim_chain_copy(builder, chain, device, host, size_bytes);
    if (builder->microbatch == 0 && builder->zero == 3)
        sim_chain_copy(builder, chain, host, device, size_bytes);
    if (is_last)
        sim_chain_copy(builder, chain, device, host, final_bytes);
}

/* The CPU's passes besides a fused step. To scale the gradients is a read and a write. DeepSpeed
 * also reads the master weights once more to narrow them, and below stage 3 clears the gradients.
 * FSDP finds their norm on the CPU, where it has also added each micro-batch's to the sum. */
static gint64 count_further_bytes(const SimBuilder *builder, gint64 elements)
{
    const SimRuntime *runtime = builder->runtime;
    gint64 pass_bytes =
        sim_array_bytes(sim_builder_dtype(builder, builder->buffers.host_gradients), elements);
    gint64 n_passes = runtime->habits.clips_gradients ? 2 : 0;
    if (runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED)
        return (n_passes + (builder->zero < 3 ? 2 : 1)) * pass_bytes;
    if (sim_fsdp_offloads(builder->parallel, runtime))
        n_passes += runtime->habits.clips_gradients +
                    3 * ((gint64)builder->pipeline->shape.n_microbatches - 1);
    return n_passes * pass_bytes + sim_unfused_step_bytes(runtime, elements);
}

/* ZeRO-Offload (Ren et al., 2021), and with NVMe ZeRO-Infinity: nothing here overlaps. */
void sim_update_on_host(SimBuilder *builder, SimChain *chain, gint64 elements)
{
    const SimRuntime *runtime = builder->runtime;
    SimKernel kernel = sim_optimizer_kernel(builder, elements);
    kernel.traffic_bytes += count_further_bytes(builder, elements);
    gint64 wide_bytes = elements * sim_dtype_bytes(SIM_FP32);
    SimBufferUse stage = {.buffer = builder->buffers.host_staging};
    SimBufferUse gradients = {.buffer = builder->buffers.host_gradients};
    SimBufferUse state = {.buffer = builder->buffers.host_optimizer};
    SimTier weight_tier = runtime->offload_param.device;
    SimBufferUse weights = {.buffer = weight_tier == SIM_TIER_DEVICE
                                          ? builder->buffers.weights
                                          : builder->buffers.host_weights};
    gboolean swaps = runtime->offload_optimizer.device == SIM_TIER_NVME;

    if (!builder->streams_gradients)
        sim_chain_copy(builder, chain, (SimBufferUse){.buffer = builder->buffers.gradients},
                       swaps ? stage : gradients,
                       elements *
                           sim_dtype_bytes(sim_builder_dtype(builder, builder->buffers.gradients)));
    else if (swaps)
        sim_chain_copy(builder, chain, gradients, stage, wide_bytes);
    if (swaps)
        sim_chain_copy(builder, chain, state, stage, sim_host_state_bytes(runtime, elements));
    const SimBufferUse uses[] = {
        {(swaps ? stage : gradients).buffer, .flags = SIM_USE_READ},
        {(swaps ? stage : state).buffer, .flags = SIM_USE_READ | SIM_USE_WRITE},
        {(weight_tier == SIM_TIER_HOST ? weights : stage).buffer, .flags = SIM_USE_WRITE},
    };
    sim_chain_offload(builder, chain, SIM_HOST_CPU, kernel, uses, G_N_ELEMENTS(uses));
    if (swaps)
        sim_chain_copy(builder, chain, stage, state, sim_host_state_bytes(runtime, elements));
    if (weight_tier != SIM_TIER_HOST)
        sim_chain_copy(builder, chain, stage, weights, elements * sim_dtype_bytes(kernel.dtype));
}
