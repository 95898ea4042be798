#include "model/blocks/mlp.h"

#include "model/linear.h"

/* transformers keeps stacked experts in one module, with the gate and up weights in one tensor. */
static SimLinear describe(const SimFeedForward *mlp, const char *name, SimShape shape)
{
    const char *attribute = sim_join_name(name, "_proj");
    SimLinear linear = {sim_join_name(mlp->prefix, name), attribute, shape, .has_bias = mlp->bias};
    if (mlp->experts.name != NULL) {
        linear.module = "experts";
        linear.experts = mlp->experts;
        linear.weight_name = mlp->gated && !g_str_equal(name, "down") ? "gate_up_proj" : attribute;
    }
    return linear;
}

static SimTensor *widen(SimRecorder *rec, const SimFeedForward *mlp, SimTensor *x, const char *name,
                        gboolean joins_previous)
{
    SimLinear linear = describe(mlp, name, mlp->inner);
    linear.joins_previous = joins_previous;
    SimTensor *wide = sim_projection(rec, x, linear, rec->runtime->kernels.fused_gate_up);
    sim_last_node(rec)->parts |= mlp->experts.name != NULL ? SIM_PART_EXPERT_FC1 : 0;
    wide->keep_tag = SIM_KEEP_MLP_IN;
    return wide;
}

/* Eager code activates a dense gate before it projects again. Its experts' gate is half of a
 * tensor. */
static SimTensor *widen_and_gate(SimRecorder *rec, const SimFeedForward *mlp, SimTensor *x)
{
    SimTensor *gate = widen(rec, mlp, x, "gate", FALSE);
    if (rec->runtime->is_eager && mlp->experts.name == NULL) {
        gate = sim_activate(rec, "activate", gate);
        return sim_multiply(rec, "gate", gate, widen(rec, mlp, x, "up", FALSE));
    }
    x = sim_glu(rec, sim_join_name(mlp->prefix, "glu"), widen(rec, mlp, x, "up", TRUE), gate);
    if (rec->runtime->is_eager)
        sim_keep(rec, gate);
    return x;
}

/* Megatron multiplies the experts' activation by the router's weights, whose gradient needs it. */
static SimTensor *weigh(SimRecorder *rec, SimTensor *x)
{
    sim_add_generic(rec, "expert_weigh", SIM_KERNEL_POINTWISE, 0);
    sim_last_node(rec)->parts |= SIM_PART_MOE_ACT;
    sim_read(rec, x);
    return sim_write(rec, x->shape, x->dtype);
}

SimTensor *sim_feed_forward(SimRecorder *rec, const SimFeedForward *mlp, SimTensor *input)
{
    SimTensor *x = sim_matmul_input(rec, sim_join_name(mlp->prefix, "up_cast"), input);
    x->stays_gathered = mlp->experts.name != NULL || rec->runtime->habits.keeps_gathered_inputs;
    x = mlp->gated ? widen_and_gate(rec, mlp, x)
                   : sim_activate(rec, sim_join_name(mlp->prefix, "gelu"),
                                  widen(rec, mlp, x, "up", FALSE));
    sim_last_node(rec)->parts |= mlp->experts.name != NULL ? SIM_PART_MOE_ACT : 0;
    if (mlp->experts.name != NULL && !rec->runtime->kernels.fused_weighting)
        x = weigh(rec, x);
    x = sim_matmul_input(rec, sim_join_name(mlp->prefix, "down_cast"), x);
    return sim_linear(rec, x, describe(mlp, "down", mlp->result));
}

SimTensor *sim_dense_mlp(SimRecorder *rec, const char *module, const char *prefix,
                         const SimMlpBlock *block, SimTensor *x)
{
    SimShape inner = SIM_SHAPE(x->shape.dims[0], sim_dim_as(x->shape.dims[1], SIM_DIM_SEQ),
                               sim_dim(rec, "ffn", block->ffn, SIM_DIM_FFN));
    SimFeedForward mlp = {prefix, block->gated, block->bias, inner, .result = x->shape};
    sim_enter(rec, "%s", module);
    guint outer_parts = rec->parts;
    rec->parts |= outer_parts & SIM_PART_MOE ? SIM_PART_SHARED_EXPERTS : SIM_PART_MLP;
    x = sim_feed_forward(rec, &mlp, x);
    rec->parts = outer_parts;
    return sim_leave(rec, x);
}

static void forward_mlp(SimRecorder *rec, SimBlockCall *call)
{
    call->outputs[0] = sim_dense_mlp(rec, "mlp", "", call->shape, call->inputs[0]);
    call->outputs[0]->keep_tag = SIM_KEEP_MLP_OUT;
}

const SimBlockType sim_block_mlp = {"mlp", forward_mlp, sizeof(SimMlpBlock), .module = "mlp"};
