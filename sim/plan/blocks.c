#include "plan/blocks.h"

#include <string.h>

#include "plan/homes.h"
#include "plan/overlap.h"
#include "plan/recompute.h"

/* A value lives from the first operation that writes it to the last that touches it. */
typedef struct {
    SimBufferUse use;
    gint first_op, last_op; /* -1 if it is allocated, or freed, outside the block */
} Lifetime;

/* A collective, and the operation or the end of the pass that waits for it. */
typedef struct {
    guint waiter, stream, event;
} Awaited;

typedef struct {
    SimBuilder *builder;
    const SimLocalGraph *local;
    Lifetime *lifetimes; /* by value */
    guint *stored_as;    /* by operation */
    GArray *awaited;     /* Awaited */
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

    for (guint i = 0; i < block->parameters->len; i++) {
        const SimBlockParameter *parameter =
            &g_array_index(block->parameters, SimBlockParameter, i);
        storing->lifetimes[sim_weight_value(i)] =
            (Lifetime){{.buffer = parameter->weights}, -1, -1};
        Lifetime *gradient = &storing->lifetimes[sim_gradient_value(i)];
        *gradient = parameter->own_gradient != 0
                        ? (Lifetime){{.buffer = parameter->own_gradient}, gradient->first_op, -1}
                        : (Lifetime){{.buffer = parameter->gradients}, -1, -1};
    }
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

static gboolean is_listed(const SimBufferUse *uses, guint n_uses, const SimBufferUse *use)
{
    for (guint i = 0; i < n_uses; i++) {
        if (memcmp(&uses[i], use, sizeof *use) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Reads come first, in the kernel's order of operands. Parameters may share a buffer. */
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
        uses[n_uses].flags = (is_read ? SIM_USE_READ : 0) |
                             (sim_value_set_has(&op->writes, value) ? SIM_USE_WRITE : 0) |
                             (lifetime->first_op == (gint)index ? SIM_USE_ALLOCATE : 0) |
                             (lifetime->last_op == (gint)index ? SIM_USE_FREE : 0);
        n_uses += !is_listed(uses, n_uses, &uses[n_uses]);
    }
    return n_uses;
}

/* Returns one event that the operation at @index waits for, and stores markers for any others. A
 * later collective on a stream stands in for an earlier one. */
static guint take_waits(const Storing *storing, guint index, SimPhase phase)
{
    SimOp marker = {SIM_OP_MARKER, .name = "wait", .phase = phase};
    guint32 streams = 0;
    for (guint i = storing->awaited->len; i-- > 0;) {
        Awaited awaited = g_array_index(storing->awaited, Awaited, i);
        if (awaited.waiter != index)
            continue;
        g_array_remove_index(storing->awaited, i);
        if (streams & SIM_STREAM_BIT(awaited.stream))
            continue;
        if (streams != 0)
            sim_program_store(storing->builder->program, &marker);
        streams |= SIM_STREAM_BIT(awaited.stream);
        marker.wait_event = awaited.event;
    }
    return marker.wait_event;
}

/* The compute stream, and that of the collective just before, whose result it may take. */
static guint32 streams_before(const Storing *storing, guint index, guint own_stream)
{
    guint32 streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE);
    const SimLocalOp *op = sim_local_op(storing->local, index);
    for (guint i = index; i-- > 0 && sim_local_op(storing->local, i)->axes != 0;) {
        if (sim_local_op_feeds(sim_local_op(storing->local, i), op))
            streams |= SIM_STREAM_BIT(
                sim_program_op(storing->builder->program, storing->stored_as[i])->stream);
    }
    return streams & ~SIM_STREAM_BIT(own_stream);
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
        op.wait_event = take_waits(storing, index, source->phase);
        return sim_program_store(builder->program, &op);
    }
    SimMessage message = {
        sim_builder_slot(builder, (SimPeers){SIM_PEERS_AXES, .axes = source->axes}),
        source->message_bytes};
    op.kind = SIM_OP_COLLECTIVE;
    op.collective = source->collective;
    op.messages = &message;
    op.n_messages = 1;
    op.stream = sim_program_slot(builder->program, message.slot)->stream;
    op.wait_streams = streams_before(storing, index, op.stream);
    op.signal_event = sim_program_add_event(builder->program);
    Awaited awaited = {sim_overlap_find_waiter(storing->local, index), op.stream, op.signal_event};
    g_array_append_val(storing->awaited, awaited);
    return sim_program_store(builder->program, &op);
}

/* Stores the operations of the pass that @phase ends, from *@index on. What no kernel of a pass has
 * waited for, the pass waits for at its end. Returns the end of the store. */
static guint store_pass(const Storing *storing, guint *index, SimPhase phase)
{
    for (;
         *index < storing->local->ops->len && sim_local_op(storing->local, *index)->phase <= phase;
         ++*index)
        storing->stored_as[*index] = store_op(storing, *index);
    SimOp marker = {SIM_OP_MARKER, .name = "wait", .phase = phase,
                    .wait_event = take_waits(storing, *index, phase)};
    if (marker.wait_event != SIM_NO_EVENT)
        sim_program_store(storing->builder->program, &marker);
    return storing->builder->program->ops->len;
}

