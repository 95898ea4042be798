#include "plan/blocks.h"

#include "plan/overlap.h"
#include "plan/recompute.h"

/* A value lives from the first operation that writes it to the last that touches it. */
typedef struct {
    SimBufferUse use;
    gint first_op, last_op; /* -1 if it is allocated, or freed, outside the block */
} Lifetime;

typedef struct {
    SimBuilder *builder;
    const SimLocalGraph *local;
    Lifetime *lifetimes; /* by value */
    guint *wait_events;  /* by operation, and one more for the end */
} Storing;

static void extend_lifetimes(const Storing *storing, const SimValueSet *set, gint index)
{
    for (guint i = 0; i < set->n_values; i++) {
        Lifetime *lifetime = &storing->lifetimes[set->values[i]];
        lifetime->first_op = lifetime->first_op < 0 ? index : lifetime->first_op;
        lifetime->last_op = index;
    }
}

/* A unit's input is the previous unit's output: the producer allocates it and the consumer frees
 * it. */
static void bind_boundary(const Storing *storing, gint tensor, guint buffer, gint unit_offset,
                          gboolean is_produced)
{
    if (tensor == SIM_NO_TENSOR)
        return;
    gint value = storing->local->value_of_tensor[tensor];
    Lifetime *lifetime = &storing->lifetimes[value];
    lifetime->use = (SimBufferUse){buffer, .unit_offset = unit_offset};
    *(is_produced ? &lifetime->last_op : &lifetime->first_op) = -1;
    sim_program_buffer(storing->builder->program, buffer)->size_bytes =
        sim_local_value(storing->local, value)->size_bytes;
}

static void find_lifetimes(const Storing *storing, const SimBlock *block)
{
    const SimLocalGraph *local = storing->local;
    SimBuilder *builder = storing->builder;
    const guint unbound = G_MAXUINT;
    for (guint value = 0; value < local->values->len; value++)
        storing->lifetimes[value] = (Lifetime){{.buffer = unbound}, -1, -1};
    for (guint i = 0; i < local->ops->len; i++) {
        extend_lifetimes(storing, &sim_local_op(local, i)->reads, (gint)i);
        extend_lifetimes(storing, &sim_local_op(local, i)->writes, (gint)i);
    }

    storing->lifetimes[SIM_VALUE_WEIGHTS] = (Lifetime){{.buffer = block->weights}, -1, -1};
    storing->lifetimes[SIM_VALUE_GRADIENTS] = (Lifetime){{.buffer = block->gradients}, -1, -1};
    const SimGraph *graph = block->graph;
    bind_boundary(storing, graph->input, builder->buffers.activation, 0, FALSE);
    bind_boundary(storing, graph->output, builder->buffers.activation, 1, TRUE);
    bind_boundary(storing, graph->output_gradient, builder->buffers.activation_gradient, 1, FALSE);
    bind_boundary(storing, graph->input_gradient, builder->buffers.activation_gradient, 0, TRUE);

    for (guint i = 0; i < local->values->len; i++) {
        const SimValue *value = sim_local_value(local, (gint)i);
        if (storing->lifetimes[i].use.buffer == unbound)
            storing->lifetimes[i].use.buffer = sim_program_add_buffer(
                builder->program, (SimBuffer){value->name, value->kind, SIM_SCOPE_PASS,
                                              value->size_bytes, .dtype = value->dtype});
    }
}

/* Reads come first, in the kernel's order of operands. */
static guint list_uses(const Storing *storing, guint index, SimBufferUse *uses)
{
    const SimLocalOp *op = sim_local_op(storing->local, index);
    guint n_uses = 0;
    for (guint i = 0; i < op->reads.n_values + op->writes.n_values; i++) {
        gboolean is_read = i < op->reads.n_values;
        gint value = is_read ? op->reads.values[i] : op->writes.values[i - op->reads.n_values];
        if (!is_read && sim_value_set_has(&op->reads, value))
            continue;
        const Lifetime *lifetime = &storing->lifetimes[value];
        uses[n_uses] = lifetime->use;
        uses[n_uses++].flags = (is_read ? SIM_USE_READ : 0) |
                               (sim_value_set_has(&op->writes, value) ? SIM_USE_WRITE : 0) |
                               (lifetime->first_op == (gint)index ? SIM_USE_ALLOCATE : 0) |
                               (lifetime->last_op == (gint)index ? SIM_USE_FREE : 0);
    }
    return n_uses;
}

static guint store_op(const Storing *storing, guint index)
{
    SimBuilder *builder = storing->builder;
    const SimLocalOp *source = sim_local_op(storing->local, index);
    SimBufferUse uses[2 * SIM_MAX_LOCAL_OPERANDS];
    SimOp op = {.name = source->name,
                .phase = source->phase,
                .uses = uses,
                .n_uses = list_uses(storing, index, uses)};
    if (source->axes == 0) {
        op.kind = SIM_OP_KERNEL;
        op.kernel = source->kernel;
        op.wait_event = storing->wait_events[index];
        return sim_program_store(builder->program, &op);
    }
    SimMessage message = {sim_builder_slot(builder, (SimPeers){SIM_PEERS_AXES, source->axes}),
                          source->message_bytes};
    op.kind = SIM_OP_COLLECTIVE;
    op.collective = source->collective;
    op.messages = &message;
    op.n_messages = 1;
    op.stream = sim_program_slot(builder->program, message.slot)->stream;
    op.wait_streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE);
    op.signal_event = sim_program_add_event(builder->program);
    /* A later collective on the stream stands in for an earlier one with the same waiter. */
    storing->wait_events[sim_overlap_find_waiter(storing->local, index)] = op.signal_event;
    return sim_program_store(builder->program, &op);
}

