#include "engine/actors/platform_file.h"

#include "core/units.h"

static gint compare_edges(gconstpointer first, gconstpointer second)
{
    const SimEdge *a = first;
    const SimEdge *b = second;
    return a->from != b->from ? (gint)a->from - (gint)b->from : (gint)a->to - (gint)b->to;
}

static GArray *list_distinct(const GArray *edges)
{
    GArray *distinct = g_array_copy((GArray *)edges);
    g_array_sort(distinct, compare_edges);
    SimEdge *list = (SimEdge *)distinct->data;
    guint n_kept = 0;
    for (guint i = 0; i < distinct->len; i++) {
        if (n_kept == 0 || compare_edges(&list[n_kept - 1], &list[i]) != 0)
            list[n_kept++] = list[i];
    }
    return g_array_set_size(distinct, n_kept);
}

/* Returns the names of the links, by number, with NULL for those that no route has. */
static GPtrArray *write_links(GString *text, const SimPlatform *platform, const GArray *crossed)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(names, (gint)platform->links->len);
    for (guint i = 0; i < crossed->len; i++) {
        guint number = g_array_index(crossed, guint, i);
        const SimLink *link = sim_platform_link(platform, number);
        if (names->pdata[number] != NULL)
            continue;
        names->pdata[number] = sim_platform_link_name(platform, number);
        g_string_append_printf(
            text, "<link id=\"%s\" bandwidth=\"%sBps\" latency=\"%ss\" sharing_policy=\"%s\"/>\n",
            (char *)names->pdata[number], sim_format_exact(link->bytes_per_s).text,
            sim_format_exact(link->latency_s).text, link->is_shared ? "SHARED" : "FATPIPE");
    }
    return names;
}

/* An exported file steers SimGrid's routing with a link that every route crosses, which ties all
 * flows together and makes each event slow. Here every route is written out instead. */
static GString *write_machine(SimPlatform *platform, const GArray *edges, const GPtrArray *hosts)
{
    g_autoptr(GArray) links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    sim_platform_route(platform, edges, &(SimRoutes){links, ends}, NULL);
    GString *text = g_string_new("<?xml version=\"1.0\"?>\n<!DOCTYPE platform SYSTEM "
                                 "\"https://simgrid.org/simgrid.dtd\">\n<platform "
                                 "version=\"4.1\"><zone id=\"world\" routing=\"Full\">\n");
    for (guint host = 0; host < hosts->len; host++) {
        if (hosts->pdata[host] != NULL)
            g_string_append_printf(
                text, "<host id=\"%s\" speed=\"%sf\"/>\n", (char *)hosts->pdata[host],
                sim_format_exact(
                    sim_platform_device(platform, host % platform->n_devices)->flops_per_s)
                    .text);
    }
    g_autoptr(GPtrArray) names = write_links(text, platform, links);
    for (guint i = 0, next = 0; i < edges->len; i++) {
        SimEdge edge = g_array_index(edges, SimEdge, i);
        g_string_append_printf(text, "<route src=\"%s\" dst=\"%s\" symmetrical=\"NO\">",
                               (char *)hosts->pdata[edge.from], (char *)hosts->pdata[edge.to]);
        for (; next < g_array_index(ends, guint, i); next++)
            g_string_append_printf(text, "<link_ctn id=\"%s\"/>",
                                   (char *)names->pdata[g_array_index(links, guint, next)]);
        g_string_append(text, "</route>\n");
    }
    return g_string_append(text, "</zone></platform>\n");
}

static void name_host(GPtrArray *names, const SimPlatform *platform, guint endpoint)
{
    g_assert(platform->n_devices > 0);
    const GPtrArray *in_file = sim_platform_base(platform)->host_names;
    if (names->pdata[endpoint] == NULL)
        names->pdata[endpoint] =
            in_file->len > 0
                ? g_strdup(in_file->pdata[endpoint])
                : g_strdup_printf("%s%u", sim_endpoint_roles[endpoint / platform->n_devices],
                                  endpoint % platform->n_devices);
}

