/* One rank's part in a message. Once all members have posted it, each sends and receives its chunks
 * step by step, through mailboxes. */
#include "engine/actors/state.h"

static void add_activity(SimActorEndpoint *endpoint, SimS4uActivity *activity)
{
    if (endpoint->n_activities == endpoint->max_activities) {
        endpoint->max_activities = 2 * endpoint->max_activities + 4;
        endpoint->activities =
            g_renew(SimS4uActivity *, endpoint->activities, endpoint->max_activities);
    }
    endpoint->activities[endpoint->n_activities++] = activity;
}

/* The most that any member has computed since the message started. */
static double find_busy_s(const SimActorGroup *group, double now_s)
{
    double busy_s = 0;
    for (guint i = 0; i < group->n_members; i++) {
        const SimActorEndpoint *member = group->members[i];
        sim_lane_account(member->owner, now_s);
        busy_s = MAX(busy_s, member->owner->lane->times.compute_s - member->compute_s);
    }
    return busy_s;
}

/* Holds the endpoint until every member has come here. Each call to SimGrid lets other actors run,
 * so a member counts itself only when it can be signalled. */
static void await_peers(const SimActor *actor, SimActorEndpoint *endpoint, SimMessageState state)
{
    SimActorGroup *group = endpoint->group;
    endpoint->state = state;
    endpoint->due_s = actor->now_s;
    if (group->n_waiting + 1 < group->n_members)
        add_activity(endpoint, sim_s4u_expect_signal());
    if (++group->n_waiting < group->n_members)
        return;
    group->n_waiting = 0;
    if (state == SIM_MESSAGE_AWAITS_SLOWEST)
        group->busy_s = find_busy_s(group, actor->now_s);
    for (guint i = 0; i < group->n_members; i++) {
        if (group->members[i]->n_activities > 0)
            sim_s4u_signal(group->members[i]->activities[0]);
    }
}

void sim_actor_post(SimActor *actor, SimActorEndpoint *endpoint, const SimOp *op, guint from)
{
    endpoint->message = sim_op_find_message(op, endpoint->slot, from);
    endpoint->op = endpoint->message < op->n_messages ? op : NULL;
    if (endpoint->op != NULL)
        await_peers(actor, endpoint, SIM_MESSAGE_AWAITS_PEERS);
}

static void set_sending(SimActor *actor, SimActorEndpoint *endpoint, gboolean is_sending)
{
    actor->state->is_sending[endpoint->slot] = is_sending;
    actor->state->n_running_collectives[endpoint->plan.occupancy] += is_sending ? 1 : (guint)-1;
}

/* Every member's data passes the slowest link and the busiest device, so none ends before the
 * others. */
static void start_phase(const SimActor *actor, SimActorEndpoint *endpoint, double delay_s)
{
    SimActorGroup *group = endpoint->group;
    if (endpoint->phase < endpoint->plan.n_phases) {
        endpoint->steps = sim_phase_steps(group->steps, &endpoint->plan, endpoint->phase);
        endpoint->step = 0;
        endpoint->state = SIM_MESSAGE_AWAITS_PHASE;
        endpoint->due_s = actor->now_s + delay_s + endpoint->steps.delay_s +
                          (actor->all->awaits_latency
                               ? endpoint->steps.n_steps * endpoint->steps.pattern->latency_s
                               : 0);
        return;
    }
    await_peers(actor, endpoint, SIM_MESSAGE_AWAITS_SLOWEST);
}

static void start_message(SimActor *actor, SimActorEndpoint *endpoint)
{
    const SimOp *op = endpoint->op;
    const SimGroupCost *cost = &endpoint->group->steps->cost;
    endpoint->start_s = actor->now_s;
    if (op->measured_s > 0 && op->n_messages == 1) {
        endpoint->state = SIM_MESSAGE_ENDING;
        endpoint->due_s = actor->now_s + op->measured_s;
        return;
    }
    endpoint->plan = endpoint->group->is_free
                         ? (SimFlowPlan){0}
                         : sim_plan_collective(op->collective, cost,
                                               (double)op->messages[endpoint->message].size_bytes);
    endpoint->phase = 0;
    endpoint->compute_s = actor->state->lane->times.compute_s;
    set_sending(actor, endpoint, TRUE);
    start_phase(actor, endpoint, endpoint->group->is_free ? 0 : cost->latency_s);
}

/* Only the receiver waits for a chunk. */
static void start_chunk(const SimActor *actor, SimActorEndpoint *endpoint,
                        const SimStepMessage *message)
{
    double size_bytes = message->weight * endpoint->steps.chunk_bytes;
    if (MAX(message->from, message->to) >= actor->all->n_actors) {
        add_activity(endpoint, sim_s4u_copy(message->from, message->to, size_bytes));
        return;
    }
    SimS4uMailbox **mailbox = &actor->all->mailboxes[message->mailbox];
    if (*mailbox == NULL)
        *mailbox = sim_s4u_mailbox(message->mailbox);
    if (message->from == actor->rank)
        sim_s4u_send(*mailbox, size_bytes);
    else
        add_activity(endpoint, sim_s4u_receive(*mailbox));
}

static void start_step(const SimActor *actor, SimActorEndpoint *endpoint)
{
    const SimStepPattern *pattern = endpoint->steps.pattern;
    endpoint->state = SIM_MESSAGE_IN_STEP;
    endpoint->step++;
    for (guint i = pattern->first_message[endpoint->member];
         i < pattern->first_message[endpoint->member + 1]; i++) {
        for (guint part = 0; part < pattern->messages[i].n_parts; part++)
            start_chunk(actor, endpoint, &pattern->messages[i]);
    }
}

static void end_message(SimActor *actor, SimActorEndpoint *endpoint)
{
    if (actor->state->is_sending[endpoint->slot]) {
        set_sending(actor, endpoint, FALSE);
        sim_lane_receive(actor->state, endpoint->slot, (SimSpan){endpoint->start_s, actor->now_s});
    }
    sim_actor_post(actor, endpoint, endpoint->op, endpoint->message + 1);
}

gboolean sim_actor_advance_message(SimActor *actor, SimActorEndpoint *endpoint)
{
    if (endpoint->state == SIM_MESSAGE_ENDING) {
        end_message(actor, endpoint);
        return TRUE;
    }
    if (endpoint->state == SIM_MESSAGE_AWAITS_PEERS) {
        start_message(actor, endpoint);
    } else if (endpoint->state == SIM_MESSAGE_AWAITS_SLOWEST) {
        const SimActorGroup *group = endpoint->group;
        endpoint->state = SIM_MESSAGE_ENDING;
        endpoint->due_s =
            actor->now_s + sim_overlap_delay_s(&group->steps->cost,
                                               actor->now_s - endpoint->start_s, group->busy_s);
    } else if (endpoint->step < endpoint->steps.n_steps) {
        start_step(actor, endpoint);
    } else {
        endpoint->phase++;
        start_phase(actor, endpoint, 0);
    }
    return FALSE;
}
