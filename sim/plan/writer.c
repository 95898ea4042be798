#include "plan/writer.h"

#include <string.h>

enum { NONE = -1 };

/* An operation beside the compute stream, and the one that waits for it. */
typedef struct {
    guint waiter, stream, event;
} Awaited;

static void extend_lifetimes(const SimWriter *writer, const SimValueSet *set, gint index)
{
    for (guint i = 0; i < set->n_values; i++) {
        SimLifetime *lifetime = &writer->lifetimes[set->values[i]];
        lifetime->first_op = lifetime->first_op == NONE ? index : lifetime->first_op;
        lifetime->last_op = index;
    }
}

static void find_lifetimes(const SimWriter *writer)
{
    const SimLocalGraph *local = writer->local;
    for (guint value = 0; value < local->values->len; value++)
        writer->lifetimes[value] = (SimLifetime){.first_op = NONE, .last_op = NONE};
    for (guint i = 0; i < local->ops->len; i++) {
        writer->first_held[i] = NONE;
        extend_lifetimes(writer, &sim_local_op(local, i)->reads, (gint)i);
        extend_lifetimes(writer, &sim_local_op(local, i)->writes, (gint)i);
    }
    for (gint value = 0; value < (gint)local->values->len; value++) {
        SimLifetime *lifetime = &writer->lifetimes[value];
        gint held_until = (gint)sim_local_value(local, value)->held_until;
        if (lifetime->last_op != NONE && held_until > lifetime->last_op) {
            lifetime->last_op = held_until;
            lifetime->next_held = writer->first_held[held_until];
            writer->first_held[held_until] = value;
        }
    }
}

SimWriter *sim_writer_new(SimProgram *program, const SimLocalGraph *local)
{
    SimWriter *writer = g_new(SimWriter, 1);
    *writer = (SimWriter){
        .program = program,
        .local = local,
        .lifetimes = g_new(SimLifetime, local->values->len),
        .first_held = g_new(gint, local->ops->len),
        .positions = g_new0(guint, local->ops->len),
        .awaited = g_array_new(FALSE, FALSE, sizeof(Awaited)),
        .uses = g_array_new(FALSE, FALSE, sizeof(SimBufferUse)),
    };
    find_lifetimes(writer);
    return writer;
}

void sim_writer_free(SimWriter *writer)
{
    g_free(writer->lifetimes);
    g_free(writer->first_held);
    g_free(writer->positions);
    g_array_unref(writer->awaited);
    g_array_unref(writer->uses);
    g_free(writer);
}

void sim_writer_bind(SimWriter *writer, gint value, SimBufferUse use)
{
    writer->lifetimes[value].use = use;
    writer->lifetimes[value].is_bound = TRUE;
}

static void add_own_buffers(SimWriter *writer)
{
    for (gint index = 0; index < (gint)writer->local->values->len; index++) {
        const SimValue *value = sim_local_value(writer->local, index);
        if (writer->lifetimes[index].is_bound)
            continue;
        SimBufferScope scope = value->is_resident     ? SIM_SCOPE_RESIDENT
                               : value->outlives_pass ? SIM_SCOPE_STEP
                                                      : SIM_SCOPE_PASS;
        SimBuffer buffer = {value->name,       value->kind,  scope,
                            value->size_bytes, value->dtype, value->tier};
        sim_writer_bind(
            writer, index,
            (SimBufferUse){sim_program_add_buffer(writer->program, buffer),
                           .flags = value->is_resident ? 0 : SIM_USE_ALLOCATE | SIM_USE_FREE});
    }
}

/* Parameters may share a buffer, which is then listed once. */
static void add_use(const SimWriter *writer, guint index, gint value, guint flags, gint unit_offset)
{
    const SimLifetime *lifetime = &writer->lifetimes[value];
    SimBufferUse use = lifetime->use;
    use.unit_offset += unit_offset;
    use.flags = flags | (use.flags & ((lifetime->first_op == (gint)index ? SIM_USE_ALLOCATE : 0) |
                                      (lifetime->last_op == (gint)index ? SIM_USE_FREE : 0)));
    for (guint i = 0; i < writer->uses->len; i++) {
        if (memcmp(&g_array_index(writer->uses, SimBufferUse, i), &use, sizeof use) == 0)
            return;
    }
    if (use.flags != 0)
        g_array_append_val(writer->uses, use);
}

