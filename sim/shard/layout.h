/* A layout: a mesh, and which of its axes split each named dimension. The degrees in a workload
 * are shorthand for one. */
#pragma once

#include "core/workload.h"
#include "shard/reshard.h"

enum { SIM_MAX_LAYOUT_RULES = 8 };

typedef struct {
    SimMesh mesh;
    struct {
        const char *dim; /* NULL ends the list */
        SimAxes axes;
    } rules[SIM_MAX_LAYOUT_RULES];

    SimAxes pp, dp, tp;
    SimAxes shard;      /* the part of dp that splits model states */
    SimAxes near_shard; /* the part of that over which weights stay between the two passes */
} SimLayout;

/* Megatron's rank order: tp varies fastest, then dp, then pp. Sharding groups are consecutive in
 * dp. */
SimLayout sim_layout_new(const SimWorkload *workload);

/* Where a tensor rests between operations. */
SimPlacement sim_layout_place(const SimLayout *layout, const SimGraph *graph, gint tensor);
