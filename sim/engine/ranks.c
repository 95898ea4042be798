/* A rank's kernels, and where its time goes. Every moment is booked to what its compute stream is
 * doing, or else to the end of the chain of waits that holds that stream up. */
#include "core/draw.h"
#include "engine/state.h"

static double *account_of_messages(SimRankState *rank, const SimOp *op)
{
    SimLaneTimes *times = &rank->lane->times;
    for (guint i = 0; i < op->n_messages; i++) {
        if (rank->endpoints[op->messages[i].slot].group->is_running)
            return &times->exposed_s[op->messages[i].slot];
    }
    guint slot = op->messages[0].slot;
    return sim_program_slot(rank->queue.cursor.program, slot)->links_stages
               ? &times->bubble_s
               : &times->exposed_s[slot];
}

static double *find_account(SimRankState *rank)
{
    const SimQueue *queue = &rank->queue;
    if (rank->kernel_streams != 0)
        return &rank->lane->times.compute_s;
    if (queue->busy_streams == 0)
        return rank->idle_s;

    gint stream = __builtin_ctz(queue->busy_streams);
    while (stream != SIM_NO_STREAM && !(rank->started_streams & SIM_STREAM_BIT(stream)))
        stream = sim_queue_blocker(queue, (guint)stream);
    if (stream == SIM_NO_STREAM)
        return &rank->lane->times.host_s;
    const SimOp *op = queue->first[stream]->op;
    return op->kind == SIM_OP_OFFLOAD ? &rank->lane->times.offload_s
                                      : account_of_messages(rank, op);
}

void sim_rank_account(const SimEngine *engine, SimRankState *rank)
{
    if (engine->now_s > rank->accounted_s)
        *find_account(rank) += engine->now_s - rank->accounted_s;
    rank->accounted_s = engine->now_s;
}

static double kernel_rate(const SimRankState *rank)
{
    for (guint occupancy = SIM_OCCUPANCY_FULL; occupancy > SIM_OCCUPANCY_NONE; occupancy--) {
        if (rank->n_running_collectives[occupancy] > 0)
            return 1 - rank->collective_shares[occupancy];
    }
    return 1;
}

static void expect_kernel_end(SimEngine *engine, SimRankState *rank, guint stream, double work_s)
{
    rank->streams[stream].end_s = engine->now_s + work_s / kernel_rate(rank);
    sim_events_add(&engine->events, (SimEvent){rank->streams[stream].end_s, rank->index,
                                               SIM_EVENT_KERNEL_END, (guint16)stream});
}

static double slowdown_of_kernel(const SimRankState *rank, const SimOp *op)
{
    const SimPace *pace = &rank->pace;
    if (pace->log_variance == 0)
        return pace->slowdown;
    return pace->slowdown *
           sim_draw_factor(pace->seed, rank->queue.first[op->stream]->position, pace->log_variance);
}

void sim_rank_start_kernel(SimEngine *engine, SimRankState *rank, const SimOp *op, double time_s)
{
    rank->kernel_streams |= SIM_STREAM_BIT(op->stream);
    expect_kernel_end(engine, rank, op->stream, time_s * slowdown_of_kernel(rank, op));
}

void sim_rank_count_collective(SimEngine *engine, SimRankState *rank, SimOccupancy occupancy,
                               gint change)
{
    double old_rate = kernel_rate(rank);
    rank->n_running_collectives[occupancy] += (guint)change;
    for (guint32 left = kernel_rate(rank) != old_rate ? rank->kernel_streams : 0; left != 0;
         left &= left - 1) {
        guint stream = (guint)__builtin_ctz(left);
        expect_kernel_end(engine, rank, stream,
                          (rank->streams[stream].end_s - engine->now_s) * old_rate);
    }
}

void sim_rank_finish_op(SimEngine *engine, SimRankState *rank, guint stream)
{
    if (rank->lane->spans != NULL)
        rank->lane->spans[rank->queue.first[stream]->position] =
            (SimSpan){rank->streams[stream].start_s, engine->now_s};
    rank->started_streams &= ~SIM_STREAM_BIT(stream);
    rank->kernel_streams &= ~SIM_STREAM_BIT(stream);
    sim_queue_retire(&rank->queue, stream, engine->now_s);

    SimStreamState *state = &rank->streams[stream];
    const SimQueued *next = rank->queue.first[stream];
    if (next == NULL || next->position >= state->release_position) {
        rank->held_streams &= ~state->held_streams;
        state->held_streams = 0;
    }
}
