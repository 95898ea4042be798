/* The dense part of a DLRM (Naumov et al., 2019), as torchrec.models.dlrm has it: a bottom MLP
 * over the numeric features, its interaction with one vector from each table, and a top MLP. */
#pragma once

#include "core/job/dlrm.h"
#include "model/model.h"

typedef struct {
    const char *name;
    gint64 in, out;
    gboolean has_bias, has_relu;
} SimDlrmLinear;

typedef struct {
    GArray *bottom, *top;           /* SimDlrmLinear */
    GArray *cross;                  /* SimDlrmLinear: two for each layer of a cross network */
    gint64 joined_width;            /* of the bottom MLP's output and the tables' together */
    gint64 n_vectors, vector_width; /* whose dot products are taken; 0 with a cross network */
    gint64 n_parameters;
    double sample_activations; /* the elements that a sample's forward pass keeps */
} SimDlrmDense;

SimDlrmDense *sim_dlrm_dense_new(const SimWorkload *workload, GError **error);
void sim_dlrm_dense_free(SimDlrmDense *dense);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SimDlrmDense, sim_dlrm_dense_free)

static inline gint64 sim_linear_parameters(const SimDlrmLinear *layer)
{
    return (layer->in + (layer->has_bias ? 1 : 0)) * layer->out;
}

/* A model with its counts, and no units. */
SimModel *sim_dlrm_count(const SimWorkload *workload, const SimDlrmDense *dense);
