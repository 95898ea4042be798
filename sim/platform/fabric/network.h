/* The tiers between nodes: NICs, leaves, spines, a core and distant sites. */
#pragma once

#include "platform/fabric/fabric.h"

/* The ranks of each site, which holds whole domains of @domain_ranks. */
gboolean sim_count_site_ranks(const SimPlatformRequest *request, guint n_devices,
                              guint domain_ranks, guint *site_ranks, GError **error);

typedef struct {
    const char *nic_name;
    guint pod_nodes;  /* that a full pod has */
    guint pod_leaves; /* among which their NICs are divided */
    guint site_ranks;
} SimPodShape;

/* The fabric must have its pods, and the parts of its tiers of NICs and uplinks. */
gboolean sim_add_network(SimPlatform *platform, const SimPlatformRequest *request, SimPodShape pods,
                         GError **error);

/* Appends what is unusual about those tiers. */
void sim_describe_network(const SimPlatform *platform, GString *text);

/* Whether it is a generated machine without faults, in which no link above the NICs is shared. */
gboolean sim_network_is_non_blocking(const SimPlatform *platform);
