/* The actor of one rank. It starts whatever its streams can start, waits for the first of those
 * activities to end, and starts again. */
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "engine/actors/state.h"

enum { MAX_JOINED_KERNELS = 64 };

static gboolean is_due(const SimActor *actor, double time_s)
{
    return time_s <= actor->now_s + SIM_CLOCK_PRECISION_S;
}

static void retire(SimActor *actor, guint stream)
{
    sim_lane_retire(actor->state, stream, (SimSpan){actor->streams[stream].start_s, actor->now_s});
    actor->streams[stream].due_s = INFINITY;
    actor->all->n_retired++;
}

/* Whether nothing can tell when the kernel @entry ends, as the next one follows it at once. */
static gboolean runs_on(const SimActor *actor, const SimQueued *entry, double end_s)
{
    const SimQueued *next = entry->next;
    return next != NULL && actor->state->lane->spans == NULL && next->op->kind == SIM_OP_KERNEL &&
           next->position == entry->position + 1 && next->issued_s <= end_s &&
           entry->op->signal_event == SIM_NO_EVENT && next->op->wait_event == SIM_NO_EVENT &&
           next->wait_streams == 0 && next->op->lag_s == 0;
}

static void execute(SimActor *actor, double work_s)
{
    actor->execution_rate = sim_lane_kernel_rate(actor->state);
    actor->execution = sim_s4u_execute(work_s / MAX(actor->execution_rate, 1e-9));
}

/* A run of kernels is one execution. Kernels on several streams at once come only from traces, and
 * their times have that in them, so the later ones are timers. */
static void start_kernels(SimActor *actor, guint stream)
{
    const SimQueued *entry = actor->state->queue.first[stream];
    SimActorStream *own = &actor->streams[stream];
    double work_s = sim_lane_op_time_s(actor->state, entry);
    actor->state->kernel_streams |= SIM_STREAM_BIT(stream);
    if (actor->execution != NULL) {
        own->due_s = actor->now_s + work_s;
        return;
    }
    for (own->n_unfinished = 1;
         own->n_unfinished < MAX_JOINED_KERNELS && runs_on(actor, entry, actor->now_s + work_s);
         own->n_unfinished++) {
        entry = entry->next;
        work_s += sim_lane_op_time_s(actor->state, entry);
    }
    actor->executing_stream = stream;
    execute(actor, work_s);
}

static void start_op(SimActor *actor, guint stream)
{
    const SimQueued *entry = actor->state->queue.first[stream];
    const SimOp *op = entry->op;
    actor->state->started_streams |= SIM_STREAM_BIT(stream);
    actor->streams[stream] =
        (SimActorStream){actor->now_s, INFINITY, .n_unfinished = op->n_messages};
    if (op->kind == SIM_OP_KERNEL)
        start_kernels(actor, stream);
    else if (op->n_messages == 0)
        actor->streams[stream].due_s =
            actor->now_s + (sim_op_is_launched(op) ? sim_lane_op_time_s(actor->state, entry) : 0);
    for (guint i = 0; i < op->n_messages; i++) {
        SimActorEndpoint *endpoint = &actor->endpoints[op->messages[i].slot];
        if (endpoint->op == NULL)
            sim_actor_post(actor, endpoint, op, i);
    }
}

/* When the stream next needs the actor: to end a timer, or to start what the host has issued. */
static double find_due_s(SimActor *actor, guint stream)
{
    const SimQueue *queue = &actor->state->queue;
    SimActorStream *own = &actor->streams[stream];
    if (actor->state->started_streams & SIM_STREAM_BIT(stream))
        return own->due_s;
    if (sim_queue_blocker(queue, stream) != SIM_NO_STREAM)
        return INFINITY;
    if (own->ready_s == 0)
        own->ready_s =
            MAX(queue->first[stream]->issued_s, actor->now_s) + queue->first[stream]->op->lag_s;
    return own->ready_s;
}

/* Does one thing that is due. If there is none, returns FALSE and lowers @next_s to the next time
 * that one is. */
static gboolean advance(SimActor *actor, double *next_s)
{
    for (SimActorEndpoint *endpoint = actor->endpoints;
         endpoint < actor->endpoints + actor->n_endpoints; endpoint++) {
        if (endpoint->op == NULL || endpoint->n_activities > 0)
            continue;
        *next_s = MIN(*next_s, endpoint->due_s);
        if (!is_due(actor, endpoint->due_s))
            continue;
        guint stream = endpoint->op->stream;
        if (sim_actor_advance_message(actor, endpoint) &&
            --actor->streams[stream].n_unfinished == 0)
            retire(actor, stream);
        return TRUE;
    }
    for (guint32 left = actor->state->queue.busy_streams; left != 0; left &= left - 1) {
        guint stream = (guint)__builtin_ctz(left);
        double due_s = find_due_s(actor, stream);
        *next_s = MIN(*next_s, due_s);
        if (!is_due(actor, due_s))
            continue;
        (actor->state->started_streams & SIM_STREAM_BIT(stream) ? retire : start_op)(actor, stream);
        return TRUE;
    }
    return FALSE;
}

