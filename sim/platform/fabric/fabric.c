#include "platform/fabric/fabric.h"

#include "core/draw.h"

SimCables sim_add_cables(SimPlatform *platform, SimCables cables, SimLink link)
{
    cables.first_link = platform->links->len;
    g_array_set_size(platform->links, cables.first_link + cables.n_directions * cables.n_cables);
    for (link.number = cables.first_link; link.number < platform->links->len; link.number++)
        g_array_index(platform->links, SimLink, link.number) = link;
    g_array_append_val(platform->cables, cables);
    return cables;
}

SimCables sim_add_spec_cables(SimPlatform *platform, const char *name, guint n_cables,
                              SimLinkSpec spec)
{
    SimLink link = {spec.bytes_per_s * spec.efficiency, spec.latency_s, .is_shared = TRUE};
    return sim_add_cables(platform, (SimCables){name, 0, n_cables, 2, spec.efficiency}, link);
}

guint sim_renumber_parts(guint *part_of_rank, guint n_ranks)
{
    guint largest = 0;
    for (guint rank = 0; rank < n_ranks; rank++)
        largest = MAX(largest, part_of_rank[rank]);
    g_autofree guint *successors = g_new0(guint, (gsize)largest + 1); /* the new number, plus 1 */
    guint n_parts = 0;
    for (guint rank = 0; rank < n_ranks; rank++) {
        guint *successor = &successors[part_of_rank[rank]];
        *successor = *successor > 0 ? *successor : ++n_parts;
        part_of_rank[rank] = *successor - 1;
    }
    return n_parts;
}

/* Cable i of every leaf leads to spine i, so a flow comes down by the cable of the number that it
 * went up by. */
static guint cross_network(const SimFabric *fabric, SimLinkKind kind, guint rank, guint64 flow,
                           SimDirection direction)
{
    const SimLinkTier *tier = &fabric->tiers[kind];
    guint cable = sim_tier_part(fabric, kind, rank);
    if (tier->n_parallel > 1)
        cable = cable * tier->n_parallel +
                (guint)(sim_mix(sim_mix(fabric->seed, kind), flow) % tier->n_parallel);
    return sim_cable_link(&tier->cables, cable, direction);
}

static gboolean is_crossed(const SimFabric *fabric, SimLinkKind kind, guint from, guint to)
{
    return sim_has_tier(fabric, kind) &&
           (kind == SIM_LINK_NIC ||
            sim_tier_part(fabric, kind, from) != sim_tier_part(fabric, kind, to));
}

guint *sim_fabric_write_network(const SimFabric *fabric, SimLinkKind lowest, guint from, guint to,
                                guint *next)
{
    guint64 flow = (guint64)from << 32 | to;
    SimLinkKind crossed[SIM_N_LINK_KINDS];
    guint n_crossed = 0;
    for (SimLinkKind kind = lowest; kind <= SIM_LINK_SITE; kind++) {
        if (is_crossed(fabric, kind, from, to))
            *next++ = cross_network(fabric, crossed[n_crossed++] = kind, from, flow, SIM_UP);
    }
    while (n_crossed > 0)
        *next++ = cross_network(fabric, crossed[--n_crossed], to, flow, SIM_DOWN);
    return next;
}

/* Without peer-to-peer, and from socket to socket, data is written to the host's memory and read
 * back. */
static guint *write_pcie(const SimFabric *fabric, guint from, guint to, guint *next)
{
    gboolean changes_socket = is_crossed(fabric, SIM_LINK_SOCKET, from, to);
    gboolean is_staged = changes_socket || !fabric->spec.has_peer_to_peer;
    const gboolean crosses[SIM_N_LINK_KINDS] = {
        [SIM_LINK_PCIE] = TRUE,
        [SIM_LINK_PCIE_SWITCH] = is_staged || is_crossed(fabric, SIM_LINK_PCIE_SWITCH, from, to),
        [SIM_LINK_SOCKET] = changes_socket,
        [SIM_LINK_MEMORY] = is_staged,
    };
    for (SimLinkKind kind = SIM_LINK_PCIE; kind <= SIM_LINK_MEMORY; kind++)
        next = crosses[kind] ? sim_cross_tier(fabric, kind, from, SIM_UP, next) : next;
    for (SimLinkKind kind = SIM_LINK_MEMORY; kind >= SIM_LINK_PCIE; kind--)
        next = crosses[kind] ? sim_cross_tier(fabric, kind, to, SIM_DOWN, next) : next;
    return next;
}

static guint cross_direct(const SimFabric *fabric, guint node, guint from, guint to)
{
    return sim_cable_link(&fabric->direct[MIN(from, to)][MAX(from, to)], node,
                          from < to ? SIM_UP : SIM_DOWN);
}

/* Like NCCL, devices without a link of their own go through a neighbour of both, the one with the
 * widest links, before they fall back on PCIe. */
