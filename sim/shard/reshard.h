/* The collectives that take a tensor from one placement to another. Every collective in a
 * planned schedule comes from here. */
#pragma once

#include "core/program.h"
#include "model/graph.h"
#include "shard/mesh.h"

/* On axes that appear nowhere, the tensor is replicated. */
typedef struct {
    SimAxes dims[SIM_MAX_RANK];    /* the axes that split each dimension */
    SimAxes partial;               /* the axes over which ranks hold terms of a sum */
    SimTuple orders[SIM_MAX_RANK]; /* the same axes, where a partition spec gives their order */
} SimPlacement;

typedef struct {
    SimCollective collective;
    SimAxes axes;
    guint n_parts_before, n_parts_after; /* a rank holds one part of the tensor */
} SimReshardStep;

typedef struct {
    guint n_steps;
    SimReshardStep steps[5];
} SimReshard;

SimAxes sim_placement_split_axes(const SimPlacement *placement);

/* Splitting a replicated dimension is a local view and takes no step. */
SimReshard sim_reshard(const SimMesh *mesh, const SimPlacement *from, const SimPlacement *to);

/* The size of a step as nccl-tests counts it, for a whole tensor of @total_bytes. */
static inline gint64 sim_reshard_step_bytes(const SimReshardStep *step, gint64 total_bytes)
{
    return total_bytes / MIN(step->n_parts_before, step->n_parts_after);
}
