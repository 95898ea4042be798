/* The links of a generated machine, as data: trees of tiers, direct links and tori. gpus.c and
 * tpus.c describe a machine in these terms, and both its routes and its SimGrid file come from
 * that description. */
#pragma once

#include "platform/fabric/machine.h"
#include "platform/fabric/torus.h"

/* One level of a tree. Each rank lies below one of its switches, or other parts, which has
 * @n_parallel cables upwards. */
typedef struct {
    SimCables cables;    /* none if the machine lacks this tier */
    guint *part_of_rank; /* NULL where each rank is its own */
    guint n_parallel;    /* over 1 where ECMP picks among them */
} SimLinkTier;

typedef enum {
    SIM_LINK_SCALE_UP, /* from a device to its domain's switch */

    /* The network, from the bottom. A route climbs until both its ends lie below one part. */
    SIM_LINK_NIC,
    SIM_LINK_UPLINK,
    SIM_LINK_CORE,
    SIM_LINK_SITE,

    /* A node's PCIe tree, and then the parts of its host. */
    SIM_LINK_PCIE,
    SIM_LINK_PCIE_SWITCH,
    SIM_LINK_SOCKET,
    SIM_LINK_MEMORY,
    SIM_LINK_COPY, /* holds each copy to its device's rate, where PCIe is faster */
    SIM_LINK_NVME,
    SIM_LINK_CPU,
    SIM_N_LINK_KINDS,
} SimLinkKind;

struct SimFabric {
    SimMachineSpec spec;
    SimLinkTier tiers[SIM_N_LINK_KINDS];
    guint *pod_of_rank; /* ranks of a pod share their leaf switches; a TPU slice is a pod */
    guint n_pods;
    guint8 *index_of_rank; /* in its node, up to SIM_MAX_MESH_DEVICES */
    GStrv node_names;      /* by node; NULL unless the user has named them */
    guint64 seed;          /* of ECMP's hash; the caller may change it between simulations */

    /* The cables of a node without a switch, by the two devices that they join; each has one for
     * every node. */
    SimCables direct[SIM_MAX_MESH_DEVICES][SIM_MAX_MESH_DEVICES];
    SimTorus *torus; /* or NULL */
};

/* Gives @platform, whose devices and number are set, an empty fabric to route on. */
SimFabric *sim_fabric_new(SimPlatform *platform, const SimMachineSpec *spec);

/* Appends @cables, whose links are like @link, and returns them with their place. */
SimCables sim_add_cables(SimPlatform *platform, SimCables cables, SimLink link);

/* The same for shared links of @spec. */
SimCables sim_add_spec_cables(SimPlatform *platform, const char *name, guint n_cables,
                              SimLinkSpec spec);

/* Numbers the parts of a tier from 0, in the order of their first ranks. Returns how many there
 * are. */
guint sim_renumber_parts(guint *part_of_rank, guint n_ranks);

static inline guint sim_cable_link(const SimCables *cables, guint cable, SimDirection direction)
{
    return cables->first_link + cables->n_directions * cable +
           (direction & (cables->n_directions - 1));
}

static inline gboolean sim_has_tier(const SimFabric *fabric, SimLinkKind kind)
{
    return fabric->tiers[kind].cables.n_cables > 0;
}

static inline guint sim_tier_part(const SimFabric *fabric, SimLinkKind kind, guint rank)
{
    const guint *parts = fabric->tiers[kind].part_of_rank;
    return parts != NULL ? parts[rank] : rank;
}

/* Writes the link by which @rank leaves or enters its part of a tier at @next, if there is that
 * tier, and returns what follows. */
static inline guint *sim_cross_tier(const SimFabric *fabric, SimLinkKind kind, guint rank,
                                    SimDirection direction, guint *next)
{
    if (sim_has_tier(fabric, kind))
        *next++ = sim_cable_link(&fabric->tiers[kind].cables, sim_tier_part(fabric, kind, rank),
                                 direction);
    return next;
}

/* The most links that a route has. */
guint sim_fabric_route_limit(const SimFabric *fabric);

/* Writes the links of one route at @next, and returns where it stopped. */
guint *sim_fabric_write_route(const SimPlatform *platform, guint from, guint to, guint *next);

/* The same for the part of a route between domains that lies in the tier @lowest and above. */
guint *sim_fabric_write_network(const SimFabric *fabric, SimLinkKind lowest, guint from, guint to,
                                guint *next);
