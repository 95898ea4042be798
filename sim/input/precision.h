/* The keys of number types and of the optimizer's state: their defaults, and which of them go
 * together. */
#pragma once

#include "input/workload.h"

/* The types of gradients and moments, which follow the weights' where there is no master copy. */
void sim_derive_types(SimWorkload *workload);

gboolean sim_check_precision(const SimWorkload *workload, GError **error);
