/* The all-to-alls that take tokens to their experts and back. */
#pragma once

#include "shard/local.h"

/* Gives their slots in @program the dispatcher's kernels, and narrows those that travel in fp8. */
void sim_plan_exchanges(SimLocalGraph *local, SimProgram *program);
