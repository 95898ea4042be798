/* diffusers' SD3Transformer2DModel and FluxTransformer2DModel. The image and the text have weights
 * of their own, and meet in attention (Esser et al., 2024). Flux ends with blocks that have one set
 * for both. */
#include <inttypes.h>

#include "model/attention.h"
#include "model/blocks/components.h"
#include "model/linear.h"

enum { IMAGE, TEXT, N_STREAMS, N_SINUSOIDS = 256 };

typedef struct {
    SimRecorder *rec;
    const SimComponent *shape;
    gint64 batch;
    SimTensor *time, *cosines, *sines; /* the last two only in Flux */
    SimTensor *streams[N_STREAMS];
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
static SimTensor *modulation(const Joint *joint, const char *path, gint64 n_vectors)
{
    SimTensor *time = sim_activate(joint->rec, "silu", joint->time);
    SimTensor *all = sim_dense(joint->rec, path, time, n_vectors * joint->shape->hidden, TRUE);
    return sim_view(joint->rec, all, sim_matrix(sim_rows(all), joint->shape->hidden));
}

static SimTensor *modulate(SimRecorder *rec, SimTensor *x, SimTensor *vector)
{
    x = sim_layer_norm(rec, NULL, x);
    x = sim_multiply(rec, "scale", x, sim_map(rec, "add_one", vector));
    return sim_hold(rec, sim_add(rec, "shift", x, vector));
}

static SimTensor *add_gated(SimRecorder *rec, SimTensor *x, SimTensor *branch, SimTensor *gate)
{
    return sim_add(rec, "residual", x, sim_multiply(rec, "gate", sim_hold(rec, branch), gate));
}

static void project(const Joint *joint, guint stream, SimTensor *x, SimTensor **qkv)
{
    const SimComponent *shape = joint->shape;
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_dense(joint->rec, names[stream].projections[i], x, shape->hidden, TRUE);
    for (guint i = 0; shape->qk_norm && i < 2; i++) {
        SimShape heads = sim_matrix(sim_rows(x) * shape->heads, shape->head_dim);
        SimNorm norm = {"norm", names[stream].norms[i], SIM_NORM_RMS,
                        .is_builtin = shape->class == SIM_CLASS_FLUX};
        SimTensor *normed = sim_norm(joint->rec, sim_view(joint->rec, qkv[i], heads), norm);
        qkv[i] = sim_view(joint->rec, normed, qkv[i]->shape);
    }
}

static SimTensor *attend(const Joint *joint, SimTensor **qkv)
{
    for (guint i = 0; joint->cosines != NULL && i < 2; i++)
        qkv[i] = sim_rotate(joint->rec, "rotary", qkv[i], joint->cosines, joint->sines);
    return sim_attend_matrices(joint->rec, joint->batch, joint->shape->heads, qkv,
                               (SimAttention){.is_unmasked = TRUE});
}

/* Replaces the first @n_outputs of @streams by what attention makes of all. */
static void attend_jointly(const Joint *joint, SimTensor **streams, guint n_outputs)
{
    SimRecorder *rec = joint->rec;
    gint64 hidden = joint->shape->hidden;
    sim_enter(rec, "attn");
    sim_declare(rec, joint->shape->qk_norm ? "norm_q norm_k" : "");
    sim_declare(rec, joint->shape->class == SIM_CLASS_FLUX
                         ? "to_q to_k to_v to_out norm_added_q norm_added_k"
                         : "to_q to_k to_v add_k_proj add_v_proj");
    SimTensor *qkv[N_STREAMS][3];
    for (guint stream = 0; stream < N_STREAMS; stream++)
        project(joint, stream, streams[stream], qkv[stream]);
    for (guint i = 0; i < 3; i++)
        qkv[IMAGE][i] = sim_gather(rec, "join", sim_rows(streams[IMAGE]) + sim_rows(streams[TEXT]),
                                   hidden, qkv[IMAGE][i], qkv[TEXT][i]);
    SimTensor *mixed = attend(joint, qkv[IMAGE]);
    for (guint stream = 0; stream < n_outputs; stream++)
        streams[stream] = sim_dense(rec, names[stream].out,
                                    sim_view(rec, mixed, streams[stream]->shape), hidden, TRUE);
    sim_leave(rec, NULL);
}

/* In SD3's last block, the text is only attended to. */
static void double_block(Joint *joint, gboolean drops_text)
{
    SimRecorder *rec = joint->rec;
    guint n_outputs = drops_text ? 1 : N_STREAMS;
    SimTensor *vectors[N_STREAMS];
    SimTensor *branches[N_STREAMS];
    for (guint stream = 0; stream < N_STREAMS; stream++) {
        vectors[stream] = modulation(joint, names[stream].modulation, stream < n_outputs ? 6 : 2);
        branches[stream] = modulate(rec, joint->streams[stream], vectors[stream]);
    }
    attend_jointly(joint, branches, n_outputs);
    for (guint stream = 0; stream < n_outputs; stream++) {
        SimTensor *x = add_gated(rec, joint->streams[stream], branches[stream], vectors[stream]);
        SimTensor *y =
            sim_call_feed_forward(rec, names[stream].mlp, modulate(rec, x, vectors[stream]), FALSE);
        joint->streams[stream] = add_gated(rec, x, y, vectors[stream]);
    }
}

static SimTensor *single_block(const Joint *joint, SimTensor *image, SimTensor *text)
{
    SimRecorder *rec = joint->rec;
    gint64 hidden = joint->shape->hidden;
    SimTensor *x = sim_gather(rec, "join", sim_rows(image) + sim_rows(text), hidden, image, text);
    SimTensor *vector = modulation(joint, "norm.linear", 3);
    SimTensor *normed = modulate(rec, x, vector);
    SimTensor *wide = sim_hold(
        rec, sim_activate(rec, "gelu", sim_dense(rec, "proj_mlp", normed, 4 * hidden, TRUE)));

    sim_declare(rec, "proj_out attn.norm_q attn.norm_k");
    sim_enter(rec, "attn");
    SimTensor *qkv[3];
    project(joint, IMAGE, normed, qkv);
    SimTensor *mixed = sim_leave(rec, attend(joint, qkv));
    mixed = sim_gather(rec, "join_branches", sim_rows(x), 5 * hidden, sim_hold(rec, mixed), wide);
    return add_gated(rec, x, sim_dense(rec, "proj_out", mixed, hidden, TRUE), vector);
}

static SimTensor *embed_time(const Joint *joint, SimTensor *const *inputs)
{
    SimRecorder *rec = joint->rec;
    const SimComponent *shape = joint->shape;
    sim_enter(rec, "time_text_embed");
    sim_declare(rec, "time_proj");
    SimTensor *sinusoids =
        sim_gather(rec, "sinusoids", joint->batch, N_SINUSOIDS, inputs[SIM_TIMESTEP], NULL);
    SimTensor *time = sim_call_embedder(rec, "timestep_embedder", sinusoids, shape->hidden);
    if (shape->guidance_embeds)
        time = sim_add(rec, "add", time,
                       sim_call_embedder(rec, "guidance_embedder", sinusoids, shape->hidden));
    return sim_leave(rec, sim_add(rec, "add", time,
                                  sim_call_embedder(rec, "text_embedder", inputs[SIM_POOLED_PROMPT],
                                                    shape->hidden)));
}

static void double_blocks(Joint *joint, const char *class)
{
    const SimComponent *shape = joint->shape;
    for (gint64 layer = 0; layer < shape->layers; layer++) {
        sim_enter(joint->rec, "transformer_blocks.%" PRId64, layer)->no_split_class = class;
        double_block(joint, shape->class == SIM_CLASS_SD3 && layer + 1 == shape->layers);
        sim_leave(joint->rec, NULL);
    }
}

static SimTensor *project_out(const Joint *joint, gint64 columns)
{
    sim_enter(joint->rec, "norm_out");
    SimTensor *x = modulate(joint->rec, joint->streams[IMAGE], modulation(joint, "linear", 2));
    return sim_dense(joint->rec, "proj_out", sim_leave(joint->rec, x), columns, TRUE);
}

static void flux_model(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *flux = call->shape;
    SimTensor *latents = call->inputs[SIM_LATENTS];
    sim_declare(rec, "pos_embed time_text_embed context_embedder");
    Joint joint = {rec, flux, .batch = latents->shape.dims[0].extent};
    joint.streams[IMAGE] = sim_dense(rec, "x_embedder", latents, flux->hidden, TRUE);
    joint.time = embed_time(&joint, call->inputs);
    joint.streams[TEXT] =
        sim_dense(rec, "context_embedder", call->inputs[SIM_CONTEXT], flux->hidden, TRUE);
    gint64 n_tokens = (sim_rows(latents) + sim_rows(call->inputs[SIM_CONTEXT])) / joint.batch;
    joint.cosines =
        sim_gather(rec, "cos", n_tokens, flux->head_dim, call->inputs[SIM_TIMESTEP], NULL);
    joint.sines =
        sim_gather(rec, "sin", n_tokens, flux->head_dim, call->inputs[SIM_TIMESTEP], NULL);
    joint.cosines->dtype = joint.sines->dtype = SIM_FP32;
    double_blocks(&joint, "FluxTransformerBlock");
    for (gint64 layer = 0; layer < flux->single_layers; layer++) {
        sim_enter(rec, "single_transformer_blocks.%" PRId64, layer)->no_split_class =
            "FluxSingleTransformerBlock";
        SimTensor *both =
            sim_leave(rec, single_block(&joint, joint.streams[IMAGE], joint.streams[TEXT]));
        for (guint stream = 0; stream < N_STREAMS; stream++)
            joint.streams[stream] = sim_view(rec, both, joint.streams[stream]->shape);
    }
    call->outputs[0] = project_out(&joint, flux->out_channels);
}

static void sd3_model(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *sd3 = call->shape;
    SimTensor *latents = call->inputs[SIM_LATENTS];
    gint64 patch_area = sd3->patch_size * sd3->patch_size;
    Joint joint = {rec, sd3, .batch = latents->shape.dims[0].extent};
    sim_enter(rec, "pos_embed");
    sim_declare_buffer(rec, "pos_embed", SIM_MODULE_BUFFER,
                       sim_matrix(sd3->positions * sd3->positions, sd3->hidden), rec->dtype);
    SimTensor *x = sim_conv(rec, "proj", latents, sim_divide_up(sim_rows(latents), patch_area),
                            sd3->hidden, sd3->patch_size);
    joint.streams[IMAGE] = sim_leave(rec, sim_map(rec, "add_positions", x));
    joint.time = embed_time(&joint, call->inputs);
    joint.streams[TEXT] =
        sim_dense(rec, "context_embedder", call->inputs[SIM_CONTEXT], sd3->hidden, TRUE);

    double_blocks(&joint, "JointTransformerBlock");
    x = project_out(&joint, patch_area * sd3->out_channels);
    call->outputs[0] = sim_gather(rec, "unpatchify", sim_rows(latents), sd3->out_channels, x, NULL);
}

const SimBlockType sim_block_flux = {"flux", flux_model, .shape_bytes = sizeof(SimComponent)};
const SimBlockType sim_block_sd3 = {"sd3", sd3_model, .shape_bytes = sizeof(SimComponent)};
