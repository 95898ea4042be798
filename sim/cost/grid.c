/* A multi-axis collective cuts its data into parts that take the axes in different orders, so that
 * all links work at once. The parts are sized for the axes to finish together: a closed ring gets
 * twice the share of an open line, and an axis on which the members are s chips apart shares its
 * links with s groups and gets 1 / s. */
#include "cost/grid.h"

#include "core/integers.h"

enum { N_AXES = SIM_TORUS_AXES + 1 };

typedef struct {
    guint first, stride, count; /* the members' coordinates */
    guint weight;
    gboolean is_twisted; /* its ring closes half-way along the long axes */
} Axis;

static Axis measure_axis(const SimPlace *places, const guint *ranks, guint n_ranks, guint axis)
{
    guint first = G_MAXUINT;
    guint last = 0;
    for (guint i = 0; i < n_ranks; i++) {
        first = MIN(first, places[ranks[i]].coordinates[axis]);
        last = MAX(last, places[ranks[i]].coordinates[axis]);
    }
    guint stride = 0;
    for (guint i = 0; i < n_ranks; i++)
        stride = (guint)sim_gcd(places[ranks[i]].coordinates[axis] - first, stride);
    stride = MAX(stride, 1);
    return (Axis){first, stride, .count = (last - first) / stride + 1};
}

static gboolean is_whole(const Axis *axes, const SimPlace *place, guint axis)
{
    return axes[axis].count * axes[axis].stride == place->ring_lengths[axis];
}

/* Whether it is one of the axes of a twisted torus that wrap into another line. */
static gboolean is_short(const SimPlace *place, guint axis)
{
    const guint16 *lengths = place->ring_lengths;
    return place->is_twisted && lengths[axis] < MAX(lengths[0], MAX(lengths[1], lengths[2]));
}

/* Whether the line that a short axis wraps into is in the group too. */
static gboolean follows_twist(const Axis *axes, const SimPlace *place)
{
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
        if (!is_short(place, axis) && (!is_whole(axes, place, axis) || axes[axis].count % 2 != 0))
            return FALSE;
    }
    return TRUE;
}

static guint cross_twist(const Axis *axes, const SimPlace *place, guint cell)
{
    for (guint axis = SIM_TORUS_AXES, stride = axes[SIM_DIE_AXIS].count; axis-- > 0;
         stride *= axes[axis].count) {
        guint half = is_short(place, axis) ? 0 : axes[axis].count / 2;
        cell =
            cell / stride % axes[axis].count < half ? cell + half * stride : cell - half * stride;
    }
    return cell;
}

/* Two dies share their chip's links, so each fetches half, and they exchange the halves over the
 * link between them. */
static void weigh_axes(Axis *axes, const SimPlace *place)
{
    guint widest = 1;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++)
        widest = MAX(widest, axes[axis].stride);

    guint total = 0;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
        Axis *line = &axes[axis];
        gboolean is_closed = line->count > 2 && is_whole(axes, place, axis) &&
                             (!is_short(place, axis) || follows_twist(axes, place));
        line->is_twisted = is_closed && is_short(place, axis);
        line->weight = line->count > 1 ? (is_closed ? 2 : 1) * (widest / line->stride) : 0;
        total += line->weight;
    }
    axes[SIM_DIE_AXIS].weight = axes[SIM_DIE_AXIS].count > 1 ? MAX(total, 1) : 0;
}

/* The ranks in row-major order of the grid, or NULL if they do not fill it. The caller frees it. */
static guint *arrange(const SimPlace *places, const guint *ranks, guint n_ranks, const Axis *axes)
{
    double n_cells = 1;
    for (guint axis = 0; axis < N_AXES; axis++)
        n_cells *= axes[axis].count;
    if (n_cells != n_ranks)
        return NULL;

    g_autofree guint *cells = g_new0(guint, n_ranks);
    g_autofree gboolean *is_filled = g_new0(gboolean, n_ranks);
    for (guint i = 0; i < n_ranks; i++) {
        guint cell = 0;
        for (guint axis = 0; axis < N_AXES; axis++)
            cell = cell * axes[axis].count +
                   (places[ranks[i]].coordinates[axis] - axes[axis].first) / axes[axis].stride;
        if (is_filled[cell])
            return NULL;
        is_filled[cell] = TRUE;
        cells[cell] = ranks[i];
    }
    return g_steal_pointer(&cells);
}

SimGridRings sim_lay_grid_rings(const SimPlatform *platform, const guint *ranks, guint n_ranks,
                                GArray *edges)
{
    Axis axes[N_AXES];
    for (guint axis = 0; axis < N_AXES; axis++)
        axes[axis] = measure_axis(platform->places, ranks, n_ranks, axis);
    g_autofree guint *cells = arrange(platform->places, ranks, n_ranks, axes);
    SimGridRings rings = {.is_grid = cells != NULL};
    if (cells == NULL)
        return rings;
    const SimPlace *place = &platform->places[ranks[0]];
    weigh_axes(axes, place);

    for (guint axis = N_AXES, stride = 1; axis-- > 0; stride *= axes[axis].count) {
        const Axis *line = &axes[axis];
        rings.weight += 2 * line->weight;
        rings.n_steps += line->count / 2;
        for (guint cell = 0; cell < n_ranks && line->count > 1; cell++) {
            guint position = cell / stride % line->count;
            guint next = cell - position * stride + (position + 1) % line->count * stride;
            if (line->is_twisted && position + 1 == line->count)
                next = cross_twist(axes, place, next);
            SimEdge both_ways[] = {{cells[cell], cells[next], line->weight},
                                   {cells[next], cells[cell], line->weight}};
            g_array_append_vals(edges, both_ways, 2);
        }
    }
    return rings;
}
