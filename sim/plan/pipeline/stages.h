/* Cutting a model into pipeline stages. */
#pragma once

#include "core/job/workload.h"

/* The first unit of each of @n_stages stages, then the number of units. The caller frees it. */
guint *sim_cut_stages(const SimWorkload *workload, guint n_layers, guint n_stages, GError **error);
