/* What both engines keep for each rank that they simulate: its launch queue, the times of its
 * kernels, and the accounts of its lane in the timeline. Neither clock nor events are here. */
#pragma once

#include "core/draw.h"
#include "core/queue.h"
#include "core/timeline.h"
#include "cost/flow_plan.h"
#include "platform/platform.h"

typedef struct {
    gboolean no_fold;             /* simulate every rank, not one of each class */
    gboolean records_spans;       /* keep the time of every operation */
    const GArray *recorded_ranks; /* guint: only for the lanes of these; NULL for all lanes */
    const char *const *free_axes; /* whose messages take no time: NULL-terminated, or NULL */
} SimRunOptions;

typedef struct {
    SimQueue queue;
    guint32 started_streams, kernel_streams;
    gboolean *is_sending;     /* by slot: all members have posted a message, and it is on its way */
    const double *op_times_s; /* by stored operation: of kernels and offloads */
    SimPace pace;
    double collective_shares[SIM_N_OCCUPANCIES];
    guint n_running_collectives[SIM_N_OCCUPANCIES];
    SimLane *lane;
    double accounted_s;
} SimLaneState;

typedef struct {
    SimTimeline *timeline; /* the caller may steal it */
    guint n_lanes;
    SimLaneState *states;
    GHashTable *op_times;
} SimLanes;

/* @lane_of_rank numbers lanes in the order of their first ranks. If it is NULL, each rank has its
 * own. */
SimLanes *sim_lanes_new(const SimSchedule *schedule, const SimPlatform *platform,
                        const guint *lane_of_rank, const SimRunOptions *options, GError **error);
void sim_lanes_free(SimLanes *lanes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimLanes, sim_lanes_free)

/* Once every lane has its end: sets the step, books the time until then, and gives up the timeline.
 */
SimTimeline *sim_lanes_finish(SimLanes *lanes);

/* Where the time of a rank that is done is booked: it waits for the others at the next step's first
 * message. */
double *sim_lane_idle_account(const SimProgram *program, SimLaneTimes *times);

/* Books the time since the last call. Call before any change to the lane. */
void sim_lane_account(SimLaneState *state, double now_s);

static inline gboolean sim_slot_is_free(const SimRunOptions *options, const SimSlot *slot)
{
    return options->free_axes != NULL && g_strv_contains(options->free_axes, slot->axis);
}

/* Of a kernel or an offload, by itself. */
static inline double sim_lane_op_time_s(const SimLaneState *state, const SimQueued *entry)
{
    double time_s = state->op_times_s[entry->op - sim_program_op(state->queue.cursor.program, 0)];
    const SimPace *pace = &state->pace;
    if (entry->op->kind != SIM_OP_KERNEL)
        return time_s;
    return time_s * (pace->log_variance == 0
                         ? pace->slowdown
                         : pace->slowdown *
                               sim_draw_factor(pace->seed, entry->position, pace->log_variance));
}

/* Kernels slow down by the share of the heaviest collective that runs. */
static inline double sim_lane_kernel_rate(const SimLaneState *state)
{
    double share = 0;
    for (guint occupancy = SIM_OCCUPANCY_LIGHT; occupancy < SIM_N_OCCUPANCIES; occupancy++) {
        if (state->n_running_collectives[occupancy] > 0)
            share = MAX(share, state->collective_shares[occupancy]);
    }
    return 1 - share;
}

/* Ends the first operation of @stream. */
static inline void sim_lane_retire(SimLaneState *state, guint stream, SimSpan span)
{
    if (state->lane->spans != NULL)
        state->lane->spans[state->queue.first[stream]->position] = span;
    state->lane->end_s = span.end_s;
    state->started_streams &= ~SIM_STREAM_BIT(stream);
    state->kernel_streams &= ~SIM_STREAM_BIT(stream);
    sim_queue_retire(&state->queue, stream, span.end_s);
}

/* Records a message that has come in on @slot, if the lane is recorded. */
static inline void sim_lane_receive(const SimLaneState *state, guint slot, SimSpan span)
{
    if (state->lane->arrivals != NULL &&
        sim_program_slot(state->queue.cursor.program, slot)->role == SIM_SLOT_RECEIVE)
        g_array_append_vals(state->lane->arrivals, &(SimArrival){slot, span}, 1);
}
