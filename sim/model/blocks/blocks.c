#include "model/blocks/blocks.h"

extern const SimBlockType sim_block_mamba, sim_block_mamba2, sim_block_delta_net,
    sim_block_linear_attention;

const SimBlockType *const sim_layer_blocks[] = {
    &sim_block_attention,
    &sim_block_mlp,
    &sim_block_experts,
    &sim_block_mamba,
    &sim_block_mamba2,
    &sim_block_delta_net,
    &sim_block_linear_attention,
    &sim_block_compressed_attention,
    NULL,
};
