#include "platform/fabric/torus.h"

#include <stdlib.h>

/* The cable between two neighbours is that of the lower one, or of the last where it wraps. */
static guint cross(const SimTorus *torus, guint axis, guint chip, SimDirection direction)
{
    return torus->axes[axis].first_link + 2 * chip + direction;
}

/* Half-way round, even chips send up and odd ones down, so that both directions carry as much. */
guint *sim_torus_write_line(const SimTorus *torus, guint axis, guint chip, guint here, guint there,
                            guint *next)
{
    guint length = torus->slices.lengths[axis];
    guint n_up = there >= here ? there - here : there + length - here;
    gboolean goes_up = !torus->slices.wraps[axis] ? there >= here : 2 * n_up + here % 2 <= length;
    guint stride = torus->strides[axis];
    guint first = cross(torus, axis, chip - here * stride, goes_up ? SIM_UP : SIM_DOWN);
    while (here != there) {
        if (!goes_up)
            here = (here > 0 ? here : length) - 1;
        *next++ = first + 2 * here * stride;
        if (goes_up)
            here = here + 1 < length ? here + 1 : 0;
    }
    return next;
}

/* The chip, counted in its slice, that @path leads to from @at. Each time round a short axis moves
 * half-way along the long ones (Camara et al., 2010). */
static guint follow_twisted(const SimTorus *torus, const guint16 *at, SimTorusPath path)
{
    const guint *lengths = torus->slices.lengths;
    gint side = (gint)MIN(lengths[0], MIN(lengths[1], lengths[2]));
    gint n_turns = 0;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
        path.steps[axis] += at[axis] + 4 * side;
        n_turns += (gint)lengths[axis] == side ? path.steps[axis] / side : 0;
    }
    guint chip = 0;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++)
        chip += (guint)(path.steps[axis] + n_turns * side) % lengths[axis] * torus->strides[axis];
    return chip;
}

/* A twisted torus looks the same from every chip, so one table of paths serves all. */
static guint *write_twisted(const SimTorus *torus, guint first_chip, const guint16 *from,
                            const guint16 *to, guint *next)
{
    SimTorusPath path =
        torus->paths[follow_twisted(torus, to, (SimTorusPath){{-from[0], -from[1], -from[2]}})];
    SimTorusPath taken = {0};
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
        gint *steps = &taken.steps[axis];
        while (*steps > path.steps[axis]) {
            --*steps;
            *next++ = cross(torus, axis, first_chip + follow_twisted(torus, from, taken), SIM_DOWN);
        }
        for (; *steps < path.steps[axis]; ++*steps)
            *next++ = cross(torus, axis, first_chip + follow_twisted(torus, from, taken), SIM_UP);
    }
    return next;
}

guint *sim_torus_write_route(const SimTorus *torus, const SimPlace *places, guint from, guint to,
                             guint *next)
{
    const guint *start = next;
    guint chip = sim_torus_chip(torus, from);
    if (torus->paths != NULL)
        next = write_twisted(torus, chip - chip % torus->slices.n_chips, places[from].coordinates,
                             places[to].coordinates, next);
    for (guint axis = 0; torus->paths == NULL && axis < MIN(torus->n_axes, SIM_TORUS_AXES);
         axis++) {
        guint here = places[from].coordinates[axis];
        guint there = places[to].coordinates[axis];
        next = sim_torus_write_line(torus, axis, chip, here, there, next);
        chip += (there - here) * torus->strides[axis];
    }
    if (next == start)
        *next++ = torus->dies.first_link + 2 * chip + (from < to ? SIM_UP : SIM_DOWN);
    return next;
}

/* The links in use along each axis, up and down. */
typedef struct {
    double n_hops[SIM_TORUS_AXES][2];
} Loads;

/* Adds @path to @loads, @times over. Returns the sum of their squares. */
static double add_path(Loads *loads, SimTorusPath path, gint times)
{
    double sum = 0;
    for (guint axis = 0; axis < SIM_TORUS_AXES; axis++) {
        double *n_hops = loads->n_hops[axis];
        n_hops[path.steps[axis] < 0] += times * abs(path.steps[axis]);
        sum += n_hops[0] * n_hops[0] + n_hops[1] * n_hops[1];
    }
    return sum;
}

static gint count_hops(SimTorusPath path)
{
    return abs(path.steps[0]) + abs(path.steps[1]) + abs(path.steps[2]);
}

/* Each chip gets a shortest path. Among those, each pass takes the one that evens out the load of
 * an all-to-all. */
static SimTorusPath *find_twisted_paths(const SimTorus *torus)
{
    const guint *lengths = torus->slices.lengths;
    gint side = (gint)MIN(lengths[0], MIN(lengths[1], lengths[2]));
    gint n = 2 * side + 1;
    SimTorusPath *paths = g_new0(SimTorusPath, torus->slices.n_chips);
    Loads loads = {0};
    for (gint i = 0; i < 3 * n * n * n; i++) {
        SimTorusPath path = {{i % n - side, i / n % n - side, i / n / n % n - side}};
        guint chip = follow_twisted(torus, (const guint16[SIM_TORUS_AXES]){0}, path);
        SimTorusPath known = paths[chip];
        if (chip == 0 || (count_hops(known) > 0 && count_hops(known) < count_hops(path)))
            continue;
        double before = add_path(&loads, known, 0);
        add_path(&loads, known, -1);
        if (add_path(&loads, path, 1) < before || count_hops(known) != count_hops(path))
            paths[chip] = path;
        add_path(&loads, path, -1);
        add_path(&loads, paths[chip], 1);
    }
    return paths;
}

SimTorus *sim_torus_new(const SimSlices *slices, guint n_axes, guint chip_devices)
{
    SimTorus *torus = g_new(SimTorus, 1);
    *torus = (SimTorus){*slices, n_axes, .chip_devices = chip_devices};
    for (guint axis = SIM_TORUS_AXES, stride = 1; axis-- > 0; stride *= slices->lengths[axis])
        torus->strides[axis] = stride;
    torus->paths = slices->is_twisted ? find_twisted_paths(torus) : NULL;
    return torus;
}

void sim_torus_free(SimTorus *torus)
{
    g_free(torus->paths);
    g_free(torus);
}
