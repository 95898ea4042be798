/* One rank's part of a graph's parameters. It hands on a value for each, and lists those that the
 * planner moves. */
#pragma once

#include "shard/local.h"

/* On a graph with no values yet. Other tensors get SIM_NO_VALUE. */
void sim_lower_parameters(SimLocalGraph *local);
