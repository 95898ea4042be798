/* Every wait is one that the recording obeys: what is awaited had ended by then. Whatever delay the
 * waits and the host leave unexplained is the operation's lag, so the recorded times come out
 * again. docs/traces.md lists the rules by which waits are inferred. */
#include <math.h>
#include <string.h>

#include "core/queue.h"
#include "engine/events.h"
#include "trace/kineto/programs.h"

static const double rounding_s = 0.5e-6; /* of microseconds since 1970, in a double */
static const double instant_s = 1e-12;   /* since a measured time of 0 would be none */
/* How soon after an activity ends one that waited for it starts, and a host that waited goes on. */
static const double device_wake_s = 10e-6, host_wake_s = 100e-6, thread_wake_s = 5e-3;

enum { NONE = -1 };

/* For each stream, an activity or NULL. A later activity has a higher address. */
typedef struct {
    const SimActivity *of[SIM_PROFILE_STREAMS];
} Awaited;

typedef struct {
    gint stream; /* of its last launch, other than a collective */
    gboolean has_waited;
} Thread;

typedef struct {
    const SimProfile *profile;
    SimProgram *program;
    gboolean retimes;
    guint n_streams;
    const SimActivity *first, *next; /* of the profile; those before the next have been issued */
    guint *op_of;                    /* by activity */
    GHashTable *threads;             /* Thread */
    GHashTable *by_correlation;      /* issued activities; only in our own exports */
    GPtrArray *issued[SIM_PROFILE_STREAMS];
    Awaited last;                         /* of those */
    Awaited pending[SIM_PROFILE_STREAMS]; /* by the stream's next activity */
    gint unpaired_slots[SIM_PROFILE_STREAMS];
    double host_s;       /* where the host's clock stands */
    SimEventQueue queue; /* when each of the operations in the launch queue ends */
} Builder;

/* @activity may be NULL. */
static void await(Awaited *awaited, const SimActivity *activity)
{
    if (activity == NULL)
        return;
    const SimActivity **known = &awaited->of[activity->stream];
    *known = *known == NULL ? activity : MAX(*known, activity);
}

/* The last activity of @stream so far that was issued by @issued_s and had ended by @end_s. */
static const SimActivity *last_by(const Builder *builder, guint stream, double issued_s,
                                  double end_s)
{
    const GPtrArray *list = builder->issued[stream];
    guint n_before = 0;
    for (guint high = list->len; n_before < high;) {
        guint middle = (n_before + high) / 2;
        const SimActivity *activity = list->pdata[middle];
        if (activity->issued_s <= issued_s && activity->end_s <= end_s + rounding_s)
            n_before = middle + 1;
        else
            high = middle;
    }
    return n_before > 0 ? list->pdata[n_before - 1] : NULL;
}

/* The activity that ended last in the time from @from_s to @to_s, or NULL. */
static const SimActivity *last_to_end(const Builder *builder, double from_s, double to_s)
{
    const SimActivity *found = NULL;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        const SimActivity *activity = last_by(builder, stream, INFINITY, to_s);
        if (activity != NULL && activity->end_s > (found != NULL ? found->end_s : from_s))
            found = activity;
    }
    return found;
}

static double last_end_s(const Builder *builder, const Awaited *awaited)
{
    double end_s = 0;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (awaited->of[stream] != NULL)
            end_s = MAX(end_s, awaited->of[stream]->end_s);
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

static guint event_after(const Builder *builder, const SimActivity *activity)
{
    SimOp *op =
        &g_array_index(builder->program->ops, SimOp, builder->op_of[activity - builder->first]);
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
        const SimActivity *other = awaited->of[stream];
        if (other == NULL || stream == op->stream)
            continue;
        if (other == builder->last.of[stream])
            op->wait_streams |= SIM_STREAM_BIT(stream);
        else if (op->wait_event == SIM_NO_EVENT)
            op->wait_event = event_after(builder, other);
        else
            enqueue(builder,
                    &(SimOp){SIM_OP_MARKER, op->stream, .name = "wait",
                             .wait_event = event_after(builder, other)},
                    last_end_s(builder, awaited));
    }
    op->host_s = MAX(issued_s - builder->host_s, 0);
    builder->host_s += op->host_s;
    return enqueue(builder, op, end_s);
}

static void find_host_awaited(const Builder *builder, const SimHostWait *wait, Awaited *awaited)
{
    if (wait->awaited_stream != SIM_ANY_STREAM) {
        await(awaited,
              last_by(builder, (guint)wait->awaited_stream, wait->recorded_s, wait->end_s));
        return;
    }
    const SimActivity *last =
        last_to_end(builder, MAX(wait->start_s, wait->end_s - host_wake_s), wait->end_s);
    if (wait->kind != SIM_WAIT_FOR_ROOM ||
        (last != NULL && builder->next - last > SIM_QUEUE_DEPTH / 4))
        await(awaited, last);
    gint current = find_thread(builder, wait->thread)->stream;
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (wait->kind == SIM_WAIT_FOR_DEVICE ||
            (wait->kind == SIM_WAIT_FOR_STREAM && (gint)stream == current && last == NULL))
            await(awaited, last_by(builder, stream, INFINITY, wait->end_s));
    }
}

