/* Every moment of a rank is booked to what its compute stream is doing, or else to the end of the
 * chain of waits that holds it up. */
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
