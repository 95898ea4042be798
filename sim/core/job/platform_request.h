/* The platform as one of the four values of a job: which machine its user asks for, how it is wired
 * and cut, and which engine runs it. `platform` opens it. input/schema.c has the meaning of each
 * field. */
#pragma once

#include "core/job/settings.h"

typedef enum { SIM_ENGINE_AUTO, SIM_ENGINE_FOLDED, SIM_ENGINE_SIMGRID } SimEngineChoice;

/* How the devices of a node are joined. */
typedef enum {
    SIM_SCALE_UP_SWITCH,
    SIM_SCALE_UP_MESH,
    SIM_SCALE_UP_CUBE_MESH,
    SIM_SCALE_UP_PAIRS,
    SIM_SCALE_UP_PCIE,
} SimScaleUp;

typedef enum { SIM_WIRING_RAILS, SIM_WIRING_TOP_OF_RACK } SimWiring;
typedef enum { SIM_ROUTING_BALANCED, SIM_ROUTING_ECMP } SimFlowRouting;

extern const char *const sim_engine_names[],
    *const sim_scale_up_names[], *const sim_wiring_names[], *const sim_routing_names[];

/* The switches between nodes. A 0 is absent. */
typedef struct {
    SimWiring wiring;
    gint64 n_tiers, nodes_per_spine;
    double oversubscription, core_oversubscription;
    SimFlowRouting routing;
    gint64 seed, n_seeds;
    gint64 n_sites;
    double site_bytes_per_s, site_latency_s;
} SimNetworkRequest;

typedef struct {
    const char *name; /* a catalogue entry or a path */

    /* These override the entry where they are given. */
    SimScaleUp scale_up;
    gboolean has_peer_to_peer;
    gint64 node_devices, domain_devices, node_nics, nodes_per_leaf, pcie_switch_devices, n_sockets;
    double node_bytes_per_s, scale_up_bytes_per_s, socket_bytes_per_s;

    /* A real cluster: three paths and a list, any of which may be NULL. */
    const char *node_topology, *switches, *hostfile, *nodelist;
    const guint *job_starts; /* the first ranks of the jobs beside the first, and then 0; or NULL */

    SimNetworkRequest network;
    const char *topology; /* NULL for the usual shape */
    gboolean is_twisted;
    gint64 slices;  /* 0 for as few as will do */
    gint64 segment; /* 0 for the largest block that keeps groups whole */
    SimEngineChoice engine;
    const SimSettings *settings; /* has the platform.device overrides, and SimGrid's options */
} SimPlatformRequest;

/* The first of @keys, which lie between spaces and below "platform.", that the user gave; or NULL.
 * It is interned. */
const char *sim_find_given_platform_key(const SimPlatformRequest *request, const char *keys);
