#include "platform/fabric/node.h"

#include <inttypes.h>
#include <string.h>

#include "core/error.h"

static const double unlimited_bytes_per_s = 1e21;

/* The hybrid cube-mesh of a DGX-1 with V100s, from NVIDIA's white paper: two fully linked groups of
 * four, and a link from each GPU to its twin. */
static guint8 count_cube_links(guint a, guint b)
{
    static const guint8 in_group[4][4] = {{0, 1, 1, 2}, {1, 0, 2, 1}, {1, 2, 0, 2}, {2, 1, 2, 0}};
    return a / 4 == b / 4 ? in_group[a % 4][b % 4] : a % 4 != b % 4 ? 0 : a % 4 < 2 ? 2 : 1;
}

static guint8 count_links(SimScaleUp kind, guint a, guint b)
{
    if (kind == SIM_SCALE_UP_CUBE_MESH)
        return count_cube_links(a, b);
    return a != b && (kind == SIM_SCALE_UP_MESH || (kind == SIM_SCALE_UP_PAIRS && a / 2 == b / 2));
}

static gboolean check_counts(const SimMachineSpec *spec, const SimPlatformRequest *request,
                             GError **error)
{
    gint64 n = spec->node_devices;
    const char *kind = sim_scale_up_names[spec->scale_up_kind];
    if (spec->node_nics > n)
        return sim_settings_refuse(request->settings, "platform.nics", error,
                                   "is over the %" PRId64
                                   " GPUs of a node, each of which uses one NIC; lower it, and "
                                   "give their total as platform.node_bandwidth",
                                   n);
    if (spec->scale_up_kind != SIM_SCALE_UP_SWITCH && spec->domain_devices != n)
        return sim_settings_refuse(request->settings, "platform.domain", error,
                                   "is for a switch, and with %s a domain is one node; remove it, "
                                   "and give platform.node_devices",
                                   kind);
    if (spec->scale_up_kind == SIM_SCALE_UP_CUBE_MESH && n != 8 && !spec->node.is_real)
        return sim_settings_refuse(request->settings, "platform.scale_up", error,
                                   "a cube-mesh has 8 GPUs, and a node has %" PRId64
                                   "; set platform.node_devices to 8",
                                   n);
    if (n > SIM_MAX_MESH_DEVICES &&
        (spec->scale_up_kind != SIM_SCALE_UP_SWITCH || spec->node_nics < n ||
         spec->pcie_switch_devices > 1 || spec->n_sockets > 1))
        return sim_settings_refuse(request->settings, "platform.node_devices", error,
                                   "a node of over %d GPUs must have a switch, and a NIC and a "
                                   "PCIe link for each; lower it",
                                   SIM_MAX_MESH_DEVICES);
    return TRUE;
}

static void wire_device(SimMachineSpec *spec, guint device, guint n_devices)
{
    SimNodeWiring *node = &spec->node;
    for (guint peer = 0; peer < n_devices; peer++)
        node->n_links[device][peer] = count_links(spec->scale_up_kind, device, peer);
    node->pcie_switch[device] = (guint8)(device / spec->pcie_switch_devices);
    node->socket[device] = (guint8)(device * MIN(spec->n_sockets, n_devices) / n_devices);
}

gboolean sim_wire_node(SimMachineSpec *spec, const SimPlatformRequest *request, GError **error)
{
    if (!check_counts(spec, request, error))
        return FALSE;
    SimNodeWiring *node = &spec->node;
    guint n = (guint)MIN(spec->node_devices, SIM_MAX_MESH_DEVICES);
    guint most_links = 1;
    for (guint a = 0; a < n; a++) {
        if (!node->is_real)
            wire_device(spec, a, n);
        if (!node->has_real_nics)
            node->nic[a] = (guint8)(a * MIN(spec->node_nics, n) / n);
        guint n_links = 0;
        for (guint b = 0; b < n; b++)
            n_links += node->n_links[a][b];
        most_links = MAX(most_links, n_links);
    }
    node->link_bytes_per_s = spec->scale_up.bytes_per_s / most_links;
    return TRUE;
}

static guint count_nodes(const SimPlatform *platform)
{
    guint last = 0;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        last = MAX(last, platform->places[rank].node);
    return last + 1;
}

