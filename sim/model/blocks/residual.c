/* What stands around the other blocks of a layer: the norm before each, and the sum after it. */
#include "model/blocks/blocks.h"

static SimTensor *normalise(SimRecorder *rec, const SimResidualBlock *block, const char *suffix,
                            SimTensor *x)
{
    return sim_norm(rec, x,
                    (SimNorm){sim_join_name(block->name, suffix), block->module,
                              .kind = sim_norm_node(block->norm)});
}

static void norm(SimRecorder *rec, gconstpointer shape, SimTensor *const *inputs,
                 SimTensor **outputs)
{
    outputs[0] = normalise(rec, shape, "_norm", inputs[0]);
}

static void residual(SimRecorder *rec, gconstpointer shape, SimTensor *const *inputs,
                     SimTensor **outputs)
{
    const SimResidualBlock *block = shape;
    SimTensor *branch = inputs[1];
    if (block->module != NULL)
        branch = normalise(rec, block, "_post_norm", branch);
    if (block->dropout)
        branch = sim_dropout(rec, sim_join_name(block->name, "_dropout"), branch);
    outputs[0] = sim_add(rec, sim_join_name(block->name, "_residual"), inputs[0], branch);
}

const SimBlockType sim_block_norm = {"norm", .forward = norm};
const SimBlockType sim_block_residual = {"residual", .forward = residual};
