/* What a collective is on the network: a few phases, each a delay and then one flow over a pattern
 * of edges. collective.h makes such plans, and the engine runs them. */
#pragma once

#include "core/job/nccl.h"
#include "core/program.h"

typedef enum {
    SIM_PATTERN_RINGS,  /* one ring for each rail, or for each torus axis and direction */
    SIM_PATTERN_SLICES, /* rings from slice to slice, one for each member of a slice */
    SIM_PATTERN_TREE,   /* chains inside the domains, and trees along the rails */
    SIM_PATTERN_SWITCH, /* each member to its switch and back, and trees along the rails */
    SIM_PATTERN_ALL_PAIRS,
    SIM_PATTERN_RAIL_PAIRS, /* all pairs within each domain and within each rail */
    SIM_PATTERN_SHIFT,      /* each member to the next */
    SIM_PATTERN_ONE_WAY,    /* the first member to the second */
    SIM_N_PATTERNS,
} SimPattern;

/* How a communicator lies on the platform. */
typedef struct {
    guint is_one_way;
    guint n_members;
    guint n_slices;     /* 1 unless the rings stay inside slices */
    guint ring_weight;  /* of the ring edges out of one member, together */
    guint ring_steps;   /* for data to reach every member of the rings */
    guint n_domains;    /* of a switched machine; 0 on a torus */
    guint n_rails;      /* members in the domain that has fewest */
    guint rail_percent; /* of the copies for ranks, what DeepEP sends between domains; else 0 */
    guint lays_trees;   /* 0 where a ring along each rail stands in for its trees */
} SimGroupShape;

/* The edges that carry a tree's traffic. With two or three domains it is less than a ring's. */
static inline SimPattern sim_tree_pattern(const SimGroupShape *shape)
{
    return shape->lays_trees || shape->n_domains == 2 || shape->n_domains == 3 ? SIM_PATTERN_TREE
                                                                               : SIM_PATTERN_RINGS;
}

/* What a pattern costs when nothing else runs. */
typedef struct {
    double latency_s;                     /* of one step */
    double near_latency_s, far_latency_s; /* of the mean edge within, and between, domains */
    double max_latency_s;
    double s_per_byte;
} SimPatternCost;

/* All that a communicator's plans depend on. Like NCCL, they know nothing of other traffic. */
typedef struct {
    SimGroupShape shape;
    SimNccl nccl;
    SimPatternCost costs[SIM_N_PATTERNS]; /* of the patterns that it may use */
    SimTokenExchange exchange;
    SimDispatchCosts dispatch;
} SimGroupModel;

typedef struct {
    SimPattern pattern;
    double size_bytes; /* on an edge of weight 1 */
    double delay_s;    /* before the flow */
    guint n_steps;     /* of the algorithm, whose latencies are part of that */
} SimFlowPhase;

/* How much of its devices a plan takes from kernels. */
typedef enum {
    SIM_OCCUPANCY_NONE,
    SIM_OCCUPANCY_LIGHT,
    SIM_OCCUPANCY_FULL,
    SIM_OCCUPANCY_EXCHANGE, /* the SMs of DeepEP or HybridEP */
    SIM_N_OCCUPANCIES,
} SimOccupancy;

typedef struct {
    guint n_phases;
    SimFlowPhase phases[3];
    SimAlgorithm algorithm; /* SIM_ALGORITHM_AUTO for sends and receives, which have no choice */
    SimProtocol protocol;
    SimOccupancy occupancy;
} SimFlowPlan;

/* The algorithm of @plan, or for sends and receives "direct" or "pxn". */
const char *sim_plan_name(const SimFlowPlan *plan);

/* Bus bandwidth over algorithm bandwidth, as nccl-tests defines them. */
double sim_bus_factor(SimCollective collective, guint n_members);
