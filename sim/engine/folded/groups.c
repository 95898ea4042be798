/* A message starts when every member has posted it, and runs as the phases of its plan. */
#include "engine/folded/state.h"

static const SimFoldedChannel *current_channel(const SimGroupState *group)
{
    return &group->folded->channels[group->plan.phases[group->phase].pattern];
}

/* A channel that competes with no other takes a known time, and needs no flow. */
static void start_phase(SimEngine *engine, SimGroupState *group, double delay_s)
{
    const SimFlowPhase *phase = &group->plan.phases[group->phase];
    const SimFoldedChannel *channel = current_channel(group);
    SimEvent event = {engine->now_s + delay_s + phase->delay_s, group->index, SIM_EVENT_FLOW_START,
                      0};
    if (channel->crossings == NULL || phase->size_bytes == 0) {
        event.kind = SIM_EVENT_PHASE_END;
        event.time_s += phase->size_bytes * channel->s_per_byte;
    }
    sim_events_add(&engine->events, event);
}

void sim_group_start_flow(SimEngine *engine, SimGroupState *group)
{
    const SimFoldedChannel *channel = current_channel(group);
    group->flow =
        (SimFlow){group->index, channel->crossings, .alone_s_per_byte = channel->s_per_byte};
    sim_sharing_start(engine->sharing, &group->flow, group->plan.phases[group->phase].size_bytes,
                      engine->now_s);
    engine->have_flows_changed = TRUE;
}

static void set_running(SimEngine *engine, SimGroupState *group, gboolean is_running)
{
    for (guint i = 0; i < group->n_endpoints; i++) {
        SimRankState *rank = group->endpoints[i]->rank;
        sim_lane_account(rank->state, engine->now_s);
        sim_rank_count_collective(engine, rank, group->plan.occupancy, is_running ? 1 : -1);
        group->endpoints[i]->compute_s = rank->state->lane->times.compute_s;
        rank->state->is_sending[group->endpoints[i]->slot] = is_running;
    }
}

static void run_as_measured(SimEngine *engine, SimGroupState *group)
{
    group->n_posted = 0;
    for (guint i = 0; i < group->n_endpoints; i++) {
        SimEndpoint *endpoint = group->endpoints[i];
        sim_events_add(&engine->events,
                       (SimEvent){engine->now_s + endpoint->op->measured_s, endpoint->rank->index,
                                  SIM_EVENT_OP_END, (guint16)endpoint->op->stream});
        endpoint->op = NULL;
    }
}

static void plan_message(SimGroupState *group, const SimOp *op, gint64 size_bytes)
{
    const SimOp *last = group->planned_op;
    if (last != NULL && last->kind == op->kind && last->collective == op->collective &&
        group->planned_bytes == size_bytes)
        return;
    group->planned_op = op;
    group->planned_bytes = size_bytes;
    const SimFoldedGroup *folded = group->folded;
    group->plan = folded->is_free
                      ? (SimFlowPlan){.n_phases = 1}
                      : sim_plan_collective(op->collective, &folded->cost, (double)size_bytes);
}

void sim_endpoint_post(SimEngine *engine, SimEndpoint *endpoint, const SimOp *op, guint from)
{
    SimGroupState *group = endpoint->group;
    endpoint->message = sim_op_find_message(op, endpoint->slot, from);
    endpoint->op = endpoint->message < op->n_messages ? op : NULL;
    if (endpoint->op == NULL || ++group->n_posted < group->n_endpoints)
        return;
    if (op->measured_s > 0 && op->n_messages == 1) {
        run_as_measured(engine, group);
        return;
    }

    group->start_s = engine->now_s;
    plan_message(group, op, op->messages[endpoint->message].size_bytes);
    group->phase = 0;
    set_running(engine, group, TRUE);
    start_phase(engine, group, group->folded->cost.latency_s);
}

static void deliver(SimEngine *engine, SimEndpoint *endpoint, double start_s)
{
    SimRankState *rank = endpoint->rank;
    const SimOp *op = endpoint->op;
    sim_lane_receive(rank->state, endpoint->slot, (SimSpan){start_s, engine->now_s});
    sim_endpoint_post(engine, endpoint, op, endpoint->message + 1);
    if (--rank->streams[op->stream].n_unfinished == 0)
        sim_rank_finish_op(engine, rank, op->stream);
}

/* The busiest member decides. */
static double overlap_delay_s(SimEngine *engine, const SimGroupState *group)
{
    double busy_s = 0;
    for (guint i = 0; i < group->n_endpoints; i++) {
        const SimEndpoint *endpoint = group->endpoints[i];
        sim_lane_account(endpoint->rank->state, engine->now_s);
        busy_s = MAX(busy_s, endpoint->rank->state->lane->times.compute_s - endpoint->compute_s);
    }
    return sim_overlap_delay_s(&group->folded->cost, engine->now_s - group->start_s, busy_s);
}

gboolean sim_group_end_phase(SimEngine *engine, SimGroupState *group)
{
    if (++group->phase < group->plan.n_phases) {
        start_phase(engine, group, 0);
        return FALSE;
    }
    if (group->phase == group->plan.n_phases && group->folded->cost.overlap_loss > 0) {
        sim_events_add(&engine->events, (SimEvent){engine->now_s + overlap_delay_s(engine, group),
                                                   group->index, SIM_EVENT_PHASE_END, 0});
        return FALSE;
    }
    double start_s = group->start_s;
    set_running(engine, group, FALSE);
    group->n_posted = 0;
    for (guint i = 0; i < group->n_endpoints; i++)
        deliver(engine, group->endpoints[i], start_s);
    return TRUE;
}
