#include "plan/optimizer.h"

#include "core/integers.h"
#include "core/job/precision.h"
#include "plan/issue.h"
#include "plan/memory.h"
#include "plan/muon.h"
#include "plan/zero/states.h"

/* How the code behind an optimizer goes over its tensors. */
typedef struct {
    gboolean is_by_tensor;
    guint n_kernels;
    double further_bytes; /* of traffic for each element, beyond that of one fused pass */
    gint64 scratch_bytes; /* for each element that it has in hand */
} Method;

/* Parameters that are updated together. */
typedef struct {
    gint64 elements;
    guint gradients;
    gint unit;
} Batch;

/* A flat partition has lost its tensors' shapes and bounds. */
static gboolean keeps_shapes(const SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    return builder->zero == 0 || runtime->fsdp.by_tensor ||
           (builder->scheme.is_by_unit && runtime->fsdp.padding == SIM_PADDING_PER_TENSOR);
}

static gboolean is_updated(const SimRankTensor *tensor)
{
    return tensor->original == tensor && !sim_is_frozen(tensor);
}

static gint64 count_owned(const SimBuilder *builder, const SimRankTensor *tensor, gint64 elements)
{
    SimAxes shard = builder->zero > 0 ? builder->layout->grids[tensor->grid].shard : 0;
    return sim_divide_up(elements, sim_builder_size(builder, shard));
}

/* Adafactor (Shazeer and Stern, 2018) keeps a mean for each row and each column of a matrix. */
static gint64 count_factors(const SimBuilder *builder, const SimRankTensor *tensor)
{
    const SimLocalParameter *local = &tensor->parameter->local;
    if (local->rows == 1 || local->row_elements == 1)
        return count_owned(builder, tensor, tensor->elements);
    gint64 n_matrices =
        tensor->whole->is_expert ? tensor->whole->shape.dims->extent / builder->parallel->ep : 1;
    return count_owned(builder, tensor, local->rows) + n_matrices * local->row_elements;
}

static gint64 tensor_moment_bytes(const SimBuilder *builder, const SimRankTensor *tensor)
{
    const SimRuntime *runtime = builder->runtime;
    gint64 elements = count_owned(builder, tensor, tensor->elements);
    if (runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR)
        return sim_array_bytes(SIM_FP32, count_factors(builder, tensor));
    gboolean is_table = tensor->unit == 0 && tensor->whole->shape.dims->role == SIM_DIM_VOCAB;
    return is_table && runtime->habits.wide_embedding_moments
               ? sim_array_bytes(SIM_FP32, 2 * elements)
               : sim_moment_bytes(runtime, elements, 0);
}

gint64 sim_rank_moment_bytes(const SimBuilder *builder, gint64 elements)
{
    const SimRuntime *runtime = builder->runtime;
    double share = (double)elements / (double)MAX(builder->elements.owned, 1);
    if (runtime->optimizer < SIM_OPTIMIZER_ADAM_8BIT || !keeps_shapes(builder))
        return sim_moment_bytes(runtime, elements,
                                (gint64)(share * (double)sim_count_muon_elements(builder)));
    gint64 size_bytes = 0;
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        size_bytes += is_updated(tensor) ? tensor_moment_bytes(builder, tensor) : 0;
    }
    return (gint64)(share * (double)size_bytes);
}

/* What the rank's moments take, on average, for @elements. */
static gint64 share_of_moments(const SimBuilder *builder, gint64 elements)
{
    return (gint64)((double)builder->moment_bytes *
                    ((double)elements / (double)MAX(builder->elements.owned, 1)));
}

/* The type of the weights that it updates, and of the gradients that it reads. */
static SimDtype working_dtype(const SimRuntime *runtime)
{
    return runtime->master_weights ? SIM_FP32 : runtime->grad_dtype;
}

SimKernel sim_optimizer_kernel(const SimBuilder *builder, gint64 elements)
{
    SimDtype dtype = sim_builder_dtype(builder, builder->buffers.weights);
    gint64 state_bytes = share_of_moments(builder, elements) +
                         sim_array_bytes(SIM_FP32, sim_has_master_copy(builder) ? elements : 0) +
                         sim_array_bytes(dtype, elements);
    SimKernel kernel = sim_flat_kernel(SIM_FUNCTION_OPTIMIZER, dtype, elements,
                                       sim_array_bytes(working_dtype(builder->runtime), elements) +
                                           2 * state_bytes);
    kernel.block.depth = sim_count_moments(builder->runtime);
    return kernel;
}

