#include "model/blocks/blocks.h"

const SimBlockType *const sim_layer_blocks[] = {
    &sim_block_attention,
    &sim_block_mlp,
    &sim_block_experts,
    NULL,
};
