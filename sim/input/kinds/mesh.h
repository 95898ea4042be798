/* Reading `mesh`, and the partition specs that name its axes. */
#pragma once

#include "input/workload.h"

/* Fills workload->parallel.mesh from the settings, if they have one. */
gboolean sim_read_mesh(SimWorkload *workload, GError **error);

/* One entry of a spec: null, an axis, or a list of axes. Errors name @key. @used has the axes that
 * may not come again, and gains these. */
gboolean sim_read_tuple(const SimWorkload *workload, const char *key, const cJSON *entry,
                        SimTuple *tuple, guint *used, GError **error);

/* Checks @extent against @tuple, by the workload's choice for what does not divide. */
gboolean sim_check_divisible(const SimWorkload *workload, const char *key, const char *what,
                             gint64 extent, SimTuple tuple, GError **error);
