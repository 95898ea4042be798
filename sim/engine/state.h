/* The state of a running simulation, shared by the engine's own files. */
#pragma once

#include "core/queue.h"
#include "core/timeline.h"
#include "engine/agenda.h"
#include "engine/fold.h"

typedef struct SimRankState SimRankState;
typedef struct SimGroupState SimGroupState;

/* One slot of one rank. */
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
    SimQueue queue;
    SimStreamState *streams;
    guint32 started_streams, kernel_streams, held_streams;
    const double *op_times_s; /* by stored operation: of kernels and offloads */
    SimPace pace;
    double collective_shares[SIM_N_OCCUPANCIES];
    guint n_running_collectives[SIM_N_OCCUPANCIES];
    SimEndpoint *endpoints; /* by slot */
    SimLane *lane;
    double accounted_s;
    double *idle_s; /* the account for the time after its last operation */
};

typedef enum { SIM_FLOW_NONE, SIM_FLOW_ALONE, SIM_FLOW_SHARED, SIM_FLOW_OVERDUE } SimFlowState;

struct SimGroupState {
    guint index;
    const SimFoldedGroup *folded;
    guint n_endpoints, n_posted;
    SimEndpoint **endpoints;
    gboolean is_running;
    double start_s;
    SimFlowPlan plan;
    const SimOp *planned_op; /* with the size below, what the plan is for */
    gint64 planned_bytes;
    guint phase;
    SimFlowState flow;
    double due_s; /* when the flow ends if nothing slows it */
};

typedef struct {
    guint n_flows;
    SimGroupState *first; /* that started here alone, until any flow here starts or ends */
} SimLinkState;

typedef struct {
    double now_s;
    SimAgenda agenda;
    SimRankState *ranks;
    SimGroupState *groups;
    SimLinkState *links;
    guint n_shared_flows, n_overdue_flows; /* under way in SimGrid, and those of them past due */
    double network_s;                      /* how far SimGrid has come, while it has flows */
    gboolean has_network;
} SimEngine;

static inline const SimFoldedChannel *sim_group_channel(const SimGroupState *group)
{
    return &group->folded->channels[group->plan.phases[group->phase].pattern];
}

/* ranks.c: streams and kernels. */

/* Starts whatever can start. */
void sim_rank_advance(SimEngine *engine, SimRankState *rank);
void sim_rank_end_kernel(SimEngine *engine, SimRankState *rank, guint stream);
void sim_rank_end_timed_op(SimEngine *engine, SimRankState *rank, guint stream);
void sim_rank_finish_op(SimEngine *engine, SimRankState *rank, guint stream);

/* Kernels slow down by the share of the heaviest collective that runs. @change is 1 or -1. */
void sim_rank_count_collective(SimEngine *engine, SimRankState *rank, SimOccupancy occupancy,
                               gint change);

/* groups.c: messages. */

/* Posts the first message of @op on the endpoint's slot from index @from on, if there is one. */
void sim_endpoint_post(SimEngine *engine, SimEndpoint *endpoint, const SimOp *op, guint from);
void sim_group_end_phase(SimEngine *engine, SimGroupState *group);

/* sharing.c: flows on contended links. */

/* If so, SimGrid must have caught up before the flow starts. */
gboolean sim_flow_meets_others(const SimEngine *engine, const SimGroupState *group);
void sim_flow_start(SimEngine *engine, SimGroupState *group);
void sim_flow_fall_due(SimEngine *engine, SimGroupState *group);
void sim_flow_end(SimEngine *engine, SimGroupState *group);

/* accounts.c: where the time goes. */

/* Books the time since the last call. Call before any change to the rank. */
void sim_rank_account(const SimEngine *engine, SimRankState *rank);
