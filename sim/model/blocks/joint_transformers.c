/* diffusers' SD3Transformer2DModel, FluxTransformer2DModel and Flux2Transformer2DModel. The image
 * and the text have weights of their own, and meet in attention (Esser et al., 2024). Flux ends
 * with blocks that have one set for both. Flux.2 has gated MLPs, no biases, and one modulation for
 * all layers of a kind. */
#include "model/blocks/denoiser.h"
#include "model/linear.h"

enum { N_STREAMS = SIM_TEXT + 1, SEQ = 1 };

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

/* Shifts, scales and gates from the time. */
static SimTensor *modulations(const SimDenoiser *joint, const char *path, gint64 n_vectors)
{
    SimTensor *time = sim_activate(joint->rec, "silu", joint->carried[SIM_TIME]);
    return sim_embed_to(joint, path, time, n_vectors * joint->shape->hidden);
}

static SimTensor *layer_modulation(const SimDenoiser *joint, const char *path, gint64 n_vectors)
{
    SimTensor *shared = joint->carried[SIM_MODULATIONS];
    return sim_pick_vector(joint, shared != NULL ? shared : modulations(joint, path, n_vectors));
}

static void normalise_heads(const SimDenoiser *joint, guint stream, SimTensor **qkv)
{
    for (guint i = 0; joint->shape->qk_norm && i < 2; i++)
        qkv[i] = sim_norm(joint->rec, qkv[i],
                          (SimNorm){"norm", names[stream].norms[i], SIM_NORM_RMS,
                                    .is_builtin = joint->shape->class != SIM_CLASS_SD3});
}

static void project(const SimDenoiser *joint, guint stream, SimTensor *x, SimTensor **qkv)
{
    x = sim_matmul_input(joint->rec, "cast", x);
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_project_heads(joint, names[stream].projections[i], x, i, i > 0);
    normalise_heads(joint, stream, qkv);
}

/* The tokens of both. */
static SimTensor *join(SimRecorder *rec, SimTensor *image, SimTensor *text)
{
    SimShape shape = image->shape;
    shape.dims[SEQ].extent += text->shape.dims[SEQ].extent;
    return sim_apply_as(rec, SIM_NODE_MAP, "join", shape, image, text);
}

/* Replaces the first @n_outputs of @streams by what attention makes of all. */
static void attend_jointly(const SimDenoiser *joint, SimTensor **streams, guint n_outputs)
{
    SimRecorder *rec = joint->rec;
    gboolean is_flux = joint->shape->class != SIM_CLASS_SD3;
    sim_enter(rec, "attn");
    sim_declare(rec, joint->shape->qk_norm ? "norm_q norm_k" : "");
    sim_declare(rec, is_flux ? "to_q to_k to_v to_out norm_added_q norm_added_k"
                             : "to_q to_k to_v add_k_proj add_v_proj");
    SimTensor *qkv[N_STREAMS][3];
    for (guint stream = 0; stream < N_STREAMS; stream++)
        project(joint, stream, streams[stream], qkv[stream]);
    for (guint i = 0; i < 3; i++)
        qkv[SIM_IMAGE][i] = join(rec, qkv[SIM_IMAGE][i], qkv[SIM_TEXT][i]);
    SimTensor *mixed = sim_attend_all(joint, qkv[SIM_IMAGE], is_flux);
    for (guint stream = 0; stream < n_outputs; stream++) {
        SimShape own = mixed->shape;
        own.dims[SEQ].extent = streams[stream]->shape.dims[SEQ].extent;
        streams[stream] = sim_narrow(joint, names[stream].out, sim_take_part(joint, mixed, own),
                                     streams[stream]->shape);
    }
    sim_leave(rec, NULL);
}

static SimTensor *attend_to_image(const SimDenoiser *joint, SimTensor *x)
{
    SimTensor *qkv[3];
    sim_enter(joint->rec, "attn2");
    project(joint, SIM_IMAGE, x, qkv);
    SimTensor *mixed = sim_attend_all(joint, qkv, FALSE);
    return sim_leave(joint->rec, sim_narrow(joint, names[SIM_IMAGE].out, mixed, x->shape));
}

