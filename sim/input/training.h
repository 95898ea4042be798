/* Checks the `training` keys of a workload against each other. */
#pragma once

#include "input/workload.h"

/* Refuses training keys that lack another, and notes what is assumed. */
gboolean sim_training_check(const SimWorkload *workload, GError **error);
