#include "shard/reshard.h"

#include <string.h>

SimAxes sim_placement_split_axes(const SimPlacement *placement)
{
    SimAxes axes = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++)
        axes |= placement->dims[dim];
    return axes;
}

/* Gathering and slicing work at the minor end of a tuple. Where the axes that a dimension keeps do
 * not lead both of its tuples, in one order, blocks must also change hands along all of them. */
static SimAxes find_reordered_axes(const SimMesh *mesh, const SimPlacement *from,
                                   const SimPlacement *to)
{
    SimAxes axes = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++) {
        SimTuple kept = sim_tuple_filter(from->orders[dim], sim_tuple_set(to->orders[dim]));
        if (sim_tuple_common_start(from->orders[dim], to->orders[dim]) != kept)
            axes |= sim_mesh_tuple_axes(mesh, from->orders[dim]) |
                    sim_mesh_tuple_axes(mesh, to->orders[dim]);
    }
    return axes;
}

/* The axes to permute over if each new block lies within one old block, but on another rank. */
static SimAxes find_swapped_axes(const SimMesh *mesh, const SimPlacement *from,
                                 const SimPlacement *to)
{
    SimAxes axes = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++) {
        if (sim_mesh_size(mesh, to->dims[dim]) % sim_mesh_size(mesh, from->dims[dim]) != 0)
            return 0;
        if (sim_tuple_common_start(from->orders[dim], to->orders[dim]) != from->orders[dim])
            axes |= from->dims[dim] | to->dims[dim];
    }
    return axes;
}

/* Sums come first, and scattering ones before the rest, so that each step moves the least. */
SimReshard sim_reshard(const SimMesh *mesh, const SimPlacement *from, const SimPlacement *to)
{
    if (memcmp(from, to, sizeof *from) == 0)
        return (SimReshard){0};

    SimAxes split = sim_placement_split_axes(from);
    SimAxes wanted = sim_placement_split_axes(to);
    SimAxes summed = from->partial & ~to->partial;
    SimAxes swapped = summed & wanted ? 0 : find_swapped_axes(mesh, from, to);
    SimAxes moved = 0;
    for (guint dim = 0; dim < SIM_MAX_RANK; dim++)
        moved |= from->dims[dim] & ~to->dims[dim] & wanted;

    /* What is to be sliced from a dimension that nothing gathers need not travel. */
    SimAxes sliced = swapped != 0 ? split ^ wanted : 0;
    for (guint dim = 0; dim < SIM_MAX_RANK && swapped == 0; dim++)
        sliced |= !(from->dims[dim] & ~wanted) && to->orders[dim] != 0
                      ? to->dims[dim] & ~split & ~summed
                      : 0;

    const struct {
        SimCollective collective;
        SimAxes axes, toggled;
    } rules[] = {
        {SIM_REDUCE_SCATTER, summed & wanted, summed & wanted},
        {SIM_ALL_REDUCE, summed & ~wanted, 0},
        {SIM_N_COLLECTIVES, 0, sliced},
        {SIM_ALL_TO_ALL, swapped == 0 ? moved : 0, 0},
        {SIM_SENDRECV, swapped != 0 ? swapped : find_reordered_axes(mesh, from, to), 0},
        {SIM_ALL_GATHER, swapped == 0 ? split & ~wanted : 0, split & ~wanted},
    };
    SimReshard reshard = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        guint n_parts_before = sim_mesh_size(mesh, split);
        split ^= rules[i].toggled;
        if (rules[i].axes != 0)
            reshard.steps[reshard.n_steps++] = (SimReshardStep){
                rules[i].collective, rules[i].axes, n_parts_before, sim_mesh_size(mesh, split)};
    }
    return reshard;
}
