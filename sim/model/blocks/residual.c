/* What stands around the other blocks of a layer: the norm before each, and the sum after it. */
#include "model/blocks/blocks.h"

static SimTensor *normalise(SimRecorder *rec, const SimResidualBlock *block, const char *suffix,
                            SimTensor *x)
{
    const char *name = sim_join_name(block->name, suffix);
    return sim_norm(rec, x, (SimNorm){name, block->module, .kind = block->norm});
}

static void norm(SimRecorder *rec, SimBlockCall *call)
{
    const SimResidualBlock *block = call->shape;
    rec->parts =
        SIM_PART_NORM | (g_str_equal(block->name, "mlp") ? SIM_PART_MLP_NORM : SIM_PART_ATTN_NORM);
    call->outputs[0] = normalise(rec, block, "_norm", call->inputs[0]);
}

static void residual(SimRecorder *rec, SimBlockCall *call)
{
    const SimResidualBlock *block = call->shape;
    SimTensor *branch = call->inputs[1];
    if (block->module != NULL)
        branch = normalise(rec, block, "_post_norm", branch);
    if (block->dropout)
        branch = sim_dropout(rec, sim_join_name(block->name, "_dropout"), branch);
    call->outputs[0] =
        sim_add(rec, sim_join_name(block->name, "_residual"), call->inputs[0], branch);
}

const SimBlockType sim_block_norm = {"norm", norm, .shape_bytes = sizeof(SimResidualBlock)};
const SimBlockType sim_block_residual = {"residual", residual,
                                         .shape_bytes = sizeof(SimResidualBlock)};
