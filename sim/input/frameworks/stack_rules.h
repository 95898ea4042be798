/* Checks a job against what its framework's sharding supports. */
#pragma once

#include "input/workload.h"

/* Refuses what the framework refuses, and drops with a note what it ignores. */
gboolean sim_check_framework_rules(SimWorkload *workload, GError **error);
