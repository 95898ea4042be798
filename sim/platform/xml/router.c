#include "platform/xml/router.h"

#include <string.h>

#include "core/error.h"

/* g2 comes before g10, and so does g02, unlike in strverscmp(). */
static int compare_naturally(const char *a, const char *b)
{
    const char *a_start = a;
    const char *b_start = b;
    while (*a != '\0' || *b != '\0') {
        gsize length = 1;
        if (g_ascii_isdigit(*a) && g_ascii_isdigit(*b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, "0123456789");
            if (length != strspn(b, "0123456789"))
                return length < strspn(b, "0123456789") ? -1 : 1;
        }
        int order = strncmp(a, b, length);
        if (order != 0)
            return order;
        a += length;
        b += length;
    }
    return strcmp(a_start, b_start);
}

static gint compare_hosts(gconstpointer a, gconstpointer b)
{
    return compare_naturally(((const SimHost *)a)->name, ((const SimHost *)b)->name);
}

const char *sim_host_property(const SimHost *host, const char *name)
{
    for (const char *const *pair = host->properties; *pair != NULL; pair += 2) {
        if (g_str_equal(pair[0], name))
            return pair[1];
    }
    return NULL;
}

static gboolean is_device(const SimHost *host)
{
    static const char *const device_roles[] = {"device", "gpu", "tpu", "accelerator", NULL};
    const char *role = sim_host_property(host, "role");
    return role == NULL || sim_find_name(role, device_roles) >= 0;
}

static void refuse_file(SimChild *child, const char *path, GError **error)
{
    static const char *const remedies[][2] = {
        {"Segmentation", "check that it has hosts, and wrap each <cluster> in a <zone>"},
        {"bad_alloc", "it needs too much memory, so give it fewer hosts or smaller zones"},
        {"over the limit", "give it fewer hosts or smaller zones"},
        {"", "compare it with what `shardsim platform dgx-h100 --devices 8 -o FILE.xml` writes"},
    };
    g_autofree char *words = sim_child_last_words(child);
    g_autoptr(GRegex) stand_in = g_regex_new("/proc/self/fd/\\d+", 0, 0, NULL);
    g_autofree char *name = g_filename_display_name(path);
    g_autofree char *cause = g_regex_replace_literal(stand_in, words, -1, 0, name, 0, NULL);
    gsize i = 0;
    while (strstr(cause, remedies[i][0]) == NULL)
        i++;
    (void)sim_refuse(error, "%s: SimGrid cannot load it (%s); %s", path, cause, remedies[i][1]);
}

/* Moves @next past the string. The caller frees it. */
static char *take_string(const char **next)
{
    const char *text = *next;
    *next += strlen(text) + 1;
    return g_utf8_make_valid(text, -1);
}

static void add_host(SimRouter *router, SimXmlHost sent, const char **next)
{
    char **strings = g_new0(char *, 2 * sent.n_properties + 2);
    for (gsize i = 0; i <= 2 * sent.n_properties; i++)
        strings[i] = take_string(next);
    g_ptr_array_add(router->strings, strings);
    SimHost host = {router->strings->len - 1, strings[0], sent.flops_per_s,
                    (const char *const *)strings + 1};
    g_array_append_val(is_device(&host) ? router->hosts : router->others, host);
}

SimRouter *sim_router_open(const char *path, const SimXmlSource *source, GPtrArray *link_names,
                           GError **error)
{
    g_autoptr(SimChild) child = sim_child_start(sim_xml_serve, source, error);
    if (child == NULL)
        return NULL;
    g_autoptr(GArray) hosts = g_array_new(FALSE, FALSE, sizeof(SimXmlHost));
    g_autoptr(GArray) strings = g_array_new(TRUE, FALSE, 1);
    if (!sim_child_receive(child, hosts) || !sim_child_receive(child, strings)) {
        refuse_file(child, path, error);
        return NULL;
    }

    SimRouter *router = g_new(SimRouter, 1);
    *router = (SimRouter){g_steal_pointer(&child), g_array_new(FALSE, FALSE, sizeof(SimHost)),
                          g_array_new(FALSE, FALSE, sizeof(SimHost)),
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    const char *next = strings->data;
    for (guint i = 0; i < hosts->len; i++)
        add_host(router, g_array_index(hosts, SimXmlHost, i), &next);
    g_array_sort(router->hosts, compare_hosts);
    while (next < strings->data + strings->len)
        g_ptr_array_add(link_names, take_string(&next));
    return router;
}

void sim_router_free(SimRouter *router)
{
    sim_child_free(router->child);
    g_array_unref(router->hosts);
    g_array_unref(router->others);
    g_ptr_array_unref(router->strings);
    g_free(router);
}

gboolean sim_router_route(SimRouter *router, const GArray *edges, SimRoutes *routes, GArray *links,
                          guint *failed_edge)
{
    const SimHost *hosts = (const SimHost *)router->hosts->data;
    g_autofree SimHostPair *pairs = g_new(SimHostPair, edges->len);
    for (guint i = 0; i < edges->len; i++) {
        SimEdge edge = g_array_index(edges, SimEdge, i);
        pairs[i] = (SimHostPair){hosts[edge.from].index, hosts[edge.to].index};
    }
    SimChild *child = router->child;
    if (edges->len == 0 ||
        (sim_child_send(child, pairs, edges->len * sizeof *pairs) &&
         sim_child_receive(child, routes->links) && sim_child_receive(child, routes->ends) &&
         sim_child_receive(child, links)))
        return TRUE;
    *failed_edge = MIN(*sim_child_progress(child), edges->len - 1);
    return FALSE;
}
