#include "plan/update.h"

#include "core/units.h"

static gint64 buffer_bytes(const SimBuilder *builder, guint buffer)
{
    return sim_program_buffer(builder->program, buffer)->size_bytes;
}

static SimDtype buffer_dtype(const SimBuilder *builder, guint buffer)
{
    return sim_program_buffer(builder->program, buffer)->dtype;
}

static void issue_kernel(SimBuilder *builder, const char *name, SimKernel kernel,
                         const SimBufferUse *uses, guint n_uses)
{
    sim_builder_issue(
        builder,
        (SimOp){SIM_OP_KERNEL, .name = name, .kernel = kernel, .uses = uses, .n_uses = n_uses},
        SIM_NO_INDEX);
}

static SimKernel flat(SimFunction function, SimDtype dtype, gint64 elements, gint64 traffic_bytes)
{
    return (SimKernel){function, dtype, .traffic_bytes = traffic_bytes, .block = {1, elements, 0}};
}

static void sum_over(SimBuilder *builder, SimFlatMove move, SimAxes axes)
{
    if (move.size_bytes == 0)
        return;
    move.from.partial = axes;
    move.unit = SIM_NO_INDEX;
    sim_builder_wait(builder, SIM_NO_EVENT, sim_builder_move(builder, &move));
}

/* Norms under sequence parallelism have seen part of the tokens, and a tied table one of its two
 * uses. */
static void sum_shared_gradients(SimBuilder *builder)
{
    const SimJob *job = builder->job;
    gint64 n_parts = job->zero >= 2 ? sim_mesh_size(&job->layout.mesh, job->layout.shard) : 1;
    gint64 element_bytes = sim_dtype_bytes(buffer_dtype(builder, builder->buffers.gradients));
    SimFlatMove move = {.name = "norm gradients", .use = {.buffer = builder->buffers.gradients}};

    move.size_bytes = sim_divide_up(builder->n_tp_summed_elements, n_parts) * element_bytes;
    sum_over(builder, move, job->layout.tp);
    move.name = "tied gradients";
    move.between_ends = TRUE;
    move.size_bytes = sim_divide_up(builder->n_tied_elements, n_parts) * element_bytes;
    sum_over(builder, move, job->layout.pp);
}

/* One number, summed along each axis that splits the gradients. The host reads it, to clip or skip.
 */
static void find_gradient_norm(SimBuilder *builder, guint gradients, gint64 elements)
{
    const SimLayout *layout = &builder->job->layout;
    SimBuffer scalar = {"gradient norm", SIM_MEMORY_COMMUNICATION, SIM_SCOPE_STEP,
                        sim_dtype_bytes(SIM_FP32), .dtype = SIM_FP32};
    guint norm = sim_program_add_buffer(builder->program, scalar);
    SimBufferUse uses[] = {{gradients, .flags = SIM_USE_READ},
                           {norm, .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE}};
    issue_kernel(builder, scalar.name,
                 flat(SIM_FUNCTION_SQUARE_SUM, SIM_FP32, elements, elements * scalar.size_bytes),
                 uses, 2);

    SimFlatMove move = {
        .name = scalar.name, .size_bytes = scalar.size_bytes, .use = {.buffer = norm}};
    sum_over(builder, move, layout->tp);
    sum_over(builder, move, layout->shard);
    sum_over(builder, move, layout->pp);
    SimBufferUse read = {norm, .flags = SIM_USE_READ | SIM_USE_FREE};
    sim_builder_issue(
        builder,
        (SimOp){SIM_OP_HOST_WAIT, .name = "read gradient norm", .uses = &read, .n_uses = 1},
        SIM_NO_INDEX);
}

/* The optimizer works in fp32, so 16-bit gradients have a wide copy while it runs. */
static guint widen_gradients(SimBuilder *builder, gint64 elements)
{
    SimDtype dtype = buffer_dtype(builder, builder->buffers.gradients);
    if (dtype == SIM_FP32)
        return builder->buffers.gradients;
    SimBuffer wide = {"fp32 gradients", SIM_MEMORY_GRADIENTS, SIM_SCOPE_STEP,
                      elements * sim_dtype_bytes(SIM_FP32), .dtype = SIM_FP32};
    SimBufferUse uses[] = {
        {builder->buffers.gradients, .flags = SIM_USE_READ},
        {sim_program_add_buffer(builder->program, wide), .flags = SIM_USE_WRITE | SIM_USE_ALLOCATE},
    };
    issue_kernel(builder, "widen gradients",
                 flat(SIM_FUNCTION_COPY, dtype, elements,
                      elements * sim_dtype_bytes(dtype) + wide.size_bytes),
                 uses, 2);
    return uses[1].buffer;
}

static void run_optimizer(SimBuilder *builder, guint gradients, gint64 elements)
{
    SimBufferUse uses[] = {
        {gradients,
         .flags = SIM_USE_READ | (gradients != builder->buffers.gradients ? SIM_USE_FREE : 0)},
        {builder->buffers.optimizer, .flags = SIM_USE_READ | SIM_USE_WRITE},
        {builder->buffers.weights, .flags = SIM_USE_READ | SIM_USE_WRITE},
    };
    const SimJob *job = builder->job;
    gint64 weight_bytes = buffer_bytes(builder, builder->buffers.weights);
    weight_bytes /= job->zero < 3 ? sim_mesh_size(&job->layout.mesh, job->layout.shard) : 1;
    gint64 state_bytes = buffer_bytes(builder, builder->buffers.optimizer) + weight_bytes;
    SimKernel kernel = flat(SIM_FUNCTION_OPTIMIZER, buffer_dtype(builder, builder->buffers.weights),
                            elements, elements * sim_dtype_bytes(SIM_FP32) + 2 * state_bytes);
    kernel.block.depth = sim_workload_moments(job->workload);
    issue_kernel(builder, "optimizer", kernel, uses, G_N_ELEMENTS(uses));
}

static void prepare_next_step(SimBuilder *builder)
{
    SimDtype dtype = buffer_dtype(builder, builder->buffers.gradients);
    gint64 size_bytes = buffer_bytes(builder, builder->buffers.gradients);
    SimBufferUse cleared = {builder->buffers.gradients, .flags = SIM_USE_WRITE};
    issue_kernel(builder, "clear gradients",
                 flat(SIM_FUNCTION_CLEAR, dtype, size_bytes / sim_dtype_bytes(dtype), size_bytes),
                 &cleared, 1);

    if (builder->job->workload->precision != SIM_FP8)
        return;
    SimBufferUse uses[] = {{builder->buffers.weights, .flags = SIM_USE_READ},
                           {builder->buffers.fp8_weights, .flags = SIM_USE_WRITE}};
    gint64 elements = buffer_bytes(builder, builder->buffers.fp8_weights);
    issue_kernel(builder, "cast weights",
                 flat(SIM_FUNCTION_COPY, buffer_dtype(builder, uses[0].buffer), elements,
                      elements + buffer_bytes(builder, uses[0].buffer)),
                 uses, 2);
}

void sim_plan_update(SimBuilder *builder)
{
    const SimLayout *layout = &builder->job->layout;
    gint64 elements = builder->n_elements / sim_mesh_size(&layout->mesh, layout->shard);

    sim_builder_wait(builder, SIM_NO_EVENT, SIM_ALL_STREAMS);
    sum_shared_gradients(builder);
    guint gradients = widen_gradients(builder, elements);
    find_gradient_norm(builder, gradients, elements);
    run_optimizer(builder, gradients, elements);
    prepare_next_step(builder);
}