static void locate_parameters(const Storing *storing, SimBlock *block)
{
    for (guint index = 0; index < storing->local->ops->len; index++) {
        const SimLocalOp *op = sim_local_op(storing->local, index);
        guint position = storing->stored_as[index];
        for (guint i = 0; i < block->parameters->len; i++) {
            SimBlockParameter *parameter = &g_array_index(block->parameters, SimBlockParameter, i);
            gboolean gives_gradient = sim_value_set_has(&op->writes, sim_gradient_value(i));
            if (!gives_gradient && !sim_value_set_has(&op->reads, sim_weight_value(i)))
                continue;
            SimRange *uses = &parameter->uses[MIN(op->phase, SIM_PHASE_BACKWARD)];
            *uses = (SimRange){uses->end > 0 ? uses->first : position, position + 1};
            parameter->gradient_op = gives_gradient ? position : parameter->gradient_op;
        }
    }
}

/* Only what the backward pass reads is worth a trip to the host. */
static void list_offloaded(const Storing *storing, SimBlock *block)
{
    SimProgram *program = storing->builder->program;
    for (guint value = 0; value < storing->local->values->len; value++) {
        const Lifetime *lifetime = &storing->lifetimes[value];
        if (!sim_local_value(storing->local, (gint)value)->is_offloaded || lifetime->last_op < 0 ||
            sim_local_op(storing->local, (guint)lifetime->last_op)->phase == SIM_PHASE_FORWARD)
            continue;
        SimBuffer twin = *sim_program_buffer(program, lifetime->use.buffer);
        twin.tier = SIM_TIER_HOST;
        SimOffloaded offloaded = {lifetime->use.buffer, sim_program_add_buffer(program, twin)};
        g_array_append_val(block->offloaded, offloaded);
    }
}

static void store_block(SimBuilder *builder, SimBlock *block, guint unit)
{
    const SimJob *job = builder->job;
    g_autoptr(SimLocalGraph) local = sim_local_graph_new(job->workload, &job->layout, block->graph);
    sim_lower_passes(local, block->recompute, job->pipeline->schedule->splits_backward);
    sim_overlap_prefetch_weights(local);
    sim_overlap_split_matmuls(local);
    sim_house_parameters(builder, block, local, unit);

    g_autofree Lifetime *lifetimes = g_new0(Lifetime, local->values->len);
    g_autofree guint *stored_as = g_new0(guint, local->ops->len);
    g_autoptr(GArray) awaited = g_array_new(FALSE, FALSE, sizeof(Awaited));
    Storing storing = {builder, local, lifetimes, stored_as, awaited};
    find_lifetimes(&storing, block);

    guint index = 0;
    block->first_op = builder->program->ops->len;
    block->first_backward_op = store_pass(&storing, &index, SIM_PHASE_FORWARD);
    block->first_deferred_op = store_pass(&storing, &index, SIM_PHASE_BACKWARD);
    block->end_op = store_pass(&storing, &index, SIM_PHASE_WEIGHT_GRADIENT);
    locate_parameters(&storing, block);
    list_offloaded(&storing, block);
}

static SimBlock *find_or_store_block(SimBuilder *builder, guint unit, guint first_unit)
{
    const GPtrArray *units = builder->job->model->units;
    SimRecomputeMode recompute = sim_recompute_mode_of_unit(
        &builder->job->workload->runtime.recompute, unit, first_unit, units->len);
    for (guint i = 0; i < builder->blocks->len; i++) {
        SimBlock *block = builder->blocks->pdata[i];
        if (block->graph == units->pdata[unit] && block->recompute == recompute)
            return block;
    }
    SimBlock *block = g_new0(SimBlock, 1);
    block->graph = units->pdata[unit];
    block->recompute = recompute;
    block->parameters = g_array_new(FALSE, FALSE, sizeof(SimBlockParameter));
    block->offloaded = g_array_new(FALSE, FALSE, sizeof(SimOffloaded));
    store_block(builder, block, unit);
    g_ptr_array_add(builder->blocks, block);
    return block;
}

void sim_build_blocks(SimBuilder *builder)
{
    SimBuffer boundary = {"layer input", SIM_MEMORY_ACTIVATIONS, SIM_SCOPE_PASS,
                          .dtype = sim_storage_dtype(&builder->job->workload->runtime)};
    builder->buffers.activation = sim_program_add_buffer(builder->program, boundary);
    boundary.name = "layer input.grad";
    builder->buffers.activation_gradient = sim_program_add_buffer(builder->program, boundary);

    for (guint chunk = 0; chunk < builder->job->pipeline->shape.n_chunks; chunk++) {
        SimRange units = sim_builder_units(builder, chunk);
        for (guint unit = units.first; unit < units.end; unit++)
            builder->units[unit].block = find_or_store_block(builder, unit, units.first);
    }
}

void sim_block_free(SimBlock *block)
{
    g_array_unref(block->parameters);
    g_array_unref(block->offloaded);
    g_free(block);
}
