#include "engine/engine.h"

#include "core/error.h"
#include "core/interrupt.h"
#include "cost/op_time.h"
#include "engine/state.h"

static const double max_recorded_spans = 1e8;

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
        sim_rank_account(engine, &engine->ranks[event.target]);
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

/* Ranks with one program and one kind of device share a table, kept in @tables. */
static const double *op_times_s(GHashTable *tables, const SimSchedule *schedule,
                                const SimPlatform *platform, guint rank)
{
    gint64 key = (gint64)schedule->program_of_rank[rank] << 32 | platform->places[rank].device;
    double *times_s = g_hash_table_lookup(tables, &key);
    if (times_s != NULL)
        return times_s;

    const SimProgram *program = sim_schedule_program(schedule, rank);
    const SimDevice *device = sim_platform_device(platform, rank);
    times_s = g_new0(double, program->ops->len);
    for (guint i = 0; i < program->ops->len; i++)
        times_s[i] = sim_op_time_s(schedule, device, sim_program_op(program, i));
    g_hash_table_insert(tables, g_memdup2(&key, sizeof key), times_s);
    return times_s;
}

/* A rank that is done waits for the others at the next step's first message. */
static double *idle_account(const SimProgram *program, SimLaneTimes *times)
{
    for (guint slot = 0; slot < program->slots->len; slot++) {
        if (sim_program_slot(program, slot)->links_stages)
            return &times->bubble_s;
    }
    if (program->length == 0)
        return &times->bubble_s;
    return program->slots->len > 0 ? &times->exposed_s[program->slots->len - 1] : &times->host_s;
}

static SimRankState *set_up_ranks(const SimSchedule *schedule, const SimPlatform *platform,
                                  SimTimeline *timeline, GHashTable *tables)
{
    SimRankState *ranks = g_new0(SimRankState, timeline->n_lanes);
    for (guint i = 0; i < timeline->n_lanes; i++) {
        SimLane *lane = &timeline->lanes[i];
        const SimProgram *program = sim_schedule_program(schedule, lane->rank);
        const SimDevice *device = sim_platform_device(platform, lane->rank);
        ranks[i] = (SimRankState){
            .index = i,
            .streams = g_new0(SimStreamState, program->streams->len),
            .op_times_s = op_times_s(tables, schedule, platform, lane->rank),
            .pace = sim_platform_pace(platform, lane->rank),
            .collective_shares = {[SIM_OCCUPANCY_LIGHT] =
                                      device->collective_share *
                                      sim_efficiency(device->nccl.light_occupancy),
                                  [SIM_OCCUPANCY_FULL] = device->collective_share},
            .endpoints = g_new0(SimEndpoint, program->slots->len),
            .lane = lane,
            .idle_s = idle_account(program, &lane->times),
        };
        sim_queue_init(&ranks[i].queue, program, schedule->launch_s, schedule->message_extra_s,
                       sim_device_is_serial(device));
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
        sim_queue_clear(&engine->ranks[i].queue);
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

/* Dropped events may have moved the clock beyond the last change to any rank. */
static gboolean end_step(SimEngine *engine, SimTimeline *timeline, GError **error)
{
    for (guint i = 0; i < timeline->n_lanes; i++) {
        timeline->step_s = MAX(timeline->step_s, engine->ranks[i].accounted_s);
        if (engine->ranks[i].queue.busy_streams != 0)
            return sim_fail(error, "the simulation failed: some ranks never finished");
    }
    engine->now_s = timeline->step_s;
    for (guint i = 0; i < timeline->n_lanes; i++)
        sim_rank_account(engine, &engine->ranks[i]);
    return TRUE;
}

static gboolean run_event_loop(const SimSchedule *schedule, const SimPlatform *platform,
                               const SimFold *fold, SimTimeline *timeline, GError **error)
{
    g_autoptr(GHashTable) tables =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    SimEngine engine = {.ranks = set_up_ranks(schedule, platform, timeline, tables)};
    engine.groups = set_up_groups(fold, engine.ranks);
    engine.sharing = sim_sharing_new(fold->links_bytes_per_s, &engine.events);

    for (guint i = 0; i < timeline->n_lanes; i++)
        sim_rank_advance(&engine, &engine.ranks[i]);
    handle_all_events(&engine);
    gboolean is_finished = end_step(&engine, timeline, error);
    clear_engine(&engine, fold->classes);
    return is_finished;
}

static SimTimeline *lay_out_lanes(const SimSchedule *schedule, const SimPartition *ranks)
{
    SimTimeline *timeline = g_new0(SimTimeline, 1);
    timeline->n_lanes = ranks->n_classes;
    timeline->lanes = g_new0(SimLane, ranks->n_classes);
    timeline->lane_of_rank = g_memdup2(ranks->class_of, ranks->n_items * sizeof *ranks->class_of);
    for (guint rank = 0; rank < ranks->n_items; rank++)
        timeline->lanes[ranks->class_of[rank]].n_ranks++;
    for (guint i = 0; i < ranks->n_classes; i++) {
        SimLane *lane = &timeline->lanes[i];
        lane->rank = ranks->first_of[i];
        lane->times.exposed_s =
            g_new0(double, sim_schedule_program(schedule, lane->rank)->slots->len);
    }
    return timeline;
}

static gboolean prepare_recording(const SimSchedule *schedule, SimTimeline *timeline,
                                  const GArray *ranks, GError **error)
{
    double n_spans = 0;
    for (guint i = 0; i < (ranks != NULL ? ranks->len : timeline->n_lanes); i++) {
        SimLane *lane =
            &timeline->lanes[ranks != NULL ? timeline->lane_of_rank[g_array_index(ranks, guint, i)]
                                           : i];
        guint64 length = sim_schedule_program(schedule, lane->rank)->length;
        n_spans += (double)length;
        if (n_spans > max_recorded_spans)
            return sim_refuse(error, "the trace would have over 100 million operations; name fewer "
                                     "ranks with --trace-ranks");
        if (lane->spans == NULL) {
            lane->spans = g_new0(SimSpan, length);
            lane->arrivals = g_array_new(FALSE, FALSE, sizeof(SimArrival));
        }
    }
    return TRUE;
}

static void make_free(SimFold *fold, const SimSchedule *schedule, const char *const *axes)
{
    for (guint i = 0; i < fold->classes->groups.n_classes; i++) {
        SimFoldedGroup *group = &fold->groups[i];
        SimMember member = g_array_index(group->members, SimMember, 0);
        const SimProgram *program =
            sim_schedule_program(schedule, fold->classes->ranks.first_of[member.rank]);
        group->is_free = g_strv_contains(axes, sim_program_slot(program, member.slot)->axis);
        if (group->is_free)
            group->cost.latency_s = 0;
    }
}

SimTimeline *sim_simulate(const SimSchedule *schedule, SimPlatform *platform,
                          const SimRunOptions *options, GError **error)
{
    g_autoptr(SimFold) fold = sim_fold(schedule, platform, !options->no_fold, error);
    if (fold == NULL)
        return NULL;
    if (options->free_axes != NULL)
        make_free(fold, schedule, options->free_axes);
    g_autoptr(SimTimeline) timeline = lay_out_lanes(schedule, &fold->classes->ranks);
    if (options->records_spans &&
        !prepare_recording(schedule, timeline, options->recorded_ranks, error))
        return NULL;
    if (!run_event_loop(schedule, platform, fold, timeline, error))
        return NULL;
    return g_steal_pointer(&timeline);
}