/* torch.optim.AdamW without fusion reads or writes an array 20 times in 8 kernels, where the fused
 * one does so 7 times. foreach holds the roots of all second moments, and the loop a root and a
 * quotient of one tensor. transformers' Adafactor makes 21 such passes in fp32, in some 20 kernels,
 * and holds two squares; it first widens 16-bit weights and gradients, and narrows the result. */
static Method choose_method(const SimRuntime *runtime)
{
    gint64 moment_bytes = sim_dtype_bytes(runtime->optimizer_state_dtype);
    if (runtime->optimizer == SIM_OPTIMIZER_ADAFACTOR && !runtime->fsdp.by_tensor)
        return working_dtype(runtime) == SIM_FP32 ? (Method){TRUE, 20, (21 - 3) * 4, 2 * 4L}
                                                  : (Method){TRUE, 23, 21 * 4 + 2 * 6, 4 * 4L};
    if (sim_is_bitsandbytes(runtime))
        return (Method){.is_by_tensor = TRUE, .n_kernels = 1};
    if (!sim_is_plain_adam(runtime) || runtime->kernels.optimizer == SIM_STEP_FUSED)
        return (Method){.n_kernels = 1};
    gboolean loops = runtime->kernels.optimizer == SIM_STEP_SINGLE_TENSOR;
    return (Method){loops, 8, (20 - 7) * (double)moment_bytes, (loops ? 2 : 1) * moment_bytes};
}

gint64 sim_unfused_step_bytes(const SimRuntime *runtime, gint64 elements)
{
    return (gint64)(choose_method(runtime).further_bytes * (double)elements);
}

/* A page that the kernel touches comes from the host once another has gone there. */
static void page_moments(SimBuilder *builder, Batch batch)
{
    gint64 size_bytes =
        (gint64)(builder->spilled_share * (double)share_of_moments(builder, batch.elements));
    SimChain chain = {"paged moments", .unit = batch.unit};
    SimBufferUse host = {.buffer = builder->buffers.paged_moments};
    SimBufferUse device = {.buffer = builder->buffers.weights};
    sim_chain_copy(builder, &chain, device, host, size_bytes);
    sim_chain_copy(builder, &chain, host, device, size_bytes);
    sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
}

static void step_batch(SimBuilder *builder, Method method, Batch batch, guint gradient_flags)
{
    SimBufferUse uses[4] = {
        {batch.gradients, .flags = SIM_USE_READ | gradient_flags},
        {builder->buffers.optimizer, .flags = SIM_USE_READ | SIM_USE_WRITE},
        {builder->buffers.weights, .flags = SIM_USE_READ | SIM_USE_WRITE},
    };
    SimOp op = {SIM_OP_KERNEL, .name = "optimizer", .uses = uses, .n_uses = 3,
                .kernel = sim_optimizer_kernel(builder, batch.elements)};
    if (method.scratch_bytes > 0) {
        SimBuffer scratch = {"optimizer scratch", SIM_MEMORY_OPTIMIZER, SIM_SCOPE_STEP,
                             method.scratch_bytes * batch.elements, .dtype = SIM_MASK};
        uses[op.n_uses++] =
            (SimBufferUse){sim_program_add_buffer(builder->program, scratch),
                           .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE | SIM_USE_FREE};
    }
    op.kernel.traffic_bytes += (gint64)(method.further_bytes * (double)batch.elements);
    op.extra_launches = method.n_kernels - 1;
    page_moments(builder, batch);
    if (op.kernel.traffic_bytes > 0)
        sim_issue(builder, op, batch.unit);
}

/* The optimizer works in fp32, so 16-bit gradients have a wide copy while it runs. Returns its
 * buffer, or else that of the gradients. */
