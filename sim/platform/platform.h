/* A platform: the devices that take ranks, and the links between them. open.h makes one, and the
 * engine asks it for routes. */
#pragma once

#include "core/io/output.h"
#include "core/job/device.h"
#include "input/workload.h"
#include "platform/segments.h"
#include "simgrid/xml.h"

enum {
    SIM_TORUS_AXES = 3,
    SIM_DIE_AXIS = SIM_TORUS_AXES, /* the coordinate of a device within its chip */
};

/* What collectives need to know about a device to choose their rings. */
typedef struct {
    guint device; /* index in the platform's kinds of device */
    guint domain; /* devices of one domain share a fast network: an NVLink domain or a TPU slice */
    guint node;   /* numbered in the order of their first ranks */
    gboolean is_on_torus;
    guint16 coordinates[SIM_TORUS_AXES + 1];
    guint16 ring_lengths[SIM_TORUS_AXES]; /* of the axes that wrap around, else 0 */
} SimPlace;

/* What faults do to a rank's kernels: each takes @slowdown times a factor from core/draw.h. */
typedef struct {
    double slowdown, log_variance;
    guint64 seed;
} SimPace;

/* Traffic from one rank to another, @weight times some number of bytes. */
typedef struct {
    guint from, to, weight;
} SimEdge;

/* The routes of a list of edges, one after another. */
typedef struct {
    GArray *links; /* guint: index in the platform's links */
    GArray *ends;  /* guint: for each edge, where its route ends in the list above */
} SimRoutes;

typedef enum { SIM_UP, SIM_DOWN } SimDirection;

/* Numbered cables of one kind. Each is two links, one for each direction. */
typedef struct {
    const char *name;
    guint first_link, n_cables;
    double efficiency; /* the share of the stated bandwidth that the links have */
} SimCables;

typedef struct SimPlatform SimPlatform;

struct SimPlatform {
    char *name;
    char *network; /* a description for people */
    guint n_devices;
    SimPlace *places;    /* by rank */
    GArray *devices;     /* SimDevice, one for each kind */
    GArray *links;       /* SimLink; routing may add more */
    GPtrArray *notes;    /* the list that it was opened with */
    SimGroupSpans spans; /* of the job that it was opened for */

    SimPlatform *healthy; /* the same without its faults; NULL if it has none */
    SimPace *paces;       /* by rank; NULL without faults */
    GPtrArray *faults;    /* what each does, for people */

    GArray *cables;        /* SimCables: all the links of a generated machine */
    guint segment;         /* ranks in each domain of a generated GPU machine; else 0 */
    guint node_nics;       /* of a generated machine */
    GPtrArray *link_names; /* of a SimGrid file, by SimLink's number */

    gboolean (*route)(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                      GError **error);
    void (*write_network)(const SimPlatform *platform,
                          SimOutput *output); /* NULL if read from XML */
    gpointer state;
    GDestroyNotify free_state;
};

/* With no devices or links yet. */
SimPlatform *sim_platform_new(const char *name, guint n_devices, GPtrArray *notes);

void sim_platform_free(SimPlatform *platform);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimPlatform, sim_platform_free)

/* Replaces the contents of @routes with those of @edges, a GArray of SimEdge. */
gboolean sim_platform_route(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                            GError **error);

/* Whether some group of @n_ranks consecutive ranks, counted from rank 0, spans two domains. */
gboolean sim_platform_splits_groups(const SimPlatform *platform, guint n_ranks);

/* Warns of the job's smallest groups that are split, and that @better_segment would keep whole. */
void sim_platform_warn_of_split_groups(const SimPlatform *platform, gint64 better_segment);

/* The name of the link with this SimLink number, as in a SimGrid file: "nic3_UP". The caller frees
 * it. */
char *sim_platform_link_name(const SimPlatform *platform, guint number);

static inline const SimDevice *sim_platform_device(const SimPlatform *platform, guint rank)
{
    return &g_array_index(platform->devices, SimDevice, platform->places[rank].device);
}

static inline SimPace sim_platform_pace(const SimPlatform *platform, guint rank)
{
    return platform->paces != NULL ? platform->paces[rank] : (SimPace){.slowdown = 1};
}

static inline const SimLink *sim_platform_link(const SimPlatform *platform, guint link)
{
    return &g_array_index(platform->links, SimLink, link);
}
