#include "shard/mesh.h"

SimAxes sim_mesh_add_axis(SimMesh *mesh, const char *name, gint64 size, gint64 stride)
{
    if (size == 1)
        return 0;
    g_assert(mesh->n_axes < SIM_MAX_AXES);
    mesh->axes[mesh->n_axes].name = name;
    mesh->axes[mesh->n_axes].size = (guint)size;
    mesh->axes[mesh->n_axes].stride = (guint)stride;
    return 1U << mesh->n_axes++;
}

guint sim_mesh_size(const SimMesh *mesh, SimAxes axes)
{
    guint size = 1;
    for (guint axis = 0; axis < mesh->n_axes; axis++)
        size *= axes & (1U << axis) ? mesh->axes[axis].size : 1;
    return size;
}

SimAxes sim_mesh_tuple_axes(const SimMesh *mesh, SimTuple tuple)
{
    SimAxes axes = 0;
    for (; tuple != 0; tuple = sim_tuple_rest(tuple))
        axes |= mesh->named[sim_tuple_first(tuple)];
    return axes;
}

const char *sim_mesh_name(const SimMesh *mesh, SimAxes axes)
{
    g_autoptr(GString) text = g_string_new("");
    const char *last = NULL;
    for (guint axis = 0; axis < mesh->n_axes; axis++) {
        if (!(axes & (1U << axis)) || g_strcmp0(mesh->axes[axis].name, last) == 0)
            continue;
        g_string_append_printf(text, "%s%s", last != NULL ? "+" : "", mesh->axes[axis].name);
        last = mesh->axes[axis].name;
    }
    return g_intern_string(text->str);
}

guint sim_mesh_offset(const SimMesh *mesh, SimAxes axes, guint index)
{
    guint offset = 0;

    for (guint axis = mesh->n_axes; axis-- > 0;) {
        guint size = mesh->axes[axis].size;
        if (axes & (1U << axis)) {
            offset += index % size * mesh->axes[axis].stride;
            index /= size;
        }
    }
    return offset;
}