static guint *write_in_node(const SimPlatform *platform, guint from, guint to, guint *next)
{
    const SimFabric *fabric = platform->fabric;
    const guint8(*n_links)[SIM_MAX_MESH_DEVICES] = fabric->spec.node.n_links;
    guint node = platform->places[from].node;
    guint a = fabric->index_of_rank[from];
    guint b = fabric->index_of_rank[to];
    if (n_links[a][b] > 0) {
        *next = cross_direct(fabric, node, a, b);
        return next + 1;
    }
    guint widest = 0;
    for (guint turn = 0; turn < SIM_MAX_MESH_DEVICES; turn++) {
        guint via = a ^ turn; /* of equals, the nearest to the sender */
        guint width = MIN(n_links[a][via], n_links[via][b]);
        if (width > widest) {
            widest = width;
            next[0] = cross_direct(fabric, node, a, via);
            next[1] = cross_direct(fabric, node, via, b);
        }
    }
    return widest > 0 ? next + 2 : write_pcie(fabric, from, to, next);
}

/* One end is the host's memory, and @other is the other. */
static guint *write_offload(const SimPlatform *platform, guint other, gboolean leaves_memory,
                            guint *next)
{
    const SimFabric *fabric = platform->fabric;
    static const SimLinkKind tiers[] = {SIM_LINK_PCIE, 0, SIM_LINK_NVME, SIM_LINK_CPU};
    SimEndpointKind kind = other / platform->n_devices;
    guint rank = other % platform->n_devices;
    SimDirection direction = leaves_memory ? SIM_DOWN : SIM_UP;
    next = sim_cross_tier(fabric, tiers[kind], rank, direction, next);
    if (kind == SIM_ENDPOINT_DEVICE)
        next = sim_cross_tier(fabric, SIM_LINK_PCIE_SWITCH, rank, direction,
                              sim_cross_tier(fabric, SIM_LINK_COPY, rank, direction, next));
    return sim_cross_tier(fabric, SIM_LINK_MEMORY, rank, direction, next);
}

guint *sim_fabric_write_route(const SimPlatform *platform, guint from, guint to, guint *next)
{
    const SimFabric *fabric = platform->fabric;
    if (G_UNLIKELY(MAX(from, to) >= platform->n_devices)) {
        gboolean leaves_memory = from / platform->n_devices == SIM_ENDPOINT_MEMORY;
        return write_offload(platform, leaves_memory ? to : from, leaves_memory, next);
    }
    if (platform->places[from].domain != platform->places[to].domain) {
        next = sim_cross_tier(fabric, SIM_LINK_PCIE, from, SIM_UP, next);
        next = sim_fabric_write_network(fabric, SIM_LINK_NIC, from, to, next);
        return sim_cross_tier(fabric, SIM_LINK_PCIE, to, SIM_DOWN, next);
    }
    if (fabric->torus != NULL)
        return sim_torus_write_route(fabric->torus, platform->places, from, to, next);
    if (!sim_has_tier(fabric, SIM_LINK_SCALE_UP))
        return write_in_node(platform, from, to, next);
    next = sim_cross_tier(fabric, SIM_LINK_SCALE_UP, from, SIM_UP, next);
    return sim_cross_tier(fabric, SIM_LINK_SCALE_UP, to, SIM_DOWN, next);
}

guint sim_fabric_route_limit(const SimFabric *fabric)
{
    const guint *lengths = fabric->torus != NULL ? fabric->torus->slices.lengths : NULL;
    return 2 * SIM_N_LINK_KINDS + (lengths != NULL ? lengths[0] + lengths[1] + lengths[2] : 0);
}

/* GArray's own appending would take most of the time. */
static gboolean route(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                      GError **error G_GNUC_UNUSED)
{
    guint limit = sim_fabric_route_limit(platform->fabric);
    g_array_set_size(routes->ends, edges->len);
    guint n_links = 0;
    for (guint i = 0; i < edges->len; i++) {
        if (routes->links->len < n_links + limit)
            g_array_set_size(routes->links, 2 * n_links + 8 * limit);
        guint *links = (guint *)routes->links->data;
        SimEdge edge = g_array_index(edges, SimEdge, i);
        n_links =
            (guint)(sim_fabric_write_route(platform, edge.from, edge.to, links + n_links) - links);
        g_array_index(routes->ends, guint, i) = n_links;
    }
    g_array_set_size(routes->links, n_links);
    return TRUE;
}

static void free_fabric(gpointer data)
{
    SimFabric *fabric = data;
    for (guint kind = 0; kind < SIM_N_LINK_KINDS; kind++)
        g_free(fabric->tiers[kind].part_of_rank);
    g_clear_pointer(&fabric->torus, sim_torus_free);
    g_free(fabric->pod_of_rank);
    g_free(fabric->index_of_rank);
    g_strfreev(fabric->node_names);
    g_free(fabric);
}

SimFabric *sim_fabric_new(SimPlatform *platform, const SimMachineSpec *spec)
{
    SimFabric *fabric = g_new0(SimFabric, 1);
    fabric->spec = *spec;
    fabric->seed = (guint64)spec->network.seed;
    fabric->pod_of_rank = g_new0(guint, platform->n_devices);
    fabric->index_of_rank = g_new0(guint8, platform->n_devices);
    platform->places = g_new0(SimPlace, platform->n_devices);
    platform->state = platform->fabric = fabric;
    platform->free_state = free_fabric;
    platform->route = route;
    return fabric;
}
