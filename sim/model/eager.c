#include "model/eager.h"

static SimActivation fresh(gint64 rows, gint64 columns, SimDtype dtype)
{
    return (SimActivation){0, rows, columns, dtype};
}

static SimActivation like(SimActivation x)
{
    return fresh(x.rows, x.columns, x.dtype);
}

static SimStep row_step(const char *name, SimFunction function, SimActivation output,
                        SimActivation a, SimActivation b)
{
    return (SimStep){name,
                     {function, output.dtype, .block = {output.rows, output.columns, 0}},
                     {a, b},
                     .output = output};
}

SimActivation sim_eager_into(SimNetwork *net, const char *name, SimFunction function,
                             SimActivation output, SimActivation a, SimActivation b)
{
    return sim_net_record(net, row_step(name, function, output, a, b));
}

SimActivation sim_eager_gather(SimNetwork *net, const char *name, gint64 rows, gint64 columns,
                               SimActivation a, SimActivation b)
{
    return sim_eager_into(net, name, SIM_FUNCTION_COPY,
                          fresh(rows, columns, a.value != 0 ? a.dtype : net->dtype), a, b);
}

SimActivation sim_eager_combine(SimNetwork *net, const char *name, SimActivation a, SimActivation b)
{
    return sim_eager_into(net, name, b.value != 0 ? SIM_FUNCTION_ADD : SIM_FUNCTION_COPY, like(a),
                          a, b);
}

SimActivation sim_eager_activate(SimNetwork *net, const char *name, SimActivation x)
{
    return sim_eager_into(net, name, SIM_FUNCTION_GELU, like(x), x, SIM_NONE);
}

SimActivation sim_eager_cast(SimNetwork *net, SimActivation x, SimDtype dtype)
{
    return x.dtype == dtype ? x
                            : sim_eager_into(net, "cast", SIM_FUNCTION_COPY,
                                             fresh(x.rows, x.columns, dtype), x, SIM_NONE);
}

SimKernel sim_eager_matmul(const SimNetwork *net, SimMatmulShape shape)
{
    return (SimKernel){SIM_FUNCTION_MATMUL, net->uses_tf32 ? SIM_TF32 : net->dtype,
                       .matmul = shape};
}

static SimModule *add_weights(SimNetwork *net, const char *path, gint64 rows, gint64 columns,
                              gboolean has_bias)
{
    SimModule *module = sim_net_module(net, path);
    sim_net_tensor(net, module, "weight", SIM_MODULE_PARAMETER, rows, columns);
    if (has_bias)
        sim_net_tensor(net, module, "bias", SIM_MODULE_PARAMETER, rows, 1);
    return module;
}

static SimStep product_step(SimNetwork *net, const char *path, SimActivation x,
                            SimMatmulShape shape, gboolean has_bias)
{
    SimStep step = {"",
                    sim_eager_matmul(net, shape),
                    {x},
                    fresh(shape.m, shape.n, net->dtype),
                    .weights = add_weights(net, path, shape.n, shape.k, has_bias)};
    step.kernel.traffic_bytes = sim_tensor_storage_bytes(sim_module_child(step.weights, 0)) /
                                sim_dtype_bytes(net->weight_dtype) * sim_dtype_bytes(net->dtype);
    return step;
}

SimActivation sim_eager_linear(SimNetwork *net, const char *path, SimActivation x, gint64 columns,
                               gboolean has_bias)
{
    return sim_net_record(
        net, product_step(net, path, x, (SimMatmulShape){1, x.rows, columns, x.columns}, has_bias));
}

/* An implicit GEMM, which reads each input once. cuDNN takes TF32 for fp32 by default, and PyTorch
 * adds the bias in a kernel of its own. */
SimActivation sim_eager_conv(SimNetwork *net, const char *path, SimActivation x, gint64 rows,
                             gint64 channels, gint64 side)
{
    SimStep step = product_step(net, path, x,
                                (SimMatmulShape){1, rows, channels, x.columns * side * side}, TRUE);
    if (net->dtype == SIM_FP32 && !net->has_one_dtype)
        step.kernel.dtype = SIM_TF32;
    SimActivation y = sim_net_record(net, step);
    SimStep bias = row_step("bias", SIM_FUNCTION_ADD, y, y, SIM_NONE);
    bias.weights = step.weights;
    return sim_net_record(net, bias);
}

SimActivation sim_eager_embedding(SimNetwork *net, const char *path, SimActivation ids,
                                  gint64 n_entries, gint64 columns)
{
    SimStep step =
        row_step("", SIM_FUNCTION_EMBEDDING, fresh(ids.rows, columns, net->dtype), ids, SIM_NONE);
    step.kernel.block.depth = n_entries;
    step.inputs[1] = step.output; /* as much is read from the table */
    step.weights = add_weights(net, path, n_entries, columns, FALSE);
    return sim_net_record(net, step);
}

SimActivation sim_eager_layer_norm(SimNetwork *net, const char *path, SimActivation x)
{
    SimStep step =
        row_step(path != NULL ? "" : "norm", SIM_FUNCTION_LAYER_NORM, like(x), x, SIM_NONE);
    step.weights = path != NULL ? add_weights(net, path, x.columns, 1, TRUE) : NULL;
    return sim_net_record(net, step);
}

