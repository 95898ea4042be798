/* A SimGrid file, held by a child process that answers questions about its routes. */
#pragma once

#include "platform/platform.h"

typedef struct SimRouter SimRouter;

/* Sets @hosts to what sim_xml_load() returns, and fills @link_names. If @text is not NULL, it
 * stands in for the contents of the file. */
SimRouter *sim_router_open(const char *path, const GString *text, GVariant **hosts,
                           GPtrArray *link_names, GError **error);
void sim_router_free(SimRouter *router);

/* Routes @edges, whose ends are indices in @hosts, and appends the links that are new to @links.
 * On failure, sets @failed_edge; the router is then of no more use. */
gboolean sim_router_route(SimRouter *router, GArray *edges, SimRoutes *routes, GArray *links,
                          guint *failed_edge);
