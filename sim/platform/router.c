#include "platform/router.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include "core/error.h"
#include "simgrid/child.h"

enum { MAX_LOADING_S = 120, MAX_LOADING_GIB = 16 };

typedef struct {
    const char *path;
    const GString *text;
} Source;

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

static void give_up_loading(G_GNUC_UNUSED int number)
{
    static const char words[] = "it takes over the limit of two minutes\n";
    _exit(write(STDERR_FILENO, words, sizeof words - 1) < 0);
}

/* A short file can ask for a routing table of any size. */
static void limit_loading(void)
{
    g_autofree char *sizes = NULL; /* in pages; the first is all that is mapped so far */
    struct rlimit limit;
    if (g_file_get_contents("/proc/self/statm", &sizes, NULL, NULL) &&
        getrlimit(RLIMIT_AS, &limit) == 0) {
        rlim_t mapped_bytes = g_ascii_strtoull(sizes, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        limit.rlim_cur = MIN(limit.rlim_cur, mapped_bytes + ((rlim_t)MAX_LOADING_GIB << 30));
        setrlimit(RLIMIT_AS, &limit);
    }
    (void)signal(SIGVTALRM, give_up_loading);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value = {.tv_sec = MAX_LOADING_S}}, NULL);
}

/* SimGrid reads only what has a path. The caller frees it. */
static char *find_path(const Source *source)
{
    FILE *file = source->text != NULL ? fdopen(memfd_create("platform", 0), "w") : NULL;
    if (file == NULL || fputs(source->text->str, file) < 0 || fflush(file) != 0)
        return g_strdup(source->path);
    return g_strdup_printf("/proc/self/fd/%d", fileno(file));
}

static void serve(SimChild *parent, gpointer source)
{
    limit_loading();
    g_autofree char *path = find_path(source);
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

SimRouter *sim_router_open(const char *path, const GString *text, GVariant **hosts,
                           GPtrArray *link_names, GError **error)
{
    g_autoptr(SimChild) child = sim_child_start(serve, &(Source){path, text}, error);
    if (child == NULL)
        return NULL;
    g_autoptr(GArray) bytes = g_array_new(FALSE, FALSE, 1);
    g_autoptr(GArray) names = g_array_new(FALSE, FALSE, 1);
    if (!sim_child_append_array(child, bytes) || !sim_child_append_array(child, names)) {
        refuse_file(child, path, error);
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
