/* Each segment of the job has a domain to itself, and takes its first GPUs. A pod is the whole
 * domains that fit under one set of leaves. On rails, NIC r of every node in a pod is on the pod's
 * leaf r. */
#include "platform/fabric/gpus.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "platform/allocation.h"
#include "platform/fabric/cluster.h"
#include "platform/fabric/network.h"
#include "platform/fabric/node.h"

gint64 sim_usual_segment(const SimMachineSpec *spec, const SimGroupSpans *spans, guint n_devices)
{
    guint n_sites = (guint)MAX(spec->network.n_sites, 1);
    gint64 site_ranks = MAX(n_devices / n_sites, 1);
    gint64 segment = sim_choose_segment(
        spans, site_ranks, sim_gcd(spec->node_devices, spec->domain_devices), spec->domain_devices);
    return n_sites > 1 ? MIN(segment, site_ranks) : segment;
}

/* Where the user names no nodes. Pods and sites each start with a new node. */
static void seat_in_order(SimSeating *seating, const SimPlatform *platform, SimPodShape pods)
{
    const SimMachineSpec *spec = &platform->fabric->spec;
    guint64 pod_gpus = pods.pod_nodes * (guint64)spec->node_devices;
    guint64 domain_gpus = (guint64)spec->domain_devices;
    guint64 pod_domains = pod_gpus / domain_gpus;
    guint64 site_pods = (guint64)sim_divide_up(sim_divide_up(pods.site_ranks, platform->segment),
                                               (gint64)pod_domains);
    seating->gpus = g_new(guint64, platform->n_devices);
    seating->domains = g_new(guint, platform->n_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        guint64 domain = rank % pods.site_ranks / platform->segment;
        guint64 pod = rank / pods.site_ranks * site_pods + domain / pod_domains;
        seating->gpus[rank] = pod * pod_gpus + domain % pod_domains * domain_gpus +
                              rank % pods.site_ranks % platform->segment;
        seating->domains[rank] = rank / platform->segment;
    }
}

/* Pods keep their numbers in the machine, gaps included, which say what spines they share. */
static void place_ranks(SimPlatform *platform, const SimSeating *seating, SimPodShape pods)
{
    SimFabric *fabric = platform->fabric;
    const SimMachineSpec *spec = &fabric->spec;
    const guint64 *gpus = seating->gpus;
    guint node_devices = (guint)spec->node_devices;
    for (guint rank = 0; rank < platform->n_devices; rank++)
        fabric->pod_of_rank[rank] = (guint)(gpus[rank] / node_devices / pods.pod_nodes);
    guint *leaves = fabric->tiers[SIM_LINK_UPLINK].part_of_rank =
        g_memdup2(fabric->pod_of_rank, platform->n_devices * sizeof(guint));
    sim_renumber_parts(leaves, platform->n_devices);
    guint *nics = fabric->tiers[SIM_LINK_NIC].part_of_rank =
        spec->node_nics < node_devices ? g_new(guint, platform->n_devices) : NULL;
    for (guint rank = 0, node = 0; rank < platform->n_devices; rank++) {
        guint index = (guint)(gpus[rank] % node_devices);
        guint nic = nics != NULL ? spec->node.nic[index] : index;
        node += rank > 0 && gpus[rank] / node_devices != gpus[rank - 1] / node_devices;
        platform->places[rank] = (SimPlace){.domain = seating->domains[rank], .node = node};
        fabric->index_of_rank[rank] = (guint8)(index % SIM_MAX_MESH_DEVICES);
        leaves[rank] = leaves[rank] * pods.pod_leaves + nic % pods.pod_leaves;
        if (nics != NULL)
            nics[rank] = node * (guint)spec->node_nics + nic;
    }
}

static void describe_nodes(const SimFabric *fabric, GString *text)
{
    guint n_nodes = g_strv_length(fabric->node_names);
    g_string_append_printf(text, ", on %s", fabric->node_names[0]);
    if (n_nodes > 1)
        g_string_append_printf(text, " and %u more under %u %s", n_nodes - 1, fabric->n_pods,
                               fabric->n_pods > 1 ? "leaves" : "leaf");
}

