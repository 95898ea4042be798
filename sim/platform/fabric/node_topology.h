/* Makes a machine's nodes like the one that platform.node_topology shows: its size, its NVLinks,
 * the NIC of each GPU, its PCIe switches and its sockets. */
#pragma once

#include "platform/fabric/spec.h"

/* @spec is as its catalogue entry has it, and keeps the rate of each NVLink and of each NIC. */
gboolean sim_apply_node_topology(SimMachineSpec *spec, const SimPlatformRequest *request,
                                 GPtrArray *notes, GError **error);
