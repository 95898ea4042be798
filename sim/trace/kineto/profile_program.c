/* Every wait is one that the recording obeys: what is awaited had ended by then. Whatever delay the
 * waits and the host leave unexplained is the operation's lag, so the recorded times come out
 * again. docs/traces.md lists the rules by which waits are inferred. */
#include "trace/kineto/profile_program.h"

#include <math.h>
#include <string.h>

#include "core/queue.h"
#include "engine/events.h"

static const double rounding_s = 0.5e-6; /* of microseconds since 1970, in a double */
static const double instant_s = 1e-12;   /* since a measured time of 0 would be none */
/* How soon after an activity ends one that waited for it starts, and a host that waited goes on. */
static const double device_wake_s = 10e-6, host_wake_s = 100e-6, thread_wake_s = 5e-3;

enum { NONE = -1 };

/* For each stream, an activity or NONE. */
typedef struct {
    gint of[SIM_PROFILE_STREAMS];
} Awaited;

typedef struct {
    gint stream; /* of its last launch, other than a collective */
    gboolean has_waited;
} Thread;

typedef struct {
    const SimProfile *profile;
    SimProgram *program;
    guint n_streams;
    GArray *issued[SIM_PROFILE_STREAMS];  /* guint: activities */
    Awaited pending[SIM_PROFILE_STREAMS]; /* by the stream's next activity */
    gint unpaired_slots[SIM_PROFILE_STREAMS];
    guint *op_of; /* by activity */
    guint n_issued;
    GHashTable *threads;  /* Thread */
    GHashTable *numbered; /* a correlation, to its activity plus 1; only if there are edges */
    GHashTable *edges;    /* a correlation, to its first edge plus 1 */
    double host_s;        /* where the host's clock stands */
    SimEventQueue queue;  /* when each of the operations in the launch queue ends */
} Builder;

static const SimActivity *activity_at(const Builder *builder, gint index)
{
    return sim_profile_activity(builder->profile, (guint)index);
}

static Awaited nothing_awaited(void)
{
    Awaited awaited;
    for (guint stream = 0; stream < SIM_PROFILE_STREAMS; stream++)
        awaited.of[stream] = NONE;
    return awaited;
}

static void await(const Builder *builder, Awaited *awaited, gint index)
{
    if (index != NONE) {
        gint *known = &awaited->of[activity_at(builder, index)->stream];
        *known = MAX(*known, index);
    }
}

static gint last_issued(const Builder *builder, guint stream)
{
    const GArray *list = builder->issued[stream];
    return list->len > 0 ? (gint)g_array_index(list, guint, list->len - 1) : NONE;
}

/* The last activity of @stream so far that was issued by @issued_s and had ended by @end_s. */
static gint last_by(const Builder *builder, guint stream, double issued_s, double end_s)
{
    const guint *list = (const guint *)builder->issued[stream]->data;
    guint n_before = 0;
    for (guint high = builder->issued[stream]->len; n_before < high;) {
        guint middle = (n_before + high) / 2;
        const SimActivity *activity = activity_at(builder, (gint)list[middle]);
        if (activity->issued_s <= issued_s && activity->end_s <= end_s + rounding_s)
            n_before = middle + 1;
        else
            high = middle;
    }
    return n_before > 0 ? (gint)list[n_before - 1] : NONE;
}

/* The activity that ended last in the time from @from_s to @to_s, or NONE. */
static gint last_to_end(const Builder *builder, double from_s, double to_s)
{
    gint found = NONE;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        gint index = last_by(builder, stream, INFINITY, to_s);
        if (index != NONE && activity_at(builder, index)->end_s > from_s) {
            found = index;
            from_s = activity_at(builder, index)->end_s;
        }
    }
    return found;
}

static double last_end_s(const Builder *builder, const Awaited *awaited)
{
    double end_s = 0;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (awaited->of[stream] != NONE)
            end_s = MAX(end_s, activity_at(builder, awaited->of[stream])->end_s);
    }
    return end_s;
}