/* Reads come first, in the kernel's order of operands. */
static void list_uses(const SimWriter *writer, guint index, gint unit_offset)
{
    const SimLocalOp *op = sim_local_op(writer->local, index);
    g_array_set_size(writer->uses, 0);
    for (guint i = 0; i < op->reads.n_values; i++) {
        gint value = op->reads.values[i];
        guint writes = sim_value_set_has(&op->writes, value) ? SIM_USE_WRITE : 0;
        add_use(writer, index, value, SIM_USE_READ | writes, unit_offset);
    }
    for (guint i = 0; i < op->writes.n_values; i++) {
        if (!sim_value_set_has(&op->reads, op->writes.values[i]))
            add_use(writer, index, op->writes.values[i], SIM_USE_WRITE, unit_offset);
    }
    for (gint value = writer->first_held[index]; value != NONE;
         value = writer->lifetimes[value].next_held)
        add_use(writer, index, value, 0, unit_offset);
}

/* Returns one event that the operation at @index waits for, and stores markers for any others. A
 * later operation on a stream stands in for an earlier one. */
static guint take_waits(const SimWriter *writer, guint index, SimPhase phase)
{
    SimOp marker = {SIM_OP_MARKER, .name = "wait", .phase = phase};
    guint32 streams = 0;
    for (guint i = writer->awaited->len; i-- > 0;) {
        Awaited awaited = g_array_index(writer->awaited, Awaited, i);
        if (awaited.waiter != index)
            continue;
        g_array_remove_index(writer->awaited, i);
        if (streams & SIM_STREAM_BIT(awaited.stream))
            continue;
        if (streams != 0)
            sim_program_store(writer->program, &marker);
        streams |= SIM_STREAM_BIT(awaited.stream);
        marker.wait_event = awaited.event;
    }
    return marker.wait_event;
}

/* The compute stream, and that of a collective just before, whose result it may take. */
static guint32 streams_before(const SimWriter *writer, guint index)
{
    const SimLocalOp *op = sim_local_op(writer->local, index);
    guint32 streams = SIM_STREAM_BIT(SIM_STREAM_COMPUTE);
    for (guint i = index; i-- > 0 && sim_local_op(writer->local, i)->kind == SIM_OP_COLLECTIVE;) {
        if (sim_local_op_feeds(sim_local_op(writer->local, i), op))
            streams |=
                SIM_STREAM_BIT(sim_program_op(writer->program, writer->positions[i])->stream);
    }
    return streams;
}

static guint choose_stream(const SimWriter *writer, const SimLocalOp *op)
{
    if (op->kind == SIM_OP_COLLECTIVE || op->kind == SIM_OP_TRANSFER)
        return sim_program_slot(writer->program, op->slot)->stream;
    const char *name =
        op->kind == SIM_OP_OFFLOAD ? sim_host_resource_names[op->resource] : op->stream;
    return name != NULL ? sim_program_add_stream(writer->program, name) : SIM_STREAM_COMPUTE;
}

static guint store_op(const SimWriter *writer, guint index, gint unit_offset)
{
    const SimLocalOp *source = sim_local_op(writer->local, index);
    SimMessage message = {source->slot, source->message_bytes};
    gboolean is_uneven =
        source->collective == SIM_ALL_TO_ALL && source->own_bytes < source->message_bytes;
    list_uses(writer, index, unit_offset);
    SimOp op = {
        .kind = source->kind,
        .stream = choose_stream(writer, source),
        .n_messages = source->kind == SIM_OP_COLLECTIVE || source->kind == SIM_OP_TRANSFER,
        .n_uses = writer->uses->len,
        .messages = &message,
        .uses = (SimBufferUse *)writer->uses->data,
        .name = source->name,
        .phase = source->phase,
        .collective = source->collective,
        .own_bytes = is_uneven ? source->own_bytes : 0,
        .resource = source->resource,
        .kernel = source->kernel,
        .host_s = source->host_s,
        .extra_launches = source->extra_launches,
    };
    if (op.kind != SIM_OP_COLLECTIVE && op.kind != SIM_OP_OFFLOAD)
        op.wait_event = take_waits(writer, index, source->phase);
    else if (!source->is_ready)
        op.wait_streams = streams_before(writer, index) & ~SIM_STREAM_BIT(op.stream);
    if (source->waiter != 0) {
        op.signal_event = sim_program_add_event(writer->program);
        g_array_append_vals(writer->awaited, &(Awaited){source->waiter, op.stream, op.signal_event},
                            1);
    }
    return sim_program_store(writer->program, &op);
}

guint sim_writer_store(SimWriter *writer, guint end, SimPhase phase, gint unit_offset)
{
    if (writer->n_stored == 0)
        add_own_buffers(writer);
    for (; writer->n_stored < end; writer->n_stored++)
        writer->positions[writer->n_stored] = store_op(writer, writer->n_stored, unit_offset);
    SimOp marker = {SIM_OP_MARKER, .name = "wait", .phase = phase,
                    .wait_event = take_waits(writer, end, phase)};
    if (marker.wait_event != SIM_NO_EVENT)
        sim_program_store(writer->program, &marker);
    return writer->program->ops->len;
}
