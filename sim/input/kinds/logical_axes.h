/* A transformer on a named mesh: logical-axis rules, as Flax and MaxText have them. */
#pragma once

#include "input/workload.h"

/* If the workload has a mesh, reads its rules and sets the degrees that they amount to. Call
 * before the defaults are derived. */
gboolean sim_read_logical_axes(SimWorkload *workload, GError **error);
