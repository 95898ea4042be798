/* The state of the actors, which lives in the child process. There nothing may call GLib but to
 * allocate (see simgrid/child.h). actor.c runs a rank's streams, and starts its messages through
 * messages.c. */
#pragma once

#include "engine/actors/steps.h"
#include "engine/lanes.h"
#include "simgrid/s4u.h"

/* SimGrid's clock does not tell times apart that are closer than this. */
#define SIM_CLOCK_PRECISION_S 1e-9

typedef struct SimActorEndpoint SimActorEndpoint;

/* A message starts when every member has posted it. */
typedef struct {
    const SimStepGroup *steps;
    gboolean is_free;
    guint n_members, n_waiting;
    SimActorEndpoint **members;
    double busy_s; /* the most that a member has computed during the message */
} SimActorGroup;

typedef enum {
    SIM_MESSAGE_AWAITS_PEERS,
    SIM_MESSAGE_AWAITS_PHASE, /* its latency, before the steps */
    SIM_MESSAGE_IN_STEP,
    SIM_MESSAGE_AWAITS_SLOWEST,
    SIM_MESSAGE_ENDING, /* after the time that it has lost beside kernels */
} SimMessageState;

/* A rank's membership of one communicator. */
struct SimActorEndpoint {
    SimLaneState *owner;
    SimActorGroup *group;
    guint slot, member;
    const SimOp *op; /* that has a message posted here, or NULL */
    guint message;
    SimMessageState state;

    /* What it waits for: these activities, the last first, or if there are none this time. */
    SimS4uActivity **activities;
    guint n_activities, max_activities;
    double due_s;

    SimFlowPlan plan;
    guint phase, step;
    SimPhaseSteps steps;       /* of that phase */
    double start_s, compute_s; /* the clock and the rank's account, when the message started */
};

typedef struct {
    double start_s;
    double due_s;       /* of a started operation that is only a timer; or INFINITY */
    double ready_s;     /* from which the next operation may start, once its lag is known; or 0 */
    guint n_unfinished; /* messages, or the kernels that run as one execution */
} SimActorStream;

typedef struct SimActors SimActors;

typedef struct {
    SimActors *all;
    guint rank;
    SimLaneState *state;
    SimActorStream *streams;
    guint n_endpoints;
    SimActorEndpoint *endpoints; /* by slot */
    SimS4uActivity *execution;   /* of kernels, or NULL */
    guint executing_stream;
    double execution_rate; /* that collectives leave it */
    double now_s;
} SimActor;

/* Why the job stopped. */
typedef struct {
    gboolean has_stopped;
    guint rank;
    guint position; /* of its operation, in issue order */
    guint from, to; /* the ends of its message, or both the rank */
    double time_s;
    gboolean is_link;
    char resource[128]; /* the name of what is down; empty if nothing is */
} SimActorsStop;

struct SimActors {
    SimActor *actors;
    guint n_actors;
    SimS4uMailbox **mailboxes; /* by edge, once used */
    double n_retired, n_ops;
    SimChild *parent;
    gboolean awaits_latency; /* of the routes, which SimGrid does not charge */
};

/* actor.c */

void sim_actor_run(SimActor *actor);

/* Tells the parent what holds @actor up, and ends the process. */
G_NORETURN void sim_actor_stop(const SimActor *actor);

/* messages.c */

/* Posts the first message of @op on the endpoint's slot from index @from on, if there is one. */
void sim_actor_post(SimActor *actor, SimActorEndpoint *endpoint, const SimOp *op, guint from);

/* Call when the endpoint has nothing left to wait for. Returns whether its message has ended. */
gboolean sim_actor_advance_message(SimActor *actor, SimActorEndpoint *endpoint);
