/* A program of einsums as a model of one unit. */
#pragma once

#include "core/job/einsums.h"
#include "core/job/workload.h"
#include "model/model.h"

/* The graph's first tensors are the program's, in its order. */
SimModel *sim_einsums_build(const SimWorkload *workload, GError **error);
