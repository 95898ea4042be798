/* A layout: a mesh, and which of its axes split each named dimension. The degrees in a workload
 * are shorthand for one. */
#pragma once

#include "core/job/workload.h"
#include "shard/propagation.h"
#include "shard/reshard.h"

enum { SIM_MAX_LAYOUT_RULES = 16 };

/* Experts' parameters have a grid of their own, unless it would be the dense one. */
typedef enum { SIM_GRID_DENSE, SIM_GRID_EXPERTS, SIM_N_GRIDS } SimGridKind;

/* The ranks of one pipeline stage. */
typedef struct {
    const char *name;   /* of its data-parallel traffic; NULL for the axes' own */
    SimAxes model;      /* the axes that split parameters */
    SimAxes data;       /* the rest, along which they are copies of one another */
    SimAxes shard;      /* the part of that which splits model states */
    SimAxes near_shard; /* the part of that over which a second copy of the weights may rest */
    SimAxes node_shard; /* the part of it inside a node, where a reduction goes in two hops */
} SimGrid;

typedef struct {
    const char *dim; /* NULL ends a list */
    SimAxes axes;
    gboolean differs_for_weights;
    SimAxes weight_axes;
} SimLayoutRule;

typedef struct {
    SimMesh mesh;
    SimLayoutRule rules[SIM_MAX_LAYOUT_RULES];
    const SimSpec *specs; /* by tensor of a model's only graph, in place of the rules; or NULL */

    SimAxes pp, tp, cp;
    guint n_grids;
    SimGrid grids[SIM_N_GRIDS];
} SimLayout;

/* Ranks follow parallel.order. A sharding group is consecutive in cp and then dp. */
gboolean sim_layout_init(SimLayout *layout, const SimWorkload *workload, GError **error);

/* Where a tensor rests between operations. */
SimPlacement sim_layout_place(const SimLayout *layout, const SimGraph *graph, gint tensor);
