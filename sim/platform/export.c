#include "platform/export.h"

#include "core/error.h"
#include "core/io/text.h"

void sim_export_cables(SimOutput *output, const SimPlatform *platform, const SimCables *cables)
{
    for (guint i = 0; i < cables->n_cables; i++) {
        const SimLink *link = sim_platform_link(platform, cables->first_link + 2 * i);
        sim_output_printf(
            output,
            "  <link id=\"%s%u\" bandwidth=\"%sGBps\" latency=\"%sus\" sharing_policy=\"%s\"/>\n",
            cables->name, i, sim_format_exact(link->bytes_per_s / 1e9).text,
            sim_format_exact(link->latency_s / 1e-6).text,
            link->is_shared ? "SPLITDUPLEX" : "FATPIPE");
    }
}

void sim_export_host(SimOutput *output, const SimPlatform *platform, const char *prefix, guint rank,
                     const char *properties)
{
    sim_output_printf(
        output, "    <host id=\"%s%u\" speed=\"%sTf\">%s</host>\n", prefix, rank,
        sim_format_exact(sim_platform_device(platform, rank)->flops_per_s / 1e12).text, properties);
}

void sim_export_crossing(SimOutput *output, const SimPlatform *platform, const SimCables *cables,
                         guint cable, SimDirection direction)
{
    sim_output_printf(output, "<link_ctn id=\"%s%u\"", cables->name, cable);
    if (sim_platform_link(platform, cables->first_link)->is_shared)
        sim_output_printf(output, " direction=\"%s\"", direction == SIM_UP ? "UP" : "DOWN");
    sim_output_printf(output, "/>");
}

void sim_export_route(SimOutput *output, const SimPlatform *platform, SimExportedRoute route)
{
    sim_output_printf(output, "    <route src=\"%s%u\" dst=\"%s%u\"%s>", route.from.name,
                      route.from.number, route.to.name, route.to.number,
                      route.is_one_way ? " symmetrical=\"NO\"" : "");
    if (route.cables != NULL)
        sim_export_crossing(output, platform, route.cables, route.cable, route.direction);
    for (guint i = 0; i < route.n_hops; i++)
        sim_output_printf(output, "<link_ctn id=\"hop\"/>");
    sim_output_printf(output, "</route>\n");
}

/* The peak is each host's speed. */
static void write_property(const char *name, const char *text, gpointer output)
{
    g_autofree char *visible = sim_text_escape_name(text);
    g_autofree char *escaped = g_markup_escape_text(visible, -1);
    if (!g_str_equal(name, "flops"))
        sim_output_printf(output, "  <prop id=\"%s\" value=\"%s\"/>\n", name, escaped);
}

void sim_export_begin(SimOutput *output, const char *about, const SimDevice *device)
{
    sim_output_printf(output,
                      "<?xml version=\"1.0\"?>\n"
                      "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                      "<!-- Written by shardsim: %s.\n"
                      "     Hosts inherit the properties of their zones. -->\n"
                      "<platform version=\"4.1\">\n<zone id=\"world\" routing=\"Full\">\n",
                      about);
    sim_device_for_each_property(device, write_property, output);
}

void sim_export_end(SimOutput *output)
{
    sim_output_printf(output, "</zone>\n</platform>\n");
}

gboolean sim_platform_export(const SimPlatform *platform, const char *path, GError **error)
{
    if (platform->write_network == NULL)
        return sim_refuse(
            error, "%s: is a SimGrid file already; copy and edit it, or name a catalogue platform",
            platform->name);
    if (g_str_has_suffix(path, ".gz"))
        return sim_refuse(
            error, "%s: SimGrid does not read gzipped files; choose a name that ends in .xml",
            path);
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;

    g_autofree char *about = g_strdup_printf(
        "%u devices, %s.\n"
        "     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.\n"
        "     The link \"hop\" is free, and only steers the routing",
        platform->n_devices, platform->network);
    sim_export_begin(output, about, sim_platform_device(platform, 0));
    /* SimGrid's grammar takes links before zones only after a first zone. */
    sim_output_printf(
        output,
        "  <zone id=\"empty\" routing=\"None\"/>\n"
        "  <link id=\"hop\" bandwidth=\"1000EBps\" latency=\"0s\" sharing_policy=\"FATPIPE\"/>\n");
    platform->write_network(platform, output);
    sim_export_end(output);
    return sim_output_commit(output, error);
}
