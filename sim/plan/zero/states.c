#include "plan/zero/states.h"

#include <math.h>

#include "core/job/fsdp.h"
#include "core/job/precision.h"
#include "plan/optimizer.h"
#include "plan/quantized_weights.h"
#include "plan/zero/groups.h"

enum { NVME_WEIGHT_STAGE_ELEMENTS = 500000000 }; /* DeepSpeed's five buffers of 1e8 */

static guint add_resident(SimBuilder *builder, const char *name, SimMemoryKind kind, SimDtype dtype,
                          SimTier tier)
{
    return sim_program_add_buffer(builder->program,
                                  (SimBuffer){name, kind, SIM_SCOPE_RESIDENT, 0, dtype, tier});
}

static void add_host_buffers(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    SimTier states = runtime->offload_optimizer.device;
    SimTier weights = runtime->offload_param.device;
    SimDtype gradient_dtype = sim_fsdp_offloads(builder->parallel, runtime)
                                  ? sim_builder_dtype(builder, builder->buffers.gradients)
                                  : SIM_FP32;
    if (runtime->optimizer_paged) /* outside the allocator, and backed by the host */
        builder->buffers.paged_moments =
            add_resident(builder, "paged moments", SIM_MEMORY_OPTIMIZER, SIM_MASK, SIM_TIER_HOST);
    if (states != SIM_TIER_DEVICE) {
        builder->buffers.host_optimizer =
            add_resident(builder, "optimizer state", SIM_MEMORY_OPTIMIZER, SIM_FP32, states);
        builder->buffers.host_gradients =
            add_resident(builder, "gradients", SIM_MEMORY_GRADIENTS, gradient_dtype, states);
    }
    if (weights != SIM_TIER_DEVICE)
        builder->buffers.host_weights =
            add_resident(builder, "weights", SIM_MEMORY_WEIGHTS,
                         sim_builder_dtype(builder, builder->buffers.weights), weights);
    if (states != SIM_TIER_DEVICE || weights != SIM_TIER_DEVICE)
        builder->buffers.host_staging =
            add_resident(builder, "stage", SIM_MEMORY_COMMUNICATION, SIM_FP32, SIM_TIER_HOST);
}

void sim_add_state_buffers(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    const SimTier device = SIM_TIER_DEVICE;
    gboolean is_wide = builder->zero == 3 && builder->scheme.is_fsdp && runtime->fsdp.fp32_shards;
    SimDtype dtype = sim_storage_dtype(runtime);
    builder->buffers.weights =
        add_resident(builder, "weights", SIM_MEMORY_WEIGHTS, is_wide ? SIM_FP32 : dtype, device);
    builder->buffers.gradients = add_resident(builder, "gradients", SIM_MEMORY_GRADIENTS,
                                              is_wide ? SIM_FP32 : runtime->grad_dtype, device);
    if (builder->drops_shards)
        sim_builder_buffer(builder, builder->buffers.gradients)->scope = SIM_SCOPE_STEP;
    builder->buffers.optimizer =
        add_resident(builder, "optimizer state", SIM_MEMORY_OPTIMIZER, SIM_FP32, device);
    builder->buffers.bucket = add_resident(builder, "gradient bucket", SIM_MEMORY_COMMUNICATION,
                                           runtime->communication_data_type, device);
    builder->buffers.persistent_weights =
        add_resident(builder, "persistent weights", SIM_MEMORY_WEIGHTS, dtype, device);
    builder->buffers.frozen_weights =
        add_resident(builder, "frozen weights", SIM_MEMORY_WEIGHTS, dtype, device);
    if (sim_quantizes(runtime))
        builder->buffers.quantized_weights =
            add_resident(builder, sim_join_name(sim_dtype_names[runtime->precision], " weights"),
                         SIM_MEMORY_WEIGHTS, runtime->precision, device);
    add_host_buffers(builder);
}

gint64 sim_shard_bytes(const SimBuilder *builder, gint64 elements, gint64 n_frozen)
{
    return sim_array_bytes(sim_builder_dtype(builder, builder->buffers.weights),
                           elements - n_frozen) +
           sim_array_bytes(sim_storage_dtype(builder->runtime), n_frozen);
}

gint64 sim_offloaded_elements(const SimBuilder *builder, gint64 elements)
{
    const SimOffload *offload = &builder->runtime->offload_optimizer;
    return offload->device == SIM_TIER_DEVICE ? 0 : (gint64)ceil(offload->ratio * (double)elements);
}

gboolean sim_has_master_copy(const SimBuilder *builder)
{
    return builder->runtime->master_weights &&
           sim_builder_dtype(builder, builder->buffers.weights) != SIM_FP32;
}

/* The copy of the weights that the optimizer updates. */
static gint64 master_bytes(const SimRuntime *runtime, gint64 elements)
{
    return sim_array_bytes(runtime->master_weights ? SIM_FP32 : sim_storage_dtype(runtime),
                           elements);
}

gint64 sim_host_state_bytes(const SimRuntime *runtime, gint64 elements)
{
    return sim_moment_bytes(runtime, elements, 0) + master_bytes(runtime, elements);
}

/* The staging buffer holds one sub-group: its state and gradients if they come from NVMe, and its
 * new weights on their way. */
