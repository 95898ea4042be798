/* The embedding plan: how each table is cut, and which plan ranks hold its shards. */
#pragma once

#include "shard/embedding/shards.h"

typedef struct {
    SimEmbeddingGrid grid;
    SimPlannerRates rates;
    GArray *cuts; /* SimTableCut, placed, in the order of the tables */
} SimEmbeddingPlan;

/* What a device has, and what the dense layers take of it. A capacity of 0 is unknown. */
typedef struct {
    double capacity_bytes;
    SimPlannerRates rates;
    double dense_parameters, dense_activation_bytes;
} SimEmbeddingRoom;

SimEmbeddingPlan *sim_embedding_plan_new(const SimWorkload *workload, const SimEmbeddingRoom *room,
                                         GError **error);
void sim_embedding_plan_free(SimEmbeddingPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimEmbeddingPlan, sim_embedding_plan_free)

static inline const SimTableCut *sim_embedding_cut(const SimEmbeddingPlan *plan, guint table)
{
    return &g_array_index(plan->cuts, SimTableCut, table);
}

SimShardEstimate sim_embedding_estimate(const SimWorkload *workload, const SimEmbeddingPlan *plan,
                                        const SimTableCut *cut);

/* Whether the replicas also average their optimizer's state. */
gboolean sim_embedding_syncs_state(const SimDlrm *dlrm);
