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
    SIM_MAX_MESH_DEVICES = 16,
};

/* What collectives need to know about a device to choose their rings. */
typedef struct {
    guint device; /* index in the platform's kinds of device */
    guint domain; /* devices of one domain share a fast network: an NVLink domain or a TPU slice */
    guint node;   /* numbered in the order of their first ranks */
    guint8 is_on_torus, is_twisted;
    guint16 coordinates[SIM_TORUS_AXES + 1];
    guint16 ring_lengths[SIM_TORUS_AXES]; /* of the axes that wrap around, else 0 */
} SimPlace;

/* A device's links in a node that has no switch. */
typedef struct {
    guint8 index;                         /* of the device in its node */
    guint8 n_links[SIM_MAX_MESH_DEVICES]; /* to each device of the node */
} SimDirectLinks;

/* What faults do to a rank's kernels: each takes @slowdown times a factor from core/draw.h. */
typedef struct {
    double slowdown, log_variance;
    guint64 seed;
} SimPace;

/* Routes join endpoints. Those of each kind are numbered by rank, and the kinds follow one another,
 * so a device's number is its rank. */
typedef enum {
    SIM_ENDPOINT_DEVICE,
    SIM_ENDPOINT_MEMORY, /* of its host */
    SIM_ENDPOINT_NVME,
    SIM_ENDPOINT_CPU,
    SIM_N_ENDPOINT_KINDS,
} SimEndpointKind;

/* As the role of a host in a SimGrid file. */
extern const char *const sim_endpoint_roles[];

/* Traffic from one endpoint to another, @weight times some number of bytes. */
typedef struct {
    guint from, to, weight;
} SimEdge;

/* The routes of a list of edges, one after another. */
typedef struct {
    GArray *links; /* guint: index in the platform's links */
    GArray *ends;  /* guint: for each edge, where its route ends in the list above */
} SimRoutes;

typedef enum { SIM_UP, SIM_DOWN } SimDirection;

/* Numbered cables of one kind. */
typedef struct {
    const char *name;
    guint first_link, n_cables;
    guint n_directions; /* the links of a cable: 2, or 1 that both directions share */
    double efficiency;  /* the share of the stated bandwidth that the links have */
} SimCables;

typedef struct SimFabric SimFabric;
typedef struct SimPlatform SimPlatform;

struct SimPlatform {
    char *name;
    char *network; /* a description for people */
    guint n_devices;
    SimPlace *places;             /* by rank */
    SimDirectLinks *direct_links; /* by rank; NULL where domains have switches */
    GArray *devices;              /* SimDevice, one for each kind */
    GArray *links;                /* SimLink; routing may add more */
    GPtrArray *notes;             /* the list that it was opened with */
    SimGroupSpans spans;          /* of the job that it was opened for */

    SimPlatform *healthy; /* the same without its faults; NULL if it has none */
    SimPace *paces;       /* by rank; NULL without faults */
    GPtrArray *faults;    /* what each does, for people */

    /* The rest, but for the route, is only in a platform without faults: see sim_platform_base().
     */
    gboolean uses_actors;
    GStrv simgrid_options; /* NAME:VALUE */
    void (*show_progress)(guint n_done, guint n_all, const char *noun, gpointer data); /* or NULL */
    guint host_parts; /* a bit for each SimEndpointKind of a host that routes reach */

    SimFabric *fabric; /* of a generated machine; else NULL */
    GArray *cables;    /* SimCables: all its links */
    guint segment;     /* ranks in each domain of a generated GPU machine; else 0 */

    SimXmlSource source;       /* of a SimGrid file */
    const char *actor_feature; /* something in it that only the actors model, or NULL */
    GPtrArray *link_names;     /* by SimLink's number */
    GPtrArray *host_names;     /* by endpoint; NULL for one that it lacks */

    gboolean (*route)(SimPlatform *platform, const GArray *edges, SimRoutes *routes,
                      GError **error);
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

/* What an offload of @rank over @resource sends. */
SimEdge sim_host_edge(const SimPlatform *platform, guint rank, SimHostResource resource);

/* Whether there are links for that. */
gboolean sim_platform_reaches_host(const SimPlatform *platform, SimHostResource resource);

/* The platform without its faults. */
static inline SimPlatform *sim_platform_base(const SimPlatform *platform)
{
    return platform->healthy != NULL ? platform->healthy : (SimPlatform *)platform;
}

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
