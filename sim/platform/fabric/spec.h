/* The figures of a machine of any size. machine.h loads them. */
#pragma once

#include "platform/platform.h"

/* A kind of link in an entry. Traffic gets bandwidth x efficiency, in each direction. */
typedef struct {
    double bytes_per_s, efficiency, latency_s;
} SimLinkSpec;

/* Where the devices of a node sit. Larger nodes are switched, and are divided evenly. */
typedef struct {
    guint8 n_links[SIM_MAX_MESH_DEVICES]
                  [SIM_MAX_MESH_DEVICES]; /* direct ones, from device to device */
    double link_bytes_per_s;              /* of one of those, as stated */
    guint8 pcie_switch[SIM_MAX_MESH_DEVICES], socket[SIM_MAX_MESH_DEVICES],
        nic[SIM_MAX_MESH_DEVICES];
    gboolean is_real, has_real_nics; /* from platform.node_topology, and not from counts */
} SimNodeWiring;

/* machine.c has the meaning of each field. */
typedef struct {
    gint64 node_devices, node_nics, domain_devices, nodes_per_leaf;
    SimLinkSpec nics, scale_up, torus;
    double spine_latency_s;

    SimScaleUp scale_up_kind;
    SimScaleUp own_scale_up_kind; /* the entry's, before a job changes it */
    double port_bytes_per_s;
    gboolean has_peer_to_peer;
    gint64 pcie_switch_devices, n_sockets;
    double socket_bytes_per_s;
    SimNodeWiring node; /* made from the above when the machine is built */

    gint64 torus_axes, pod_chips, wrap_length, wrap_multiple, chip_devices;
    double die_bytes_per_s;
    SimNetworkRequest network;
} SimMachineSpec;

/* Each device keeps its share of the NICs, and a domain its number of nodes. */
void sim_resize_nodes(SimMachineSpec *spec, gint64 node_devices);
