/* Writing a generated machine as a SimGrid file.
 *
 * Zones route by Dijkstra, whose cost is the number of links. Routes are padded with a free link
 * called "hop" until the route that we compute is the only shortest one. */
#pragma once

#include "platform/machine.h"

gboolean sim_platform_export(const SimPlatform *platform, const char *path, GError **error);

/* Open and close the outermost zone, which carries the properties of @device. */
void sim_export_begin(SimOutput *output, const char *about, const SimDevice *device);
void sim_export_end(SimOutput *output);

/* For the topologies' write_network(). */

void sim_export_cables(SimOutput *output, const SimPlatform *platform, const SimCables *cables);

/* Writes the host of @rank, called @prefix and that number, with @properties as XML. */
void sim_export_host(SimOutput *output, const SimPlatform *platform, const char *prefix, guint rank,
                     const char *properties);

typedef struct {
    const char *name; /* numbered like "leaf3" */
    guint number;
} SimXmlNode;

typedef struct {
    SimXmlNode from, to;
    const SimCables *cables; /* NULL for padding alone */
    guint cable;
    SimDirection direction;
    guint n_hops;
    gboolean is_one_way;
} SimExportedRoute;

void sim_export_route(SimOutput *output, const SimPlatform *platform, SimExportedRoute route);

/* Writes a <link_ctn>. */
void sim_export_crossing(SimOutput *output, const SimPlatform *platform, const SimCables *cables,
                         guint cable, SimDirection direction);