static char *describe(const SimPlatform *platform)
{
    const SimMachineSpec *spec = &platform->fabric->spec;
    GString *text = g_string_new("");
    sim_describe_scale_up(platform, text);
    if (platform->segment < MIN(platform->n_devices, spec->domain_devices))
        g_string_append_printf(text, ", %s%u ranks in each",
                               platform->fabric->node_names != NULL ? "up to " : "",
                               platform->segment);
    SimText rate =
        sim_format(spec->nics.bytes_per_s * 8e-9 / (double)spec->node_nics, SIM_UNIT_NONE);
    if (platform->n_devices > platform->segment && spec->node_nics == spec->node_devices)
        g_string_append_printf(text, ", a %s Gb/s NIC each", rate.text);
    else if (platform->n_devices > platform->segment)
        g_string_append_printf(text, ", %" PRId64 " NIC%s of %s Gb/s a node", spec->node_nics,
                               sim_plural((double)spec->node_nics), rate.text);
    sim_describe_network(platform, text);
    if (platform->fabric->node_names != NULL)
        describe_nodes(platform->fabric, text);
    return g_string_free(text, FALSE);
}

static void note_unused_network(const SimPlatform *platform, const SimPlatformRequest *request,
                                SimPodShape pods)
{
    const SimFabric *fabric = platform->fabric;
    const char *key = sim_find_given_platform_key(
        request, "node_bandwidth oversubscription nics wiring nodes_per_leaf routing");
    if (platform->n_devices <= platform->segment && key != NULL)
        sim_note(platform->notes, "%s describes the network, which one NVLink domain does not use",
                 key);
    else if (fabric->n_pods == 1 && (fabric->spec.network.oversubscription > 1 ||
                                     fabric->spec.network.routing == SIM_ROUTING_ECMP))
        sim_note(platform->notes,
                 "the job fits under one set of leaf switches (%u nodes), so %s the spine",
                 pods.pod_nodes,
                 pods.pod_leaves > 1 ? "only traffic between rails meets" : "no traffic meets");
}

static void note_uneven_nics(const SimPlatform *platform)
{
    const SimMachineSpec *spec = &platform->fabric->spec;
    if (platform->n_devices > platform->segment && spec->node_devices % spec->node_nics != 0)
        sim_note(platform->notes,
                 "platform.nics: %" PRId64 " GPUs do not divide evenly among %" PRId64
                 " NICs; each GPU keeps to one NIC, so the NIC with the most GPUs sets the pace of "
                 "their collectives",
                 spec->node_devices, spec->node_nics);
}

gboolean sim_build_gpus(SimPlatform *platform, const SimPlatformRequest *request, GError **error)
{
    SimMachineSpec *spec = &platform->fabric->spec;
    if (request->segment > spec->domain_devices)
        return sim_settings_refuse(
            request->settings, "platform.segment", error,
            "is over the %" PRId64
            " devices in an NVLink domain of %s; lower it, or set it to null",
            spec->domain_devices, request->name);
    gint64 usual_segment = sim_usual_segment(spec, &platform->spans, platform->n_devices);
    platform->segment = (guint)(request->segment > 0 ? request->segment : usual_segment);
    g_auto(SimSeating) seating = {0};
    if (sim_names_nodes(request)) {
        if (!sim_seat_ranks(&seating, spec, request, platform->n_devices, platform->notes, error))
            return FALSE;
        platform->segment = seating.segment;
        platform->fabric->node_names = g_steal_pointer(&seating.node_names);
    }
    gint64 block_nodes = sim_lcm(spec->domain_devices, spec->node_devices) / spec->node_devices;
    g_assert(block_nodes > 0);
    SimPodShape pods = {"nic", (guint)(MAX(spec->nodes_per_leaf / block_nodes, 1) * block_nodes),
                        spec->network.wiring == SIM_WIRING_RAILS ? (guint)spec->node_nics : 1, 0};
    if (request->nodes_per_leaf > 0 && request->nodes_per_leaf != pods.pod_nodes)
        return sim_settings_refuse(request->settings, "platform.nodes_per_leaf", error,
                                   "must hold whole domains; give a multiple of %" PRId64,
                                   block_nodes);
    if (!sim_wire_node(spec, request, error) ||
        !sim_count_site_ranks(request, platform->n_devices, platform->segment, &pods.site_ranks,
                              error))
        return FALSE;
    if (seating.gpus == NULL)
        seat_in_order(&seating, platform, pods);
    place_ranks(platform, &seating, pods);
    sim_platform_warn_of_split_groups(platform, usual_segment);
    if (!sim_add_scale_up(platform, request, error) ||
        !sim_add_network(platform, request, pods, error))
        return FALSE;
    platform->fabric->n_pods =
        sim_renumber_parts(platform->fabric->pod_of_rank, platform->n_devices);
    note_unused_network(platform, request, pods);
    note_uneven_nics(platform);
    platform->network = describe(platform);
    return TRUE;
}