/* A direct link stands for both of a switched route's, and has their latency. */
static void add_direct_links(SimPlatform *platform)
{
    SimFabric *fabric = platform->fabric;
    const SimNodeWiring *node = &fabric->spec.node;
    guint n_nodes = count_nodes(platform);
    for (guint a = 0; a < SIM_MAX_MESH_DEVICES; a++) {
        for (guint b = a + 1; b < SIM_MAX_MESH_DEVICES; b++) {
            g_autofree char *name = g_strdup_printf("peer%u-%u_node", a, b);
            SimLinkSpec link = {node->n_links[a][b] * node->link_bytes_per_s,
                                fabric->spec.scale_up.efficiency,
                                2 * fabric->spec.scale_up.latency_s};
            if (node->n_links[a][b] > 0)
                fabric->direct[a][b] =
                    sim_add_spec_cables(platform, g_intern_string(name), n_nodes, link);
        }
    }
    platform->direct_links = g_new(SimDirectLinks, platform->n_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        SimDirectLinks *own = &platform->direct_links[rank];
        own->index = fabric->index_of_rank[rank];
        memcpy(own->n_links, node->n_links[own->index], sizeof own->n_links);
    }
}

/* Whether some two devices of a node have neither a link nor a neighbour in common. */
static gboolean needs_pcie(const SimMachineSpec *spec)
{
    guint n = (guint)spec->node_devices;
    for (guint pair = 0; spec->scale_up_kind != SIM_SCALE_UP_SWITCH && pair < n * n; pair++) {
        const guint8 *from = spec->node.n_links[pair / n];
        guint to = pair % n;
        gboolean is_joined = pair / n == to || from[to] > 0;
        for (guint via = 0; via < n; via++)
            is_joined |= from[via] > 0 && spec->node.n_links[via][to] > 0;
        if (!is_joined)
            return TRUE;
    }
    return FALSE;
}

gboolean sim_add_scale_up(SimPlatform *platform, const SimPlatformRequest *request, GError **error)
{
    SimFabric *fabric = platform->fabric;
    SimDevice *device = &g_array_index(platform->devices, SimDevice, 0);
    const char *unused =
        needs_pcie(&fabric->spec)
            ? NULL
            : sim_find_given_platform_key(request, "peer_to_peer sockets socket_bandwidth");
    if (unused != NULL)
        sim_note(platform->notes, "%s has no effect: no two GPUs meet over PCIe", unused);
    else if (fabric->spec.n_sockets <= 1 &&
             sim_find_given_platform_key(request, "socket_bandwidth") != NULL)
        sim_note(platform->notes,
                 "platform.socket_bandwidth has no effect with one socket; give platform.sockets");
    if (fabric->spec.node.is_real && needs_pcie(&fabric->spec) &&
        sim_find_given_platform_key(request, "peer_to_peer") == NULL)
        sim_note(platform->notes,
                 "%s does not show whether PCIe has peer-to-peer, nor its rate; give "
                 "platform.peer_to_peer and " SIM_DEVICE_PREFIX "host_bandwidth",
                 request->node_topology);
    if (fabric->spec.scale_up_kind == SIM_SCALE_UP_PCIE && request->scale_up_bytes_per_s > 0)
        sim_note(platform->notes,
                 "platform.scale_up_bandwidth has no effect: PCIe's rate is " SIM_DEVICE_PREFIX
                 "host_bandwidth");
    if (fabric->spec.scale_up_kind == SIM_SCALE_UP_SWITCH) {
        fabric->tiers[SIM_LINK_SCALE_UP].cables =
            sim_add_spec_cables(platform, "nvlink", platform->n_devices, fabric->spec.scale_up);
        return TRUE;
    }
    device->nccl.nvls_efficiency = 0; /* the switch does that reduction */
    add_direct_links(platform);
    if (!needs_pcie(&fabric->spec))
        return TRUE;
    if (device->host_link_bytes_per_s == 0)
        return sim_settings_refuse(request->settings, SIM_DEVICE_PREFIX "host_bandwidth", error,
                                   "missing, and GPUs meet over PCIe; give the rate of one's link");
    sim_add_host_links(platform);
    return TRUE;
}

/* Ranks share a part where they share a host, and have the same entry of @parts if that is not
 * NULL. Returns the number of parts. */
static guint divide_hosts(SimPlatform *platform, SimLinkKind kind, const guint8 *parts)
{
    SimFabric *fabric = platform->fabric;
    guint host_devices = (guint)MAX(sim_platform_device(platform, 0)->host_devices, 1);
    gboolean is_node =
        host_devices == fabric->spec.node_devices || parts != NULL || needs_pcie(&fabric->spec);
    guint *part_of_rank = fabric->tiers[kind].part_of_rank = g_new(guint, platform->n_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        guint host = is_node ? platform->places[rank].node : rank / host_devices;
        part_of_rank[rank] =
            parts != NULL ? host * SIM_MAX_MESH_DEVICES + parts[fabric->index_of_rank[rank]] : host;
    }
    return sim_renumber_parts(part_of_rank, platform->n_devices);
}

