/* The recipe for a DLRM (Naumov et al., 2019), as torchrec.models.dlrm has it: a bottom MLP over
 * the numeric features, its interaction with one vector from each table, and a top MLP. */
#pragma once

#include "core/job/embeddings.h"
#include "model/spec.h"

typedef enum { SIM_INTERACTION_DOT, SIM_INTERACTION_DCN } SimInteraction;

extern const char *const sim_interaction_names[];

typedef struct {
    gint64 dense_features;
    GArray *bottom_mlp, *top_mlp; /* gint64: the width of each layer's output */
    SimInteraction interaction;
    gint64 dcn_num_layers, dcn_low_rank_dim;
    const GArray *tables; /* SimTable */
} SimDlrm;

/* @dlrm must outlive it. */
SimModelSpec *sim_dlrm_spec(const SimDlrm *dlrm);