static void double_block(SimDenoiser *joint, SimDenoiserLayer kind)
{
    SimRecorder *rec = joint->rec;
    guint n_outputs = kind & SIM_LAYER_LAST ? 1 : N_STREAMS;
    const gint64 n_vectors[N_STREAMS] = {kind & SIM_LAYER_DUAL ? 9 : 6,
                                         kind & SIM_LAYER_LAST ? 2 : 6};
    SimTensor *vectors[N_STREAMS];
    SimTensor *branches[N_STREAMS];
    for (guint stream = 0; stream < N_STREAMS; stream++) {
        vectors[stream] = layer_modulation(joint, names[stream].modulation, n_vectors[stream]);
        branches[stream] = sim_modulate(rec, joint->carried[stream], vectors[stream]);
    }
    attend_jointly(joint, branches, n_outputs);
    for (guint stream = 0; stream < n_outputs; stream++) {
        SimTensor *input = joint->carried[stream];
        SimTensor *vector = vectors[stream];
        SimTensor *x = sim_add_gated(rec, input, branches[stream], vector);
        if (stream == SIM_IMAGE && (kind & SIM_LAYER_DUAL))
            x = sim_add_gated(rec, x, attend_to_image(joint, sim_modulate(rec, input, vector)),
                              vector);
        SimTensor *y = sim_denoiser_mlp(joint, names[stream].mlp, x, vector);
        joint->carried[stream] = sim_add_gated(rec, x, y, vector);
    }
}

/* One linear layer takes attention's result and the MLP's side by side. */
static SimTensor *narrow_both(const SimDenoiser *joint, const char *path, SimTensor *mixed,
                              SimTensor *wide, SimShape stream)
{
    SimRecorder *rec = joint->rec;
    SimShape shape = wide->shape;
    shape.dims[shape.rank - 1].extent = joint->shape->hidden;
    mixed = sim_view(rec, sim_hold(rec, mixed), shape);
    shape.dims[shape.rank - 1].extent += sim_columns(wide);
    return sim_narrow(joint, path,
                      sim_apply_as(rec, SIM_NODE_MAP, "join_branches", shape, mixed, wide), stream);
}

static SimTensor *flux_branches(const SimDenoiser *joint, SimTensor *x)
{
    SimRecorder *rec = joint->rec;
    rec->parts = SIM_PART_MLP;
    SimTensor *wide =
        sim_hold(rec, sim_activate(rec, "gelu", sim_widen(joint, "proj_mlp", x, FALSE)));
    sim_declare(rec, "proj_out attn.norm_q attn.norm_k");
    sim_enter(rec, "attn");
    SimTensor *qkv[3];
    project(joint, SIM_IMAGE, x, qkv);
    SimTensor *mixed = sim_leave(rec, sim_attend_all(joint, qkv, TRUE));
    return narrow_both(joint, "proj_out", mixed, wide, x->shape);
}

static SimTensor *flux2_branches(const SimDenoiser *joint, SimTensor *x)
{
    SimRecorder *rec = joint->rec;
    const char *path = "to_qkv_mlp_proj";
    sim_enter(rec, "attn");
    SimTensor *input = sim_matmul_input(rec, "cast", x);
    SimTensor *qkv[3];
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_project_heads(joint, path, input, i, i > 0);
    SimTensor *gate = sim_widen(joint, path, input, TRUE);
    SimTensor *up = sim_widen(joint, path, input, TRUE);
    normalise_heads(joint, SIM_IMAGE, qkv);
    SimTensor *mixed = sim_attend_all(joint, qkv, TRUE);
    return sim_leave(rec,
                     narrow_both(joint, "to_out", mixed, sim_glu(rec, "glu", up, gate), x->shape));
}

static void single_block(SimDenoiser *joint)
{
    SimRecorder *rec = joint->rec;
    SimTensor *x = join(rec, joint->carried[SIM_IMAGE], joint->carried[SIM_TEXT]);
    SimTensor *vector = layer_modulation(joint, "norm.linear", 3);
    SimTensor *normed = sim_modulate(rec, x, vector);
    SimTensor *y = (joint->shape->gated ? flux2_branches : flux_branches)(joint, normed);
    x = sim_add_gated(rec, x, y, vector);
    for (guint stream = 0; stream < N_STREAMS; stream++)
        joint->carried[stream] = sim_take_part(joint, x, joint->carried[stream]->shape);
}

static void run_layer(SimDenoiser *joint, SimDenoiserLayer kind)
{
    if (kind == SIM_LAYER_SINGLE)
        single_block(joint);
    else
        double_block(joint, kind);
}

static void embed_conditions(SimDenoiser *joint, const char *module, SimTensor *const *inputs)
{
    SimRecorder *rec = joint->rec;
    const SimComponent *shape = joint->shape;
    sim_enter(rec, "%s", module);
    sim_declare(rec, "time_proj");
    SimTensor *sinusoids = sim_sinusoids(joint, inputs[SIM_TIMESTEP]);
    SimTensor *time = sim_embed_twice(joint, "timestep_embedder", sinusoids);
    if (shape->guidance_embeds)
        time = sim_add(rec, "add", time, sim_embed_twice(joint, "guidance_embedder", sinusoids));
    if (shape->pooled_dim > 0) {
        SimTensor *pooled =
            sim_view(rec, inputs[SIM_POOLED_PROMPT],
                     SIM_SHAPE(joint->batch, sim_whole("pooled", shape->pooled_dim)));
        time = sim_add(rec, "add", time, sim_embed_twice(joint, "text_embedder", pooled));
    }
    joint->carried[SIM_TIME] = sim_leave(rec, time);
    joint->carried[SIM_TEXT] = sim_embed(
        joint, "context_embedder", sim_as_tokens(joint, inputs[SIM_CONTEXT], shape->context_dim));
}

