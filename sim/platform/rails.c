/* GPUs behind NVSwitch, with a NIC each, on a rail-optimised fabric. GPU r of every node in a pod
 * is on the pod's leaf switch r, and the leaves meet at a spine that balances its load perfectly.
 * Each segment of the job has a domain to itself, and takes its first GPUs. */
#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "platform/export.h"

typedef struct {
    guint node_devices, segment, pod_ranks;
    SimCables nvlinks, nics, uplinks;
} Rails;

static guint leaf_of(const Rails *rails, guint rank)
{
    g_assert(rails->pod_ranks > 0 && rails->segment > 0 && rails->node_devices > 0);
    return rank / rails->pod_ranks * rails->node_devices +
           rank % rails->segment % rails->node_devices;
}

static guint *write_route(const SimPlatform *platform, SimEdge edge, guint *next)
{
    const Rails *rails = platform->state;
    gboolean is_local = platform->places[edge.from].domain == platform->places[edge.to].domain;
    *next++ = sim_cable_link(is_local ? &rails->nvlinks : &rails->nics, edge.from, SIM_UP);
    if (!is_local && leaf_of(rails, edge.from) != leaf_of(rails, edge.to)) {
        *next++ = sim_cable_link(&rails->uplinks, leaf_of(rails, edge.from), SIM_UP);
        *next++ = sim_cable_link(&rails->uplinks, leaf_of(rails, edge.to), SIM_DOWN);
    }
    *next++ = sim_cable_link(is_local ? &rails->nvlinks : &rails->nics, edge.to, SIM_DOWN);
    return next;
}

static gboolean route(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                      GError **error G_GNUC_UNUSED)
{
    sim_write_routes(platform, edges, 4, write_route, routes);
    return TRUE;
}

/* Path costs: 4 over NVLink, 6 over a leaf, 8 over the spine, 10 over NVLink and then a leaf. */
static void write_pod(const SimPlatform *platform, SimOutput *output, guint pod)
{
    const Rails *rails = platform->state;
    guint first = pod * rails->pod_ranks;
    guint end = MIN(first + rails->pod_ranks, platform->n_devices);
    guint end_of_rails = MIN(first + MIN(rails->node_devices, rails->segment), end);

    sim_output_printf(output, "  <zone id=\"pod%u\" routing=\"DijkstraCache\">\n", pod);
    for (guint rank = first; rank < end; rank++) {
        g_autoptr(GString) properties = g_string_new("");
        g_string_printf(properties, "<prop id=\"node\" value=\"%u\"/>",
                        platform->places[rank].node);
        if (rails->segment > rails->node_devices)
            g_string_append_printf(properties, "<prop id=\"domain\" value=\"%u\"/>",
                                   platform->places[rank].domain);
        sim_export_host(output, platform, "gpu", rank, properties->str);
    }
    for (guint rank = first; rank < end; rank += rails->segment)
        sim_output_printf(output, "    <router id=\"nvswitch%u\"/>\n",
                          platform->places[rank].domain);
    for (guint rank = first; rank < end_of_rails; rank++)
        sim_output_printf(output, "    <router id=\"leaf%u\"/>\n", leaf_of(rails, rank));
    sim_output_printf(output, "    <router id=\"spine%u\"/>\n", pod);

    for (guint rank = first; rank < end; rank++) {
        SimXmlNode gpu = {"gpu", rank};
        sim_export_route(output, platform,
                         (SimExportedRoute){gpu,
                                            {"nvswitch", platform->places[rank].domain},
                                            &rails->nvlinks,
                                            rank,
                                            .n_hops = 1});
        sim_export_route(output, platform,
                         (SimExportedRoute){
                             gpu, {"leaf", leaf_of(rails, rank)}, &rails->nics, rank, .n_hops = 2});
    }
    for (guint rank = first; rank < end_of_rails; rank++) {
        guint leaf = leaf_of(rails, rank);
        sim_export_route(
            output, platform,
            (SimExportedRoute){{"leaf", leaf}, {"spine", pod}, &rails->uplinks, leaf, .n_hops = 0});
    }
    sim_output_printf(output, "  </zone>\n");
}

