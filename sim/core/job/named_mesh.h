/* A mesh with the user's own axis names, and partition specs over it, as JAX has them. */
#pragma once

#include <glib.h>

enum { SIM_MAX_NAMED_AXES = 8, SIM_MAX_PHYSICAL_AXES = 5, SIM_MAX_RANK = 6 };

/* Axes in order, the major one first: a hex digit for each, from the lowest, holding its index plus
 * one. So 0 is empty, and equal tuples are equal numbers. */
typedef guint32 SimTuple;

static inline guint sim_tuple_first(SimTuple tuple)
{
    return (tuple & 0xf) - 1;
}

static inline SimTuple sim_tuple_rest(SimTuple tuple)
{
    return tuple >> 4;
}

SimTuple sim_tuple_append(SimTuple tuple, guint axis);
SimTuple sim_tuple_common_start(SimTuple a, SimTuple b);

/* A bit for each of its axes. */
guint sim_tuple_set(SimTuple tuple);

/* Those of its axes that are in @set. */
SimTuple sim_tuple_filter(SimTuple tuple, guint set);

/* The dimensions of a transformer, under MaxText's names. */
typedef enum {
    SIM_LOGICAL_BATCH,
    SIM_LOGICAL_LENGTH,
    SIM_LOGICAL_NORM_LENGTH,
    SIM_LOGICAL_ACTIVATION_EMBED,
    SIM_LOGICAL_ACTIVATION_HEADS,
    SIM_LOGICAL_ACTIVATION_MLP,
    SIM_LOGICAL_ACTIVATION_VOCAB,
    SIM_LOGICAL_EMBED, /* this and the next four are of weights */
    SIM_LOGICAL_HEADS,
    SIM_LOGICAL_MLP,
    SIM_LOGICAL_VOCAB,
    SIM_LOGICAL_EXPERTS,
    SIM_LOGICAL_LAYERS,
    SIM_N_LOGICAL_AXES,
} SimLogicalAxis;

typedef struct {
    const char *name;
    gint64 size;
} SimNamedAxis;

typedef enum { SIM_INDIVISIBLE_REFUSE, SIM_INDIVISIBLE_PAD } SimIndivisible;

typedef struct {
    gboolean is_given;
    guint n_axes; /* of more than one device; the others split nothing */
    SimNamedAxis axes[SIM_MAX_NAMED_AXES];
    SimIndivisible indivisible;
    SimTuple rules[SIM_N_LOGICAL_AXES]; /* of a transformer */
    guint demands[SIM_MAX_NAMED_AXES];  /* axes with more get the faster links */

    /* The platform's ranks as a grid, slowest first, such as dcn, x, y, z. Empty if unknown. */
    guint n_physical_axes;
    SimNamedAxis physical_axes[SIM_MAX_PHYSICAL_AXES];
} SimNamedMesh;

gint64 sim_named_mesh_size(const SimNamedMesh *mesh);

/* The parts into which @tuple cuts a dimension. */
gint64 sim_tuple_size(const SimNamedMesh *mesh, SimTuple tuple);

/* Which of those parts @device holds. Devices are numbered row-major over the mesh. */
gint64 sim_tuple_block(const SimNamedMesh *mesh, SimTuple tuple, gint64 device);

/* Such as "x", "(x, y)" or "-". The caller frees it. */
char *sim_tuple_describe(const SimNamedMesh *mesh, SimTuple tuple);
