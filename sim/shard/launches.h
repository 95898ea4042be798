/* How many launches an operation takes: several in eager code, none of its own when fused. */
#pragma once

#include "shard/local.h"

/* Appends @op, the kernel of a node, as the runtime's kernel settings would run it. */
void sim_append_launches(SimLocalGraph *local, SimLocalOp op);
