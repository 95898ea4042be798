/* The embedding plan: how each table is cut, which plan ranks hold its shards, and what each then
 * looks up. It chooses as TorchRec's planner would, and hands the result to the lookups, with a
 * layout. */
#pragma once

#include "model/spec.h"
#include "shard/embedding/loads.h"
#include "shard/layout.h"

typedef struct SimEmbeddingPlan {
    const SimParallelism *parallel;
    const SimEmbeddings *request; /* its part of that */
    gint64 batch;                 /* of one rank */
    SimEmbeddingGrid grid;
    SimPlannerRates rates;
    gboolean copies_batch; /* from the host, where there is a link to it */
    GArray *cuts;          /* SimTableCut, placed, in the order of the tables */
    SimEmbeddingLoads loads;

    /* What the layout borrows: */
    SimProcessGroup groups[SIM_EMBEDDING_WORLD];
    guint *class_of_rank;
    GArray *class_ranks; /* guint: the first plan rank of each class */
    GPtrArray *class_names;
} SimEmbeddingPlan;

/* What the smallest device has. A capacity of 0 is unknown. */
typedef struct {
    double capacity_bytes;
    SimPlannerRates rates;
    gboolean has_host_link;
} SimEmbeddingDevice;

SimEmbeddingPlan *sim_embedding_plan_new(const SimModelSpec *spec, const SimParallelism *parallel,
                                         const SimRuntime *runtime,
                                         const SimEmbeddingDevice *device, GPtrArray *notes,
                                         GError **error);
void sim_embedding_plan_free(SimEmbeddingPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimEmbeddingPlan, sim_embedding_plan_free)

/* The dense layers are data parallel over all ranks, and the tables follow @plan. */
SimLayout sim_embedding_layout(SimEmbeddingPlan *plan);

static inline const SimTableCut *sim_embedding_cut(const SimEmbeddingPlan *plan, guint table)
{
    return &g_array_index(plan->cuts, SimTableCut, table);
}

SimShardEstimate sim_embedding_estimate(const SimEmbeddingPlan *plan, const SimTableCut *cut);

/* Whether the replicas also average their optimizer's state. */
gboolean sim_embedding_syncs_state(const SimEmbeddings *request);
