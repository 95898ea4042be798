/* A layout: a mesh, and which of its axes split each role of dimension. The degrees of a job are
 * shorthand for one. It says where every tensor rests, and so which collectives a graph needs. */
#pragma once

#include "core/job/fsdp.h"
#include "model/graph.h"
#include "shard/propagation.h"
#include "shard/reshard.h"

/* Experts' parameters have a grid of their own, unless it would be the dense one. */
typedef enum { SIM_GRID_DENSE, SIM_GRID_EXPERTS, SIM_N_GRIDS } SimGridKind;

/* The ranks of one pipeline stage. */
typedef struct {
    const char *name;        /* of its data-parallel traffic; NULL for the axes' own */
    SimAxes model;           /* the axes that split parameters */
    SimAxes data;            /* the rest, along which they are copies of one another */
    SimAxes shard;           /* the part of that which splits model states */
    SimAxes secondary_shard; /* the part of that which holds a secondary copy (hpZ) */
    SimAxes node_shard;      /* the part of it inside a node, where a reduction goes in two hops */
} SimGrid;

typedef struct {
    SimAxes axes, weight_axes; /* that split an activation, and a parameter or its gradient */
} SimLayoutRule;

/* Ranks along some axes that communicate under a name of their own. */
typedef struct {
    const char *name, *stream;
    SimAxes axes;
} SimProcessGroup;

/* Ranks of one stage differ if their shares of some extent do. Each class gets its own program. */
typedef struct {
    guint n_classes;            /* 0 where all are alike */
    const guint *class_of_rank; /* the same in every stage */
    const char *const *names;   /* by class, for people; or NULL */
    const double *expert_loads; /* by class, over the mean; or NULL */
    double node_load;           /* the same of the busiest node's ranks together */
} SimRankClasses;

typedef struct {
    const SimParallelism *parallel;
    SimMesh mesh;
    SimLayoutRule rules[SIM_N_DIM_ROLES];
    const SimSpec *specs; /* by tensor of a model's only graph, in place of the rules; or NULL */
    SimAxes pp, tp, cp;
    guint n_grids;
    SimGrid grids[SIM_N_GRIDS];
    SimRankClasses classes;
    guint n_groups;
    const SimProcessGroup *groups;             /* any with no axes are unused */
    const struct SimEmbeddingPlan *embeddings; /* or NULL */
    const double *document_lengths;            /* by class; NULL where all have the model's own */
} SimLayout;

/* Ranks follow parallel.order. A sharding group is consecutive in cp and then dp. */
gboolean sim_layout_init(SimLayout *layout, const SimParallelism *parallel,
                         const SimRuntime *runtime, GError **error);

/* One that splits nothing. */
static inline SimLayout sim_layout_whole(const SimParallelism *parallel)
{
    return (SimLayout){parallel, .n_grids = 1};
}

/* Where a tensor rests between operations. */
SimPlacement sim_layout_place(const SimLayout *layout, const SimTensor *tensor);
