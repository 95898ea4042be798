#include "model/blocks/recurrence.h"

#include <string.h>

#include "model/linear.h"

enum { BATCH, SEQ, GROUPS };

SimTensor *sim_enter_recurrence(SimRecorder *rec, const char *module, SimTensor *stream,
                                const char *key, gint64 n_groups, SimRecurrentDims *dims)
{
    *dims = (SimRecurrentDims){
        stream->shape.dims[BATCH],
        sim_dim_as(stream->shape.dims[SEQ], SIM_DIM_SEQ),
        sim_dim_as(sim_dim(rec, key, n_groups, SIM_DIM_EXCHANGED_HEADS), SIM_DIM_HEADS),
    };
    sim_enter(rec, "%s", module);
    SimTensor *x = sim_matmul_input(rec, "in_cast", stream);
    x->stays_gathered = rec->runtime->habits.keeps_gathered_inputs;
    return x;
}

SimTensor *sim_leave_recurrence(SimRecorder *rec, SimTensor *y, const SimTensor *stream,
                                gboolean has_bias)
{
    y = sim_linear(rec, sim_matmul_input(rec, "out_cast", y),
                   (SimLinear){"out", "out_proj", stream->shape, .has_bias = has_bias});
    y->keep_tag = SIM_KEEP_OUT;
    return sim_leave(rec, y);
}

static SimTensor *move(SimRecorder *rec, const char *name, SimTensor *x, SimDimRole seq,
                       SimDimRole groups)
{
    SimShape shape = x->shape;
    shape.dims[SEQ].role = seq;
    shape.dims[GROUPS].role = groups;
    return sim_move(rec, name, x, shape);
}

SimTensor *sim_gather_sequence(SimRecorder *rec, const char *name, SimTensor *x)
{
    return move(rec, name, x, SIM_DIM_WHOLE, SIM_DIM_EXCHANGED_HEADS);
}

SimTensor *sim_scatter_sequence(SimRecorder *rec, const char *name, SimTensor *x)
{
    return move(rec, name, x, SIM_DIM_SEQ, SIM_DIM_HEADS);
}

void sim_update_state(SimRecorder *rec, const char *name, SimShape shape, SimTensor *x)
{
    SimTensor **state = sim_cache(rec, name);
    if (state != NULL && *state == NULL)
        *state = sim_apply_as(rec, SIM_NODE_MAP, "cache", shape, x, NULL);
    else if (state != NULL)
        sim_apply_into(rec, SIM_NODE_MAP, "cache", *state, *state, NULL);
}

SimTensor *sim_short_convolution(SimRecorder *rec, SimTensor *x, gint64 n_taps, gboolean has_bias)
{
    const SimDim *dims = x->shape.dims;
    SimDim taps = sim_whole("taps", n_taps);
    SimDim groups = sim_dim_as(dims[GROUPS], SIM_DIM_HEADS);
    SimDim channels = x->shape.rank > GROUPS + 1 ? sim_last_dim(x) : sim_whole("channels", 1);
    sim_add_generic(rec, "conv", SIM_KERNEL_ACTIVATION, 0);
    sim_read(rec, x);
    sim_read_parameter(rec, "conv1d", "weight", SIM_SHAPE(groups, channels, taps));
    if (has_bias)
        sim_read_parameter(rec, "conv1d", "bias", SIM_SHAPE(groups, channels));
    SimTensor *y = sim_write(rec, x->shape, rec->dtype);
    sim_update_state(rec, "conv_state", SIM_SHAPE(dims[BATCH], dims[GROUPS], channels, taps), x);
    return y;
}

void sim_add_scan(SimRecorder *rec, SimTensor *x, SimScanWork work)
{
    double n_tokens = (double)(x->shape.dims[BATCH].extent * x->shape.dims[SEQ].extent);
    sim_add_generic(rec, "scan", SIM_KERNEL_MATMUL, n_tokens * work.flops);
    sim_last_node(rec)->scratch_bytes = n_tokens * work.scratch_bytes;
    memcpy(sim_last_node(rec)->n_operators, work.n_more_kernels, sizeof work.n_more_kernels);
    sim_read(rec, x);
}

SimTensor *sim_gated_norm(SimRecorder *rec, SimTensor *y, SimTensor *gate, SimShape weight)
{
    sim_add_generic(rec, "gated_norm", SIM_KERNEL_NORM, 0);
    sim_read(rec, y);
    sim_read(rec, gate);
    sim_read_parameter(rec, "norm", "weight", weight);
    return sim_write(rec, y->shape, rec->dtype);
}
