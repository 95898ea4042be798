#include "plan/turns.h"

#define AXIS "device map"

typedef struct {
    gint gpu;
    SimCall call;
} Written;

static SimProgram *program_of(const SimTurns *turns, gint gpu)
{
    return turns->schedule->programs->pdata[gpu];
}

SimTurns *sim_turns_new(SimSchedule *schedule)
{
    SimTurns *turns = g_new0(SimTurns, 1);
    turns->schedule = schedule;
    turns->units = g_hash_table_new(g_str_hash, g_str_equal);
    turns->calls = g_array_new(FALSE, FALSE, sizeof(Written));
    turns->links = g_new0(SimTurnLink, (gsize)schedule->n_ranks * schedule->n_ranks);
    schedule->takes_turns = TRUE;
    for (guint gpu = 0; gpu < schedule->n_ranks; gpu++) {
        g_autofree char *name = g_strdup_printf("GPU %u", gpu);
        g_ptr_array_add(schedule->programs, sim_program_new(name));
        schedule->program_of_rank[gpu] = gpu;
    }
    return turns;
}

void sim_turns_free(SimTurns *turns)
{
    g_hash_table_unref(turns->units);
    g_array_unref(turns->calls);
    g_free(turns->links);
    g_free(turns);
}

void sim_turns_set_unit(SimTurns *turns, const char *name)
{
    GPtrArray *names = turns->schedule->unit_names;
    if (!g_hash_table_contains(turns->units, name)) {
        g_ptr_array_add(names, g_strdup(name));
        g_hash_table_insert(turns->units, (gpointer)name, GUINT_TO_POINTER(names->len));
    }
    turns->unit = GPOINTER_TO_INT(g_hash_table_lookup(turns->units, name)) - 1;
}

guint sim_turns_add_buffer(SimTurns *turns, gint gpu, SimBuffer buffer)
{
    return sim_program_add_buffer(program_of(turns, gpu), buffer);
}

void sim_turns_write(SimTurns *turns, gint gpu, const SimOp *op)
{
    guint index = sim_program_store(program_of(turns, gpu), op);
    Written *last =
        turns->calls->len > 0 ? &g_array_index(turns->calls, Written, turns->calls->len - 1) : NULL;
    if (last != NULL && last->gpu == gpu && last->call.unit == turns->unit)
        last->call.n_ops++;
    else
        g_array_append_vals(turns->calls, &(Written){gpu, {index, 1, 0, turns->unit}}, 1);
}

void sim_turns_release(SimTurns *turns, gint gpu, guint buffer)
{
    SimBufferUse use = sim_turns_use(turns, buffer, SIM_USE_FREE);
    sim_turns_write(turns, gpu, &(SimOp){SIM_OP_MARKER, .name = "free", .uses = &use, .n_uses = 1});
}

static void hold_thread(SimTurns *turns, gint gpu, guint stream)
{
    sim_turns_write(
        turns, gpu,
        &(SimOp){SIM_OP_HOST_WAIT, .name = "wait",
                 .wait_streams = stream != SIM_STREAM_COMPUTE ? SIM_STREAM_BIT(stream) : 0});
}

static const SimTurnLink *link_gpus(SimTurns *turns, gint from, gint to)
{
    SimTurnLink *link = &turns->links[(guint)from * turns->schedule->n_ranks + (guint)to];
    if (link->is_made)
        return link;
    SimSlot slot = {AXIS, SIM_SLOT_SEND, 2, SIM_STREAM_COMPUTE, TRUE};
    link->send_slot = sim_program_add_slot(program_of(turns, from), slot);
    slot.role = SIM_SLOT_RECEIVE;
    link->receive_slot = sim_program_add_slot(program_of(turns, to), slot);
    link->is_made = TRUE;
    sim_schedule_add_communicator(
        turns->schedule,
        (SimMember[]){{(guint)from, link->send_slot}, {(guint)to, link->receive_slot}}, 2);
    return link;
}

/* Each rank has a host of its own in the engine. Holding the receiver's until the tensor is there
 * keeps it from issuing kernels while the one real thread is busy with another GPU. */
guint sim_turns_transfer(SimTurns *turns, gint from, guint buffer, gint to)
{
    const SimTurnLink *link = link_gpus(turns, from, to);
    SimBuffer copy = *sim_program_buffer(program_of(turns, from), buffer);
    copy.scope = SIM_SCOPE_PASS;
    SimMessage message = {link->send_slot, copy.size_bytes};
    SimBufferUse use = sim_turns_use(turns, buffer, SIM_USE_READ);
    SimOp op = {SIM_OP_TRANSFER, .name = copy.name, .messages = &message,      .n_messages = 1,
                .uses = &use,    .n_uses = 1,       .collective = SIM_SENDRECV};
    sim_turns_write(turns, from, &op);

    message.slot = link->receive_slot;
    use = sim_turns_use(turns, sim_turns_add_buffer(turns, to, copy),
                        SIM_USE_ALLOCATE | SIM_USE_WRITE);
    sim_turns_write(turns, to, &op);
    hold_thread(turns, to, SIM_STREAM_COMPUTE);
    return use.buffer;
}

void sim_turns_copy(SimTurns *turns, gint gpu, const char *name, SimHostResource resource,
                    SimBufferUse from, SimBufferUse to, gint64 size_bytes)
{
    guint stream =
        sim_program_add_stream(program_of(turns, gpu), sim_host_resource_names[resource]);
    SimDtype dtype = sim_program_buffer(program_of(turns, gpu), to.buffer)->dtype;
    sim_turns_write(turns, gpu,
                    &(SimOp){SIM_OP_OFFLOAD, stream, SIM_STREAM_BIT(SIM_STREAM_COMPUTE),
                             .name = g_intern_string(name), .uses = (SimBufferUse[]){from, to},
                             .n_uses = 2, .resource = resource,
                             .kernel = {SIM_FUNCTION_COPY, dtype, .traffic_bytes = size_bytes,
                                        .block = {1, size_bytes / sim_dtype_bytes(dtype), 0}}});
    hold_thread(turns, gpu, stream);
}

void sim_turns_issue(SimTurns *turns, gint64 n_repeats)
{
    for (gint repeat = 0; repeat < n_repeats; repeat++) {
        for (guint i = 0; i < turns->calls->len; i++) {
            Written written = g_array_index(turns->calls, Written, i);
            written.call.microbatch = repeat;
            sim_program_call(program_of(turns, written.gpu), written.call);
        }
    }
    g_array_set_size(turns->calls, 0);
}

double sim_turns_count(const SimTurns *turns, gint64 n_repeats)
{
    double n_ops = 0;
    for (guint i = 0; i < turns->calls->len; i++)
        n_ops += (double)n_repeats * g_array_index(turns->calls, Written, i).call.n_ops;
    for (guint gpu = 0; gpu < turns->schedule->n_ranks; gpu++)
        n_ops += (double)program_of(turns, (gint)gpu)->length;
    return n_ops;
}
