#include "platform/xml/elements.h"

#include <string.h>

#include "platform/link_search.h"

void sim_xml_write_links(const SimXmlWriter *writer)
{
    const SimPlatform *platform = writer->platform;
    sim_output_printf(
        writer->output,
        "  <link id=\"hop\" bandwidth=\"1000EBps\" latency=\"0s\" sharing_policy=\"FATPIPE\"/>\n");
    for (guint kind = 0; kind < platform->cables->len; kind++) {
        const SimCables *cables = &g_array_index(platform->cables, SimCables, kind);
        for (guint i = 0; i < cables->n_cables; i++) {
            const SimLink *link = sim_platform_link(platform, sim_cable_link(cables, i, SIM_UP));
            sim_output_printf(writer->output,
                              "  <link id=\"%s%u\" bandwidth=\"%sGBps\" latency=\"%sus\" "
                              "sharing_policy=\"%s\"/>\n",
                              cables->name, i, sim_format_exact(link->bytes_per_s / 1e9).text,
                              sim_format_exact(link->latency_s / 1e-6).text,
                              !link->is_shared            ? "FATPIPE"
                              : cables->n_directions == 2 ? "SPLITDUPLEX"
                                                          : "SHARED");
        }
    }
}

SimXmlNode sim_xml_endpoint(const SimPlatform *platform, guint endpoint)
{
    SimEndpointKind kind = endpoint / platform->n_devices;
    guint rank = endpoint % platform->n_devices;
    if (kind == SIM_ENDPOINT_DEVICE)
        return (SimXmlNode){platform->fabric->torus != NULL ? "tpu" : "gpu", rank};
    return (SimXmlNode){sim_endpoint_roles[kind],
                        sim_tier_part(platform->fabric, SIM_LINK_MEMORY, rank)};
}

static gboolean is_first_of_host(const SimPlatform *platform, guint rank)
{
    return platform->host_parts != 0 &&
           (rank == 0 || sim_tier_part(platform->fabric, SIM_LINK_MEMORY, rank) !=
                             sim_tier_part(platform->fabric, SIM_LINK_MEMORY, rank - 1));
}

static void append_place(GString *text, const SimPlatform *platform, guint rank)
{
    const SimPlace *place = &platform->places[rank];
    const guint16 *at = place->coordinates;
    const guint16 *rings = place->ring_lengths;
    char **names = platform->fabric->node_names; /* which have nothing to escape */
    if (names != NULL)
        g_string_append_printf(text, "<prop id=\"node\" value=\"%s\"/>", names[place->node]);
    else
        g_string_append_printf(text, "<prop id=\"node\" value=\"%u\"/>", place->node);
    if (platform->fabric->spec.domain_devices != platform->fabric->spec.node_devices)
        g_string_append_printf(text, "<prop id=\"domain\" value=\"%u\"/>", place->domain);
    if (platform->host_parts != 0 &&
        (names != NULL || sim_tier_part(platform->fabric, SIM_LINK_MEMORY, rank) != place->node))
        g_string_append_printf(text, "<prop id=\"host\" value=\"%u\"/>",
                               sim_tier_part(platform->fabric, SIM_LINK_MEMORY, rank));
    if (place->is_on_torus)
        g_string_append_printf(text,
                               "<prop id=\"coordinates\" value=\"%u,%u,%u,%u\"/><prop "
                               "id=\"ring_lengths\" value=\"%u,%u,%u\"/>%s",
                               at[0], at[1], at[2], at[3], rings[0], rings[1], rings[2],
                               place->is_twisted ? "<prop id=\"twisted\" value=\"true\"/>" : "");
    if (platform->direct_links == NULL)
        return;
    const SimDirectLinks *direct = &platform->direct_links[rank];
    g_string_append_printf(
        text, "<prop id=\"index\" value=\"%u\"/><prop id=\"direct_links\" value=\"", direct->index);
    for (guint i = 0; i < platform->fabric->spec.node_devices; i++)
        g_string_append_printf(text, "%s%u", i > 0 ? "," : "", direct->n_links[i]);
    g_string_append(text, "\"/>");
}

