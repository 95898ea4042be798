/* A framework's part in a job: the defaults in its data file, and the rules of its sharding. */
#pragma once

#include "input/workload.h"

/* Fills the gaps in @settings from the framework that they name. */
gboolean sim_framework_apply(SimSettings *settings, GPtrArray *notes, GError **error);

/* Refuses what the framework refuses, and drops with a note what it ignores. */
gboolean sim_check_framework_rules(SimWorkload *workload, GError **error);
