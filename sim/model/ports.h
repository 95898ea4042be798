/* Which named activations pass between the units of a model. It reads the names in a list of
 * blocks, and hands model.c the ports of each unit's graph. */
#pragma once

#include "model/spec.h"

typedef struct {
    guint n_inputs, n_outputs;
    SimPort inputs[SIM_MAX_PORTS], outputs[SIM_MAX_PORTS]; /* with no tensors yet */
} SimUnitPorts;

/* By unit. The caller frees it. */
SimUnitPorts *sim_find_ports(const SimModelSpec *spec);

gboolean sim_ports_equal(const SimUnitPorts *a, const SimUnitPorts *b);
