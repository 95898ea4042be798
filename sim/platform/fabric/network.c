#include "platform/fabric/network.h"

#include <math.h>

#include "core/error.h"
#include "core/integers.h"

enum { USUAL_NODES_PER_SPINE = 256, MAX_ECMP_CABLES = 1 << 23 };

gboolean sim_count_site_ranks(const SimPlatformRequest *request, guint n_devices,
                              guint domain_ranks, guint *site_ranks, GError **error)
{
    guint n_sites = (guint)MAX(request->network.n_sites, 1);
    *site_ranks = n_devices / n_sites;
    return n_sites == 1 || n_devices % ((guint64)n_sites * domain_ranks) == 0 ||
           sim_settings_refuse(request->settings, "platform.sites", error,
                               "%u devices do not make %u equal sites of whole domains of %u; "
                               "change their number, or platform.segment or platform.slices",
                               n_devices, n_sites, domain_ranks);
}

static guint count_parts(const SimPlatform *platform, SimLinkKind kind)
{
    guint largest = 0;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        largest = MAX(largest, sim_tier_part(platform->fabric, kind, rank));
    return largest + 1;
}

/* Each switch has the rate of @n_nics NICs upwards. Balanced, that is one link, which never limits
 * unless it is oversubscribed. ECMP has each cable. */
static gboolean add_uplinks(SimPlatform *platform, const SimPlatformRequest *request,
                            SimLinkKind kind, double n_nics, double oversubscription,
                            GError **error)
{
    const SimMachineSpec *spec = &platform->fabric->spec;
    SimLinkTier *tier = &platform->fabric->tiers[kind];
    gboolean is_hashed = spec->network.routing == SIM_ROUTING_ECMP;
    double n_parallel = is_hashed ? MAX(round(n_nics / oversubscription), 1) : 1;
    guint n_switches = count_parts(platform, kind);
    if (n_parallel * n_switches > MAX_ECMP_CABLES)
        return sim_settings_refuse(
            request->settings, "platform.routing", error,
            "ECMP over more than %s cables is over the limit; give a switch fewer nodes",
            sim_format_count(MAX_ECMP_CABLES).text);
    tier->n_parallel = (guint)n_parallel;
    double nic_bytes_per_s =
        spec->nics.bytes_per_s * spec->nics.efficiency / (double)spec->node_nics;
    SimLink link = {nic_bytes_per_s * n_nics / oversubscription / n_parallel, spec->spine_latency_s,
                    .is_shared = is_hashed || oversubscription > 1};
    tier->cables =
        sim_add_cables(platform,
                       (SimCables){kind == SIM_LINK_UPLINK ? "uplink" : "core", 0,
                                   n_switches * tier->n_parallel, 2, spec->nics.efficiency},
                       link);
    return TRUE;
}

/* Whole pods of one site share their spines. */
static gboolean add_core(SimPlatform *platform, const SimPlatformRequest *request, SimPodShape pods,
                         GError **error)
{
    SimFabric *fabric = platform->fabric;
    const SimNetworkRequest *network = &fabric->spec.network;
    const char *key = sim_find_given_platform_key(request, "nodes_per_spine core_oversubscription");
    if (network->n_tiers == 2 && key != NULL)
        return sim_settings_refuse(request->settings, key, error,
                                   "is for a third tier; remove it, or set platform.tiers to 3");
    if (network->n_tiers < 3 && key == NULL)
        return TRUE;
    if (network->nodes_per_spine % pods.pod_nodes != 0)
        return sim_settings_refuse(request->settings, "platform.nodes_per_spine", error,
                                   "%u nodes share their leaves; give a multiple of that",
                                   pods.pod_nodes);
    guint n_pods = MAX(
        (guint)(network->nodes_per_spine > 0 ? network->nodes_per_spine : USUAL_NODES_PER_SPINE) /
            pods.pod_nodes,
        1);
    guint *spines = fabric->tiers[SIM_LINK_CORE].part_of_rank = g_new(guint, platform->n_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        guint first_pod = pods.site_ranks < platform->n_devices
                              ? fabric->pod_of_rank[rank - rank % pods.site_ranks]
                              : 0;
        spines[rank] = first_pod + (fabric->pod_of_rank[rank] - first_pod) / n_pods;
    }
    if (sim_renumber_parts(spines, platform->n_devices) == platform->n_devices / pods.site_ranks &&
        pods.site_ranks == platform->n_devices)
        sim_note(
            platform->notes,
            "the job fits under one set of spines (%u nodes), so no traffic reaches the third tier",
            n_pods * pods.pod_nodes);
    double n_nics = (double)n_pods * pods.pod_nodes * (double)fabric->spec.node_nics /
                    network->oversubscription;
    return add_uplinks(platform, request, SIM_LINK_CORE, n_nics,
                       MAX(network->core_oversubscription, 1), error);
}

