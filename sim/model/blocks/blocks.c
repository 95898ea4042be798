#include "model/blocks/blocks.h"

#include <inttypes.h>

#include "core/integers.h"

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

const char *sim_check_head_groups(const char *name, gint64 n_groups, gint64 heads)
{
    if (heads % n_groups == 0)
        return NULL;
    return sim_format_name("its %s must divide its heads, and %" PRId64 " does not divide %" PRId64
                           "; use %s %" PRId64 ", or heads %" PRId64,
                           name, n_groups, heads, name, sim_gcd(heads, n_groups),
                           sim_round_up(heads, n_groups));
}
