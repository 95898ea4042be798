/* diffusers' SD3Transformer2DModel and FluxTransformer2DModel. The image and the text have weights
 * of their own, and meet in attention (Esser et al., 2024). Flux ends with blocks that have one set
 * for both. */
#include <inttypes.h>

#include "model/networks.h"

enum { IMAGE, TEXT, N_STREAMS, N_SINUSOIDS = 256 };

typedef struct {
    SimNetwork *net;
    const SimComponent *shape;
    gint64 batch;
    SimActivation time, cosines, sines; /* the last two only in Flux */
    SimActivation streams[N_STREAMS];
} Joint;

static const struct {
    const char *modulation, *projections[3], *norms[2], *out, *mlp;
} names[N_STREAMS] = {
    {"norm1.linear", {"to_q", "to_k", "to_v"}, {"norm_q", "norm_k"}, "to_out.0", "ff"},
    {"norm1_context.linear",
     {"add_q_proj", "add_k_proj", "add_v_proj"},
     {"norm_added_q", "norm_added_k"},
     "to_add_out",
     "ff_context"},
};

/* Shifts, scales and gates from the time. Returns a view of one of them. */
static SimActivation modulation(const Joint *joint, const char *path, gint64 n_vectors)
{
    SimActivation time = sim_eager_activate(joint->net, "silu", joint->time);
    SimActivation all =
        sim_eager_linear(joint->net, path, time, n_vectors * joint->shape->hidden, TRUE);
    return sim_view(all, all.rows, joint->shape->hidden);
}

static SimActivation modulate(SimNetwork *net, SimActivation x, SimActivation vector)
{
    x = sim_eager_layer_norm(net, NULL, x);
    x = sim_eager_combine(net, "scale", x, sim_eager_combine(net, "add_one", vector, SIM_NONE));
    return sim_net_hold(net, sim_eager_combine(net, "shift", x, vector));
}

static SimActivation add_gated(SimNetwork *net, SimActivation x, SimActivation branch,
                               SimActivation gate)
{
    return sim_eager_combine(net, "residual", x,
                             sim_eager_combine(net, "gate", sim_net_hold(net, branch), gate));
}

static void project(const Joint *joint, guint stream, SimActivation x, SimActivation *qkv)
{
    const SimComponent *shape = joint->shape;
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_eager_linear(joint->net, names[stream].projections[i], x, shape->hidden, TRUE);
    for (guint i = 0; shape->qk_norm && i < 2; i++)
        qkv[i] = (shape->class == SIM_CLASS_FLUX ? sim_eager_fused_rms_norm : sim_eager_rms_norm)(
            joint->net, names[stream].norms[i], qkv[i], shape->head_dim);
}

static SimActivation attend(const Joint *joint, SimActivation *qkv)
{
    for (guint i = 0; joint->cosines.value != 0 && i < 2; i++)
        qkv[i] = sim_eager_rotary(joint->net, qkv[i], joint->cosines, joint->sines);
    return sim_eager_full_attention(joint->net, joint->batch, joint->shape->heads, qkv);
}

/* Replaces the first @n_outputs of @streams by what attention makes of all. */
static void attend_jointly(const Joint *joint, SimActivation *streams, guint n_outputs)
{
    SimNetwork *net = joint->net;
    gint64 hidden = joint->shape->hidden;
    sim_net_enter(net, "attn");
    sim_net_declare(net, joint->shape->qk_norm ? "norm_q norm_k" : "");
    sim_net_declare(net, joint->shape->class == SIM_CLASS_FLUX
                             ? "to_q to_k to_v to_out norm_added_q norm_added_k"
                             : "to_q to_k to_v add_k_proj add_v_proj");
    SimActivation qkv[N_STREAMS][3];
    for (guint stream = 0; stream < N_STREAMS; stream++)
        project(joint, stream, streams[stream], qkv[stream]);
    for (guint i = 0; i < 3; i++)
        qkv[IMAGE][i] = sim_eager_gather(net, "join", streams[IMAGE].rows + streams[TEXT].rows,
                                         hidden, qkv[IMAGE][i], qkv[TEXT][i]);
    SimActivation mixed = attend(joint, qkv[IMAGE]);
    for (guint stream = 0; stream < n_outputs; stream++)
        streams[stream] = sim_eager_linear(
            net, names[stream].out, sim_view(mixed, streams[stream].rows, hidden), hidden, TRUE);
    sim_net_leave(net, SIM_NONE);
}

/* In SD3's last block, the text is only attended to. */
static void double_block(Joint *joint, gboolean drops_text)
{
    SimNetwork *net = joint->net;
    guint n_outputs = drops_text ? 1 : N_STREAMS;
    SimActivation vectors[N_STREAMS];
    SimActivation branches[N_STREAMS];
    for (guint stream = 0; stream < N_STREAMS; stream++) {
        vectors[stream] = modulation(joint, names[stream].modulation, stream < n_outputs ? 6 : 2);
        branches[stream] = modulate(net, joint->streams[stream], vectors[stream]);
    }
    attend_jointly(joint, branches, n_outputs);
    for (guint stream = 0; stream < n_outputs; stream++) {
        SimActivation x = add_gated(net, joint->streams[stream], branches[stream], vectors[stream]);
        SimActivation y =
            sim_call_feed_forward(net, names[stream].mlp, modulate(net, x, vectors[stream]), FALSE);
        joint->streams[stream] = add_gated(net, x, y, vectors[stream]);
    }
}

