/* Cutting a model into pipeline stages. */
#pragma once

#include "core/job/parallelism.h"
#include "model/spec.h"

/* The first unit of each of @n_stages stages, then the number of units. The caller frees it. */
guint *sim_cut_stages(const SimModelSpec *spec, const SimParallelism *parallel,
                      const SimRuntime *runtime, guint n_stages, GPtrArray *notes, GError **error);
