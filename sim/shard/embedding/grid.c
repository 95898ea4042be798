#include "shard/embedding/grid.h"

const char *const sim_embedding_axis_names[] = {"shard", "replicate", "intra", "cross", "dp", NULL};

guint sim_embedding_group_size(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis)
{
    const guint sizes[SIM_N_EMBEDDING_AXES] = {
        [SIM_EMBEDDING_SHARD] = grid->n_plan_ranks,
        [SIM_EMBEDDING_REPLICATE] = grid->n_replicas,
        [SIM_EMBEDDING_INTRA] = grid->node_size,
        [SIM_EMBEDDING_CROSS] = grid->n_plan_ranks / grid->node_size,
        [SIM_EMBEDDING_WORLD] = grid->n_replicas * grid->n_plan_ranks,
    };
    return sizes[axis];
}

guint sim_embedding_count_groups(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis)
{
    if ((axis == SIM_EMBEDDING_INTRA || axis == SIM_EMBEDDING_CROSS) &&
        !sim_embedding_has_nodes(grid))
        return 0;
    return grid->n_replicas * grid->n_plan_ranks / sim_embedding_group_size(grid, axis);
}

static guint rank_of(const SimEmbeddingGrid *grid, guint replica, guint plan_rank)
{
    return grid->use_inter_host_allreduce ? replica * grid->n_plan_ranks + plan_rank
                                          : plan_rank * grid->n_replicas + replica;
}

guint sim_embedding_member(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis, guint group,
                           guint index)
{
    guint node_size = grid->node_size;
    guint n_nodes = grid->n_plan_ranks / node_size;
    switch (axis) {
    case SIM_EMBEDDING_SHARD:
        return rank_of(grid, group, index);
    case SIM_EMBEDDING_REPLICATE:
        return rank_of(grid, index, group);
    case SIM_EMBEDDING_INTRA:
        return rank_of(grid, group / n_nodes, group % n_nodes * node_size + index);
    case SIM_EMBEDDING_CROSS:
        return rank_of(grid, group / node_size, index * node_size + group % node_size);
    default:
        return index;
    }
}