static Thread *find_thread(const Builder *builder, guint id)
{
    Thread *thread = g_hash_table_lookup(builder->threads, GUINT_TO_POINTER(id));
    if (thread == NULL) {
        thread = g_memdup2(&(Thread){NONE, FALSE}, sizeof *thread);
        g_hash_table_insert(builder->threads, GUINT_TO_POINTER(id), thread);
    }
    return thread;
}

static guint event_after(const Builder *builder, gint index)
{
    SimOp *op = &g_array_index(builder->program->ops, SimOp, builder->op_of[index]);
    if (op->signal_event == SIM_NO_EVENT)
        op->signal_event = sim_program_add_event(builder->program);
    return op->signal_event;
}

/* The host goes on once the queue has room for another operation, as in core/queue.c. */
static guint enqueue(Builder *builder, const SimOp *op, double end_s)
{
    sim_events_add(&builder->queue, (SimEvent){.time_s = end_s});
    if (builder->queue.n_events == SIM_QUEUE_DEPTH) {
        double room_s = sim_events_take(&builder->queue).time_s;
        builder->host_s = MAX(builder->host_s, room_s);
    }
    return sim_program_store(builder->program, op);
}

/* An operation waits for one event, so markers before it take any others. */
static guint store(Builder *builder, SimOp *op, const Awaited *awaited, double issued_s,
                   double end_s)
{
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        gint index = awaited->of[stream];
        if (index == NONE || stream == op->stream)
            continue;
        if (index == last_issued(builder, stream))
            op->wait_streams |= SIM_STREAM_BIT(stream);
        else if (op->wait_event == SIM_NO_EVENT)
            op->wait_event = event_after(builder, index);
        else
            enqueue(builder,
                    &(SimOp){SIM_OP_MARKER, op->stream, .name = "wait",
                             .wait_event = event_after(builder, index)},
                    last_end_s(builder, awaited));
    }
    op->host_s = MAX(issued_s - builder->host_s, 0);
    builder->host_s += op->host_s;
    return enqueue(builder, op, end_s);
}

static void find_host_awaited(const Builder *builder, const SimHostWait *wait, Awaited *awaited)
{
    if (wait->awaited_stream != SIM_ANY_STREAM) {
        await(builder, awaited,
              last_by(builder, (guint)wait->awaited_stream, wait->recorded_s, wait->end_s));
        return;
    }
    gint last = last_to_end(builder, MAX(wait->start_s, wait->end_s - host_wake_s), wait->end_s);
    if (wait->kind != SIM_WAIT_FOR_ROOM ||
        (last != NONE && builder->n_issued - (guint)last > SIM_QUEUE_DEPTH / 4))
        await(builder, awaited, last);
    gint current = find_thread(builder, wait->thread)->stream;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (wait->kind == SIM_WAIT_FOR_DEVICE ||
            (wait->kind == SIM_WAIT_FOR_STREAM && (gint)stream == current && last == NONE))
            await(builder, awaited, last_by(builder, stream, INFINITY, wait->end_s));
    }
}

static void add_wait(Builder *builder, const SimHostWait *wait)
{
    if (wait->kind == SIM_WAIT_IN_STREAM) {
        if (wait->stream != SIM_ANY_STREAM && wait->awaited_stream != SIM_ANY_STREAM)
            await(builder, &builder->pending[wait->stream],
                  last_by(builder, (guint)wait->awaited_stream, wait->recorded_s, INFINITY));
        else
            find_thread(builder, wait->thread)->has_waited = TRUE;
        return;
    }
    Awaited awaited = nothing_awaited();
    find_host_awaited(builder, wait, &awaited);
    double end_s = last_end_s(builder, &awaited);
    if (end_s == 0)
        return;
    SimOp op = {SIM_OP_HOST_WAIT, sim_program_add_stream(builder->program, "host"),
                .name =
                    wait->kind == SIM_WAIT_FOR_ROOM ? "wait for the launch queue" : "synchronize"};
    store(builder, &op, &awaited, wait->start_s, MAX(end_s, wait->start_s));
    builder->host_s = MAX(builder->host_s, end_s);
}

