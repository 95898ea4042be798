#include "model/blocks/expert_branch.h"

#include "model/linear.h"

static SimTensor *normalise(SimRecorder *rec, const SimExpertsBlock *block, const char *module,
                            SimTensor *x)
{
    return block->norms ? sim_norm(rec, x, (SimNorm){module, module, .kind = SIM_NORM_RMS}) : x;
}

/* Gemma 4's router also learns a scale for each expert. */
SimTensor *sim_router_input(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input)
{
    if (!block->norms)
        return input;
    sim_add_generic(rec, "router_norm", SIM_KERNEL_NORM, 0);
    sim_read(rec, input);
    sim_read_parameter(rec, "router", "scale", SIM_SHAPE(sim_last_dim(input)));
    sim_read_parameter(rec, "router", "per_expert_scale",
                       SIM_SHAPE(sim_whole("scores", block->experts)));
    return sim_write(rec, input->shape, rec->dtype);
}

/* Every rank has the two latent projections whole, and applies them to its own tokens. */
SimTensor *sim_routed_input(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input)
{
    SimTensor *x = normalise(rec, block, "pre_feedforward_layernorm_2", input);
    if (block->latent == 0)
        return x;
    SimShape latent = sim_with_last_dim(x->shape, sim_whole("latent", block->latent));
    return sim_linear(
        rec, sim_matmul_input(rec, "latent_down_cast", x),
        (SimLinear){"latent_down", "fc1_latent_proj", latent, .has_bias = block->bias});
}

SimTensor *sim_routed_output(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input,
                             SimTensor *x)
{
    if (block->latent > 0)
        x = sim_linear(
            rec, sim_matmul_input(rec, "latent_up_cast", x),
            (SimLinear){"latent_up", "fc2_latent_proj", input->shape, .has_bias = block->bias});
    return normalise(rec, block, "post_feedforward_layernorm_2", x);
}

SimTensor *sim_shared_output(SimRecorder *rec, const SimExpertsBlock *block, SimTensor *input,
                             SimTensor *x)
{
    if (block->shared_gate) {
        SimShape one = sim_with_last_dim(input->shape, sim_whole("gate", 1));
        SimTensor *gate = sim_linear(
            rec, input,
            (SimLinear){"shared_gate_score", "shared_expert_gate", one, .stays_wide = TRUE});
        sim_add_generic(rec, "shared_weigh", SIM_KERNEL_POINTWISE, 0);
        sim_read(rec, x);
        sim_read(rec, gate);
        x = sim_write(rec, x->shape, rec->dtype);
    }
    return normalise(rec, block, "post_feedforward_layernorm_1", x);
}
