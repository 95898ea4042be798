/* Every moment of a lane is booked to what its compute stream is doing, or else to the end of the
 * chain of waits that holds that stream up. */
#include "engine/lanes.h"

#include "core/error.h"
#include "cost/op_time.h"

static const double max_recorded_spans = 1e8;

double *sim_lane_idle_account(const SimProgram *program, SimLaneTimes *times)
{
    for (guint slot = 0; slot < program->slots->len; slot++) {
        if (sim_program_slot(program, slot)->links_stages)
            return &times->bubble_s;
    }
    if (program->length == 0)
        return &times->bubble_s;
    guint n_slots = program->slots->len;
    while (n_slots > 0 && sim_program_slot(program, n_slots - 1)->role == SIM_SLOT_HOST)
        n_slots--;
    return n_slots > 0 ? &times->exposed_s[n_slots - 1] : &times->host_s;
}

static double *account_of_messages(const SimLaneState *state, const SimOp *op)
{
    SimLaneTimes *times = &state->lane->times;
    for (guint i = 0; i < op->n_messages; i++) {
        if (state->is_sending[op->messages[i].slot])
            return &times->exposed_s[op->messages[i].slot];
    }
    guint slot = op->messages[0].slot;
    return sim_program_slot(state->queue.cursor.program, slot)->links_stages
               ? &times->bubble_s
               : &times->exposed_s[slot];
}

static double *find_account(const SimLaneState *state)
{
    const SimQueue *queue = &state->queue;
    if (state->kernel_streams != 0)
        return &state->lane->times.compute_s;

    gint stream = __builtin_ctz(queue->busy_streams);
    while (stream != SIM_NO_STREAM && !(state->started_streams & SIM_STREAM_BIT(stream)))
        stream = sim_queue_blocker(queue, (guint)stream);
    if (stream == SIM_NO_STREAM)
        return &state->lane->times.host_s;
    const SimOp *op = queue->first[stream]->op;
    return op->kind == SIM_OP_OFFLOAD ? &state->lane->times.offload_s
                                      : account_of_messages(state, op);
}

void sim_lane_account(SimLaneState *state, double now_s)
{
    if (now_s > state->accounted_s && state->queue.busy_streams != 0)
        *find_account(state) += now_s - state->accounted_s;
    state->accounted_s = now_s;
}

static SimTimeline *lay_out_lanes(const SimSchedule *schedule, const guint *lane_of_rank)
{
    SimTimeline *timeline = g_new0(SimTimeline, 1);
    timeline->lane_of_rank = g_new(guint, schedule->n_ranks);
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        timeline->lane_of_rank[rank] = lane_of_rank != NULL ? lane_of_rank[rank] : rank;
        timeline->n_lanes = MAX(timeline->n_lanes, timeline->lane_of_rank[rank] + 1);
    }
    timeline->lanes = g_new0(SimLane, timeline->n_lanes);
    for (guint rank = 0; rank < schedule->n_ranks; rank++) {
        SimLane *lane = &timeline->lanes[timeline->lane_of_rank[rank]];
        if (lane->n_ranks++ > 0)
            continue;
        lane->rank = rank;
        lane->times.exposed_s = g_new0(double, sim_schedule_program(schedule, rank)->slots->len);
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

/* The SMs that DeepEP or HybridEP holds. Where a device does not count its SMs, they take what any
 * collective does. */
static double find_exchange_share(const SimProgram *program, const SimDevice *device)
{
    static const double max_share = 0.9;
    if (device->compute_units <= 1)
        return device->collective_share;
    gint64 n_sms = 0;
    for (guint slot = 0; slot < program->slots->len; slot++)
        n_sms = MAX(n_sms, sim_program_slot(program, slot)->exchange.n_sms);
    return MIN((double)n_sms / (double)device->compute_units, max_share);
}

static void start_lane(SimLaneState *state, SimLane *lane, const SimSchedule *schedule,
                       const SimPlatform *platform, GHashTable *op_times)
{
    const SimProgram *program = sim_schedule_program(schedule, lane->rank);
    const SimDevice *device = sim_platform_device(platform, lane->rank);
    double light_share = device->collective_share * sim_efficiency(device->nccl.light_occupancy);
    *state = (SimLaneState){
        .is_sending = g_new0(gboolean, program->slots->len),
        .op_times_s = op_times_s(op_times, schedule, platform, lane->rank),
        .pace = sim_platform_pace(platform, lane->rank),
        .collective_shares =
            {[SIM_OCCUPANCY_LIGHT] = light_share, [SIM_OCCUPANCY_FULL] = device->collective_share},
        .lane = lane,
    };
    state->collective_shares[SIM_OCCUPANCY_EXCHANGE] = find_exchange_share(program, device);
    sim_queue_init(&state->queue, program, schedule->launch_s, schedule->message_extra_s,
                   sim_device_is_serial(device));
}

SimLanes *sim_lanes_new(const SimSchedule *schedule, const SimPlatform *platform,
                        const guint *lane_of_rank, const SimRunOptions *options, GError **error)
{
    g_autoptr(SimTimeline) timeline = lay_out_lanes(schedule, lane_of_rank);
    if (options->records_spans &&
        !prepare_recording(schedule, timeline, options->recorded_ranks, error))
        return NULL;
    SimLanes *lanes = g_new(SimLanes, 1);
    *lanes = (SimLanes){timeline, timeline->n_lanes, g_new(SimLaneState, timeline->n_lanes),
                        g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free)};
    for (guint i = 0; i < lanes->n_lanes; i++)
        start_lane(&lanes->states[i], &timeline->lanes[i], schedule, platform, lanes->op_times);
    timeline = NULL;
    return lanes;
}

void sim_lanes_free(SimLanes *lanes)
{
    for (guint i = 0; i < lanes->n_lanes; i++) {
        sim_queue_clear(&lanes->states[i].queue);
        g_free(lanes->states[i].is_sending);
    }
    g_clear_pointer(&lanes->timeline, sim_timeline_free);
    g_hash_table_unref(lanes->op_times);
    g_free(lanes->states);
    g_free(lanes);
}

SimTimeline *sim_lanes_finish(SimLanes *lanes)
{
    SimTimeline *timeline = g_steal_pointer(&lanes->timeline);
    for (guint i = 0; i < lanes->n_lanes; i++)
        timeline->step_s = MAX(timeline->step_s, timeline->lanes[i].end_s);
    for (guint i = 0; i < lanes->n_lanes; i++) {
        SimLane *lane = &timeline->lanes[i];
        *sim_lane_idle_account(lanes->states[i].queue.cursor.program, &lane->times) +=
            timeline->step_s - lane->end_s;
    }
    return timeline;
}
