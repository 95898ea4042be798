/* diffusers' WanTransformer3DModel (Wan Team, 2025). A video's tokens attend to one another and
 * then to the prompt. All layers share one modulation, to which each adds a table of its own. */
#include "model/blocks/denoiser.h"
#include "model/linear.h"

enum { SEQ = 1, N_VECTORS = 6 };

/* What CLIP's ViT-H/14 makes of the first frame, in the models that start from an image. */
enum { IMAGE_TOKENS = 257 };

/* One norm spans all heads. */
static SimTensor *normalise_heads(const SimDenoiser *wan, const char *path, SimTensor *x)
{
    SimDim all = sim_dim(wan->rec, "heads", wan->shape->hidden, SIM_DIM_HEADS);
    SimTensor *flat = sim_view(wan->rec, x, SIM_SHAPE(wan->batch, x->shape.dims[SEQ], all));
    flat = sim_norm(wan->rec, flat, (SimNorm){"norm", path, SIM_NORM_RMS, .is_builtin = TRUE});
    return sim_view(wan->rec, flat, x->shape);
}

/* The image's tokens lie after the prompt's. */
static SimTensor *take_tokens(const SimDenoiser *wan, gboolean of_image)
{
    SimTensor *both = wan->carried[SIM_TEXT];
    if (wan->shape->image_dim == 0)
        return both;
    SimShape shape = sim_stream_shape(wan, IMAGE_TOKENS, sim_last_dim(both));
    if (!of_image)
        shape.dims[SEQ].extent = MAX(both->shape.dims[SEQ].extent - shape.dims[SEQ].extent, 1);
    return sim_take_part(wan, both, shape);
}

static SimTensor *attend_to_image(const SimDenoiser *wan, SimTensor *q)
{
    SimTensor *image = sim_matmul_input(wan->rec, "cast", take_tokens(wan, TRUE));
    SimTensor *qkv[3] = {q, sim_project_heads(wan, "add_k_proj", image, 1, FALSE)};
    qkv[2] = sim_project_heads(wan, "add_v_proj", image, 2, TRUE);
    qkv[1] = normalise_heads(wan, "norm_added_k", qkv[1]);
    return sim_attend_all(wan, qkv, FALSE);
}

static SimTensor *attend(const SimDenoiser *wan, SimTensor *x, gboolean is_cross)
{
    SimRecorder *rec = wan->rec;
    sim_enter(rec, is_cross ? "attn2" : "attn1");
    SimTensor *input = sim_matmul_input(rec, "cast", x);
    SimTensor *qkv[3] = {sim_project_heads(wan, "to_q", input, 0, FALSE)};
    if (is_cross)
        input = sim_matmul_input(rec, "cast", take_tokens(wan, FALSE));
    qkv[1] = sim_project_heads(wan, "to_k", input, 1, !is_cross);
    qkv[2] = sim_project_heads(wan, "to_v", input, 2, TRUE);
    sim_declare(rec, "to_out");
    qkv[0] = normalise_heads(wan, "norm_q", qkv[0]);
    qkv[1] = normalise_heads(wan, "norm_k", qkv[1]);
    SimTensor *mixed = sim_attend_all(wan, qkv, !is_cross);
    if (is_cross && wan->shape->image_dim > 0)
        mixed = sim_add(rec, "add_image", mixed, attend_to_image(wan, qkv[0]));
    return sim_leave(rec, sim_narrow(wan, "to_out.0", mixed, x->shape));
}

static SimTensor *add_table(const SimDenoiser *wan, SimTensor *x, gint64 n_vectors)
{
    SimDim vectors = sim_whole("columns", n_vectors * wan->shape->hidden);
    sim_add_node(wan->rec, SIM_NODE_MAP, "add_table");
    sim_read(wan->rec, x);
    sim_read_parameter(wan->rec, "", "scale_shift_table", SIM_SHAPE(vectors));
    return sim_pick_vector(wan, sim_write(wan->rec, SIM_SHAPE(wan->batch, vectors), x->dtype));
}

static void run_layer(SimDenoiser *wan, G_GNUC_UNUSED SimDenoiserLayer kind)
{
    SimRecorder *rec = wan->rec;
    SimTensor *vector = add_table(wan, wan->carried[SIM_MODULATIONS], N_VECTORS);
    SimTensor *x = wan->carried[SIM_IMAGE];
    x = sim_add_gated(rec, x, attend(wan, sim_modulate(rec, x, vector), FALSE), vector);
    SimTensor *normed = wan->shape->cross_attn_norm ? sim_layer_norm(rec, "norm2", x) : x;
    x = sim_add(rec, "residual", x, attend(wan, normed, TRUE));
    SimTensor *y = sim_denoiser_mlp(wan, "ffn", x, vector);
    wan->carried[SIM_IMAGE] = sim_add_gated(rec, x, y, vector);
}

static SimTensor *append_image(const SimDenoiser *wan, SimTensor *text)
{
    SimRecorder *rec = wan->rec;
    gint64 width = wan->shape->image_dim;
    sim_enter(rec, "image_embedder");
    SimShape shape = sim_stream_shape(wan, IMAGE_TOKENS, sim_whole("hidden", width));
    SimTensor *x = sim_apply_as(rec, SIM_NODE_MAP, "image", shape, NULL, NULL);
    x = sim_embed_to(wan, "ff.net.0.proj", sim_layer_norm(rec, "norm1", x), width);
    x = sim_layer_norm(rec, "norm2", sim_embed(wan, "ff.net.2", sim_activate(rec, "gelu", x)));
    shape = x->shape;
    shape.dims[SEQ].extent += text->shape.dims[SEQ].extent;
    return sim_leave(rec, sim_apply_as(rec, SIM_NODE_MAP, "join", shape, text, x));
}

static void begin(SimDenoiser *wan, SimTensor *const *inputs)
{
    SimRecorder *rec = wan->rec;
    const SimComponent *shape = wan->shape;
    SimTensor **carried = wan->carried;
    sim_declare(rec, "scale_shift_table rope");
    carried[SIM_IMAGE] = sim_embed(
        wan, "patch_embedding",
        sim_as_tokens(wan, inputs[SIM_LATENTS], shape->in_channels * shape->patch_volume));
    sim_make_rotary_tables(wan, carried[SIM_IMAGE]->shape.dims[SEQ].extent, inputs[SIM_TIMESTEP]);

    sim_enter(rec, "condition_embedder");
    carried[SIM_TIME] =
        sim_embed_twice(wan, "time_embedder", sim_sinusoids(wan, inputs[SIM_TIMESTEP]));
    carried[SIM_MODULATIONS] = sim_embed_to(
        wan, "time_proj", sim_activate(rec, "silu", carried[SIM_TIME]), N_VECTORS * shape->hidden);
    SimTensor *text = sim_embed_twice(wan, "text_embedder",
                                      sim_as_tokens(wan, inputs[SIM_CONTEXT], shape->context_dim));
    carried[SIM_TEXT] = sim_leave(rec, shape->image_dim > 0 ? append_image(wan, text) : text);
}

static SimTensor *end(SimDenoiser *wan)
{
    SimTensor *vector = add_table(wan, wan->carried[SIM_TIME], 2);
    return sim_embed_to(wan, "proj_out", sim_modulate(wan->rec, wan->carried[SIM_IMAGE], vector),
                        wan->shape->patch_volume * wan->shape->out_channels);
}

const SimDenoiserParts sim_wan_parts = {
    begin, run_layer, end, "blocks", "WanTransformerBlock", .shares_modulations = TRUE,
};
