/* Layouts from a named mesh, as JAX has them. */
#pragma once

#include "shard/layout.h"
#include "shard/mapping.h"

/* From the logical-axis rules of a transformer. A program of einsums has none, and the caller gives
 * the layout its propagated specs. */
SimLayout sim_layout_named(const SimParallelism *parallel, const SimMapping *mapping);

/* The spec of a transformer's @tensor as its rules give it, for people. */
SimSpec sim_logical_spec(const SimNamedMesh *mesh, const SimTensor *tensor);
