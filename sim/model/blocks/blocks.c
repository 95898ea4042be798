#include "model/blocks/blocks.h"

extern const SimBlockType sim_block_mamba2;

const SimBlockType *const sim_layer_blocks[] = {
    &sim_block_attention, &sim_block_mlp, &sim_block_experts, &sim_block_mamba2, NULL,
};
