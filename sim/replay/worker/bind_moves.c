/* Binds messages, and copies to and from the host. They move bytes as they are, so both ends have
 * one type: in another, those bytes might not be numbers. */
#include "replay/check/payload.h"
#include "replay/worker/binder.h"

/* One end of a move. */
typedef struct {
    guint use;
    SimSide side;
    SimDtype dtype;
    gint64 size_bytes;
} End;

static void *try_take(SimBinder *binder, End end)
{
    if (end.use >= binder->op->n_uses)
        return NULL;
    const SimBuffer *buffer = sim_binder_buffer(binder, end.use);
    return sim_buffer_side(buffer) == end.side && buffer->dtype == end.dtype
               ? sim_binder_take(binder, end.use, end.size_bytes)
               : NULL;
}

static void *take(SimBinder *binder, End end, guint workspace)
{
    void *data = try_take(binder, end);
    return data != NULL
               ? data
               : sim_binder_workspace(binder, end.side, workspace, end.dtype, end.size_bytes);
}

/* The first use after the source that is written, or else the second. */
static guint find_destination(const SimOp *op)
{
    for (guint use = 1; use < op->n_uses; use++) {
        if (op->uses[use].flags & SIM_USE_WRITE)
            return use;
    }
    return 1;
}

static SimPayload bind_collective(SimBinder *binder, SimPayload payload, int index, int n_members)
{
    SimCollective collective = binder->op->collective;
    payload.size_bytes =
        sim_collective_payload_bytes(collective, payload.size_bytes, payload.dtype, n_members);
    End from = {0, SIM_ON_DEVICE, payload.dtype, payload.size_bytes};
    End to = {find_destination(binder->op), SIM_ON_DEVICE, payload.dtype, payload.size_bytes};
    void *whole = binder->op->n_uses == 1 && sim_collective_works_in_place(collective)
                      ? try_take(binder, from)
                      : NULL;
    if (whole != NULL)
        return sim_collective_payload(collective, payload, index, n_members, whole, NULL);

    (collective == SIM_ALL_GATHER ? &from : &to)->size_bytes =
        sim_collective_part_bytes(collective, payload.size_bytes, n_members);
    payload.send = take(binder, from, SIM_INPUT_WORKSPACE);
    payload.receive = take(binder, to, SIM_ARRIVAL_WORKSPACE);
    if (payload.send == payload.receive)
        payload.receive =
            sim_binder_workspace(binder, to.side, SIM_ARRIVAL_WORKSPACE, to.dtype, to.size_bytes);
    return payload;
}

/* A transfer has a use for each message. A collective has its source first. */
SimPayload *sim_bind_messages(SimBinder *binder)
{
    const SimWorker *worker = binder->worker;
    SimPayload *payloads = g_new(SimPayload, binder->op->n_messages);
    for (guint i = 0; i < binder->op->n_messages; i++) {
        const SimMessage *message = &binder->op->messages[i];
        const SimSlot *slot = sim_program_slot(worker->program, message->slot);
        const SimConnection *connection = &worker->connections[message->slot];
        SimPayload payload = {connection->group, .size_bytes = message->size_bytes,
                              .dtype = sim_binder_buffer(binder, i)->dtype};
        End end = {i, SIM_ON_DEVICE, payload.dtype, payload.size_bytes};
        if (slot->role == SIM_SLOT_GROUP)
            payload = bind_collective(binder, payload, connection->index, (int)slot->group_size);
        else if (slot->role == SIM_SLOT_SEND)
            payload.send = take(binder, end, SIM_INPUT_WORKSPACE);
        else
            payload.receive = take(binder, end, SIM_ARRIVAL_WORKSPACE);
        payloads[i] = payload;
    }
    return payloads;
}

SimCopy *sim_bind_copy(SimBinder *binder)
{
    const SimOp *op = binder->op;
    g_assert(op->n_uses >= 2);
    guint destination = find_destination(op);
    /* Where the types differ, the end that takes a workspace is one on the host. */
    SimDtype dtype =
        sim_binder_buffer(binder, op->resource == SIM_HOST_LINK_OUT ? 0 : destination)->dtype;
    End from = {0, op->resource == SIM_HOST_LINK_OUT ? SIM_ON_DEVICE : SIM_ON_HOST, dtype,
                op->kernel.traffic_bytes};
    End to = {destination, op->resource == SIM_HOST_LINK_IN ? SIM_ON_DEVICE : SIM_ON_HOST, dtype,
              op->kernel.traffic_bytes};
    SimCopy copy = {.from = take(binder, from, SIM_INPUT_WORKSPACE),
                    .size_bytes = to.size_bytes,
                    .is_within_host = from.side == to.side};
    copy.to = take(binder, to, SIM_ARRIVAL_WORKSPACE);
    return g_memdup2(&copy, sizeof copy);
}
