/* The links inside a node: those between its devices, its PCIe tree, and its host's memory, drives
 * and CPU. */
#pragma once

#include "platform/fabric/fabric.h"

/* Fills in the wiring of @spec from its kind of scale-up and its counts, where no matrix has. */
gboolean sim_wire_node(SimMachineSpec *spec, const SimPlatformRequest *request, GError **error);

/* Adds the links that join the GPUs of a domain. The fabric must have its ranks placed. */
gboolean sim_add_scale_up(SimPlatform *platform, const SimPlatformRequest *request, GError **error);

/* Adds the links of hosts to a generated machine, unless it has them. Most jobs never load them, so
 * they are left out until they are needed. */
void sim_add_host_links(SimPlatform *platform);

/* Such as "NVLink domains of 8 at 450 GB/s". */
void sim_describe_scale_up(const SimPlatform *platform, GString *text);
