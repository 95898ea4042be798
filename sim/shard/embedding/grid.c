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

/* Counted replica by replica, a group's members are a fixed stride apart. */
guint sim_embedding_member(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis, guint group,
                           guint index)
{
    guint stride = axis == SIM_EMBEDDING_REPLICATE ? grid->n_plan_ranks
                   : axis == SIM_EMBEDDING_CROSS   ? grid->node_size
                                                   : 1;
    guint place =
        (group / stride * sim_embedding_group_size(grid, axis) + index) * stride + group % stride;
    if (grid->use_inter_host_allreduce || axis == SIM_EMBEDDING_WORLD)
        return place;
    return place % grid->n_plan_ranks * grid->n_replicas + place / grid->n_plan_ranks;
}
