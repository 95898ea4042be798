/* Dijkstra's cost is the number of links. Every edge here is a piece of one of the fabric's routes,
 * padded with a free link until those routes are the only shortest ones. */
#include "platform/xml/zones.h"

/* Of a pod of GPUs. A way through another GPU, or its host's memory, then costs more than one
 * through a leaf and a spine. */
typedef struct {
    guint local; /* from GPU to GPU in a domain */
    guint leaf;  /* from a GPU to its leaf */
} Costs;

gboolean sim_fits_zones(const SimPlatform *platform)
{
    const SimFabric *fabric = platform->fabric;
    for (guint rank = 1; platform->host_parts != 0 && rank < platform->n_devices; rank++) {
        if (fabric->pod_of_rank[rank] != fabric->pod_of_rank[rank - 1] &&
            sim_tier_part(fabric, SIM_LINK_MEMORY, rank) ==
                sim_tier_part(fabric, SIM_LINK_MEMORY, rank - 1))
            return FALSE;
    }
    return fabric->tiers[SIM_LINK_UPLINK].n_parallel <= 1 &&
           fabric->tiers[SIM_LINK_CORE].n_parallel <= 1 &&
           (fabric->torus == NULL || fabric->torus->paths == NULL);
}

static guint *write_nic(const SimXmlWriter *writer, guint rank, SimDirection direction)
{
    const SimFabric *fabric = writer->platform->fabric;
    return sim_cross_tier(fabric, SIM_LINK_NIC, rank, direction,
                          sim_cross_tier(fabric, SIM_LINK_PCIE, rank, direction, writer->links));
}

static void write_gpu_routes(const SimXmlWriter *writer, guint rank, Costs costs)
{
    const SimPlatform *platform = writer->platform;
    const SimFabric *fabric = platform->fabric;
    SimXmlNode gpu = sim_xml_endpoint(platform, rank);
    guint domain = platform->places[rank].domain;
    if (sim_has_tier(fabric, SIM_LINK_SCALE_UP))
        sim_xml_write_route(writer, gpu, (SimXmlNode){"nvswitch", domain},
                            sim_cross_tier(fabric, SIM_LINK_SCALE_UP, rank, SIM_UP, writer->links),
                            costs.local / 2, FALSE);
    for (guint peer = rank;
         platform->direct_links != NULL && peer-- > 0 && platform->places[peer].domain == domain;) {
        sim_xml_write_whole_route(writer, rank, peer, costs.local);
        sim_xml_write_whole_route(writer, peer, rank, costs.local);
    }
    sim_xml_write_route(writer, gpu,
                        (SimXmlNode){"leaf", sim_tier_part(fabric, SIM_LINK_UPLINK, rank)},
                        write_nic(writer, rank, SIM_UP), costs.leaf, FALSE);
    sim_xml_write_offloads(writer, rank, costs.leaf + 2);
}

static void write_gpu_pod(const SimXmlWriter *writer, const GArray *ranks, guint pod)
{
    const SimPlatform *platform = writer->platform;
    const SimFabric *fabric = platform->fabric;
    gboolean is_switched = sim_has_tier(fabric, SIM_LINK_SCALE_UP);
    g_autoptr(GHashTable) domains = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) leaves = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(guint)); /* a rank on each leaf */
    for (guint i = 0; i < ranks->len; i++) {
        guint rank = g_array_index(ranks, guint, i);
        guint leaf = sim_tier_part(fabric, SIM_LINK_UPLINK, rank);
        if (is_switched &&
            g_hash_table_add(domains, GUINT_TO_POINTER(platform->places[rank].domain)))
            sim_xml_write_router(writer, (SimXmlNode){"nvswitch", platform->places[rank].domain});
        if (g_hash_table_add(leaves, GUINT_TO_POINTER(leaf))) {
            sim_xml_write_router(writer, (SimXmlNode){"leaf", leaf});
            g_array_append_val(firsts, rank);
        }
    }
    sim_xml_write_router(writer, (SimXmlNode){"spine", pod});
    for (guint i = 0; i < ranks->len; i++)
        write_gpu_routes(writer, g_array_index(ranks, guint, i),
                         is_switched ? (Costs){4, 3} : (Costs){8, 5});
    for (guint i = 0; i < firsts->len; i++) {
        guint rank = g_array_index(firsts, guint, i);
        sim_xml_write_route(
            writer, (SimXmlNode){"leaf", sim_tier_part(fabric, SIM_LINK_UPLINK, rank)},
            (SimXmlNode){"spine", pod},
            sim_cross_tier(fabric, SIM_LINK_UPLINK, rank, SIM_UP, writer->links), 1, FALSE);
    }
}

/* A chip has a router before each axis and one after the last, which puts the axes in order. */
static SimXmlNode chip_router(const SimTorus *torus, guint chip, guint axis)
{
    static const char *const names[] = {"x", "y", "z"};
    return (SimXmlNode){axis < MIN(torus->n_axes, SIM_TORUS_AXES) ? names[axis] : "out", chip};
}

/* An edge leads from a chip to each of its line. A chip with no host gets a way back to its first
 * router: SimGrid's Dijkstra fails if any is out of reach. */
static void write_chip_routes(const SimXmlWriter *writer, guint chip)
{
    const SimTorus *torus = writer->platform->fabric->torus;
    for (guint axis = 0; axis < MIN(torus->n_axes, SIM_TORUS_AXES); axis++) {
        guint here = sim_torus_coordinate(torus, chip, axis);
        for (guint there = 0; there < torus->slices.lengths[axis]; there++) {
            const guint *end = sim_torus_write_line(torus, axis, chip, here, there, writer->links);
            sim_xml_write_route(
                writer, chip_router(torus, chip, axis),
                chip_router(torus, chip + (there - here) * torus->strides[axis], axis + 1), end, 1,
                TRUE);
        }
    }
    if (chip % torus->slices.n_chips * torus->chip_devices >= torus->slices.n_ranks)
        sim_xml_write_route(writer, chip_router(torus, chip, torus->n_axes),
                            chip_router(torus, chip, 0), writer->links, 2, TRUE);
}