/* A route has the links of two sites, each with half the latency. */
static void add_sites(SimPlatform *platform, const SimPlatformRequest *request, guint site_ranks)
{
    const SimNetworkRequest *network = &platform->fabric->spec.network;
    const char *key = sim_find_given_platform_key(request, "site_bandwidth site_latency");
    if (network->n_sites <= 1) {
        if (key != NULL)
            sim_note(platform->notes, "%s has no effect with one site", key);
        return;
    }
    SimLinkTier *tier = &platform->fabric->tiers[SIM_LINK_SITE];
    tier->part_of_rank = g_new(guint, platform->n_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++)
        tier->part_of_rank[rank] = rank / site_ranks;
    tier->cables = sim_add_spec_cables(
        platform, "site", (guint)network->n_sites,
        (SimLinkSpec){network->site_bytes_per_s, 1, network->site_latency_s / 2});
    if (sim_find_given_platform_key(request, "site_bandwidth") == NULL ||
        sim_find_given_platform_key(request, "site_latency") == NULL)
        sim_warn(platform->notes,
                 "the sites are taken to be %s Gb/s and %s apart; give both "
                 "platform.site_bandwidth and platform.site_latency",
                 sim_format(network->site_bytes_per_s * 8e-9, SIM_UNIT_NONE).text,
                 sim_format_seconds(network->site_latency_s).text);
}

gboolean sim_add_network(SimPlatform *platform, const SimPlatformRequest *request, SimPodShape pods,
                         GError **error)
{
    SimFabric *fabric = platform->fabric;
    const SimMachineSpec *spec = &fabric->spec;
    SimLinkSpec nic = spec->nics;
    nic.bytes_per_s /= (double)spec->node_nics;
    fabric->tiers[SIM_LINK_NIC].cables =
        sim_add_spec_cables(platform, pods.nic_name, count_parts(platform, SIM_LINK_NIC), nic);
    double leaf_nics = (double)pods.pod_nodes * (double)spec->node_nics / pods.pod_leaves;
    if (!add_uplinks(platform, request, SIM_LINK_UPLINK, leaf_nics, spec->network.oversubscription,
                     error) ||
        !add_core(platform, request, pods, error))
        return FALSE;
    add_sites(platform, request, pods.site_ranks);
    const char *key = sim_find_given_platform_key(request, "seed seeds");
    if (key != NULL && spec->network.routing != SIM_ROUTING_ECMP)
        sim_note(platform->notes, "%s has no effect with balanced routing", key);
    return TRUE;
}

gboolean sim_network_is_non_blocking(const SimPlatform *platform)
{
    const SimFabric *fabric = platform->fabric;
    return fabric != NULL && fabric->spec.network.routing != SIM_ROUTING_ECMP &&
           fabric->spec.network.oversubscription <= 1 && !sim_has_tier(fabric, SIM_LINK_CORE) &&
           !sim_has_tier(fabric, SIM_LINK_SITE);
}

void sim_describe_network(const SimPlatform *platform, GString *text)
{
    const SimNetworkRequest *network = &platform->fabric->spec.network;
    if (network->wiring == SIM_WIRING_TOP_OF_RACK)
        g_string_append(text, ", top-of-rack switches");
    if (network->oversubscription > 1)
        g_string_append_printf(text, ", %s:1 spine",
                               sim_format(network->oversubscription, SIM_UNIT_NONE).text);
    if (sim_has_tier(platform->fabric, SIM_LINK_CORE))
        g_string_append_printf(
            text, ", %s:1 core",
            sim_format(MAX(network->core_oversubscription, 1), SIM_UNIT_NONE).text);
    if (network->routing == SIM_ROUTING_ECMP)
        g_string_append(text, ", ECMP");
    if (network->n_sites > 1)
        g_string_append_printf(text, ", %u sites %s Gb/s and %s apart", (guint)network->n_sites,
                               sim_format(network->site_bytes_per_s * 8e-9, SIM_UNIT_NONE).text,
                               sim_format_seconds(network->site_latency_s).text);
}
