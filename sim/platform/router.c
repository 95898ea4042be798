#include "platform/router.h"

#include <stdio.h>
#include <string.h>
#include <sys/time.h>

#include "core/error.h"
#include "simgrid/child.h"

/* Where a Dijkstra zone lacks a route, SimGrid may search for ever. The timer's signal ends that.
 */
static void limit_search(void)
{
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_sec = 3}}, NULL);
}

/* Reads a list of edges and answers with their routes. Any failure ends the process. */
static gboolean answer_request(SimChild *parent)
{
    g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(SimEdge));
    g_autoptr(GArray) route_links = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GArray) new_links = g_array_new(FALSE, FALSE, sizeof(SimLink));
    if (!sim_child_append_array(parent, edges))
        return FALSE;
    for (guint i = 0; i < edges->len; i++) {
        const SimEdge *edge = &g_array_index(edges, SimEdge, i);
        *sim_child_progress(parent) = i;
        if (i % 1024 == 0 || edge->from != edge[-1].from)
            limit_search();
        if (!sim_xml_route(edge->from, edge->to, route_links, new_links))
            return FALSE;
        g_array_append_val(ends, route_links->len);
    }
    return sim_child_send_array(parent, route_links) && sim_child_send_array(parent, ends) &&
           sim_child_send_array(parent, new_links);
}

static void serve(SimChild *parent, gpointer path)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) hosts = sim_xml_load(path, &error);
    if (hosts == NULL) {
        (void)fprintf(stderr, "%s\n", error->message);
        return;
    }
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    g_array_append_vals(bytes, g_variant_get_data(hosts), (guint)g_variant_get_size(hosts));
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, 1);
    sim_xml_list_links(names);
    for (gboolean is_connected =
             sim_child_send_array(parent, bytes) && sim_child_send_array(parent, names);
         is_connected;)
        is_connected = answer_request(parent);
}

struct SimRouter {
    SimChild *child;
};

SimRouter *sim_router_open(const char *path, GVariant **hosts, GPtrArray *link_names,
                           GError **error)
{
    g_autoptr(SimChild) child = sim_child_start(serve, (gpointer)path, error);
    if (child == NULL)
        return NULL;
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, 1);
    if (!sim_child_append_array(child, bytes) || !sim_child_append_array(child, names)) {
        g_autofree char *cause = sim_child_last_words(child);
        const char *remedy = strstr(cause, "Segmentation") != NULL
                                 ? "check that it has hosts, and wrap each <cluster> in a <zone>"
                                 : "compare it with what `shardsim platform dgx-h100 --devices 8 "
                                   "-o FILE.xml` writes";
        (void)sim_refuse(error, "%s: SimGrid cannot load it (%s); %s", path, cause, remedy);
        return NULL;
    }
    g_autoptr(GBytes) data = g_bytes_new(bytes->data, bytes->len);
    *hosts = g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE("a(sda{ss})"), data, TRUE));
    for (gsize at = 0; at < names->len; at += strlen(names->data + at) + 1)
        g_ptr_array_add(link_names, g_strdup(names->data + at));

    SimRouter *router = g_new(SimRouter, 1);
    router->child = g_steal_pointer(&child);
    return router;
}

void sim_router_free(SimRouter *router)
{
    sim_child_free(router->child);
    g_free(router);
}

gboolean sim_router_route(SimRouter *router, GArray *edges, SimRoutes *routes, GArray *links,
                          guint *failed_edge)
{
    SimChild *child = router->child;
    if (sim_child_send_array(child, edges) && sim_child_append_array(child, routes->links) &&
        sim_child_append_array(child, routes->ends) && sim_child_append_array(child, links))
        return TRUE;
    *failed_edge = MIN(*sim_child_progress(child), edges->len - 1);
    return FALSE;
}
