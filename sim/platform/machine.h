/* Machines of any size, built from catalogue entries. Their routes are arithmetic, and the XML
 * that they write makes SimGrid choose the same ones. */
#pragma once

#include "platform/platform.h"

/* A kind of link in an entry. Traffic gets bandwidth x efficiency, in each direction. */
typedef struct {
    double bytes_per_s, efficiency, latency_s;
} SimLinkSpec;

/* machine.c has the meaning of each field. */
typedef struct {
    gint64 node_devices, domain_devices, nodes_per_leaf;
    SimLinkSpec nics, scale_up, torus;
    double spine_latency_s;
    gint64 torus_axes, pod_chips, wrap_length, wrap_multiple, chip_devices;
    double die_bytes_per_s;
    double oversubscription; /* from the request */
} SimMachineSpec;

typedef struct {
    SimMachineSpec spec;
    SimDevice device;
} SimMachine;

/* The entry that @request names, with the request's overrides. */
gboolean sim_machine_load(const SimPlatformRequest *request, SimMachine *machine, GPtrArray *notes,
                          GError **error);

/* The two topologies. Each fills in the places, the links and the functions of @platform. */
gboolean sim_build_rails(SimPlatform *platform, const SimMachineSpec *spec,
                         const SimPlatformRequest *request, GPtrArray *notes, GError **error);
gboolean sim_build_torus(SimPlatform *platform, const SimMachineSpec *spec,
                         const SimPlatformRequest *request, GPtrArray *notes, GError **error);

/* Cables at the rate that traffic gets of @spec, shared among @n_sharers. */
SimCables sim_add_spec_cables(SimPlatform *platform, const char *name, guint n_cables,
                              const SimLinkSpec *spec, gint64 n_sharers);

/* The uplinks of switches that have @n_nics NICs each. Without oversubscription they never limit.
 */
SimCables sim_add_uplinks(SimPlatform *platform, const SimMachineSpec *spec, guint n_switches,
                          gint64 n_nics);

static inline guint sim_cable_link(const SimCables *cables, guint cable, SimDirection direction)
{
    return cables->first_link + 2 * cable + direction;
}

/* Fills @routes by calling @write for each edge. It puts at most @max_length links at @next, and
 * returns where it stopped. GArray's own appending would take most of the time. */
static inline void sim_write_routes(const SimPlatform *platform, const GArray *edges,
                                    guint max_length,
                                    guint *(*write)(const SimPlatform *, SimEdge, guint *next),
                                    SimRoutes *routes)
{
    g_array_set_size(routes->ends, edges->len);
    guint n_links = 0;
    for (guint i = 0; i < edges->len; i++) {
        if (routes->links->len < n_links + max_length)
            g_array_set_size(routes->links, 2 * n_links + 8 * max_length);
        guint *links = (guint *)routes->links->data;
        n_links =
            (guint)(write(platform, g_array_index(edges, SimEdge, i), links + n_links) - links);
        g_array_index(routes->ends, guint, i) = n_links;
    }
    g_array_set_size(routes->links, n_links);
}
