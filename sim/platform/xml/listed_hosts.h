/* Picks the hosts of a SimGrid file that lie on the nodes of a node list or a host file. */
#pragma once

#include "platform/allocation.h"

/* Leaves those in @hosts, an array of SimHost, in the order of @allocation. */
gboolean sim_keep_listed_hosts(GArray *hosts, const SimAllocation *allocation, GError **error);
