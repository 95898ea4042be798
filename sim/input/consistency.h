/* Rules that span several keys of a workload. */
#pragma once

#include "input/workload.h"

/* Refuses combinations that cannot run, and notes settings that have no effect in @workload. */
gboolean sim_check_consistency(SimWorkload *workload, GError **error);

/* Refuses training keys that lack another, and notes what is assumed. */
gboolean sim_training_check(const SimWorkload *workload, GError **error);
