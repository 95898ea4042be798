/* TorchRec's 2D layout. Tables are planned for the ranks of one sharding group, the plan ranks, and
 * that plan is repeated in each replica. */
#pragma once

#include <glib.h>

typedef struct {
    guint n_replicas, n_plan_ranks;
    guint node_size; /* a node is a run of this many plan ranks, which may lie on several hosts */
    gboolean use_inter_host_allreduce;
} SimEmbeddingGrid;

typedef enum {
    SIM_EMBEDDING_SHARD,     /* the ranks of one replica */
    SIM_EMBEDDING_REPLICATE, /* those with one plan rank */
    SIM_EMBEDDING_INTRA,     /* a node */
    SIM_EMBEDDING_CROSS,     /* those of a replica that have one position in their nodes */
    SIM_EMBEDDING_WORLD,
    SIM_N_EMBEDDING_AXES,
} SimEmbeddingAxis;

extern const char *const sim_embedding_axis_names[];

/* Without this there are no intra and cross groups. */
static inline gboolean sim_embedding_has_nodes(const SimEmbeddingGrid *grid)
{
    return grid->n_plan_ranks % grid->node_size == 0;
}

guint sim_embedding_group_size(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis);
guint sim_embedding_count_groups(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis);

/* The rank of member @index of a group. Groups are numbered as TorchRec creates them. */
guint sim_embedding_member(const SimEmbeddingGrid *grid, SimEmbeddingAxis axis, guint group,
                           guint index);