static void await_edges(const Builder *builder, const SimActivity *activity, Awaited *awaited)
{
    const GArray *edges = builder->profile->edges;
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(builder->edges, &activity->correlation));
    for (guint i = first - 1; first > 0 && i < edges->len; i++) {
        const SimProfileEdge *edge = &g_array_index(edges, SimProfileEdge, i);
        if (edge->waiter != activity->correlation)
            break;
        await(builder, awaited,
              GPOINTER_TO_INT(g_hash_table_lookup(builder->numbered, &edge->awaited)) - 1);
    }
    if (edges->len > 0)
        g_hash_table_insert(builder->numbered, (gpointer)&activity->correlation,
                            GUINT_TO_POINTER(builder->n_issued + 1));
}

/* In PyTorch a collective waits for its caller's stream, and Work.wait() makes that stream wait for
 * the collective. */
static void await_by_convention(const Builder *builder, const SimActivity *activity,
                                Awaited *awaited)
{
    Thread *thread = find_thread(builder, activity->thread);
    gboolean has_waited = thread->has_waited || activity->follows_wait;
    thread->has_waited = FALSE;
    if (activity->work == SIM_WORK_COMMUNICATION) {
        if (thread->stream != NONE)
            await(builder, awaited,
                  last_by(builder, (guint)thread->stream, INFINITY, activity->start_s));
        return;
    }
    thread->stream = (gint)activity->stream;
    for (guint stream = 0; has_waited && stream < builder->n_streams; stream++) {
        gint last = last_issued(builder, stream);
        if (last != NONE && activity_at(builder, last)->work == SIM_WORK_COMMUNICATION)
            await(builder, awaited, last);
    }
}

/* Returns the time at which @activity had nothing left to wait for. */
static double find_awaited(Builder *builder, const SimActivity *activity, double issued_s,
                           Awaited *awaited)
{
    const SimProfile *profile = builder->profile;
    *awaited = builder->pending[activity->stream];
    builder->pending[activity->stream] = nothing_awaited();
    await(builder, awaited, last_issued(builder, activity->stream));
    if (profile->names_waits)
        await_edges(builder, activity, awaited);
    else
        await_by_convention(builder, activity, awaited);
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (awaited->of[stream] != NONE &&
            activity_at(builder, awaited->of[stream])->end_s > activity->start_s + rounding_s)
            awaited->of[stream] = NONE;
    }
    double ready_s = MAX(MAX(builder->host_s, issued_s), last_end_s(builder, awaited));
    double wake_s = profile->is_on_cpu ? thread_wake_s : device_wake_s;
    if (profile->names_waits || (!profile->is_on_cpu && activity->start_s - ready_s < wake_s))
        return ready_s;
    await(builder, awaited,
          last_to_end(builder, MAX(ready_s, activity->start_s - wake_s), activity->start_s));
    return MAX(ready_s, last_end_s(builder, awaited));
}

static void describe_message(Builder *builder, const SimActivity *activity, const SimMatch *match,
                             gboolean retimes, SimOp *op, SimMessage *message)
{
    const SimProfileMessage *own = sim_profile_message(builder->profile, activity);
    gboolean is_retimed = retimes && match->has_peers && match->kind == SIM_MATCH_SIZED;
    op->kind = SIM_OP_COLLECTIVE;
    op->collective = own->collective;
    op->n_messages = 1;
    op->messages = message;
    if (is_retimed || (match->has_peers && !match->ends_early)) {
        *message = (SimMessage){match->slot, match->size_bytes};
        op->own_bytes = own->size_bytes != match->size_bytes ? own->size_bytes : 0;
        op->measured_s = is_retimed ? 0 : MAX(activity->end_s - match->last_start_s, instant_s);
        return;
    }
    gint *slot = &builder->unpaired_slots[op->stream];
    if (*slot == NONE)
        *slot = (gint)sim_program_add_slot(
            builder->program,
            (SimSlot){"unpaired", SIM_SLOT_GROUP, 1, op->stream, .links_stages = FALSE});
    *message = (SimMessage){(guint)*slot, own->size_bytes};
}