void sim_xml_write_hosts(const SimXmlWriter *writer, guint rank)
{
    const SimPlatform *platform = writer->platform;
    g_autoptr(GString) place = g_string_new("");
    append_place(place, platform, rank);
    sim_output_printf(
        writer->output, "    <host id=\"%s%u\" speed=\"%sTf\">%s</host>\n",
        sim_xml_endpoint(platform, rank).name, rank,
        sim_format_exact(sim_platform_device(platform, rank)->flops_per_s / 1e12).text, place->str);
    for (guint kind = 0; is_first_of_host(platform, rank) && kind < SIM_N_ENDPOINT_KINDS; kind++) {
        SimXmlNode part = sim_xml_endpoint(platform, kind * platform->n_devices + rank);
        if (platform->host_parts & 1U << kind)
            sim_output_printf(writer->output,
                              "    <host id=\"%s%u\" speed=\"1f\"><prop id=\"role\" "
                              "value=\"%s\"/><prop id=\"host\" value=\"%u\"/></host>\n",
                              part.name, part.number, part.name, part.number);
    }
}

void sim_xml_write_router(const SimXmlWriter *writer, SimXmlNode router)
{
    sim_output_printf(writer->output, "    <router id=\"%s%u\"/>\n", router.name, router.number);
}

void sim_xml_write_crossings(const SimXmlWriter *writer, const guint *end, guint cost)
{
    for (const guint *link = writer->links; link < end; link++) {
        g_autofree char *name = sim_platform_link_name(writer->platform, *link);
        g_autofree char *cable = sim_cable_name(writer->platform, *link);
        const char *direction = name + strlen(cable);
        if (*direction != '\0' && sim_platform_link(writer->platform, *link)->is_shared)
            sim_output_printf(writer->output, "<link_ctn id=\"%s\" direction=\"%s\"/>", cable,
                              direction + 1);
        else
            sim_output_printf(writer->output, "<link_ctn id=\"%s\"/>", cable);
    }
    for (guint i = (guint)(end - writer->links); i < cost; i++)
        sim_output_printf(writer->output, "<link_ctn id=\"hop\"/>");
}

void sim_xml_write_route(const SimXmlWriter *writer, SimXmlNode from, SimXmlNode to,
                         const guint *end, guint cost, gboolean is_one_way)
{
    sim_output_printf(writer->output, "    <route src=\"%s%u\" dst=\"%s%u\"%s>", from.name,
                      from.number, to.name, to.number, is_one_way ? " symmetrical=\"NO\"" : "");
    sim_xml_write_crossings(writer, end, cost);
    sim_output_printf(writer->output, "</route>\n");
}

void sim_xml_write_whole_route(const SimXmlWriter *writer, guint from, guint to, guint cost)
{
    const SimPlatform *platform = writer->platform;
    sim_xml_write_route(writer, sim_xml_endpoint(platform, from), sim_xml_endpoint(platform, to),
                        sim_fabric_write_route(platform, from, to, writer->links), cost, TRUE);
}

void sim_xml_write_offloads(const SimXmlWriter *writer, guint rank, guint cost)
{
    const SimPlatform *platform = writer->platform;
    static const SimHostResource resources[] = {SIM_HOST_LINK_OUT, SIM_HOST_NVME_WRITE,
                                                SIM_HOST_CPU};
    for (guint i = 0; i < (is_first_of_host(platform, rank) ? G_N_ELEMENTS(resources) : 1); i++) {
        SimEdge edge = sim_host_edge(platform, rank, resources[i]);
        if (sim_platform_reaches_host(platform, resources[i]))
            sim_xml_write_route(writer, sim_xml_endpoint(platform, edge.from),
                                sim_xml_endpoint(platform, edge.to),
                                sim_fabric_write_route(platform, edge.from, edge.to, writer->links),
                                i == 0 ? cost : 0, FALSE);
    }
}
