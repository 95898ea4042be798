#include "plan/update.h"

#include "core/integers.h"
#include "core/job/precision.h"
#include "plan/host_update.h"
#include "plan/issue.h"
#include "plan/muon.h"
#include "plan/optimizer.h"
#include "plan/quantized_weights.h"
#include "plan/zero/states.h"

static void sum_over(SimBuilder *builder, const char *name, SimPeers peers, guint buffer,
                     gint64 size_bytes)
{
    SimChain chain = {name, .unit = SIM_NO_INDEX};
    sim_chain_collective(builder, &chain, SIM_ALL_REDUCE, peers, size_bytes,
                         (SimBufferUse){.buffer = buffer});
    sim_issue_wait(builder, SIM_NO_EVENT, chain.streams);
}

/* Norms under sequence parallelism have seen part of the tokens, a tied table one of its two uses,
 * and a mirrored stage half of the micro-batches. */
static void sum_shared_gradients(SimBuilder *builder)
{
    gint64 n_partial = 0;
    gint64 n_tied = 0;
    for (guint i = 0; i < builder->tensors->len; i++) {
        const SimRankTensor *tensor = builder->tensors->pdata[i];
        n_partial += tensor->parameter->local.partial & builder->layout->tp ? tensor->elements : 0;
        n_tied += tensor->whole->is_tied && tensor->original == tensor && !sim_is_frozen(tensor)
                      ? tensor->elements
                      : 0;
    }
    guint gradients = builder->buffers.gradients;
    gint64 element_bytes = sim_dtype_bytes(sim_builder_dtype(builder, gradients));
    gint64 n_parts =
        builder->zero >= 2 ? sim_builder_size(builder, builder->layout->grids->shard) : 1;
    sum_over(builder, "norm gradients", (SimPeers){.axes = builder->layout->tp}, gradients,
             MIN(sim_divide_up(n_partial, n_parts) * element_bytes,
                 sim_builder_bytes(builder, gradients)));

    SimPeers mirror = {builder->layout->pp, .rule = SIM_PEERS_MIRROR};
    if (builder->pipeline->schedule->placement == SIM_STAGES_LOOPED)
        sum_over(builder, "tied gradients", mirror, gradients,
                 sim_divide_up(n_tied, n_parts) * element_bytes);
    else if (builder->pipeline->schedule->placement == SIM_STAGES_MIRRORED)
        sum_over(builder, "mirrored gradients", mirror, gradients,
                 builder->elements.owned * element_bytes);
}

/* One number, summed along each axis that splits the gradients. The host reads it, to clip or skip.
 * Gradients that have gone to the host were measured on their way. */
static void find_gradient_norm(SimBuilder *builder)
{
    const SimLayout *layout = builder->layout;
    SimBuffer scalar = {"gradient norm", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_STEP,
                        sim_dtype_bytes(SIM_FP32), .dtype = SIM_FP32};
    guint norm = sim_program_add_buffer(builder->program, scalar);
    SimBufferUse uses[] = {{builder->buffers.gradients, .flags = SIM_USE_READ},
                           {norm, .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE}};
    SimDtype dtype = sim_builder_dtype(builder, uses[0].buffer);
    gint64 elements = CLAMP(sim_builder_bytes(builder, uses[0].buffer) / sim_dtype_bytes(dtype), 1,
                            builder->elements.owned);
    sim_issue_kernel(builder, scalar.name,
                     sim_flat_kernel(SIM_FUNCTION_SQUARE_SUM, dtype, elements,
                                     elements * sim_dtype_bytes(dtype)),
                     uses, 2, SIM_NO_INDEX);

    const SimPeers groups[] = {
        {.axes = layout->tp}, {layout->grids->shard, .grid = layout->grids}, {.axes = layout->pp}};
    for (gsize i = 0; i < G_N_ELEMENTS(groups); i++)
        sum_over(builder, scalar.name, groups[i], norm, scalar.size_bytes);
    SimBufferUse read = {norm, .flags = SIM_USE_READ | SIM_USE_FREE};
    sim_issue(builder,
              (SimOp){SIM_OP_HOST_WAIT, .name = "read gradient norm", .uses = &read, .n_uses = 1},
              SIM_NO_INDEX);
}