static void embed_packed(SimDenoiser *joint, const char *time_module, SimTensor *const *inputs)
{
    SimTensor **carried = joint->carried;
    carried[SIM_IMAGE] = sim_embed(
        joint, "x_embedder", sim_as_tokens(joint, inputs[SIM_LATENTS], joint->shape->in_channels));
    embed_conditions(joint, time_module, inputs);
    sim_make_rotary_tables(joint,
                           carried[SIM_IMAGE]->shape.dims[SEQ].extent +
                               carried[SIM_TEXT]->shape.dims[SEQ].extent,
                           inputs[SIM_TIMESTEP]);
}

static void begin_flux(SimDenoiser *joint, SimTensor *const *inputs)
{
    sim_declare(joint->rec, "pos_embed time_text_embed context_embedder");
    embed_packed(joint, "time_text_embed", inputs);
}

static void begin_flux2(SimDenoiser *joint, SimTensor *const *inputs)
{
    SimRecorder *rec = joint->rec;
    sim_declare(rec, "pos_embed time_guidance_embed double_stream_modulation_img "
                     "double_stream_modulation_txt single_stream_modulation");
    embed_packed(joint, "time_guidance_embed", inputs);
    SimTensor *image = modulations(joint, "double_stream_modulation_img.linear", 6);
    SimTensor *text = modulations(joint, "double_stream_modulation_txt.linear", 6);
    SimTensor *single = modulations(joint, "single_stream_modulation.linear", 3);
    SimDim all = sim_whole("columns", (6 + 6 + 3) * joint->shape->hidden);
    sim_add_node(rec, SIM_NODE_MAP, "join_modulations");
    sim_read(rec, image);
    sim_read(rec, text);
    sim_read(rec, single);
    joint->carried[SIM_MODULATIONS] = sim_write(rec, SIM_SHAPE(joint->batch, all), rec->dtype);
}

/* In training, the latents come as patches, and the convolution is a matmul on them. */
static void begin_sd3(SimDenoiser *joint, SimTensor *const *inputs)
{
    SimRecorder *rec = joint->rec;
    const SimComponent *sd3 = joint->shape;
    SimTensor *x = inputs[SIM_LATENTS];
    sim_enter(rec, "pos_embed");
    if (rec->runtime->is_eager) {
        gint64 rows = sim_divide_up(sim_rows(x), sd3->patch_volume);
        sim_declare_buffer(rec, "pos_embed", SIM_MODULE_BUFFER,
                           sim_matrix(sd3->positions * sd3->positions, sd3->hidden), rec->dtype);
        x = sim_view(rec, sim_conv(rec, "proj", x, rows, sd3->hidden, sd3->patch_size),
                     sim_stream_shape(joint, sim_divide_up(rows, joint->batch.extent),
                                      sim_whole("hidden", sd3->hidden)));
    } else {
        x = sim_embed(joint, "proj", x);
    }
    joint->carried[SIM_IMAGE] = sim_leave(rec, sim_map(rec, "add_positions", x));
    embed_conditions(joint, "time_text_embed", inputs);
}

static SimTensor *project_out(SimDenoiser *joint)
{
    sim_enter(joint->rec, "norm_out");
    SimTensor *vector = sim_pick_vector(joint, modulations(joint, "linear", 2));
    SimTensor *x = sim_modulate(joint->rec, joint->carried[SIM_IMAGE], vector);
    return sim_embed_to(joint, "proj_out", sim_leave(joint->rec, x),
                        joint->shape->patch_volume * joint->shape->out_channels);
}

const SimDenoiserParts sim_flux_parts = {
    begin_flux,
    run_layer,
    project_out,
    "transformer_blocks",
    "FluxTransformerBlock",
    "FluxSingleTransformerBlock",
    .updates_text = TRUE,
};

const SimDenoiserParts sim_flux2_parts = {
    begin_flux2,
    run_layer,
    project_out,
    "transformer_blocks",
    "Flux2TransformerBlock",
    "Flux2SingleTransformerBlock",
    .shares_modulations = TRUE,
    .updates_text = TRUE,
};

const SimDenoiserParts sim_sd3_parts = {
    begin_sd3,
    run_layer,
    project_out,
    "transformer_blocks",
    "JointTransformerBlock",
    .updates_text = TRUE,
};
