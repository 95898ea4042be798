/* The schedule checker runs each program once, without time. Slots that share a communicator on any
 * rank form one group, and a message passes when the whole group has posted it. That synchronises
 * at least as much as the real ranks do, so a schedule that finishes here finishes there. */
#include "core/error.h"
#include "core/queue.h"
#include "core/schedule.h"

typedef struct Runner Runner;

/* One slot of one program. */
typedef struct Endpoint {
    Runner *runner;
    guint slot;
    struct Endpoint *leader, *next; /* the group, as a list from its leader */
    guint n_endpoints, n_posted;    /* kept by the leader */
    const SimOp *op;                /* that has a message posted here */
    guint message;
    guint n_ranks_connected;
} Endpoint;

struct Runner {
    const SimProgram *program;
    guint n_ranks;
    SimQueue queue;
    Endpoint *endpoints;
    guint32 started_streams;
    guint n_unfinished[SIM_MAX_STREAMS]; /* messages of the started operation */
    gboolean is_listed;
};

typedef struct {
    Runner *runners;
    guint n_runners;
    GPtrArray *runnable;
    GError *mismatch; /* the first one; the run goes on past it */
} Checker;

static void merge_groups(Endpoint *a, Endpoint *b)
{
    if (a->leader == b->leader)
        return;
    Endpoint *tail = b->leader;
    a->leader->n_endpoints += tail->n_endpoints;
    Endpoint *rest = a->leader->next;
    a->leader->next = tail;
    for (; tail->next != NULL; tail = tail->next)
        tail->leader = a->leader;
    tail->leader = a->leader;
    tail->next = rest;
}

static gboolean connect_communicator(Checker *checker, const SimSchedule *schedule,
                                     guint communicator, GError **error)
{
    guint n_members = 0;
    const SimMember *members = sim_schedule_members(schedule, communicator, &n_members);
    gboolean is_pair = FALSE;
    Endpoint *first = NULL;
    for (guint i = 0; i < n_members; i++) {
        Runner *runner = &checker->runners[schedule->program_of_rank[members[i].rank]];
        const SimSlot *slot = sim_program_slot(runner->program, members[i].slot);
        Endpoint *endpoint = &runner->endpoints[members[i].slot];
        if (i == 0) {
            first = endpoint;
            is_pair = slot->role != SIM_SLOT_GROUP;
        }
        SimSlotRole role = !is_pair ? SIM_SLOT_GROUP : i == 0 ? SIM_SLOT_SEND : SIM_SLOT_RECEIVE;
        if (slot->role != role || slot->group_size != n_members)
            return sim_fail(error, "slot %u of rank %u does not suit its communicator",
                            members[i].slot, members[i].rank);
        endpoint->n_ranks_connected++;
        merge_groups(first, endpoint);
    }
    return TRUE;
}

static gboolean check_slots(const Runner *runner, GError **error)
{
    const SimProgram *program = runner->program;
    for (guint slot = 0; slot < program->slots->len; slot++) {
        if (runner->endpoints[slot].n_ranks_connected != runner->n_ranks)
            return sim_fail(error, "%s: slot %u needs one communicator on every rank",
                            program->name, slot);
    }
    for (guint i = 0; i < program->ops->len; i++) {
        const SimOp *op = sim_program_op(program, i);
        for (guint m = 0; m < op->n_messages; m++) {
            if (sim_program_slot(program, op->messages[m].slot)->stream != op->stream)
                return sim_fail(error, "%s: \"%s\" is not on the stream of its slot", program->name,
                                op->name);
        }
    }
    return TRUE;
}

static void list_runnable(Checker *checker, Runner *runner)
{
    if (!runner->is_listed)
        g_ptr_array_add(checker->runnable, runner);
    runner->is_listed = TRUE;
}

static void post(Endpoint *endpoint, const SimOp *op, guint from)
{
    endpoint->message = sim_op_find_message(op, endpoint->slot, from);
    endpoint->op = endpoint->message < op->n_messages ? op : NULL;
    endpoint->leader->n_posted += endpoint->op != NULL;
}

static void check_match(Checker *checker, const Endpoint *a, const Endpoint *b)
{
    g_assert(a->op != NULL && b->op != NULL);
    gboolean is_same =
        a->op->kind == b->op->kind && a->op->collective == b->op->collective &&
        a->op->messages[a->message].size_bytes == b->op->messages[b->message].size_bytes;
    if (is_same || checker->mismatch != NULL)
        return;
    g_autofree char *a_text = sim_op_describe(a->runner->program, a->op);
    g_autofree char *b_text = sim_op_describe(b->runner->program, b->op);
    (void)sim_fail(&checker->mismatch, "\"%s\" of %s (%s) meets \"%s\" of %s (%s)", a->op->name,
                   a->runner->program->name, a_text, b->op->name, b->runner->program->name, b_text);
}

