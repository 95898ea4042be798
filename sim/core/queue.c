#include "core/queue.h"

static void issue(SimQueue *queue, const SimOp *op)
{
    SimQueued *entry = queue->spare;
    queue->spare = entry->next;

    queue->host_s += sim_op_host_s(op, queue->launch_s, queue->message_extra_s);
    gboolean runs_on_host =
        queue->is_serial && (op->kind == SIM_OP_COLLECTIVE || op->kind == SIM_OP_OFFLOAD);
    SimSignal awaited = queue->signals[op->wait_event];
    *entry = (SimQueued){
        .op = op,
        .issued_s = queue->host_s,
        .position = queue->cursor.n_visited - 1,
        .awaited_position = awaited.position_after,
        .awaited_stream = awaited.stream,
        .wait_streams = op->wait_streams | (runs_on_host ? SIM_STREAM_BIT(SIM_STREAM_COMPUTE) : 0),
    };
    if (op->signal_event != SIM_NO_EVENT)
        queue->signals[op->signal_event] = (SimSignal){queue->cursor.n_visited, op->stream};

    if (queue->first[op->stream] == NULL)
        queue->first[op->stream] = entry;
    else
        queue->last[op->stream]->next = entry;
    queue->last[op->stream] = entry;
    queue->busy_streams |= SIM_STREAM_BIT(op->stream);
    if (runs_on_host || op->kind == SIM_OP_HOST_WAIT)
        queue->host_waits_for = entry;
}

/* The host only ever stops for room in the queue or for a result, so it can be run ahead of the
 * clock: each entry records when it will have been issued. */
static void fill(SimQueue *queue)
{
    while (queue->spare != NULL && queue->host_waits_for == NULL && sim_cursor_next(&queue->cursor))
        issue(queue, queue->cursor.op);
}

void sim_queue_init(SimQueue *queue, const SimProgram *program, double launch_s,
                    double message_extra_s, gboolean is_serial)
{
    guint depth = (guint)MIN(program->length, SIM_QUEUE_DEPTH);
    *queue = (SimQueue){
        .cursor = {.program = program},
        .launch_s = launch_s,
        .message_extra_s = message_extra_s,
        .is_serial = is_serial,
        .pool = g_new0(SimQueued, depth),
        .signals = g_new0(SimSignal, program->n_events + 1),
    };
    for (guint i = 1; i < depth; i++)
        queue->pool[i - 1].next = &queue->pool[i];
    queue->spare = queue->pool;
    fill(queue);
}

void sim_queue_clear(SimQueue *queue)
{
    g_free(queue->pool);
    g_free(queue->signals);
}

void sim_queue_retire(SimQueue *queue, guint stream, double now_s)
{
    SimQueued *entry = queue->first[stream];
    queue->first[stream] = entry->next;
    if (entry->next == NULL)
        queue->busy_streams &= ~SIM_STREAM_BIT(stream);
    else /* the queues of many ranks do not fit in the cache */
        __builtin_prefetch(entry->next->next);
    if (entry == queue->host_waits_for)
        queue->host_waits_for = NULL;

    entry->next = queue->spare;
    queue->spare = entry;
    queue->host_s = MAX(queue->host_s, now_s);
    fill(queue);
}
