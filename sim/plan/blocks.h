/* Blocks: each kind of unit as stored operations, with streams, waits and buffer lifetimes. */
#pragma once

#include "plan/builder.h"

/* Stores a block for every unit of the builder's rank. */
void sim_build_blocks(SimBuilder *builder);

void sim_block_free(SimBlock *block);
