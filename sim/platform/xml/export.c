#include "platform/xml/export.h"

#include "core/error.h"
#include "core/io/text.h"
#include "platform/fabric/node.h"
#include "platform/xml/zones.h"

enum { MAX_LISTED_DEVICES = 512 };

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
    g_autoptr(GString) comment = g_string_new(about); /* which must not have two dashes in a row */
    while (g_string_replace(comment, "--", "- -", 0) > 0)
        continue;
    sim_output_printf(output,
                      "<?xml version=\"1.0\"?>\n"
                      "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
                      "<!-- Written by shardsim: %s.\n"
                      "     Hosts inherit the properties of their zones. -->\n"
                      "<platform version=\"4.1\">\n<zone id=\"world\" routing=\"Full\">\n",
                      comment->str);
    sim_device_for_each_property(device, write_property, output);
}

void sim_export_end(SimOutput *output)
{
    sim_output_printf(output, "</zone>\n</platform>\n");
}

static void write_every_route(const SimXmlWriter *writer)
{
    guint n = writer->platform->n_devices;
    for (guint rank = 0; rank < n; rank++)
        sim_xml_write_hosts(writer, rank);
    sim_xml_write_links(writer);
    for (guint from = 0; from < n; from++) {
        sim_xml_write_offloads(writer, from, 0);
        for (guint to = 0; to < n; to++) {
            if (to != from)
                sim_xml_write_whole_route(writer, from, to, 0);
        }
    }
}

gboolean sim_platform_export(SimPlatform *platform, const char *path, GError **error)
{
    if (platform->fabric == NULL)
        return sim_refuse(
            error, "%s: is a SimGrid file already; copy and edit it, or name a catalogue platform",
            platform->name);
    if (g_str_has_suffix(path, ".gz"))
        return sim_refuse(
            error, "%s: SimGrid does not read gzipped files; choose a name that ends in .xml",
            path);
    sim_add_host_links(platform);
    gboolean fits_zones = sim_fits_zones(platform);
    if (!fits_zones && platform->n_devices > MAX_LISTED_DEVICES)
        return sim_refuse(error,
                          "%s: with ECMP, a twist or hosts that span slices, the file must list "
                          "every route, which is limited to %d devices; use fewer, or run with "
                          "--engine simgrid, which needs no file",
                          path, MAX_LISTED_DEVICES);
    g_autoptr(SimOutput) output = sim_output_open(path, error);
    if (output == NULL)
        return FALSE;

    g_autofree char *about = g_strdup_printf(
        "%u devices, %s.\n"
        "     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.\n"
        "     The link \"hop\" is free, and only steers the routing",
        platform->n_devices, platform->network);
    sim_export_begin(output, about, sim_platform_device(platform, 0));
    g_autofree guint *links = g_new(guint, sim_fabric_route_limit(platform->fabric));
    (fits_zones ? sim_xml_write_zones
                : write_every_route)(&(SimXmlWriter){output, platform, links});
    sim_export_end(output);
    return sim_output_commit(output, error);
}
