#include "plan/zero/quantized_reductions.h"

#include "core/integers.h"

enum { PART_ALIGNMENT_BYTES = 4 };

static void exchange(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group,
                     SimAxes axes, gint64 size_bytes)
{
    gint64 multiple = (gint64)PART_ALIGNMENT_BYTES * sim_builder_size(builder, axes);
    gint64 room_bytes = sim_builder_bytes(builder, group->gradients);
    sim_chain_collective(builder, chain, SIM_ALL_TO_ALL, (SimPeers){axes, .grid = group->grid},
                         MIN(sim_round_up(size_bytes, multiple), room_bytes / multiple * multiple),
                         (SimBufferUse){.buffer = group->gradients});
}

/* Half a byte for each value, and an fp32 scale for each row or column, whichever are more. */
static void reduce_matrix(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group,
                          const SimLocalParameter *matrix)
{
    const SimGrid *grid = group->grid;
    gint64 size_bytes = matrix->rows * matrix->row_elements / 2;
    gint64 scale_bytes = MAX(matrix->rows, matrix->row_elements) * sim_dtype_bytes(SIM_FP32);
    gint64 n_near = sim_builder_size(builder, grid->node_shard);
    exchange(builder, chain, group, grid->node_shard, size_bytes);
    exchange(builder, chain, group, grid->node_shard, scale_bytes);
    exchange(builder, chain, group, grid->shard & ~grid->node_shard, size_bytes / n_near);
    exchange(builder, chain, group, grid->shard & ~grid->node_shard, scale_bytes / n_near);
}

void sim_reduce_quantized(SimBuilder *builder, SimChain *chain, const SimParameterGroup *group)
{
    const SimGrid *grid = group->grid;
    gint64 n_shards = sim_builder_size(builder, grid->shard);
    SimDtype dtype = builder->runtime->communication_data_type;
    gint64 element_bytes = sim_dtype_bytes(dtype);
    SimBufferUse use = {group->gradients, .flags = SIM_USE_READ};
    sim_issue_kernel(builder, "gradients.quantize",
                     sim_flat_kernel(SIM_FUNCTION_COPY, dtype, group->elements,
                                     group->elements * element_bytes + group->elements / 2),
                     &use, 1, chain->unit);

    for (guint i = 0; i < group->tensors->len; i++) {
        const SimRankTensor *tensor = group->tensors->pdata[i];
        if (tensor->parameter->local.row_elements > 1 && tensor->elements % (2 * n_shards) == 0)
            reduce_matrix(builder, chain, group, &tensor->parameter->local);
        else
            sim_chain_collective(builder, chain, SIM_REDUCE_SCATTER,
                                 (SimPeers){grid->shard, .grid = grid},
                                 sim_round_up(tensor->elements, n_shards) * element_bytes, use);
    }
    sim_chain_collective(builder, chain, SIM_ALL_REDUCE,
                         (SimPeers){grid->data & ~grid->shard, .grid = grid},
                         group->elements / n_shards * element_bytes, use);
}