static void update_on_device(SimBuilder *builder, gint64 elements)
{
    sim_step_on_device(builder, elements);
    if (builder->runtime->offload_param.device != SIM_TIER_DEVICE)
        sim_chain_copy(builder, &(SimChain){"weights", .unit = SIM_NO_INDEX},
                       (SimBufferUse){.buffer = builder->buffers.optimizer},
                       (SimBufferUse){.buffer = builder->buffers.host_weights},
                       elements *
                           sim_dtype_bytes(sim_builder_dtype(builder, builder->buffers.weights)));
}

static void run_optimizer(SimBuilder *builder)
{
    SimChain host = {"optimizer", .unit = SIM_NO_INDEX};
    for (guint i = 0; i < builder->sub_groups->len; i++) {
        gint64 elements = g_array_index(builder->sub_groups, gint64, i);
        gint64 n_offloaded = sim_offloaded_elements(builder, elements);
        if (n_offloaded > 0)
            sim_update_on_host(builder, &host, n_offloaded);
        if (n_offloaded < elements)
            update_on_device(builder, elements - n_offloaded);
    }
    sim_issue_wait(builder, SIM_NO_EVENT, host.streams);
}

static void clear_gradients(SimBuilder *builder)
{
    SimDtype dtype = sim_builder_dtype(builder, builder->buffers.gradients);
    gint64 size_bytes = sim_builder_bytes(builder, builder->buffers.gradients);
    SimBufferUse cleared = {builder->buffers.gradients, .flags = SIM_USE_WRITE};
    sim_issue_kernel(
        builder, "clear gradients",
        sim_flat_kernel(SIM_FUNCTION_CLEAR, dtype, size_bytes / sim_dtype_bytes(dtype), size_bytes),
        &cleared, 1, SIM_NO_INDEX);
}

static void prepare_next_step(SimBuilder *builder)
{
    if (builder->drops_shards)
        sim_issue_mark(builder, builder->buffers.gradients, SIM_USE_FREE, SIM_NO_INDEX);
    else
        clear_gradients(builder);
    sim_cast_weights(builder);
}

/* What a unit does once a step for weights that it updates by itself. */
static void update_units(const SimBuilder *builder)
{
    for (guint unit = 0; unit < builder->n_units; unit++) {
        const SimStoredUnit *stored = builder->units[unit].stored;
        if (stored != NULL && stored->end_update_op > stored->end_op)
            sim_program_call(
                builder->program,
                (SimCall){stored->end_op, stored->end_update_op - stored->end_op, 0, (gint)unit});
    }
}

/* The update takes FSDP's gradient shards, or autograd's tensors, as one buffer of the same size.
 */
static void join_shards(SimBuilder *builder)
{
    for (guint i = 0; i < builder->groups->len; i++) {
        const SimParameterGroup *group = builder->groups->pdata[i];
        if (group->shard != 0)
            sim_issue_mark(builder, group->shard, SIM_USE_FREE, SIM_NO_INDEX);
    }
    sim_issue_mark(builder, builder->buffers.gradients, SIM_USE_ALLOCATE, SIM_NO_INDEX);
}

void sim_plan_update(SimBuilder *builder)
{
    sim_issue_wait(builder, SIM_NO_EVENT, SIM_ALL_STREAMS & ~builder->loader_streams);
    if (builder->drops_shards)
        join_shards(builder);
    sum_shared_gradients(builder);
    update_units(builder);
    if (builder->runtime->habits.clips_gradients)
        find_gradient_norm(builder);
    sim_orthogonalise_updates(builder);
    if (!builder->steps_in_backward)
        run_optimizer(builder);
    prepare_next_step(builder);
}