static void add_host_tier(SimPlatform *platform, SimLinkKind kind, SimCables cables,
                          const guint8 *parts, double bytes_per_s)
{
    cables.n_cables = divide_hosts(platform, kind, parts);
    cables.efficiency = 1;
    SimLink link = {bytes_per_s > 0 ? bytes_per_s : unlimited_bytes_per_s,
                    .is_shared = bytes_per_s > 0};
    platform->fabric->tiers[kind].cables = sim_add_cables(platform, cables, link);
}

/* A device's traffic to its NIC crosses its PCIe link too, which is taken to be no slower than the
 * NIC. Between devices, the link has the latency of a scale-up link. */
void sim_add_host_links(SimPlatform *platform)
{
    SimFabric *fabric = platform->fabric;
    const SimDevice *device = sim_platform_device(platform, 0);
    if (fabric == NULL || platform->host_parts != 0 || device->host_link_bytes_per_s == 0)
        return;
    const SimMachineSpec *spec = &fabric->spec;
    double nic_bytes_per_s =
        spec->nics.bytes_per_s * spec->nics.efficiency / (double)spec->node_nics;
    gboolean joins_devices = needs_pcie(spec);
    SimLinkSpec pcie = {MAX(device->host_link_bytes_per_s, joins_devices ? 0 : nic_bytes_per_s), 1,
                        joins_devices ? spec->scale_up.latency_s : 0};
    fabric->tiers[SIM_LINK_PCIE].cables =
        sim_add_spec_cables(platform, "pcie", platform->n_devices, pcie);
    if (pcie.bytes_per_s > device->host_link_bytes_per_s)
        fabric->tiers[SIM_LINK_COPY].cables =
            sim_add_spec_cables(platform, "copy", platform->n_devices,
                                (SimLinkSpec){device->host_link_bytes_per_s, .efficiency = 1});
    if (spec->pcie_switch_devices > 1)
        add_host_tier(platform, SIM_LINK_PCIE_SWITCH, (SimCables){"pcie_switch", .n_directions = 2},
                      spec->node.pcie_switch, device->host_link_bytes_per_s);
    if (spec->n_sockets > 1 && joins_devices)
        add_host_tier(platform, SIM_LINK_SOCKET, (SimCables){"socket", .n_directions = 2},
                      spec->node.socket,
                      spec->socket_bytes_per_s > 0 ? spec->socket_bytes_per_s
                                                   : device->host_link_bytes_per_s);
    add_host_tier(platform, SIM_LINK_MEMORY, (SimCables){"memory", .n_directions = 1}, NULL,
                  device->host_memory_bytes_per_s);
    if (device->nvme_bytes_per_s > 0)
        add_host_tier(platform, SIM_LINK_NVME, (SimCables){"nvme", .n_directions = 2}, NULL,
                      device->nvme_bytes_per_s);
    if (device->host_cpu_bytes_per_s > 0)
        add_host_tier(platform, SIM_LINK_CPU, (SimCables){"cpu", .n_directions = 1}, NULL,
                      device->host_cpu_bytes_per_s);
    platform->host_parts = 1U << SIM_ENDPOINT_MEMORY |
                           (guint)sim_has_tier(fabric, SIM_LINK_NVME) << SIM_ENDPOINT_NVME |
                           (guint)sim_has_tier(fabric, SIM_LINK_CPU) << SIM_ENDPOINT_CPU;
}

void sim_describe_scale_up(const SimPlatform *platform, GString *text)
{
    static const char *const kinds[] = {"NVLink domains of", "full meshes of", "partial meshes of",
                                        "bridged pairs in nodes of", "PCIe trees of"};
    const SimMachineSpec *spec = &platform->fabric->spec;
    double bytes_per_s = spec->scale_up_kind == SIM_SCALE_UP_PCIE
                             ? sim_platform_device(platform, 0)->host_link_bytes_per_s
                             : spec->scale_up.bytes_per_s;
    g_string_append_printf(text, "%s %" PRId64 " at %s%s", kinds[spec->scale_up_kind],
                           spec->domain_devices, sim_format(bytes_per_s, SIM_UNIT_BYTES_PER_S).text,
                           needs_pcie(spec) && !spec->has_peer_to_peer ? " without peer-to-peer"
                                                                       : "");
}
