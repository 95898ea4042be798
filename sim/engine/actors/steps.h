/* Lays each collective out as steps of point-to-point messages. At every step, each edge of the
 * algorithm carries one chunk from a member to a peer. The actors only read what is made here. */
#pragma once

#include "engine/channels.h"

/* One end of an edge. */
typedef struct {
    guint from, to; /* hosts: a rank, or a part of its host */
    double weight;  /* of each of its parts, which are sent side by side */
    guint n_parts, mailbox;
} SimStepMessage;

/* The edges of one algorithm on one communicator, listed under both their ends. */
typedef struct {
    guint *first_message; /* by member, and one more */
    SimStepMessage *messages;
    double n_parts;   /* of all its edges */
    double latency_s; /* of its longest route */
} SimStepPattern;

typedef struct {
    SimGroupCost cost;
    SimStepPattern patterns[SIM_N_PATTERNS]; /* those that it never uses are empty */
} SimStepGroup;

typedef struct {
    guint n_groups;
    SimStepGroup *groups; /* by communicator */
    GArray *edges;        /* SimEdge: all of them, by mailbox */
} SimSteps;

/* Refuses a schedule that would take too long or too much memory. */
SimSteps *sim_steps_new(const SimSchedule *schedule, SimPlatform *platform, GError **error);
void sim_steps_free(SimSteps *steps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimSteps, sim_steps_free)

/* How a phase of a plan is sent. */
typedef struct {
    const SimStepPattern *pattern;
    guint n_steps;
    double chunk_bytes; /* on an edge of weight 1 */
    double delay_s; /* before the first step: all the phase's latency that is not the routes' own */
} SimPhaseSteps;

SimPhaseSteps sim_phase_steps(const SimStepGroup *group, const SimFlowPlan *plan, guint phase);
