/* Layouts from a named mesh. */
#pragma once

#include "shard/layout.h"

/* From the logical-axis rules of a transformer, or from the @specs of a program of einsums, which
 * are by tensor and must outlive the layout. */
gboolean sim_layout_init_named(SimLayout *layout, const SimWorkload *workload, const SimSpec *specs,
                               GError **error);

/* The spec of a transformer's @tensor as its rules give it, for people. */
SimSpec sim_logical_spec(const SimNamedMesh *mesh, const SimGraph *graph, gint tensor);
