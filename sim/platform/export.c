#include "platform/export.h"

#include <inttypes.h>

#include "core/error.h"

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

static char *format_property(const SimKey *key, gconstpointer field)
{
    if (key->type == SIM_KEY_TEXT)
        return *(const char *const *)field != NULL
                   ? g_markup_escape_text(*(const char *const *)field, -1)
                   : NULL;
    if (key->type == SIM_KEY_COUNT)
        return g_strdup_printf("%" PRId64, *(const gint64 *)field);

    double value = *(const double *)field;
    double read_back = 0;
    SimText rounded = sim_format(value, key->unit);
    gboolean is_exact =
        sim_parse_quantity(rounded.text, key->unit, &read_back) && read_back == value;
    return value == 0 ? NULL : g_strdup(is_exact ? rounded.text : sim_format_exact(value).text);
}

/* The peak is each host's speed, and a preset has already been applied. */
static void write_device(SimOutput *output, const SimDevice *device)
{
    for (const SimKey *key = sim_device_keys; key->name != NULL; key++) {
        if (key->offset == offsetof(SimDevice, flops_per_s) ||
            key->offset == offsetof(SimDevice, preset))
            continue;
        g_autofree char *text = format_property(key, (const char *)device + key->offset);
        if (text != NULL)
            sim_output_printf(output, "  <prop id=\"%s\" value=\"%s\"/>\n", key->name, text);
    }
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

    sim_output_printf(
        output,
        "<?xml version=\"1.0\"?>\n"
        "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
        "<!-- Written by shardsim: %u devices, %s.\n"
        "     A host's speed is its dense bf16 peak. Hosts inherit the properties of their zones.\n"
        "     Links have the rate that traffic gets; \"hop\" is free, and only steers the routing. "
        "-->\n"
        "<platform version=\"4.1\">\n<zone id=\"world\" routing=\"Full\">\n",
        platform->n_devices, platform->network);
    write_device(output, sim_platform_device(platform, 0));
    /* SimGrid's grammar takes links before zones only after a first zone. */
    sim_output_printf(
        output,
        "  <zone id=\"empty\" routing=\"None\"/>\n"
        "  <link id=\"hop\" bandwidth=\"1000EBps\" latency=\"0s\" sharing_policy=\"FATPIPE\"/>\n");
    platform->write_network(platform, output);
    sim_output_printf(output, "</zone>\n</platform>\n");
    return sim_output_commit(output, error);
}