static SimActivation single_block(const Joint *joint, SimActivation image, SimActivation text)
{
    SimNetwork *net = joint->net;
    gint64 hidden = joint->shape->hidden;
    SimActivation x = sim_eager_gather(net, "join", image.rows + text.rows, hidden, image, text);
    SimActivation vector = modulation(joint, "norm.linear", 3);
    SimActivation normed = modulate(net, x, vector);
    SimActivation wide = sim_net_hold(
        net, sim_eager_activate(net, "gelu",
                                sim_eager_linear(net, "proj_mlp", normed, 4 * hidden, TRUE)));

    sim_net_declare(net, "proj_out attn.norm_q attn.norm_k");
    sim_net_enter(net, "attn");
    SimActivation qkv[3];
    project(joint, IMAGE, normed, qkv);
    SimActivation mixed = sim_net_leave(net, attend(joint, qkv));
    mixed =
        sim_eager_gather(net, "join_branches", x.rows, 5 * hidden, sim_net_hold(net, mixed), wide);
    return add_gated(net, x, sim_eager_linear(net, "proj_out", mixed, hidden, TRUE), vector);
}

static SimActivation embed_time(SimNetwork *net, const SimComponent *shape,
                                const SimDenoiserCall *call)
{
    sim_net_enter(net, "time_text_embed");
    sim_net_declare(net, "time_proj");
    SimActivation sinusoids =
        sim_eager_gather(net, "sinusoids", call->batch, N_SINUSOIDS, call->timestep, SIM_NONE);
    SimActivation time = sim_call_embedder(net, "timestep_embedder", sinusoids, shape->hidden);
    if (shape->guidance_embeds)
        time = sim_eager_combine(
            net, "add", time,
            sim_call_embedder(net, "guidance_embedder", sinusoids, shape->hidden));
    return sim_net_leave(net, sim_eager_combine(net, "add", time,
                                                sim_call_embedder(net, "text_embedder",
                                                                  call->pooled, shape->hidden)));
}

static void double_blocks(Joint *joint, const char *class)
{
    const SimComponent *shape = joint->shape;
    for (gint64 layer = 0; layer < shape->layers; layer++) {
        sim_net_enter(joint->net, "transformer_blocks.%" PRId64, layer)->no_split_class = class;
        double_block(joint, shape->class == SIM_CLASS_SD3 && layer + 1 == shape->layers);
        sim_net_leave(joint->net, SIM_NONE);
    }
}

static SimActivation project_out(const Joint *joint, gint64 columns)
{
    sim_net_enter(joint->net, "norm_out");
    SimActivation x = modulate(joint->net, joint->streams[IMAGE], modulation(joint, "linear", 2));
    return sim_eager_linear(joint->net, "proj_out", sim_net_leave(joint->net, x), columns, TRUE);
}

SimActivation sim_call_flux(SimNetwork *net, const SimComponent *flux, const SimDenoiserCall *call)
{
    sim_net_declare(net, "pos_embed time_text_embed context_embedder");
    Joint joint = {net, flux, .batch = call->batch};
    joint.streams[IMAGE] = sim_eager_linear(net, "x_embedder", call->latents, flux->hidden, TRUE);
    joint.time = embed_time(net, flux, call);
    joint.streams[TEXT] =
        sim_eager_linear(net, "context_embedder", call->context, flux->hidden, TRUE);
    SimActivation angles = {0, (call->latents.rows + call->context.rows) / call->batch,
                            flux->head_dim, SIM_FP32};
    joint.cosines = sim_eager_into(net, "cos", SIM_FUNCTION_COPY, angles, call->timestep, SIM_NONE);
    joint.sines = sim_eager_into(net, "sin", SIM_FUNCTION_COPY, angles, call->timestep, SIM_NONE);

    double_blocks(&joint, "FluxTransformerBlock");
    for (gint64 layer = 0; layer < flux->single_layers; layer++) {
        sim_net_enter(net, "single_transformer_blocks.%" PRId64, layer)->no_split_class =
            "FluxSingleTransformerBlock";
        SimActivation both =
            sim_net_leave(net, single_block(&joint, joint.streams[IMAGE], joint.streams[TEXT]));
        for (guint stream = 0; stream < N_STREAMS; stream++)
            joint.streams[stream].value = both.value;
    }
    return project_out(&joint, flux->out_channels);
}

SimActivation sim_call_sd3(SimNetwork *net, const SimComponent *sd3, const SimDenoiserCall *call)
{
    gint64 patch_area = sd3->patch_size * sd3->patch_size;
    Joint joint = {net, sd3, .batch = call->batch};
    SimModule *embedder = sim_net_enter(net, "pos_embed");
    sim_net_tensor(net, embedder, "pos_embed", SIM_MODULE_BUFFER, sd3->positions * sd3->positions,
                   sd3->hidden);
    SimActivation x = sim_eager_conv(net, "proj", call->latents, call->latents.rows / patch_area,
                                     sd3->hidden, sd3->patch_size);
    joint.streams[IMAGE] = sim_net_leave(net, sim_eager_combine(net, "add_positions", x, SIM_NONE));
    joint.time = embed_time(net, sd3, call);
    joint.streams[TEXT] =
        sim_eager_linear(net, "context_embedder", call->context, sd3->hidden, TRUE);

    double_blocks(&joint, "JointTransformerBlock");
    x = project_out(&joint, patch_area * sd3->out_channels);
    return sim_eager_gather(net, "unpatchify", call->latents.rows, sd3->out_channels, x, SIM_NONE);
}
