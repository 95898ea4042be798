/* A program of einsums as a model of one unit. */
#pragma once

#include "core/einsums.h"
#include "core/workload.h"
#include "model/model.h"

/* The graph's first tensors are the program's, in its order. */
SimModel *sim_einsums_build(const SimWorkload *workload, GError **error);