static guint widen_gradients(SimBuilder *builder, Batch batch)
{
    SimDtype dtype = sim_builder_dtype(builder, batch.gradients);
    if (dtype == SIM_FP32 || !builder->runtime->habits.widens_gradients)
        return batch.gradients;
    SimBuffer wide = {"fp32 gradients", SIM_MEMORY_GRADIENTS, SIM_SCOPE_STEP,
                      batch.elements * sim_dtype_bytes(SIM_FP32), .dtype = SIM_FP32};
    SimBufferUse uses[] = {
        {batch.gradients, .flags = SIM_USE_READ},
        {sim_program_add_buffer(builder->program, wide), .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE},
    };
    sim_issue_kernel(builder, "widen gradients",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, batch.elements,
                                     batch.elements * sim_dtype_bytes(dtype) + wide.size_bytes),
                     uses, G_N_ELEMENTS(uses), batch.unit);
    return uses[1].buffer;
}

/* Without ZeRO, DeepSpeed joins those wide gradients in one flat buffer, and for a moment has both.
 */
static guint flatten_gradients(SimBuilder *builder, Batch batch)
{
    SimBuffer flat = *sim_builder_buffer(builder, batch.gradients);
    SimBufferUse uses[] = {
        {batch.gradients, .flags = SIM_USE_READ | SIM_USE_FREE},
        {sim_program_add_buffer(builder->program, flat), .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE},
    };
    sim_issue_kernel(
        builder, "flatten gradients",
        sim_flat_kernel(SIM_FUNCTION_COPY, flat.dtype, batch.elements, 2 * flat.size_bytes), uses,
        G_N_ELEMENTS(uses), batch.unit);
    return uses[1].buffer;
}

/* @tensors make up @batch, or are NULL if it is a range of a flat buffer. */
static void step(SimBuilder *builder, Batch batch, const GPtrArray *tensors)
{
    if (batch.elements == 0)
        return;
    Method method = choose_method(builder->runtime);
    guint narrow = batch.gradients;
    batch.gradients = widen_gradients(builder, batch);
    if (batch.gradients != narrow && builder->zero == 0 &&
        builder->runtime->habits.sharding_rules == SIM_RULES_DEEPSPEED)
        batch.gradients = flatten_gradients(builder, batch);
    if (tensors == NULL || !method.is_by_tensor) {
        step_batch(builder, method, batch, batch.gradients != narrow ? SIM_USE_FREE : 0);
        return;
    }
    for (guint i = 0; i < tensors->len; i++) {
        const SimRankTensor *tensor = tensors->pdata[i];
        batch.elements = count_owned(builder, tensor, tensor->elements);
        if (is_updated(tensor))
            step_batch(builder, method, batch, 0);
    }
    if (batch.gradients != narrow)
        sim_issue_mark(builder, batch.gradients, SIM_USE_FREE, batch.unit);
}

/* DeepSpeed's and Paddle's ZeRO hand the optimizer flat partitions. */
void sim_step_on_device(SimBuilder *builder, gint64 elements)
{
    gboolean has_tensors =
        elements == builder->elements.owned &&
        (builder->zero == 0 || builder->runtime->habits.sharding_rules == SIM_RULES_TORCH);
    step(builder, (Batch){elements, builder->buffers.gradients, SIM_NO_INDEX},
         has_tensors ? builder->tensors : NULL);
}

void sim_step_group(SimBuilder *builder, const SimParameterGroup *group, gint unit)
{
    gint64 elements = count_owned(builder, group->tensors->pdata[0], group->elements);
    step(builder, (Batch){elements, group->gradients, unit}, group->tensors);
}

/* The allocator keeps what it has reserved, so the moments have only the rest. */
double sim_find_spilled_share(const SimBuilder *builder)
{
    const SimRuntime *runtime = builder->runtime;
    if (!runtime->optimizer_paged || runtime->usable_bytes == 0 || builder->moment_bytes == 0)
        return 0;
    SimMemoryPeak peak = sim_find_memory_peak(builder->program);
    double room_bytes = runtime->usable_bytes - peak.peak_bytes -
                        runtime->habits.allocator_slack * (peak.peak_bytes - peak.resident_bytes);
    return CLAMP(1 - room_bytes / (double)builder->moment_bytes, 0, 1);
}