static void list_changes(SimActorPlatform *described, const SimPlatform *platform)
{
    for (guint i = 0; platform->healthy != NULL && i < platform->links->len; i++) {
        const SimLink *link = sim_platform_link(platform, i);
        const SimLink *healthy = sim_platform_link(platform->healthy, i);
        if (link->bytes_per_s == healthy->bytes_per_s && link->latency_s == healthy->latency_s)
            continue;
        char *name = sim_platform_link_name(platform, link->number);
        g_ptr_array_add(described->names, name);
        g_array_append_vals(described->changes,
                            &(SimS4uLinkChange){name, link->bytes_per_s, link->latency_s}, 1);
    }
}

static gboolean has_option(const SimPlatform *platform, const char *prefix)
{
    char **option = platform->simgrid_options;
    while (*option != NULL && !g_str_has_prefix(*option, prefix))
        option++;
    return *option != NULL;
}

/* CM02 has no corrections for TCP but one: it shares a link in inverse proportion to its flows'
 * latencies, unless it charges none. These links are lossless and share evenly, so the actors wait
 * out the routes' latencies themselves, unless the user has a say in them. */
static void list_options(SimActorPlatform *described, const SimPlatform *base)
{
    gboolean sets_model = base->source.sets_model || has_option(base, "network/model:") ||
                          has_option(base, "host/model:");
    described->charges_latency =
        sets_model || base->source.sets_latency || has_option(base, "network/latency-factor:");
    if (!sets_model)
        g_ptr_array_add(described->options, "network/model:CM02");
    if (!described->charges_latency)
        g_ptr_array_add(described->options, "network/latency-factor:0");
    for (char **option = base->simgrid_options; *option != NULL; option++)
        g_ptr_array_add(described->options, *option);
    g_ptr_array_add(described->options, NULL);
}

SimActorPlatform *sim_actor_platform_new(SimPlatform *platform, const GArray *edges,
                                         SimS4uSetup *setup)
{
    const SimPlatform *base = sim_platform_base(platform);
    SimActorPlatform *described = g_new(SimActorPlatform, 1);
    *described = (SimActorPlatform){.host_names = g_ptr_array_new_with_free_func(g_free),
                                    g_ptr_array_new_with_free_func(g_free),
                                    g_array_new(FALSE, FALSE, sizeof(SimS4uLinkChange))};
    GPtrArray *hosts = described->host_names;
    g_autoptr(GArray) distinct = list_distinct(edges);
    g_ptr_array_set_size(hosts, (gint)(SIM_N_ENDPOINT_KINDS * platform->n_devices));
    for (guint rank = 0; rank < platform->n_devices; rank++)
        name_host(hosts, platform, rank);
    for (guint i = 0; i < distinct->len; i++) {
        name_host(hosts, platform, g_array_index(distinct, SimEdge, i).from);
        name_host(hosts, platform, g_array_index(distinct, SimEdge, i).to);
    }
    if (base->source.path != NULL)
        list_changes(described, platform);
    else
        described->written.text = write_machine(platform, distinct, hosts);

    setup->source = base->source.path != NULL ? &base->source : &described->written;
    described->options = g_ptr_array_new();
    list_options(described, base);
    setup->options = (const char *const *)described->options->pdata;
    setup->changes = (const SimS4uLinkChange *)described->changes->data;
    setup->n_changes = described->changes->len;
    setup->host_names = (const char *const *)hosts->pdata;
    setup->n_hosts = hosts->len;
    return described;
}

void sim_actor_platform_free(SimActorPlatform *described)
{
    sim_xml_source_clear(&described->written);
    g_ptr_array_unref(described->host_names);
    g_ptr_array_unref(described->names);
    g_ptr_array_unref(described->options);
    g_array_unref(described->changes);
    g_free(described);
}
