/* A SimGrid file, held by a child process. It hands on the file's hosts, the names of its links,
 * and the routes that it is asked for. */
#pragma once

#include "platform/platform.h"

typedef struct {
    guint index; /* in SimGrid's list */
    const char *name;
    double flops_per_s;
    const char *const *properties; /* keys and values in turn, and then NULL */
} SimHost;

typedef struct {
    SimChild *child;
    GArray *hosts;  /* SimHost: the devices, in their names' order. The caller makes it the list of
                       endpoints */
    GArray *others; /* SimHost: those with other roles */
    GPtrArray *strings; /* those of the hosts */
} SimRouter;

/* Fills @link_names. */
SimRouter *sim_router_open(const char *path, const SimXmlSource *source, GPtrArray *link_names,
                           GError **error);
void sim_router_free(SimRouter *router);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimRouter, sim_router_free)

/* NULL if the host lacks it. */
const char *sim_host_property(const SimHost *host, const char *name);

/* Routes @edges, whose ends are places in the list of hosts, and appends the links that are new to
 * @links. On failure, sets @failed_edge; the router is then of no more use. */
gboolean sim_router_route(SimRouter *router, const GArray *edges, SimRoutes *routes, GArray *links,
                          guint *failed_edge);