static void write_network(const SimPlatform *platform, SimOutput *output)
{
    const Rails *rails = platform->state;
    sim_export_cables(output, platform, &rails->nvlinks);
    sim_export_cables(output, platform, &rails->nics);
    sim_export_cables(output, platform, &rails->uplinks);

    guint n_pods = rails->uplinks.n_cables / rails->node_devices;
    for (guint pod = 0; pod < n_pods; pod++)
        write_pod(platform, output, pod);
    for (guint from = 0; from < n_pods; from++) {
        for (guint to = from + 1; to < n_pods; to++)
            sim_output_printf(
                output,
                "  <zoneRoute src=\"pod%u\" dst=\"pod%u\" gw_src=\"spine%u\" gw_dst=\"spine%u\">"
                "<link_ctn id=\"hop\"/></zoneRoute>\n",
                from, to, from, to);
    }
}

static char *describe(const SimPlatform *platform, const SimMachineSpec *spec)
{
    GString *text = g_string_new("");
    g_string_printf(text, "NVLink domains of %" PRId64 " at %s", spec->domain_devices,
                    sim_format(spec->scale_up.bytes_per_s, SIM_UNIT_BYTES_PER_S).text);
    if (platform->segment < MIN(platform->n_devices, spec->domain_devices))
        g_string_append_printf(text, ", %u ranks in each", platform->segment);
    if (platform->n_devices > platform->segment)
        g_string_append_printf(
            text, ", a %s Gb/s NIC each",
            sim_format(spec->nics.bytes_per_s * 8e-9 / (double)spec->node_devices, SIM_UNIT_NONE)
                .text);
    if (spec->oversubscription > 1)
        g_string_append_printf(text, ", %s:1 spine",
                               sim_format(spec->oversubscription, SIM_UNIT_NONE).text);
    return g_string_free(text, FALSE);
}

static void place_ranks(SimPlatform *platform, const SimMachineSpec *spec, gint64 segment)
{
    gint64 chosen = sim_choose_segment(&platform->spans, platform->n_devices, spec->node_devices,
                                       spec->domain_devices);
    platform->segment = (guint)(segment > 0 ? segment : chosen);
    guint n_nodes = (guint)sim_divide_up(platform->segment, spec->node_devices);
    for (guint rank = 0; rank < platform->n_devices; rank++) {
        SimPlace *place = &platform->places[rank];
        place->domain = rank / platform->segment;
        place->node =
            place->domain * n_nodes + rank % platform->segment / (guint)spec->node_devices;
    }
    sim_platform_warn_of_split_groups(platform, chosen);
}

gboolean sim_build_rails(SimPlatform *platform, const SimMachineSpec *spec,
                         const SimPlatformRequest *request, GPtrArray *notes, GError **error)
{
    if (request->topology != NULL || request->slices > 1)
        return sim_settings_refuse(
            request->settings, request->topology != NULL ? "platform.topology" : "platform.slices",
            error, "is for TPU slices, and %s has none; remove it, or set it to null",
            request->name);
    if (request->segment > spec->domain_devices)
        return sim_settings_refuse(
            request->settings, "platform.segment", error,
            "is over the %" PRId64
            " devices in an NVLink domain of %s; lower it, or set it to null",
            spec->domain_devices, request->name);
    place_ranks(platform, spec, request->segment);
    guint n_devices = platform->n_devices;
    gint64 pod_domains = MAX(spec->nodes_per_leaf * spec->node_devices / spec->domain_devices, 1);
    Rails *rails = g_new0(Rails, 1);
    platform->state = rails;
    rails->node_devices = (guint)spec->node_devices;
    rails->segment = platform->segment;
    rails->pod_ranks = (guint)MIN(pod_domains * rails->segment, G_MAXINT);

    guint n_pods = (guint)sim_divide_up(n_devices, rails->pod_ranks);
    rails->nvlinks = sim_add_spec_cables(platform, "nvlink", n_devices, &spec->scale_up, 1);
    rails->nics = sim_add_spec_cables(platform, "nic", n_devices, &spec->nics, spec->node_devices);
    rails->uplinks =
        sim_add_uplinks(platform, spec, n_pods * rails->node_devices, spec->nodes_per_leaf);
    if (n_devices <= rails->segment &&
        (request->node_bytes_per_s > 0 || spec->oversubscription > 1))
        sim_note(notes, "platform.node_bandwidth and platform.oversubscription describe the "
                        "network, which one NVLink domain does not use");
    else if (spec->oversubscription > 1 && n_pods == 1)
        sim_note(notes,
                 "the job fits under one set of leaf switches (%u devices), so only traffic "
                 "between rails meets the oversubscribed spine",
                 rails->pod_ranks);

    platform->network = describe(platform, spec);
    platform->route = route;
    platform->write_network = write_network;
    return TRUE;
}
