#include "engine/folded/loop.h"

#include "core/error.h"
#include "core/interrupt.h"
#include "engine/folded/state.h"

static void end_phase(SimEngine *engine, SimGroupState *group)
{
    if (!sim_group_end_phase(engine, group))
        return;
    for (guint i = 0; i < group->n_endpoints; i++)
        sim_rank_advance(engine, group->endpoints[i]->rank);
}

static void end_flow(SimEngine *engine, SimGroupState *group)
{
    if (!sim_flow_is_due(&group->flow, engine->now_s))
        return;
    sim_sharing_end(engine->sharing, &group->flow);
    engine->have_flows_changed = TRUE;
    end_phase(engine, group);
}

static void handle(SimEngine *engine, SimEvent event)
{
    switch ((SimEventKind)event.kind) {
    case SIM_EVENT_KERNEL_END:
        sim_rank_end_kernel(engine, &engine->ranks[event.target], event.stream);
        break;
    case SIM_EVENT_OP_END:
        sim_rank_end_timed_op(engine, &engine->ranks[event.target], event.stream);
        break;
    case SIM_EVENT_ISSUED:
        sim_lane_account(engine->ranks[event.target].state, engine->now_s);
        sim_rank_advance(engine, &engine->ranks[event.target]);
        break;
    case SIM_EVENT_FLOW_START:
        sim_group_start_flow(engine, &engine->groups[event.target]);
        break;
    case SIM_EVENT_FLOW_END:
        end_flow(engine, &engine->groups[event.target]);
        break;
    case SIM_EVENT_PHASE_END:
        end_phase(engine, &engine->groups[event.target]);
        break;
    }
}

/* Flows get their new rates once all events of the present instant are handled. */
static const SimEvent *next_event(SimEngine *engine)
{
    const SimEvent *next = sim_events_peek(&engine->events);
    if (!engine->have_flows_changed || (next != NULL && next->time_s <= engine->now_s))
        return next;
    sim_sharing_update(engine->sharing, engine->now_s);
    engine->have_flows_changed = FALSE;
    return sim_events_peek(&engine->events);
}

static void handle_all_events(SimEngine *engine)
{
    guint n_handled = 0;
    for (const SimEvent *next; (next = next_event(engine)) != NULL;) {
        if (++n_handled % 4096 == 0 && sim_is_interrupted())
            return;
        engine->now_s = MAX(engine->now_s, next->time_s);
        handle(engine, sim_events_take(&engine->events));
    }
}

static SimRankState *set_up_ranks(const SimLanes *lanes)
{
    SimRankState *ranks = g_new(SimRankState, lanes->n_lanes);
    for (guint i = 0; i < lanes->n_lanes; i++) {
        const SimProgram *program = lanes->states[i].queue.cursor.program;
        ranks[i] =
            (SimRankState){i, &lanes->states[i], g_new0(SimStreamState, program->streams->len),
                           .endpoints = g_new0(SimEndpoint, program->slots->len)};
    }
    return ranks;
}

static SimGroupState *set_up_groups(const SimFold *fold, SimRankState *ranks)
{
    SimGroupState *groups = g_new0(SimGroupState, fold->classes->groups.n_classes);
    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        const GArray *members = fold->groups[i].members;
        groups[i] = (SimGroupState){i, &fold->groups[i], members->len,
                                    .endpoints = g_new(SimEndpoint *, members->len)};
        for (guint m = 0; m < members->len; m++) {
            SimMember member = g_array_index(members, SimMember, m);
            groups[i].endpoints[m] = &ranks[member.rank].endpoints[member.slot];
            *groups[i].endpoints[m] =
                (SimEndpoint){&ranks[member.rank], &groups[i], .slot = member.slot};
        }
    }
    return groups;
}

static void clear_engine(SimEngine *engine, const SimClasses *classes)
{
    for (guint i = 0; i < classes->ranks.n_classes; i++) {
        g_free(engine->ranks[i].streams);
        g_free(engine->ranks[i].endpoints);
    }
    for (guint i = 0; i < classes->groups.n_classes; i++)
        g_free(engine->groups[i].endpoints);
    g_free(engine->ranks);
    g_free(engine->groups);
    g_free(engine->events.events);
    sim_sharing_free(engine->sharing);
}

/* Returns whether all ranks finished. */
static gboolean run_event_loop(const SimLanes *lanes, const SimFold *fold)
{
    SimEngine engine = {.ranks = set_up_ranks(lanes)};
    engine.groups = set_up_groups(fold, engine.ranks);
    engine.sharing = sim_sharing_new(fold->links_bytes_per_s, &engine.events);
    for (guint i = 0; i < lanes->n_lanes; i++)
        sim_rank_advance(&engine, &engine.ranks[i]);
    handle_all_events(&engine);
    clear_engine(&engine, fold->classes);

    guint32 busy_streams = 0;
    for (guint i = 0; i < lanes->n_lanes; i++)
        busy_streams |= lanes->states[i].queue.busy_streams;
    return busy_streams == 0;
}

static void make_free(SimFold *fold, const SimSchedule *schedule, const SimRunOptions *options)
{
    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        SimFoldedGroup *group = &fold->groups[i];
        SimMember member = g_array_index(group->members, SimMember, 0);
        const SimProgram *program =
            sim_schedule_program(schedule, fold->classes->ranks.first_of[member.rank]);
        group->is_free = sim_slot_is_free(options, sim_program_slot(program, member.slot));
        if (group->is_free)
            group->cost.latency_s = 0;
    }
}

SimTimeline *sim_run_folded(const SimSchedule *schedule, SimPlatform *platform,
                            const SimRunOptions *options, GError **error)
{
    g_autoptr(SimFold) fold = sim_fold(schedule, platform, !options->no_fold, error);
    if (fold == NULL)
        return NULL;
    make_free(fold, schedule, options);
    g_autoptr(SimLanes) lanes =
        sim_lanes_new(schedule, platform, fold->classes->ranks.class_of, options, error);
    if (lanes == NULL || (!run_event_loop(lanes, fold) &&
                          !sim_fail(error, "the simulation failed: some ranks never finished")))
        return NULL;
    return sim_lanes_finish(lanes);
}
