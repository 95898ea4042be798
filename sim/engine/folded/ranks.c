/* A rank's kernels, whose ends move when a collective starts or ends beside them. */
#include "engine/folded/state.h"

static void expect_kernel_end(SimEngine *engine, SimRankState *rank, guint stream, double work_s)
{
    rank->streams[stream].end_s = engine->now_s + work_s / sim_lane_kernel_rate(rank->state);
    sim_events_add(&engine->events, (SimEvent){rank->streams[stream].end_s, rank->index,
                                               SIM_EVENT_KERNEL_END, (guint16)stream});
}

void sim_rank_start_kernel(SimEngine *engine, SimRankState *rank, const SimOp *op, double time_s)
{
    rank->state->kernel_streams |= SIM_STREAM_BIT(op->stream);
    expect_kernel_end(engine, rank, op->stream, time_s);
}

void sim_rank_count_collective(SimEngine *engine, SimRankState *rank, SimOccupancy occupancy,
                               gint change)
{
    double old_rate = sim_lane_kernel_rate(rank->state);
    rank->state->n_running_collectives[occupancy] += (guint)change;
    for (guint32 left = sim_lane_kernel_rate(rank->state) != old_rate ? rank->state->kernel_streams
                                                                      : 0;
         left != 0; left &= left - 1) {
        guint stream = (guint)__builtin_ctz(left);
        expect_kernel_end(engine, rank, stream,
                          (rank->streams[stream].end_s - engine->now_s) * old_rate);
    }
}

void sim_rank_finish_op(SimEngine *engine, SimRankState *rank, guint stream)
{
    sim_lane_retire(rank->state, stream, (SimSpan){rank->streams[stream].start_s, engine->now_s});

    SimStreamState *own = &rank->streams[stream];
    const SimQueued *next = rank->state->queue.first[stream];
    if (next == NULL || next->position >= own->release_position) {
        rank->held_streams &= ~own->held_streams;
        own->held_streams = 0;
    }
}
