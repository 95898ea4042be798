#include "core/job/named_mesh.h"

SimTuple sim_tuple_append(SimTuple tuple, guint axis)
{
    return tuple == 0 ? axis + 1
                      : (tuple & 0xf) | sim_tuple_append(sim_tuple_rest(tuple), axis) << 4;
}

SimTuple sim_tuple_common_start(SimTuple a, SimTuple b)
{
    SimTuple start = 0;
    for (; a != 0 && b != 0 && sim_tuple_first(a) == sim_tuple_first(b); a >>= 4, b >>= 4)
        start = sim_tuple_append(start, sim_tuple_first(a));
    return start;
}

guint sim_tuple_set(SimTuple tuple)
{
    guint set = 0;
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        set |= (1U << (tuple & 0xf)) >> 1;
    return set;
}

SimTuple sim_tuple_filter(SimTuple tuple, guint set)
{
    SimTuple kept = 0;
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        kept = set & sim_tuple_set(tuple & 0xf) ? sim_tuple_append(kept, sim_tuple_first(tuple))
                                                : kept;
    return kept;
}

gint64 sim_named_mesh_size(const SimNamedMesh *mesh)
{
    gint64 size = 1;
    for (guint axis = 0; axis < mesh->n_axes; axis++)
        size *= mesh->axes[axis].size;
    return size;
}

gint64 sim_tuple_size(const SimNamedMesh *mesh, SimTuple tuple)
{
    gint64 size = 1;
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        size *= mesh->axes[sim_tuple_first(tuple)].size;
    return size;
}

gint64 sim_tuple_block(const SimNamedMesh *mesh, SimTuple tuple, gint64 device)
{
    gint64 coordinates[SIM_MAX_NAMED_AXES] = {0};
    for (guint axis = mesh->n_axes; axis-- > 0; device /= mesh->axes[axis].size)
        coordinates[axis] = device % mesh->axes[axis].size;
    gint64 block = 0;
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        block =
            block * mesh->axes[sim_tuple_first(tuple)].size + coordinates[sim_tuple_first(tuple)];
    return block;
}

char *sim_tuple_describe(const SimNamedMesh *mesh, SimTuple tuple)
{
    gboolean is_several = sim_tuple_rest(tuple) != 0;
    GString *text = g_string_new(tuple == 0 ? "-" : is_several ? "(" : "");
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        g_string_append_printf(text, "%s%s", mesh->axes[sim_tuple_first(tuple)].name,
                               sim_tuple_rest(tuple) != 0 ? ", "
                               : is_several               ? ")"
                                                          : "");
    return g_string_free(text, FALSE);
}
