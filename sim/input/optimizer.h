/* The keys of the optimizer and of the loss: what they imply, and which of them go together. */
#pragma once

#include "input/workload.h"

/* Call after sim_derive_types(). */
void sim_derive_optimizer(SimWorkload *workload);

gboolean sim_check_optimizer(const SimWorkload *workload, GError **error);