static void pass_messages(Checker *checker, Endpoint *leader)
{
    while (leader->n_posted == leader->n_endpoints) {
        for (const Endpoint *endpoint = leader->next; endpoint != NULL; endpoint = endpoint->next)
            check_match(checker, leader, endpoint);
        leader->n_posted = 0;
        for (Endpoint *endpoint = leader; endpoint != NULL; endpoint = endpoint->next) {
            g_assert(endpoint->op != NULL);
            endpoint->runner->n_unfinished[endpoint->op->stream]--;
            list_runnable(checker, endpoint->runner);
            post(endpoint, endpoint->op, endpoint->message + 1);
        }
    }
}

static void start(Checker *checker, Runner *runner, const SimOp *op)
{
    runner->started_streams |= SIM_STREAM_BIT(op->stream);
    runner->n_unfinished[op->stream] = op->n_messages;
    for (guint i = 0; i < op->n_messages; i++) {
        if (sim_op_find_message(op, op->messages[i].slot, 0) < i)
            continue;
        Endpoint *endpoint = &runner->endpoints[op->messages[i].slot];
        post(endpoint, op, i);
        pass_messages(checker, endpoint->leader);
    }
}

/* Starts and retires the first operation of @stream, as far as it can. Returns whether it did both.
 */
static gboolean advance(Checker *checker, Runner *runner, guint stream)
{
    SimQueue *queue = &runner->queue;
    if (!(runner->started_streams & SIM_STREAM_BIT(stream))) {
        if (queue->first[stream] == NULL || sim_queue_blocker(queue, stream) != SIM_NO_STREAM)
            return FALSE;
        start(checker, runner, queue->first[stream]->op);
    }
    if (runner->n_unfinished[stream] > 0)
        return FALSE;
    runner->started_streams &= ~SIM_STREAM_BIT(stream);
    sim_queue_retire(queue, stream, 0);
    return TRUE;
}

static void run(Checker *checker, Runner *runner)
{
    for (gboolean has_moved = TRUE; has_moved;) {
        has_moved = FALSE;
        for (guint32 left = runner->queue.busy_streams; left != 0; left &= left - 1) {
            while (advance(checker, runner, (guint)__builtin_ctz(left)))
                has_moved = TRUE;
        }
    }
    runner->is_listed = FALSE;
}

static gboolean check_finished(const Checker *checker, GError **error)
{
    g_autoptr(GString) stuck = g_string_new("");
    guint n_named = 0;
    for (guint i = 0; i < checker->n_runners; i++) {
        const Runner *runner = &checker->runners[i];
        for (guint32 left = runner->started_streams; left != 0 && n_named < 4; left &= left - 1) {
            const SimQueued *entry = runner->queue.first[__builtin_ctz(left)];
            g_string_append_printf(stuck, "%s%s waits in \"%s\" (operation %u)",
                                   n_named++ > 0 ? "; " : "", runner->program->name,
                                   entry->op->name, entry->position);
        }
    }
    return n_named == 0 || sim_fail(error, "the schedule cannot finish: %s", stuck->str);
}

static gboolean check_all(Checker *checker, const SimSchedule *schedule, GError **error)
{
    for (guint i = 0; i < schedule->communicators->len; i++) {
        if (!connect_communicator(checker, schedule, i, error))
            return FALSE;
    }
    for (guint i = 0; i < checker->n_runners; i++) {
        if (!check_slots(&checker->runners[i], error))
            return FALSE;
        list_runnable(checker, &checker->runners[i]);
    }
    while (checker->runnable->len > 0)
        run(checker, g_ptr_array_steal_index(checker->runnable, checker->runnable->len - 1));
    if (checker->mismatch == NULL)
        return check_finished(checker, error);
    g_propagate_error(error, checker->mismatch);
    return FALSE;
}

gboolean sim_schedule_check(const SimSchedule *schedule, GError **error)
{
    guint n_runners = schedule->programs->len;
    g_autofree Runner *runners = g_new0(Runner, n_runners);
    g_autoptr(GPtrArray) runnable = g_ptr_array_new();
    for (guint rank = 0; rank < schedule->n_ranks; rank++)
        runners[schedule->program_of_rank[rank]].n_ranks++;
    for (guint i = 0; i < n_runners; i++) {
        Runner *runner = &runners[i];
        runner->program = schedule->programs->pdata[i];
        sim_queue_init(&runner->queue, runner->program, 0, 0, FALSE);
        runner->endpoints = g_new0(Endpoint, runner->program->slots->len);
        for (guint slot = 0; slot < runner->program->slots->len; slot++)
            runner->endpoints[slot] =
                (Endpoint){runner, slot, .leader = &runner->endpoints[slot], .n_endpoints = 1};
    }

    gboolean is_sound = check_all(&(Checker){runners, n_runners, runnable, NULL}, schedule, error);

    for (guint i = 0; i < n_runners; i++) {
        sim_queue_clear(&runners[i].queue);
        g_free(runners[i].endpoints);
    }
    return is_sound;
}
