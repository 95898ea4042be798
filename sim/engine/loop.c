/* The agenda runs by itself, and SimGrid's clock only counts the time during which flows compete.
 * It is brought up to date before such a flow starts, and before each event while one may end. */
#include "engine/loop.h"

#include "cost/op_time.h"
#include "engine/state.h"
#include "simgrid/flows.h"

static void handle(SimEngine *engine, SimEvent event)
{
    switch ((SimEventKind)event.kind) {
    case SIM_EVENT_KERNEL_END:
        sim_rank_end_kernel(engine, &engine->ranks[event.target], event.stream);
        break;
    case SIM_EVENT_OFFLOAD_END:
        sim_rank_end_timed_op(engine, &engine->ranks[event.target], event.stream);
        break;
    case SIM_EVENT_ISSUED:
        sim_rank_account(engine, &engine->ranks[event.target]);
        sim_rank_advance(engine, &engine->ranks[event.target]);
        break;
    case SIM_EVENT_FLOW_START:
        sim_flow_start(engine, &engine->groups[event.target]);
        break;
    case SIM_EVENT_FLOW_DUE:
        sim_flow_fall_due(engine, &engine->groups[event.target]);
        break;
    case SIM_EVENT_PHASE_END:
        sim_group_end_phase(engine, &engine->groups[event.target]);
        break;
    }
}

static gboolean awaits_network(const SimEngine *engine, const SimEvent *event)
{
    if (engine->n_overdue_flows == 0 &&
        (event->kind != SIM_EVENT_FLOW_START ||
         !sim_flow_meets_others(engine, &engine->groups[event->target])))
        return FALSE;
    return !engine->has_network ||
           (engine->n_shared_flows > 0 && event->time_s > engine->network_s);
}

/* Handles all that needs no news from SimGrid. Returns how far SimGrid may then go, or -1 if the
 * agenda is empty. */
static double catch_up(SimEngine *engine)
{
    for (const SimEvent *next; (next = sim_agenda_peek(&engine->agenda)) != NULL;) {
        if (awaits_network(engine, next))
            return next->time_s - engine->network_s;
        engine->now_s = MAX(engine->now_s, next->time_s);
        handle(engine, sim_agenda_take(&engine->agenda));
    }
    return -1;
}

static double on_timer(gpointer data)
{
    SimEngine *engine = data;
    engine->has_network = TRUE;
    engine->network_s = engine->agenda.events[0].time_s;
    return catch_up(engine);
}

static double on_flow_end(gpointer data, guint group, double elapsed_s)
{
    SimEngine *engine = data;
    engine->network_s = engine->now_s = MAX(engine->now_s, engine->network_s + elapsed_s);
    sim_flow_end(engine, &engine->groups[group]);
    return catch_up(engine);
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
                                  SimTimeline *timeline)
{
    g_autoptr(GHashTable) tables = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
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

static double largest_message_bytes(const SimSchedule *schedule)
{
    gint64 size_bytes = 0;
    for (guint i = 0; i < schedule->programs->len; i++) {
        const SimProgram *program = schedule->programs->pdata[i];
        for (guint index = 0; index < program->ops->len; index++) {
            const SimOp *op = sim_program_op(program, index);
            for (guint message = 0; message < op->n_messages; message++)
                size_bytes = MAX(size_bytes, op->messages[message].size_bytes);
        }
    }
    return (double)size_bytes;
}

gboolean sim_run_event_loop(const SimSchedule *schedule, const SimPlatform *platform,
                            const SimFold *fold, SimTimeline *timeline)
{
    static SimEngine engine;
    engine.ranks = set_up_ranks(schedule, platform, timeline);
    engine.groups = set_up_groups(fold, engine.ranks);
    for (guint i = 0; i < timeline->n_lanes; i++)
        sim_rank_advance(&engine, &engine.ranks[i]);

    const GArray *links = fold->links_bytes_per_s;
    engine.links = g_new0(SimLinkState, links->len);
    if (catch_up(&engine) >= 0)
        sim_flows_run((const double *)links->data, links->len, largest_message_bytes(schedule),
                      &(SimFlowDriver){on_timer, on_flow_end, &engine});

    /* Dropped kernel events may have moved the clock beyond the last change to any rank. */
    gboolean is_finished = TRUE;
    for (guint i = 0; i < timeline->n_lanes; i++) {
        timeline->step_s = MAX(timeline->step_s, engine.ranks[i].accounted_s);
        is_finished &= engine.ranks[i].queue.busy_streams == 0;
    }
    engine.now_s = timeline->step_s;
    for (guint i = 0; i < timeline->n_lanes; i++)
        sim_rank_account(&engine, &engine.ranks[i]);
    return is_finished;
}