/* It reads its input twice: for the moments, and to apply them. */
SimActivation sim_eager_group_norm(SimNetwork *net, const char *path, SimActivation x)
{
    SimStep step = row_step("", SIM_FUNCTION_LAYER_NORM, like(x), x, x);
    step.weights = add_weights(net, path, x.columns, 1, TRUE);
    return sim_net_record(net, step);
}

static SimActivation apply_scale(SimNetwork *net, const char *path, SimFunction function,
                                 SimActivation x, gint64 width)
{
    SimStep step = row_step("", function, like(x), x, SIM_NONE);
    step.kernel.block =
        (SimRowShape){net->is_too_large ? 1 : x.rows * (x.columns / width), width, 0};
    step.weights = add_weights(net, path, width, 1, FALSE);
    return sim_net_record(net, step);
}

SimActivation sim_eager_fused_rms_norm(SimNetwork *net, const char *path, SimActivation x,
                                       gint64 width)
{
    return apply_scale(net, path, SIM_FUNCTION_RMS_NORM, x, width);
}

SimActivation sim_eager_rms_norm(SimNetwork *net, const char *path, SimActivation x, gint64 width)
{
    sim_net_enter(net, "%s", path);
    SimActivation wide = sim_eager_cast(net, x, SIM_FP32);
    SimActivation squares = sim_eager_combine(net, "square", wide, SIM_NONE);
    SimActivation scales =
        sim_eager_gather(net, "mean", x.rows, x.columns / width, squares, SIM_NONE);
    scales = sim_eager_combine(net, "add_epsilon", scales, SIM_NONE);
    scales = sim_eager_combine(net, "rsqrt", scales, SIM_NONE);
    SimActivation normed =
        sim_eager_cast(net, sim_eager_combine(net, "scale", wide, scales), net->dtype);
    return sim_net_leave(net, apply_scale(net, "", SIM_FUNCTION_COPY, normed, width));
}

SimActivation sim_eager_rotary(SimNetwork *net, SimActivation x, SimActivation cosines,
                               SimActivation sines)
{
    SimActivation half = sim_view(x, x.rows, MAX(x.columns / 2, 1));
    SimActivation negated = sim_eager_combine(net, "rotary_negate", half, SIM_NONE);
    SimActivation turned = sim_eager_gather(net, "rotary_join", x.rows, x.columns, negated, half);
    SimActivation first =
        sim_eager_combine(net, "rotary_cos", sim_eager_cast(net, x, cosines.dtype), cosines);
    SimActivation second =
        sim_eager_combine(net, "rotary_sin", sim_eager_cast(net, turned, sines.dtype), sines);
    return sim_eager_cast(net, sim_eager_combine(net, "rotary_sum", first, second), x.dtype);
}

static SimActivation attend_by_scores(SimNetwork *net, SimAttentionShape shape,
                                      const SimActivation *qkv, SimActivation bias,
                                      SimActivation output)
{
    gint64 n_keys = sim_attention_key_length(&shape);
    gint64 n_heads = shape.batch * shape.heads;
    SimActivation scores = sim_net_record(
        net, (SimStep){"scores",
                       sim_eager_matmul(
                           net, (SimMatmulShape){n_heads, shape.seq, n_keys, shape.head_dim}),
                       {qkv[0], qkv[1]},
                       .output = fresh(qkv[0].rows, shape.heads * n_keys, net->dtype)});
    if (bias.value != 0 || net->attention == SIM_ATTENTION_UNFUSED)
        scores = sim_eager_combine(net, "bias_scores", scores, bias);
    SimStep softmax = row_step("softmax", SIM_FUNCTION_SOFTMAX, like(scores), scores, SIM_NONE);
    softmax.kernel.block = (SimRowShape){net->is_too_large ? 1 : n_heads * shape.seq, n_keys, 0};
    scores = sim_net_record(net, softmax);
    return sim_net_record(
        net,
        (SimStep){"attention",
                  sim_eager_matmul(net, (SimMatmulShape){n_heads, shape.seq,
                                                         sim_attention_value_dim(&shape), n_keys}),
                  {scores, qkv[2]},
                  .output = output});
}

SimActivation sim_eager_attention(SimNetwork *net, SimAttentionShape shape,
                                  const SimActivation *qkv, SimActivation bias)
{
    for (guint i = 0; i < 3; i++)
        sim_net_hold(net, qkv[i]);
    SimActivation output =
        fresh(qkv[0].rows, shape.heads * sim_attention_value_dim(&shape), net->dtype);
    if (bias.value != 0 || net->attention <= SIM_ATTENTION_FUSED_SOFTMAX)
        return attend_by_scores(net, shape, qkv, bias, output);
    shape.method = net->attention;
    return sim_net_record(net, (SimStep){"attention",
                                         {SIM_FUNCTION_ATTENTION, net->dtype, .attention = shape},
                                         {qkv[0], qkv[1], qkv[2]},
                                         .output = output});
}

SimActivation sim_eager_full_attention(SimNetwork *net, gint64 batch, gint64 heads,
                                       const SimActivation *qkv)
{
    gint64 seq = qkv[0].rows / batch;
    SimAttentionShape shape = {batch,
                               heads,
                               heads,
                               seq,
                               qkv[0].columns / heads,
                               seq,
                               .n_unmasked_keys = qkv[1].rows / batch};
    return sim_eager_attention(net, shape, qkv, SIM_NONE);
}
