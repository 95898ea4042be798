/* A mesh: the ranks as a grid with named axes, numbered row-major. */
#pragma once

#include <glib.h>

enum { SIM_MAX_AXES = 8 };

/* A set of axes, a bit for each. Axes of size 1 are in no set. */
typedef guint SimAxes;

typedef struct {
    guint n_axes;
    struct {
        const char *name; /* several axes may make up one name */
        guint size;
    } axes[SIM_MAX_AXES];
} SimMesh;

/* Appends an axis that varies faster than those before it. */
SimAxes sim_mesh_add_axis(SimMesh *mesh, const char *name, gint64 size);

/* Ranks in a group that spans @axes. */
guint sim_mesh_size(const SimMesh *mesh, SimAxes axes);

/* The name of the first of @axes. */
const char *sim_mesh_name(const SimMesh *mesh, SimAxes axes);

/* The rank that is @index-th in row-major order over @axes, and first on all other axes.
 * Offsets over disjoint sets of axes add up. */
guint sim_mesh_offset(const SimMesh *mesh, SimAxes axes, guint index);