/* Each endpoint offers one of its activities, as it needs them all. */
static void await_next(SimActor *actor, SimS4uActivity **activities, double until_s)
{
    guint n_activities = 0;
    for (guint slot = 0; slot < actor->n_endpoints; slot++) {
        const SimActorEndpoint *endpoint = &actor->endpoints[slot];
        if (endpoint->n_activities > 0)
            activities[n_activities++] = endpoint->activities[endpoint->n_activities - 1];
    }
    if (actor->execution != NULL)
        activities[n_activities++] = actor->execution;
    gint index = sim_s4u_wait_any(activities, n_activities, until_s);
    if (index == SIM_S4U_FAILED)
        sim_actor_stop(actor);
    actor->now_s = sim_s4u_now_s();
    sim_lane_account(actor->state, actor->now_s);

    for (guint slot = 0; index >= 0 && slot < actor->n_endpoints; slot++) {
        SimActorEndpoint *endpoint = &actor->endpoints[slot];
        if (endpoint->n_activities > 0 && index-- == 0)
            endpoint->n_activities--;
    }
    if (index < 0)
        return;
    actor->execution = NULL;
    for (guint i = actor->streams[actor->executing_stream].n_unfinished; i > 0; i--)
        retire(actor, actor->executing_stream);
}

void sim_actor_run(SimActor *actor)
{
    g_autofree SimS4uActivity **activities = g_new(SimS4uActivity *, actor->n_endpoints + 1);
    while (actor->state->queue.busy_streams != 0) {
        double next_s = INFINITY;
        if (advance(actor, &next_s))
            continue;
        if (actor->execution != NULL && actor->execution_rate != sim_lane_kernel_rate(actor->state))
            execute(actor, sim_s4u_cancel(actor->execution) * MAX(actor->execution_rate, 1e-9));
        *sim_child_progress(actor->all->parent) =
            (guint)(100 * actor->all->n_retired / actor->all->n_ops);
        await_next(actor, activities, next_s);
    }
}

static gboolean find_failure(SimActorsStop *stop, guint from, guint to)
{
    SimS4uFailure failure = sim_s4u_find_failure(from, to);
    const char *name = failure.name;
    stop->is_link = failure.is_link;
    stop->from = from;
    stop->to = to;
    return snprintf(stop->resource, sizeof stop->resource, "%s", name != NULL ? name : "") > 0;
}

/* The stream of @actor that something is down for, or SIM_NO_STREAM. */
static gint find_stopped_stream(const SimActor *actor, SimActorsStop *stop)
{
    const SimLaneState *state = actor->state;
    if (state->queue.busy_streams != 0 && find_failure(stop, actor->rank, actor->rank))
        return __builtin_ctz(state->started_streams != 0 ? state->started_streams
                                                         : state->queue.busy_streams);
    for (const SimActorEndpoint *endpoint = actor->endpoints;
         endpoint < actor->endpoints + actor->n_endpoints; endpoint++) {
        const SimStepPattern *pattern = endpoint->steps.pattern;
        if (endpoint->op == NULL || endpoint->state != SIM_MESSAGE_IN_STEP)
            continue;
        for (guint i = pattern->first_message[endpoint->member];
             i < pattern->first_message[endpoint->member + 1]; i++) {
            if (find_failure(stop, pattern->messages[i].from, pattern->messages[i].to))
                return (gint)endpoint->op->stream;
        }
    }
    return SIM_NO_STREAM;
}

G_NORETURN static void report(const SimActor *actor, gint stream, SimActorsStop stop)
{
    stop.has_stopped = TRUE;
    stop.time_s = sim_s4u_now_s();
    stop.rank = actor->rank;
    stop.position = actor->state->queue.first[stream]->position;
    sim_child_send(actor->all->parent, &stop, sizeof stop);
    _exit(0);
}

static void report_failure(const SimActor *actor)
{
    SimActorsStop stop = {0};
    gint stream = find_stopped_stream(actor, &stop);
    if (stream != SIM_NO_STREAM)
        report(actor, stream, stop);
}

/* Where all ranks stand still, SimGrid kills any of them first, so the one with the cause is looked
 * for. */
void sim_actor_stop(const SimActor *actor)
{
    report_failure(actor);
    for (guint rank = 0; rank < actor->all->n_actors; rank++)
        report_failure(&actor->all->actors[rank]);
    report(actor, __builtin_ctz(actor->state->queue.busy_streams), (SimActorsStop){0});
}
