/* A model: a chain of units, each of which feeds the next. The first is the embedding and the
 * last the head; those between are the layers. Units that are alike share a graph. */
#pragma once

#include "model/graph.h"

/* The names of dimensions that layouts can shard. */
#define SIM_DIM_BATCH "batch"
#define SIM_DIM_RESIDUAL_SEQ "residual_seq"
#define SIM_DIM_KV_HEADS "kv_heads"
#define SIM_DIM_FFN "ffn"
#define SIM_DIM_VOCAB "vocab"
#define SIM_DIM_SEQ "seq"
#define SIM_DIM_HIDDEN "hidden"
/* Where context parallelism has traded the sequence for heads: */
#define SIM_DIM_EXCHANGED_KV_HEADS "exchanged_kv_heads"
#define SIM_DIM_EXCHANGED_GROUP "exchanged_heads_per_kv_head"
#define SIM_DIM_EXPERTS "experts"
#define SIM_DIM_EXPERT_FFN "expert_ffn"
/* Tokens on their way to the experts, by where they come from: */
#define SIM_DIM_EXPERT_DP_SOURCE "expert_dp_source"
#define SIM_DIM_EP_SOURCE "ep_source"
#define SIM_DIM_EXPERT_TP_SOURCE "expert_tp_source"

typedef struct {
    GPtrArray *graphs; /* SimGraph */
    GPtrArray *units;  /* SimGraph, borrowed from the list above */
    gint64 n_parameters;
    gint64 n_active_parameters; /* that one token meets */
    double step_flops;          /* what MFU counts */
} SimModel;

SimModel *sim_model_new(void);
void sim_model_free(SimModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimModel, sim_model_free)

/* Appends a unit. A graph that is new to the model is taken over and given its backward pass. */
void sim_model_append(SimModel *model, SimGraph *graph);

/* A tied table counts once. */
gint64 sim_model_count_parameters(const SimModel *model);