/* What no kernel of a pass has waited for, the pass waits for at its end. */
static void close_pass(const Storing *storing, guint index, SimPhase phase)
{
    SimOp marker = {SIM_OP_MARKER, .name = "wait", .phase = phase,
                    .wait_event = storing->wait_events[index]};
    if (marker.wait_event != SIM_NO_EVENT)
        sim_program_store(storing->builder->program, &marker);
    storing->wait_events[index] = SIM_NO_EVENT;
}

static void store_block(SimBuilder *builder, SimBlock *block)
{
    const SimJob *job = builder->job;
    g_autoptr(SimLocalGraph) local =
        sim_lower_with_recompute(job->workload, &job->layout, block->graph, block->recompute);
    sim_overlap_split_matmuls(local);
    g_autofree Lifetime *lifetimes = g_new0(Lifetime, local->values->len);
    g_autofree guint *wait_events = g_new0(guint, local->ops->len + 1);
    g_autofree guint *stored_as = g_new0(guint, local->ops->len);
    Storing storing = {builder, local, lifetimes, wait_events};
    find_lifetimes(&storing, block);

    guint index = 0;
    block->first_op = builder->program->ops->len;
    for (; index < local->ops->len && sim_local_op(local, index)->phase == SIM_PHASE_FORWARD;
         index++)
        store_op(&storing, index);
    close_pass(&storing, index, SIM_PHASE_FORWARD);
    block->first_backward_op = builder->program->ops->len;
    for (; index < local->ops->len; index++)
        stored_as[index] = store_op(&storing, index);
    close_pass(&storing, index, SIM_PHASE_BACKWARD);
    block->end_op = builder->program->ops->len;

    block->parameters = g_array_ref(local->parameters);
    for (guint i = 0; i < block->parameters->len; i++) {
        SimLocalParameter *parameter = &g_array_index(block->parameters, SimLocalParameter, i);
        parameter->last_op = stored_as[parameter->last_op];
    }
}

/* Sharded states are whole only in a buffer of the unit's own, which its group sizes later. */
static void choose_state_buffers(SimBuilder *builder, SimBlock *block, guint unit)
{
    const SimJob *job = builder->job;
    gboolean has_root = job->pipeline->shape.n_ranks == 1;
    if (has_root && unit + 1 == job->model->units->len) {
        block->weights = builder->block_of_unit[0]->weights;
        block->gradients = builder->block_of_unit[0]->gradients;
        return;
    }
    gint64 zero = job->zero;
    SimBufferScope scope = has_root && unit == 0 ? SIM_SCOPE_STEP : SIM_SCOPE_UNIT;
    gboolean is_brief = job->workload->fsdp.gradient_sync == SIM_SYNC_EVERY;
    SimBuffer weights = {"gathered weights", SIM_MEMORY_COMMUNICATION, scope,
                         .dtype = block->graph->dtype};
    SimBuffer gradients = {"unreduced gradients",
                           is_brief ? SIM_MEMORY_COMMUNICATION : SIM_MEMORY_GRADIENTS, scope,
                           .dtype = job->workload->grad_dtype};
    block->weights =
        zero < 3 ? builder->buffers.weights : sim_program_add_buffer(builder->program, weights);
    block->gradients =
        zero < 2 ? builder->buffers.gradients : sim_program_add_buffer(builder->program, gradients);
}

static SimBlock *find_or_store_block(SimBuilder *builder, guint unit)
{
    const GPtrArray *units = builder->job->model->units;
    SimRecomputeMode recompute =
        sim_recompute_mode_of_unit(&builder->job->workload->recompute, unit, units->len);
    for (guint i = 0; i < builder->blocks->len; i++) {
        SimBlock *block = builder->blocks->pdata[i];
        if (block->graph == units->pdata[unit] && block->recompute == recompute)
            return block;
    }
    SimBlock *block = g_new0(SimBlock, 1);
    block->graph = units->pdata[unit];
    block->recompute = recompute;
    choose_state_buffers(builder, block, unit);
    store_block(builder, block);
    g_ptr_array_add(builder->blocks, block);
    return block;
}

void sim_build_blocks(SimBuilder *builder)
{
    SimBuffer boundary = {"layer input", SIM_MEMORY_ACTIVATIONS, SIM_SCOPE_PASS,
                          .dtype = sim_workload_storage_dtype(builder->job->workload)};
    builder->buffers.activation = sim_program_add_buffer(builder->program, boundary);
    boundary.name = "layer input.grad";
    builder->buffers.activation_gradient = sim_program_add_buffer(builder->program, boundary);

    for (guint chunk = 0; chunk < builder->job->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++)
            builder->block_of_unit[unit] = find_or_store_block(builder, unit);
    }
}

void sim_block_free(SimBlock *block)
{
    g_array_unref(block->parameters);
    g_free(block);
}