static void size_host_staging(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    gint64 largest = 0;
    for (guint i = 0; i < builder->sub_groups->len; i++)
        largest = MAX(largest, g_array_index(builder->sub_groups, gint64, i));
    gint64 weight_bytes = sim_dtype_bytes(sim_storage_dtype(runtime));
    gint64 element_bytes = runtime->offload_param.device == SIM_TIER_HOST ? 0 : weight_bytes;
    if (runtime->offload_optimizer.device == SIM_TIER_NVME)
        element_bytes += sim_host_state_bytes(runtime, 1) + sim_dtype_bytes(SIM_FP32);

    gint64 size_bytes = sim_offloaded_elements(builder, largest) * element_bytes;
    if (runtime->offload_param.device == SIM_TIER_NVME)
        size_bytes += MIN(builder->elements.weights, NVME_WEIGHT_STAGE_ELEMENTS) * weight_bytes;
    sim_builder_buffer(builder, builder->buffers.host_staging)->size_bytes = size_bytes;
}

/* The host has master weights, moments and fp32 gradients. Gradients that come bucket by bucket
 * are first accumulated in their own type. FSDP's host has just what its device would. */
static void size_host_buffers(SimBuilder *builder, gint64 n_offloaded)
{
    const SimRuntime *runtime = builder->runtime;
    if (sim_fsdp_offloads(builder->parallel, runtime)) {
        sim_builder_buffer(builder, builder->buffers.host_optimizer)->size_bytes =
            builder->moment_bytes +
            (sim_has_master_copy(builder) ? master_bytes(runtime, n_offloaded) : 0);
        sim_builder_set_elements(builder, builder->buffers.host_gradients, n_offloaded);
    } else if (runtime->offload_optimizer.device != SIM_TIER_DEVICE) {
        sim_builder_buffer(builder, builder->buffers.host_optimizer)->size_bytes =
            sim_host_state_bytes(runtime, n_offloaded);
        gboolean accumulates = builder->streams_gradients &&
                               (builder->zero == 3 || builder->pipeline->shape.n_microbatches > 1);
        sim_builder_buffer(builder, builder->buffers.host_gradients)->size_bytes =
            n_offloaded *
            (sim_dtype_bytes(SIM_FP32) + (accumulates ? sim_dtype_bytes(runtime->grad_dtype) : 0));
    }
    if (runtime->offload_param.device != SIM_TIER_DEVICE)
        sim_builder_buffer(builder, builder->buffers.host_weights)->size_bytes =
            sim_shard_bytes(builder, builder->elements.weights, builder->elements.frozen);
    if (builder->buffers.host_staging != 0)
        size_host_staging(builder);
}

/* Transformer Engine hands autograd a placeholder for each shape of weight, which all experts
 * share. Plain autograd has a gradient of its own for every weight whose sum is kept in another
 * type. */
static void add_spare_gradients(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    SimDtype dtype = sim_storage_dtype(runtime);
    gint64 elements = 0;
    if (runtime->habits.spare_gradients == SIM_SPARE_LAYER)
        elements = sim_largest_layer_elements(builder, TRUE);
    else if (runtime->habits.spare_gradients == SIM_SPARE_ALL && runtime->grad_dtype != dtype)
        elements = builder->elements.gradients;
    if (elements > 0 && builder->zero < 2 && !builder->steps_in_backward)
        sim_builder_add_buffer(builder,
                               (SimBuffer){"spare gradients", SIM_MEMORY_COMMUNICATION,
                                           SIM_SCOPE_RESIDENT, .dtype = dtype},
                               elements);
}

/* The optimizer's state has the master copy too, or the only one if the weights are offloaded. */
static gboolean has_experts(const SimBuilder *builder)
{
    for (guint i = 0; i < builder->tensors->len; i++) {
        if (sim_rank_tensor(builder->tensors, i)->whole->is_expert)
            return TRUE;
    }
    return FALSE;
}

void sim_size_state_buffers(SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    if (builder->sub_groups->len == 0)
        g_array_append_val(builder->sub_groups, builder->elements.owned);
    gint64 n_offloaded = sim_offloaded_elements(builder, builder->elements.owned);
    gboolean has_weights = runtime->offload_param.device == SIM_TIER_DEVICE;
    gint64 n_own = builder->elements.owned - n_offloaded;
    gint64 copy_bytes =
        sim_has_master_copy(builder) || !has_weights ? master_bytes(runtime, n_own) : 0;

    builder->moment_bytes = sim_rank_moment_bytes(builder, builder->elements.owned);
    sim_builder_buffer(builder, builder->buffers.optimizer)->size_bytes = copy_bytes;
    sim_builder_buffer(builder, runtime->optimizer_paged ? builder->buffers.paged_moments
                                                         : builder->buffers.optimizer)
        ->size_bytes += sim_rank_moment_bytes(builder, n_own);
    if (!builder->steps_in_backward)
        sim_builder_set_elements(builder, builder->buffers.gradients,
                                 builder->elements.gradients -
                                     (builder->streams_gradients ? n_offloaded : 0));
    sim_builder_buffer(builder, builder->buffers.weights)->size_bytes =
        has_weights ? sim_shard_bytes(builder, builder->elements.weights, builder->elements.frozen)
                    : 0;
    sim_size_quantized_weights(builder);
    size_host_buffers(builder, n_offloaded);
    add_spare_gradients(builder);

    /* PyTorch gives cuBLAS 32 MiB on Hopper in the forward thread, and again in autograd's.
     * Transformer Engine takes as much once more, and for each of the four streams of its grouped
     * matmuls. */
    SimBuffer workspaces = {"matmul workspaces", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_RESIDENT,
                            runtime->habits.workspace_bytes, .dtype = SIM_MASK};
    workspaces.size_bytes += has_experts(builder) ? runtime->habits.grouped_workspace_bytes : 0;
    if (workspaces.size_bytes > 0)
        sim_program_add_buffer(builder->program, workspaces);
}