static void add_activity(Builder *builder, const SimMatch *matches, gboolean retimes)
{
    static const SimFunction functions[SIM_N_KERNEL_FAMILIES] = {
        SIM_FUNCTION_MATMUL,    SIM_FUNCTION_ATTENTION, SIM_FUNCTION_LAYER_NORM,
        SIM_FUNCTION_SOFTMAX,   SIM_FUNCTION_GELU,      SIM_FUNCTION_ADD,
        SIM_FUNCTION_EMBEDDING, SIM_FUNCTION_OPTIMIZER,
    };
    const SimActivity *activity = activity_at(builder, (gint)builder->n_issued);
    double issued_s =
        builder->profile->is_on_cpu ? 0 : activity->issued_s; /* the host is the device */
    Awaited awaited;
    double ready_s = find_awaited(builder, activity, issued_s, &awaited);
    SimOp op = {SIM_OP_KERNEL, activity->stream, .name = activity->name,
                .lag_s = MAX(activity->start_s - ready_s, 0),
                .measured_s = MAX(activity->end_s - MAX(activity->start_s, ready_s), instant_s)};
    SimMessage message;
    if (activity->work == SIM_WORK_COMMUNICATION) {
        describe_message(builder, activity, &matches[activity->message], retimes, &op, &message);
    } else if (activity->work == SIM_WORK_HOST_COPY) {
        op.kind = SIM_OP_OFFLOAD;
        op.resource = strstr(activity->name, "DtoH") != NULL ? SIM_HOST_LINK_OUT : SIM_HOST_LINK_IN;
    } else {
        op.kernel.function = functions[activity->work];
    }
    builder->op_of[builder->n_issued] = store(builder, &op, &awaited, issued_s, activity->end_s);
    g_array_append_val(builder->issued[activity->stream], builder->n_issued);
    builder->n_issued++;
}

void sim_profile_fill_program(const SimProfile *profile, const SimMatch *matches, gboolean retimes,
                              SimProgram *program)
{
    g_autofree guint *op_of = g_new(guint, profile->activities->len);
    g_autoptr(GHashTable) threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) numbered = g_hash_table_new(g_int64_hash, g_int64_equal);
    g_autoptr(GHashTable) edges = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = profile->edges->len; i-- > 0;)
        g_hash_table_insert(edges, &g_array_index(profile->edges, SimProfileEdge, i).waiter,
                            GUINT_TO_POINTER(i + 1));
    Builder builder = {profile,
                       program,
                       profile->streams->len,
                       .op_of = op_of,
                       .threads = threads,
                       .numbered = numbered,
                       .edges = edges};
    for (guint stream = 0; stream < SIM_PROFILE_STREAMS; stream++) {
        builder.issued[stream] = g_array_new(FALSE, FALSE, sizeof(guint));
        builder.pending[stream] = nothing_awaited();
        builder.unpaired_slots[stream] = NONE;
    }
    for (guint stream = 1; stream < builder.n_streams; stream++)
        g_ptr_array_add(program->streams, profile->streams->pdata[stream]);

    const SimHostWait *waits = (const SimHostWait *)profile->waits->data;
    for (guint next = 0; builder.n_issued < profile->activities->len;) {
        if (next < profile->waits->len &&
            waits[next].end_s <= activity_at(&builder, (gint)builder.n_issued)->issued_s)
            add_wait(&builder, &waits[next++]);
        else
            add_activity(&builder, matches, retimes);
    }
    sim_program_call(program, (SimCall){0, program->ops->len, SIM_NO_INDEX, SIM_NO_INDEX});
    for (guint stream = 0; stream < SIM_PROFILE_STREAMS; stream++)
        g_array_unref(builder.issued[stream]);
    g_free(builder.queue.events);
}
