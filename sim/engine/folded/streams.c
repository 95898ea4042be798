/* Starting the operations of a rank, each when the host has issued it and its waits are over. */
#include "engine/folded/state.h"

static void start_op(SimEngine *engine, SimRankState *rank, const SimOp *op)
{
    rank->state->started_streams |= SIM_STREAM_BIT(op->stream);
    rank->streams[op->stream].start_s = engine->now_s;
    rank->streams[op->stream].n_unfinished = op->n_messages;
    double time_s = sim_lane_op_time_s(rank->state, rank->state->queue.first[op->stream]);
    if (op->kind == SIM_OP_KERNEL)
        sim_rank_start_kernel(engine, rank, op, time_s);
    else if (op->kind == SIM_OP_OFFLOAD && op->n_messages == 0)
        sim_events_add(&engine->events, (SimEvent){engine->now_s + time_s, rank->index,
                                                   SIM_EVENT_OP_END, (guint16)op->stream});
    for (guint i = 0; i < op->n_messages; i++) {
        SimEndpoint *endpoint = &rank->endpoints[op->messages[i].slot];
        if (endpoint->op == NULL)
            sim_endpoint_post(engine, endpoint, op, i);
    }
}

/* Skips @stream until @blocker has passed what it waits for, and not just any operation. */
static void hold(SimRankState *rank, guint stream, guint blocker)
{
    const SimQueued *entry = rank->state->queue.first[stream];
    guint position =
        entry->wait_streams & SIM_STREAM_BIT(blocker) ? entry->position : entry->awaited_position;
    SimStreamState *own = &rank->streams[blocker];
    own->release_position =
        own->held_streams != 0 ? MIN(own->release_position, position) : position;
    own->held_streams |= SIM_STREAM_BIT(stream);
    rank->held_streams |= SIM_STREAM_BIT(stream);
}

/* Returns whether an operation started and ended at once, which may have freed other streams. */
static gboolean try_stream(SimEngine *engine, SimRankState *rank, guint stream)
{
    const SimQueued *entry = rank->state->queue.first[stream];
    gint blocker = sim_queue_blocker(&rank->state->queue, stream);
    if (blocker != SIM_NO_STREAM) {
        hold(rank, stream, (guint)blocker);
        return FALSE;
    }
    const SimOp *op = entry->op;
    SimStreamState *own = &rank->streams[stream];
    if (op->lag_s > 0 && own->lag_end_s == 0)
        own->lag_end_s = MAX(entry->issued_s, engine->now_s) + op->lag_s;
    double due_s = MAX(entry->issued_s, own->lag_end_s);
    if (due_s > engine->now_s) {
        if (own->wake_s != due_s)
            sim_events_add(&engine->events, (SimEvent){due_s, rank->index, SIM_EVENT_ISSUED, 0});
        own->wake_s = due_s;
        return FALSE;
    }
    own->lag_end_s = 0;
    start_op(engine, rank, op);
    if (!sim_op_is_launched(op))
        sim_rank_finish_op(engine, rank, stream);
    return !sim_op_is_launched(op);
}

void sim_rank_advance(SimEngine *engine, SimRankState *rank)
{
    for (gboolean moved = TRUE; moved;) {
        moved = FALSE;
        for (guint32 left = rank->state->queue.busy_streams & ~rank->state->started_streams;
             (left & ~rank->held_streams) != 0;) {
            guint stream = (guint)__builtin_ctz(left & ~rank->held_streams);
            left &= ~1U << stream;
            moved |= try_stream(engine, rank, stream);
        }
    }
}

/* An event from before a change of rate no longer matches, and is dropped. */
void sim_rank_end_kernel(SimEngine *engine, SimRankState *rank, guint stream)
{
    if (!(rank->state->kernel_streams & SIM_STREAM_BIT(stream)) ||
        rank->streams[stream].end_s > engine->now_s)
        return;
    sim_rank_end_timed_op(engine, rank, stream);
}

void sim_rank_end_timed_op(SimEngine *engine, SimRankState *rank, guint stream)
{
    sim_lane_account(rank->state, engine->now_s);
    sim_rank_finish_op(engine, rank, stream);
    sim_rank_advance(engine, rank);
}
