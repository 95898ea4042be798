/* A mesh: the ranks as a grid with named axes. It may hold several grids over the same ranks, as
 * experts have one of their own; a set of axes then lies within one of them. */
#pragma once

#include "core/job/named_mesh.h"

enum { SIM_MAX_AXES = 20 /* each has at least two ranks */ };

/* A set of axes, a bit for each. Axes of size 1 are in no set. */
typedef guint SimAxes;

typedef struct {
    guint n_axes;
    struct {
        const char *name; /* several axes may make up one name */
        guint size, stride;
    } axes[SIM_MAX_AXES];
    SimAxes named[SIM_MAX_NAMED_AXES]; /* what each axis of a named mesh has become */
} SimMesh;

/* Neighbours along the axis are @stride ranks apart. A grid's axes are added slowest first. */
SimAxes sim_mesh_add_axis(SimMesh *mesh, const char *name, gint64 size, gint64 stride);

/* Ranks in a group that spans @axes. */
guint sim_mesh_size(const SimMesh *mesh, SimAxes axes);

SimAxes sim_mesh_tuple_axes(const SimMesh *mesh, SimTuple tuple);

/* The different names among @axes, joined by "+". Interned. */
const char *sim_mesh_name(const SimMesh *mesh, SimAxes axes);

/* The rank that is @index-th in row-major order over @axes, and first on all other axes.
 * Offsets over disjoint sets of axes add up. */
guint sim_mesh_offset(const SimMesh *mesh, SimAxes axes, guint index);
