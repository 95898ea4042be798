#include "model/linear.h"

#include "core/job/precision.h"

/* Appends the dimensions of @shape that @other lacks. */
static void append_difference(SimShape *result, const SimShape *shape, const SimShape *other)
{
    for (const SimDim *dim = shape->dims; dim < shape->dims + shape->rank; dim++) {
        guint match = 0;
        while (match < other->rank && !g_str_equal(other->dims[match].name, dim->name))
            match++;
        if (match == other->rank)
            result->dims[result->rank++] = *dim;
    }
}

SimDtype sim_wide_matmul_dtype(const SimRecorder *rec)
{
    return rec->runtime->precision == SIM_TF32 ? SIM_TF32 : rec->dtype;
}

SimTensor *sim_linear(SimRecorder *rec, SimTensor *x, SimLinear linear)
{
    gboolean is_expert = linear.experts.name != NULL;
    SimShape rows = {is_expert ? 1 : 0, {linear.experts}};
    append_difference(&rows, &linear.shape, &x->shape);
    SimShape matrix = rows;
    append_difference(&matrix, &x->shape, &linear.shape);

    const SimNode *leader = linear.joins_previous ? sim_last_node(rec)->leader : NULL;
    SimNode *node = sim_add_node(rec, SIM_NODE_EINSUM, linear.name);
    gboolean is_quantized = sim_quantizes(rec->runtime) && !linear.stays_wide;
    node->dtype = is_quantized ? rec->runtime->precision : sim_wide_matmul_dtype(rec);
    node->joins_previous = linear.joins_previous;
    node->leader = leader != NULL ? leader : node;
    sim_read(rec, x);
    SimTensor *weight =
        sim_read_parameter(rec, linear.module, is_expert ? linear.weight_name : "weight", matrix);
    weight->n_row_dims = rows.rank;
    weight->is_expert = is_expert;
    weight->is_hidden_matrix = linear.shape.dims[linear.shape.rank - 1].role != SIM_DIM_VOCAB;
    weight->is_quantized_for_matmul = is_quantized;
    if (linear.has_bias)
        sim_read_parameter(rec, linear.module,
                           is_expert ? sim_join_name(linear.weight_name, "_bias") : "bias", rows)
            ->is_expert = is_expert;

    SimTensor *y = sim_write(rec, linear.shape, rec->dtype);
    y->is_projection = TRUE;
    node->flops = 2 * (double)sim_elements(y);
    for (guint dim = rows.rank; dim < matrix.rank; dim++)
        node->flops *= (double)matrix.dims[dim].extent;
    return y;
}

/* Experts have their tokens from the dispatch, and a projection along the residual stream is not
 * split, so neither needs an input of its own. */
static SimTensor *take_own_input(SimRecorder *rec, SimTensor *x, const SimLinear *linear)
{
    SimProjectionInput input = rec->options->projection_input;
    if (input == SIM_INPUT_SHARED || linear->experts.name != NULL ||
        linear->shape.dims[1].role == SIM_DIM_RESIDUAL_SEQ)
        return x;
    SimTensor *own = sim_apply(rec, input == SIM_INPUT_OWN_VIEW ? SIM_NODE_VIEW : SIM_NODE_CAST,
                               sim_join_name(linear->name, "_input"), x, NULL);
    own->stays_gathered = x->stays_gathered;
    return own;
}

SimTensor *sim_projection(SimRecorder *rec, SimTensor *x, SimLinear linear, gboolean is_fused)
{
    if (linear.joins_previous && rec->runtime->is_eager)
        linear.joins_previous = sim_node_parameter(sim_last_node(rec))->module->parent ==
                                sim_module(rec, linear.module);
    else if (!is_fused && !rec->options->joins_projections)
        linear.joins_previous = FALSE;
    x = linear.joins_previous ? sim_last_node(rec)->inputs[0].tensor
                              : take_own_input(rec, x, &linear);
    return sim_linear(rec, x, linear);
}

SimTensor *sim_quantize(SimRecorder *rec, const char *name, SimTensor *x, SimDtype dtype)
{
    SimTensor *cast = sim_apply(rec, SIM_NODE_CAST, name, x, NULL);
    cast->dtype = dtype;
    return cast;
}

SimTensor *sim_matmul_input(SimRecorder *rec, const char *name, SimTensor *x)
{
    gboolean is_ready = !sim_quantizes(rec->runtime) || x->dtype == rec->runtime->precision;
    return is_ready ? x : sim_quantize(rec, name, x, rec->runtime->precision);
}

SimTensor *sim_dense(SimRecorder *rec, const char *path, SimTensor *x, gint64 columns,
                     gboolean has_bias)
{
    /* The dimension that it gains needs another name than the one that it loses. */
    const char *name = g_str_equal(sim_last_dim(x).name, "columns") ? "features" : "columns";
    SimShape shape = sim_with_last_dim(x->shape, sim_whole(name, columns));
    return sim_linear(rec, x, (SimLinear){path, path, shape, .has_bias = has_bias});
}

SimTensor *sim_add_bias(SimRecorder *rec, const char *path, SimTensor *x)
{
    sim_add_node(rec, SIM_NODE_ADD, sim_join_name(path, " bias"));
    sim_read(rec, x);
    sim_read_parameter(rec, path, "bias", SIM_SHAPE(sim_last_dim(x)));
    return sim_overwrite(rec, x);
}

/* cuDNN takes TF32 for fp32 by default, and PyTorch adds the bias afterwards. Tensor cores need
 * the channels last, so for eager code cuDNN transposes the input in a workspace, and a 16-bit
 * result too. */
SimTensor *sim_conv(SimRecorder *rec, const char *path, SimTensor *x, gint64 rows, gint64 channels,
                    gint64 side)
{
    gboolean transposes = rec->runtime->is_eager && rec->runtime->habits.transposes_convolutions &&
                          !rec->runtime->has_one_dtype && side > 1;
    SimTensor *input = x;
    x = transposes ? sim_map(rec, "channels_last", x) : x;
    SimNode *node = sim_add_node(rec, SIM_NODE_CONVOLUTION, path);
    node->dtype = rec->dtype == SIM_FP32 && !rec->runtime->has_one_dtype
                      ? SIM_TF32
                      : sim_wide_matmul_dtype(rec);
    sim_read(rec, x);
    const SimTensor *weight =
        sim_read_parameter(rec, path, "weight", sim_matrix(channels, sim_columns(x) * side * side));
    node->flops = 2 * (double)rows * (double)sim_elements(weight);
    SimTensor *y = sim_write(rec, sim_matrix(rows, channels), rec->dtype);
    if (transposes) {
        y = rec->dtype == SIM_FP32 ? y : sim_map(rec, "channels_first", y);
        sim_keep(rec, input);
        sim_keep(rec, x);
    }
    return sim_add_bias(rec, path, y);
}
