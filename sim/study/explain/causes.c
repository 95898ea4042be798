#include "study/explain/causes.h"

#include "core/queue.h"

/* Runs a simulated rank's launch queue again, with the end times from its timeline. */
typedef struct {
    SimQueue queue;
    const SimSpan *spans;
    SimCause *causes;
    guint n_issued;
    guint host_cause; /* the last operation that the host had to wait for */
    guint32 ready_streams;
} Rerun;

/* Records the causes of the operations that can start now that @retired has ended. If the host has
 * not issued one yet, its cause is what last blocked the host, and not the kernel before it. */
static void record_causes(Rerun *rerun, guint retired, double now_s)
{
    const SimQueue *queue = &rerun->queue;
    for (; rerun->n_issued < queue->cursor.n_visited; rerun->n_issued++)
        rerun->causes[rerun->n_issued].cause = rerun->host_cause;
    for (guint32 left = queue->busy_streams & ~rerun->ready_streams; left != 0; left &= left - 1) {
        guint stream = (guint)__builtin_ctz(left);
        if (sim_queue_blocker(queue, stream) != SIM_NO_STREAM)
            continue;
        rerun->ready_streams |= SIM_STREAM_BIT(stream);
        if (queue->first[stream]->issued_s <= now_s)
            rerun->causes[queue->first[stream]->position].cause = retired;
    }
}

static void retire_next(Rerun *rerun)
{
    const SimQueued *next = NULL;
    for (guint32 left = rerun->ready_streams; left != 0; left &= left - 1) {
        const SimQueued *entry = rerun->queue.first[__builtin_ctz(left)];
        if (next == NULL ||
            rerun->spans[entry->position].end_s < rerun->spans[next->position].end_s)
            next = entry;
    }
    guint position = next->position;
    guint stream = next->op->stream;
    double now_s = rerun->spans[position].end_s;
    if (now_s >= rerun->queue.host_s)
        rerun->host_cause = position;
    rerun->ready_streams &= ~SIM_STREAM_BIT(stream);
    sim_queue_retire(&rerun->queue, stream, now_s);
    record_causes(rerun, position, now_s);
}

static void find_simulated(const SimSchedule *schedule, const SimLane *lane, gboolean is_serial,
                           SimCause *causes)
{
    Rerun rerun = {.spans = lane->spans, .causes = causes, .host_cause = SIM_NO_CAUSE};
    sim_queue_init(&rerun.queue, sim_schedule_program(schedule, lane->rank), schedule->launch_s,
                   schedule->message_extra_s, is_serial);
    record_causes(&rerun, SIM_NO_CAUSE, 0);
    while (rerun.ready_streams != 0)
        retire_next(&rerun);
    sim_queue_clear(&rerun.queue);
}

/* The last of a stream's @positions that had ended by @time_s. */
static guint find_last_ended(const GArray *positions, const SimSpan *spans, double time_s)
{
    guint low = 0;
    for (guint high = positions->len; low < high;) {
        guint middle = low + (high - low) / 2;
        if (spans[g_array_index(positions, guint, middle)].end_s <= time_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 ? g_array_index(positions, guint, low - 1) : SIM_NO_CAUSE;
}

/* A measurement does not show when the host issued what. The cause is taken to be the operation,
 * among those issued earlier, that ended last before the start. */
static void find_measured(const SimProgram *program, const SimSpan *spans, SimCause *causes)
{
    g_autoptr(GPtrArray) streams = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (streams->len < program->streams->len)
        g_ptr_array_add(streams, g_array_new(FALSE, FALSE, sizeof(guint)));
    for (guint position = 0; position < program->length; position++) {
        const SimOp *op = sim_program_op(program, causes[position].op_index);
        if (!sim_op_is_launched(op))
            continue;
        guint *cause = &causes[position].cause;
        for (guint stream = 0; stream < streams->len; stream++) {
            guint last = find_last_ended(streams->pdata[stream], spans, spans[position].start_s);
            if (last != SIM_NO_CAUSE &&
                (*cause == SIM_NO_CAUSE || spans[last].end_s > spans[*cause].end_s))
                *cause = last;
        }
        g_array_append_val(streams->pdata[op->stream], position);
    }
}

SimCause *sim_find_causes(const SimSchedule *schedule, const SimTimeline *timeline, guint lane,
                          gboolean is_serial)
{
    const SimProgram *program = sim_schedule_program(schedule, timeline->lanes[lane].rank);
    SimCause *causes = g_new0(SimCause, program->length + 1);
    for (SimCursor at = {.program = program}; sim_cursor_next(&at);)
        causes[at.n_visited - 1] = (SimCause){at.op_index, at.next_call - 1, SIM_NO_CAUSE};
    if (timeline->is_measured)
        find_measured(program, timeline->lanes[lane].spans, causes);
    else
        find_simulated(schedule, &timeline->lanes[lane], is_serial, causes);
    return causes;
}
