/* torch.nn's layers and torch's operations, as the kernels that eager mode launches. An activation
 * has a row for each token or pixel of the batch. */
#pragma once

#include "model/network.h"

#define SIM_NONE ((SimActivation){0})

/* A kernel over @output's elements. Either input may be SIM_NONE, or be broadcast. */
SimActivation sim_eager_into(SimNetwork *net, const char *name, SimFunction function,
                             SimActivation output, SimActivation a, SimActivation b);

/* A new value of the given shape: a concatenation, an interpolation, or with no inputs a fill. */
SimActivation sim_eager_gather(SimNetwork *net, const char *name, gint64 rows, gint64 columns,
                               SimActivation a, SimActivation b);

/* A sum or a product, shaped as @a. */
SimActivation sim_eager_combine(SimNetwork *net, const char *name, SimActivation a,
                                SimActivation b);
SimActivation sim_eager_activate(SimNetwork *net, const char *name, SimActivation x);

/* Launches nothing if @x has that type. */
SimActivation sim_eager_cast(SimNetwork *net, SimActivation x, SimDtype dtype);

SimKernel sim_eager_matmul(const SimNetwork *net, SimMatmulShape shape);
SimActivation sim_eager_linear(SimNetwork *net, const char *path, SimActivation x, gint64 columns,
                               gboolean has_bias);

/* A square convolution with a bias, giving @rows pixels. */
SimActivation sim_eager_conv(SimNetwork *net, const char *path, SimActivation x, gint64 rows,
                             gint64 channels, gint64 side);

SimActivation sim_eager_embedding(SimNetwork *net, const char *path, SimActivation ids,
                                  gint64 n_entries, gint64 columns);

/* @path is NULL for a norm without weights. */
SimActivation sim_eager_layer_norm(SimNetwork *net, const char *path, SimActivation x);
SimActivation sim_eager_group_norm(SimNetwork *net, const char *path, SimActivation x);

/* Both act on each run of @width columns. torch.nn's is one kernel; the libraries write out their
 * own. */
SimActivation sim_eager_fused_rms_norm(SimNetwork *net, const char *path, SimActivation x,
                                       gint64 width);
SimActivation sim_eager_rms_norm(SimNetwork *net, const char *path, SimActivation x, gint64 width);

/* x cos + rotate_half(x) sin. */
SimActivation sim_eager_rotary(SimNetwork *net, SimActivation x, SimActivation cosines,
                               SimActivation sines);

/* By the network's method, unless there is a @bias to add to the scores. */
SimActivation sim_eager_attention(SimNetwork *net, SimAttentionShape shape,
                                  const SimActivation *qkv, SimActivation bias);

/* Attention of every query to every key, with shapes from its operands. */
SimActivation sim_eager_full_attention(SimNetwork *net, gint64 batch, gint64 heads,
                                       const SimActivation *qkv);