static void add_wait(Builder *builder, const SimHostWait *wait)
{
    if (wait->kind == SIM_WAIT_IN_STREAM) {
        if (wait->stream != SIM_ANY_STREAM && wait->awaited_stream != SIM_ANY_STREAM)
            await(&builder->pending[wait->stream],
                  last_by(builder, (guint)wait->awaited_stream, wait->recorded_s, INFINITY));
        else
            find_thread(builder, wait->thread)->has_waited = TRUE;
        return;
    }
    Awaited awaited = {0};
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

/* Our own exports list what each activity waits for. */
static void await_as_listed(const Builder *builder, const SimActivity *activity, Awaited *awaited)
{
    gpointer correlation = GSIZE_TO_POINTER(activity->correlation);
    const GSList *listed = g_hash_table_lookup(builder->profile->awaited, correlation);
    for (; listed != NULL; listed = listed->next)
        await(awaited, g_hash_table_lookup(builder->by_correlation, listed->data));
    g_hash_table_insert(builder->by_correlation, correlation, (gpointer)activity);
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
            await(awaited, last_by(builder, (guint)thread->stream, INFINITY, activity->start_s));
        return;
    }
    thread->stream = (gint)activity->stream;
    for (guint stream = 0; has_waited && stream < builder->n_streams; stream++) {
        const SimActivity *last = builder->last.of[stream];
        if (last != NULL && last->work == SIM_WORK_COMMUNICATION)
            await(awaited, last);
    }
}

/* Returns the time at which @activity had nothing left to wait for. */
static double find_awaited(Builder *builder, const SimActivity *activity, double issued_s,
                           Awaited *awaited)
{
    const SimProfile *profile = builder->profile;
    *awaited = builder->pending[activity->stream];
    builder->pending[activity->stream] = (Awaited){0};
    await(awaited, builder->last.of[activity->stream]);
    if (profile->names_waits)
        await_as_listed(builder, activity, awaited);
    else
        await_by_convention(builder, activity, awaited);
    for (guint stream = 0; stream < builder->n_streams; stream++) {
        if (awaited->of[stream] != NULL &&
            awaited->of[stream]->end_s > activity->start_s + rounding_s)
            awaited->of[stream] = NULL;
    }
    double ready_s = MAX(MAX(builder->host_s, issued_s), last_end_s(builder, awaited));
    double wake_s = profile->is_on_cpu ? thread_wake_s : device_wake_s;
    if (profile->names_waits || (!profile->is_on_cpu && activity->start_s - ready_s < wake_s))
        return ready_s;
    await(awaited,
          last_to_end(builder, MAX(ready_s, activity->start_s - wake_s), activity->start_s));
    return MAX(ready_s, last_end_s(builder, awaited));
}

static void describe_message(Builder *builder, const SimActivity *activity, SimOp *op,
                             SimMessage *message)
{
    const SimProfileMessage *own = sim_profile_message(builder->profile, activity);
    const SimMatch *match = &own->match;
    gboolean is_retimed = builder->retimes && match->has_peers && match->kind == SIM_MATCH_SIZED;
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

static void add_activity(Builder *builder, const SimActivity *activity)
{
    static const SimFunction functions[SIM_N_KERNEL_FAMILIES] = {
        SIM_FUNCTION_MATMUL,    SIM_FUNCTION_ATTENTION, SIM_FUNCTION_LAYER_NORM,
        SIM_FUNCTION_SOFTMAX,   SIM_FUNCTION_GELU,      SIM_FUNCTION_ADD,
        SIM_FUNCTION_EMBEDDING, SIM_FUNCTION_OPTIMIZER,
    };
    /* On a CPU, the host is the device. */
    double issued_s = builder->profile->is_on_cpu ? 0 : activity->issued_s;
    Awaited awaited;
    double ready_s = find_awaited(builder, activity, issued_s, &awaited);
    SimOp op = {SIM_OP_KERNEL, activity->stream, .name = activity->name,
                .lag_s = MAX(activity->start_s - ready_s, 0),
                .measured_s = MAX(activity->end_s - MAX(activity->start_s, ready_s), instant_s)};
    SimMessage message;
    if (activity->work == SIM_WORK_COMMUNICATION) {
        describe_message(builder, activity, &op, &message);
    } else if (activity->work == SIM_WORK_HOST_COPY) {
        op.kind = SIM_OP_OFFLOAD;
        op.resource = strstr(activity->name, "DtoH") != NULL ? SIM_HOST_LINK_OUT : SIM_HOST_LINK_IN;
    } else {
        op.kernel.function = functions[activity->work];
    }
    builder->op_of[activity - builder->first] =
        store(builder, &op, &awaited, issued_s, activity->end_s);
    g_ptr_array_add(builder->issued[activity->stream], (gpointer)activity);
    builder->last.of[activity->stream] = activity;
}

void sim_profile_fill_program(const SimProfile *profile, gboolean retimes, SimProgram *program)
{
    g_autofree guint *op_of = g_new(guint, profile->activities->len);
    g_autoptr(GHashTable) threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) by_correlation = g_hash_table_new(NULL, NULL);
    const SimActivity *first = sim_profile_activity(profile, 0);
    Builder builder = {profile, program, retimes, profile->streams->len,           first,
                       first,   op_of,   threads, .by_correlation = by_correlation};
    for (guint stream = 0; stream < builder.n_streams; stream++) {
        builder.issued[stream] = g_ptr_array_new();
        builder.unpaired_slots[stream] = NONE;
        if (stream != SIM_STREAM_COMPUTE)
            g_ptr_array_add(program->streams, profile->streams->pdata[stream]);
    }

    const SimHostWait *waits = (const SimHostWait *)profile->waits->data;
    for (guint n_waits = 0; builder.next < first + profile->activities->len; builder.next++) {
        while (n_waits < profile->waits->len && waits[n_waits].end_s <= builder.next->issued_s)
            add_wait(&builder, &waits[n_waits++]);
        add_activity(&builder, builder.next);
    }
    sim_program_call(program, (SimCall){0, program->ops->len, SIM_NO_INDEX, SIM_NO_INDEX});
    for (guint stream = 0; stream < builder.n_streams; stream++)
        g_ptr_array_unref(builder.issued[stream]);
    g_free(builder.queue.events);
}
