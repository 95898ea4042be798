/* The launch queue of one rank: operations that the host has issued and the device has not
 * finished. The checker and the engine share it, and with it the meaning of every wait. */
#pragma once

#include "core/program.h"

enum {
    SIM_QUEUE_DEPTH = 1024, /* as in CUDA, the host stalls when it is this far ahead */
    SIM_NO_STREAM = -1,
};

typedef struct SimQueued {
    const SimOp *op;
    struct SimQueued *next;
    double issued_s;        /* when the host was done issuing it */
    guint position;         /* in issue order */
    guint awaited_position; /* one past that of the operation that signals its event, or 0 */
    guint awaited_stream;
    guint32 wait_streams;
} SimQueued;

typedef struct {
    guint position_after, stream;
} SimSignal;

typedef struct {
    SimCursor cursor;
    double host_s, launch_s, message_extra_s;
    gboolean is_serial;
    const SimQueued *host_waits_for;
    guint32 busy_streams;
    SimQueued *first[SIM_MAX_STREAMS], *last[SIM_MAX_STREAMS];
    SimQueued *pool, *spare;
    SimSignal *signals; /* by event */
} SimQueue;

/* Issues as much of @program as the host can. With @is_serial, the host itself runs each
 * collective and offload: after the kernels issued before it, and before it issues anything more.
 */
void sim_queue_init(SimQueue *queue, const SimProgram *program, double launch_s,
                    double message_extra_s, gboolean is_serial);
void sim_queue_clear(SimQueue *queue);

/* Removes the first operation of @stream, finished at @now_s, and lets the host go on. */
void sim_queue_retire(SimQueue *queue, guint stream, double now_s);

/* A stream that the first operation of @stream still waits for, or SIM_NO_STREAM. */
static inline gint sim_queue_blocker(const SimQueue *queue, guint stream)
{
    const SimQueued *entry = queue->first[stream];
    const SimQueued *signaller = queue->first[entry->awaited_stream];
    if (signaller != NULL && signaller->position < entry->awaited_position)
        return (gint)entry->awaited_stream;

    for (guint32 left = entry->wait_streams & queue->busy_streams; left != 0; left &= left - 1) {
        gint other = __builtin_ctz(left);
        if (queue->first[other]->position < entry->position)
            return other;
    }
    return SIM_NO_STREAM;
}

/* The index of the first message of @op on @slot from index @from on, or its n_messages. */
static inline guint sim_op_find_message(const SimOp *op, guint slot, guint from)
{
    while (from < op->n_messages && op->messages[from].slot != slot)
        from++;
    return from;
}
