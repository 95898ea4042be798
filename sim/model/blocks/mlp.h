/* The MLP of a layer, which experts.c also builds its experts from. */
#pragma once

#include "model/blocks/blocks.h"

typedef struct {
    const char *prefix; /* of its names */
    gboolean gated, bias;
    SimShape inner, result;
    SimDim experts; /* of a stack of them; else it has no name */
} SimFeedForward;

SimTensor *sim_feed_forward(SimRecorder *rec, const SimFeedForward *mlp, SimTensor *input);

SimTensor *sim_dense_mlp(SimRecorder *rec, const char *module, const char *prefix,
                         const SimMlpBlock *block, SimTensor *x);
