/* The state of a running simulation, shared by the folded engine's files. loop.c hands events to
 * streams.c, which posts messages to groups.c; both report to ranks.c. */
#pragma once

#include "engine/folded/fold.h"
#include "engine/folded/sharing.h"
#include "engine/lanes.h"

typedef struct SimRankState SimRankState;
typedef struct SimGroupState SimGroupState;

/* A rank's membership of one communicator. */
typedef struct {
    SimRankState *rank;
    SimGroupState *group;
    guint slot;
    const SimOp *op; /* that has a message posted here, or NULL */
    guint message;
    double compute_s; /* of the rank, when the message started */
} SimEndpoint;

typedef struct {
    double start_s;
    double end_s;       /* of a kernel, at the present rate */
    double wake_s;      /* of the last SIM_EVENT_ISSUED */
    guint n_unfinished; /* messages */
    double lag_end_s;   /* of the operation that is ready and about to start, or 0 */
    /* Streams that wait for this one. None can go on while its first operation is before this. */
    guint32 held_streams;
    guint release_position;
} SimStreamState;

struct SimRankState {
    guint index;
    SimLaneState *state;
    SimStreamState *streams;
    guint32 held_streams;
    SimEndpoint *endpoints; /* by slot */
};

struct SimGroupState {
    guint index;
    const SimFoldedGroup *folded;
    guint n_endpoints, n_posted;
    SimEndpoint **endpoints;
    double start_s;
    SimFlowPlan plan;
    const SimOp *planned_op; /* with the size below, what the plan is for */
    gint64 planned_bytes;
    guint phase;
    SimFlow flow; /* of that phase */
};

typedef struct {
    double now_s;
    SimEventQueue events;
    SimRankState *ranks;
    SimGroupState *groups;
    SimSharing *sharing;
    gboolean have_flows_changed; /* since their last update */
} SimEngine;

/* ranks.c */

void sim_rank_start_kernel(SimEngine *engine, SimRankState *rank, const SimOp *op, double time_s);
void sim_rank_finish_op(SimEngine *engine, SimRankState *rank, guint stream);

/* Running kernels take their new rate. @change is 1 or -1. */
void sim_rank_count_collective(SimEngine *engine, SimRankState *rank, SimOccupancy occupancy,
                               gint change);

/* groups.c */

/* Posts the first message of @op on the endpoint's slot from index @from on, if there is one. */
void sim_endpoint_post(SimEngine *engine, SimEndpoint *endpoint, const SimOp *op, guint from);
void sim_group_start_flow(SimEngine *engine, SimGroupState *group);

/* Returns whether that was the end of the message, after which the members may advance. */
gboolean sim_group_end_phase(SimEngine *engine, SimGroupState *group);

/* streams.c */

/* Starts whatever can start. */
void sim_rank_advance(SimEngine *engine, SimRankState *rank);
void sim_rank_end_kernel(SimEngine *engine, SimRankState *rank, guint stream);
void sim_rank_end_timed_op(SimEngine *engine, SimRankState *rank, guint stream);
