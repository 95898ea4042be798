/* How a collective becomes transfers: a series of phases, each one flow over a pattern of edges. */
#pragma once

#include "core/program.h"

typedef enum {
    SIM_PATTERN_RINGS,  /* one ring for each rail, or for each torus axis and direction */
    SIM_PATTERN_SLICES, /* rings from slice to slice, one for each member of a slice */
    SIM_PATTERN_ALL_PAIRS,
    SIM_PATTERN_SHIFT,   /* each member to the next */
    SIM_PATTERN_ONE_WAY, /* the first member to the second */
    SIM_N_PATTERNS,
} SimPattern;

/* What the phases need to know about a communicator. */
typedef struct {
    guint is_one_way;
    guint n_members;
    guint n_slices;    /* 1 unless the rings stay inside slices */
    guint ring_weight; /* of the ring edges out of one member, together */
    guint ring_steps;  /* for data to reach every member of the rings */
} SimGroupShape;

typedef struct {
    SimPattern pattern;
    double size_bytes; /* on an edge of weight 1 */
    guint n_steps;     /* each costs the pattern's latency */
} SimFlowPhase;

typedef struct {
    guint n_phases;
    SimFlowPhase phases[3];
} SimFlowPlan;

/* @size_bytes is as nccl-tests counts it. A one-way shape ignores @collective. */
SimFlowPlan sim_plan_collective(SimCollective collective, const SimGroupShape *shape,
                                double size_bytes);

/* Bus bandwidth over algorithm bandwidth, as nccl-tests defines them. */
double sim_bus_factor(SimCollective collective, guint n_members);