/* The gateways to DCN are one-way, so that they are no short cut within the slice. */
static void write_tpu_routes(const SimXmlWriter *writer, guint rank, guint slice, guint detour)
{
    const SimPlatform *platform = writer->platform;
    const SimTorus *torus = platform->fabric->torus;
    guint chip = sim_torus_chip(torus, rank);
    SimXmlNode tpu = sim_xml_endpoint(platform, rank);
    sim_xml_write_route(writer, tpu, chip_router(torus, chip, 0), writer->links, 1, TRUE);
    sim_xml_write_route(writer, chip_router(torus, chip, torus->n_axes), tpu, writer->links, 1,
                        TRUE);
    if (platform->places[rank].coordinates[SIM_DIE_AXIS] > 0) {
        sim_xml_write_whole_route(writer, rank - 1, rank, 1);
        sim_xml_write_whole_route(writer, rank, rank - 1, 1);
    }
    if (torus->slices.n_slices > 1) {
        sim_xml_write_route(writer, tpu, (SimXmlNode){"dcn_out", slice},
                            write_nic(writer, rank, SIM_UP), 1, TRUE);
        sim_xml_write_route(writer, (SimXmlNode){"dcn_in", slice}, tpu,
                            write_nic(writer, rank, SIM_DOWN), 1, TRUE);
    }
    sim_xml_write_offloads(writer, rank, detour / 2);
}

static void write_slice(const SimXmlWriter *writer, const GArray *ranks, guint slice)
{
    const SimTorus *torus = writer->platform->fabric->torus;
    const SimSlices *slices = &torus->slices;
    guint detour = slices->lengths[0] + slices->lengths[1] + slices->lengths[2] + 8;
    for (guint i = 0; i < slices->n_chips * (torus->n_axes + 1); i++)
        sim_xml_write_router(writer,
                             chip_router(torus, slice * slices->n_chips + i / (torus->n_axes + 1),
                                         i % (torus->n_axes + 1)));
    if (slices->n_slices > 1) { /* the route is never taken, but it brings dcn_in within reach */
        sim_xml_write_router(writer, (SimXmlNode){"dcn_out", slice});
        sim_xml_write_router(writer, (SimXmlNode){"dcn_in", slice});
        sim_xml_write_route(writer, (SimXmlNode){"dcn_out", slice}, (SimXmlNode){"dcn_in", slice},
                            writer->links, detour, TRUE);
    }
    for (guint i = 0; i < slices->n_chips; i++)
        write_chip_routes(writer, slice * slices->n_chips + i);
    for (guint i = 0; i < ranks->len; i++)
        write_tpu_routes(writer, g_array_index(ranks, guint, i), slice, detour);
}

/* From the pod of one rank to that of another. */
static void write_zone_route(const SimXmlWriter *writer, guint from, guint to)
{
    const SimFabric *fabric = writer->platform->fabric;
    gboolean is_torus = fabric->torus != NULL;
    guint a = fabric->pod_of_rank[from];
    guint b = fabric->pod_of_rank[to];
    if (a == b || (a > b && !is_torus))
        return;
    sim_output_printf(writer->output,
                      "  <zoneRoute src=\"pod%u\" dst=\"pod%u\" gw_src=\"%s%u\" gw_dst=\"%s%u\"%s>",
                      a, b, is_torus ? "dcn_out" : "spine", a, is_torus ? "dcn_in" : "spine", b,
                      is_torus ? " symmetrical=\"NO\"" : "");
    sim_xml_write_crossings(writer,
                            sim_fabric_write_network(fabric,
                                                     is_torus ? SIM_LINK_UPLINK : SIM_LINK_CORE,
                                                     from, to, writer->links),
                            1);
    sim_output_printf(writer->output, "</zoneRoute>\n");
}

void sim_xml_write_zones(const SimXmlWriter *writer)
{
    const SimPlatform *platform = writer->platform;
    const SimFabric *fabric = platform->fabric;
    g_autoptr(GPtrArray) pods = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    while (pods->len < fabric->n_pods)
        g_ptr_array_add(pods, g_array_new(FALSE, FALSE, sizeof(guint)));
    for (guint rank = 0; rank < platform->n_devices; rank++)
        g_array_append_val(pods->pdata[fabric->pod_of_rank[rank]], rank);

    /* SimGrid's grammar takes links before zones only after a first zone. */
    sim_output_printf(writer->output, "  <zone id=\"empty\" routing=\"None\"/>\n");
    sim_xml_write_links(writer);
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(guint)); /* a rank of each pod */
    for (guint pod = 0; pod < pods->len; pod++) {
        const GArray *ranks = pods->pdata[pod];
        if (ranks->len == 0)
            continue;
        g_array_append_vals(firsts, ranks->data, 1);
        sim_output_printf(writer->output, "  <zone id=\"pod%u\" routing=\"DijkstraCache\">\n", pod);
        for (guint i = 0; i < ranks->len; i++)
            sim_xml_write_hosts(writer, g_array_index(ranks, guint, i));
        (fabric->torus != NULL ? write_slice : write_gpu_pod)(writer, ranks, pod);
        sim_output_printf(writer->output, "  </zone>\n");
    }
    for (guint64 pair = 0; pair < (guint64)firsts->len * firsts->len; pair++)
        write_zone_route(writer, g_array_index(firsts, guint, pair / firsts->len),
                         g_array_index(firsts, guint, pair % firsts->len));
}
