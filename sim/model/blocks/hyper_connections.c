/* Manifold-constrained hyper-connections (Xie et al., 2025). The residual stream is several streams
 * side by side. A block reads a mix of them, and its result is spread over them while they mix with
 * one another. The kernels are the paper's fused ones. */
#include "model/blocks/blocks.h"
#include "model/linear.h"

static void widen(SimRecorder *rec, SimBlockCall *call)
{
    const SimStreamsBlock *block = call->shape;
    SimDim all = sim_last_dim(call->inputs[0]);
    all.name = "streams";
    all.extent *= block->n_streams;
    call->outputs[0] =
        sim_apply_as(rec, SIM_NODE_MAP, "copy_streams",
                     sim_with_last_dim(call->inputs[0]->shape, all), call->inputs[0], NULL);
}

/* Each token's weights: n to read, and for a block that writes also n to spread and n x n to mix.
 * Each of those sets has a scale. */
static SimTensor *weigh(SimRecorder *rec, const SimStreamsBlock *block, SimTensor *streams)
{
    gint64 n = block->n_streams;
    SimDim weights = sim_whole("mixes", block->is_last ? n : (2 + n) * n);
    SimShape shape = sim_with_last_dim(streams->shape, weights);
    SimTensor *x = sim_linear(
        rec, streams,
        (SimLinear){sim_join_name(block->name, "_mixes"), "fn", shape, .stays_wide = TRUE});
    sim_add_generic(rec, sim_join_name(block->name, "_sinkhorn"), SIM_KERNEL_SOFTMAX, 0);
    sim_read(rec, x);
    sim_read_parameter(rec, "", "base", SIM_SHAPE(weights));
    sim_read_parameter(rec, "", "scale", SIM_SHAPE(sim_whole("sets", block->is_last ? 1 : 3)));
    return sim_write(rec, shape, SIM_FP32);
}

static void read_streams(SimRecorder *rec, SimBlockCall *call)
{
    const SimStreamsBlock *block = call->shape;
    SimTensor *streams = call->inputs[0];
    SimDim hidden = sim_last_dim(streams);
    hidden.name = "hidden";
    hidden.extent /= block->n_streams;
    sim_enter(rec, "%s_hc", block->name);
    call->outputs[1] = weigh(rec, block, streams);
    sim_add_generic(rec, sim_join_name(block->name, "_read"), SIM_KERNEL_POINTWISE, 0);
    sim_read(rec, streams);
    sim_read(rec, call->outputs[1]);
    call->outputs[0] =
        sim_leave(rec, sim_write(rec, sim_with_last_dim(streams->shape, hidden), rec->dtype));
}

static void write_streams(SimRecorder *rec, SimBlockCall *call)
{
    const SimStreamsBlock *block = call->shape;
    sim_add_generic(rec, sim_join_name(block->name, "_residual"), SIM_KERNEL_POINTWISE, 0);
    for (guint i = 0; i < 3; i++)
        sim_read(rec, call->inputs[i]);
    call->outputs[0] = sim_write(rec, call->inputs[0]->shape, rec->dtype);
}

const SimBlockType sim_block_widen_streams = {"widen_streams", widen,
                                              .shape_bytes = sizeof(SimStreamsBlock)};
const SimBlockType sim_block_read_streams = {"read_streams", read_streams,
                                             .shape_bytes = sizeof(SimStreamsBlock)};
const SimBlockType sim_block_write_streams = {"write_streams", write_streams,
                                              .shape_bytes = sizeof(SimStreamsBlock)};
