/* Layers that multiply by weights: linear layers and convolutions. Each records its nodes and
 * returns its result. */
#pragma once

#include "model/layers.h"

typedef struct {
    const char *name, *module;
    SimShape shape; /* of the result; the weight has the dimensions that it gains and loses */
    gboolean has_bias;
    gboolean stays_wide;     /* it is never quantized, as with the router */
    gboolean joins_previous; /* it shares its input and its kernel with the linear layer before */

    /* Of stacked experts, whose weights are a tensor of the module @module: */
    SimDim experts;
    const char *weight_name;
} SimLinear;

SimTensor *sim_linear(SimRecorder *rec, SimTensor *x, SimLinear linear);

/* One of the projections that read a block's input, such as q, k and v. It joins the previous one
 * only if the runtime has them @is_fused, or if they share a gather or a module. */
SimTensor *sim_projection(SimRecorder *rec, SimTensor *x, SimLinear linear, gboolean is_fused);

/* The input of linear layers. In a quantized precision it is cast first, and the cast is what is
 * sent and saved. */
SimTensor *sim_matmul_input(SimRecorder *rec, const char *name, SimTensor *x);

/* A copy of @x in a quantized @dtype. */
SimTensor *sim_quantize(SimRecorder *rec, const char *name, SimTensor *x, SimDtype dtype);

/* The type in which a matmul that is not quantized computes. */
SimDtype sim_wide_matmul_dtype(const SimRecorder *rec);

/* torch.nn.Linear: the last dimension becomes @columns. */
SimTensor *sim_dense(SimRecorder *rec, const char *path, SimTensor *x, gint64 columns,
                     gboolean has_bias);

/* Adds a bias of the module at @path in place, in a kernel of its own. */
SimTensor *sim_add_bias(SimRecorder *rec, const char *path, SimTensor *x);

/* A square convolution with a bias, which gives @rows pixels. */
SimTensor *sim_conv(SimRecorder *rec, const char *path, SimTensor *x, gint64 rows, gint64 channels,
                    gint64 side);
