/* Partition specs for every tensor of a program, from those that the user gave. */
#pragma once

#include "core/job/einsums.h"
#include "model/graph.h"

typedef struct {
    SimTuple dims[SIM_MAX_RANK];
} SimSpec;

/* By tensor of @graph, whose first tensors are the program's. Inputs and parameters with no spec
 * are replicated, and their gradients lie as they do. The caller frees it. */
SimSpec *sim_propagate_specs(const SimEinsumProgram *program, const SimGraph *graph);
