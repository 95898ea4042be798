#include "shard/reshard.h"

SimAxes sim_placement_split_axes(const SimPlacement *placement)
{
    SimAxes axes = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++)
        axes |= placement->dims[dim];
    return axes;
}

/* Sums come first, and scattering ones before the rest, so that each step moves the least. */
SimReshard sim_reshard(const SimMesh *mesh, const SimPlacement *from, const SimPlacement *to)
{
    SimAxes split = sim_placement_split_axes(from);
    SimAxes wanted = sim_placement_split_axes(to);
    SimAxes summed = from->partial & ~to->partial;
    SimAxes moved = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++)
        moved |= from->dims[dim] & ~to->dims[dim] & wanted;

    const struct {
        SimCollective collective;
        SimAxes axes;
        gboolean toggles_split;
    } rules[] = {
        {SIM_REDUCE_SCATTER, summed & wanted, TRUE},
        {SIM_ALL_REDUCE, summed & ~wanted, FALSE},
        {SIM_ALL_TO_ALL, moved, FALSE},
        {SIM_ALL_GATHER, split & ~wanted, TRUE},
    };
    SimReshard reshard = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].axes == 0)
            continue;
        guint n_parts_before = sim_mesh_size(mesh, split);
        split ^= rules[i].toggles_split ? rules[i].axes : 0;
        reshard.steps[reshard.n_steps++] = (SimReshardStep){
            rules[i].collective, rules[i].axes, n_parts_before, sim_mesh_size(mesh, split)};
    }
    return reshard;
}
