/* How many launches an operation takes: several in eager code, none of its own when fused. */
#pragma once

#include "shard/local.h"

/* For each 16-bit element: one read for the maximum, one for the cast, and two fp8 copies. */
enum { SIM_FP8_CAST_BYTES = 6 };

/* Appends @op, the kernel of a node, as the runtime's kernel settings would run it. */
void sim_append_launches(SimLocalGraph *local, SimLocalOp op);
