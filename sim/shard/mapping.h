/* Laying the axes of a named mesh along the physical axes of a platform. */
#pragma once

#include "core/job/parallelism.h"
#include "shard/mesh.h"

typedef struct {
    /* The share of each physical axis that each named axis has. */
    gint64 factors[SIM_MAX_NAMED_AXES][SIM_MAX_PHYSICAL_AXES];
    guint order[SIM_MAX_NAMED_AXES]; /* in which they chose, each the fastest that was left */
    guint n_physical_axes;
    SimNamedAxis physical_axes[SIM_MAX_PHYSICAL_AXES];
} SimMapping;

/* Follows mesh_mapping. */
gboolean sim_map_mesh(const SimParallelism *parallel, SimMapping *mapping, GError **error);

/* The mesh over ranks, in which a named axis may be several axes. */
SimMesh sim_mapped_mesh(const SimNamedMesh *named, const SimMapping *mapping);
