#include "model/blocks/denoiser.h"

#include "model/linear.h"

enum { BATCH, SEQ }; /* the dimensions of a stream */

static SimDim hidden_dim(const SimDenoiser *denoiser)
{
    return sim_whole("hidden", denoiser->shape->hidden);
}

SimShape sim_stream_shape(const SimDenoiser *denoiser, gint64 tokens, SimDim columns)
{
    return SIM_SHAPE(denoiser->batch,
                     sim_padded_dim(denoiser->rec, "seq", tokens, SIM_DIM_RESIDUAL_SEQ), columns);
}

SimTensor *sim_as_tokens(const SimDenoiser *denoiser, SimTensor *x, gint64 columns)
{
    gint64 tokens = sim_divide_up(sim_elements(x), denoiser->batch.extent * columns);
    return sim_view(denoiser->rec, x,
                    sim_stream_shape(denoiser, tokens, sim_whole("channels", columns)));
}

SimTensor *sim_take_part(const SimDenoiser *denoiser, SimTensor *x, SimShape shape)
{
    SimRecorder *rec = denoiser->rec;
    return rec->runtime->is_eager ? sim_view(rec, x, shape)
                                  : sim_apply_as(rec, SIM_NODE_MAP, "slice", shape, x, NULL);
}

/* The dimension that it gains needs another name than the one that it loses. */
SimTensor *sim_embed_to(const SimDenoiser *denoiser, const char *path, SimTensor *x, gint64 columns)
{
    const char *name = g_str_equal(sim_last_dim(x).name, "hidden") ? "columns" : "hidden";
    return sim_linear(denoiser->rec, x,
                      (SimLinear){path, path, sim_with_last_dim(x->shape, sim_whole(name, columns)),
                                  .has_bias = !denoiser->shape->lacks_biases, .stays_wide = TRUE});
}

SimTensor *sim_embed(const SimDenoiser *denoiser, const char *path, SimTensor *x)
{
    x = sim_embed_to(denoiser, path, x, denoiser->shape->hidden);
    return g_str_equal(sim_last_dim(x).name, "hidden")
               ? x
               : sim_view(denoiser->rec, x, sim_with_last_dim(x->shape, hidden_dim(denoiser)));
}

SimTensor *sim_embed_twice(const SimDenoiser *denoiser, const char *path, SimTensor *x)
{
    sim_enter(denoiser->rec, "%s", path);
    x = sim_activate(denoiser->rec, "silu", sim_embed(denoiser, "linear_1", x));
    return sim_leave(denoiser->rec, sim_embed(denoiser, "linear_2", x));
}

SimTensor *sim_sinusoids(const SimDenoiser *denoiser, SimTensor *timestep)
{
    SimDim sinusoids = sim_whole("sinusoids", denoiser->shape->n_sinusoids);
    return sim_apply_as(denoiser->rec, SIM_NODE_MAP, "sinusoids",
                        SIM_SHAPE(denoiser->batch, sinusoids), timestep, NULL);
}

void sim_make_rotary_tables(SimDenoiser *denoiser, gint64 tokens, SimTensor *timestep)
{
    SimRecorder *rec = denoiser->rec;
    if (!rec->runtime->is_eager)
        return;
    denoiser->cosines = sim_gather(rec, "cos", tokens, denoiser->shape->head_dim, timestep, NULL);
    denoiser->sines = sim_gather(rec, "sin", tokens, denoiser->shape->head_dim, timestep, NULL);
    denoiser->cosines->dtype = denoiser->sines->dtype = SIM_FP32;
}

SimTensor *sim_pick_vector(const SimDenoiser *denoiser, SimTensor *all)
{
    return sim_take_part(denoiser, all, SIM_SHAPE(denoiser->batch, hidden_dim(denoiser)));
}

static SimTensor *modulate(SimRecorder *rec, SimTensor *x, SimTensor *vector, SimLayerPart part)
{
    rec->parts = SIM_PART_NORM | part;
    x = sim_layer_norm(rec, NULL, x);
    x = sim_multiply(rec, "scale", x, sim_map(rec, "add_one", vector));
    x = sim_hold(rec, sim_add(rec, "shift", x, vector));
    rec->parts = 0;
    return x;
}

SimTensor *sim_modulate(SimRecorder *rec, SimTensor *x, SimTensor *vector)
{
    return modulate(rec, x, vector, SIM_PART_ATTN_NORM);
}

SimTensor *sim_add_gated(SimRecorder *rec, SimTensor *x, SimTensor *branch, SimTensor *gate)
{
    return sim_add(rec, "residual", x, sim_multiply(rec, "gate", sim_hold(rec, branch), gate));
}

static SimTensor *project(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                          SimShape shape, gboolean joins_previous)
{
    SimLinear linear = {path, path, shape, .has_bias = !denoiser->shape->lacks_biases,
                        .joins_previous = joins_previous};
    return sim_projection(denoiser->rec, x, linear, denoiser->rec->runtime->kernels.fused_qkv);
}

SimTensor *sim_project_heads(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                             guint index, gboolean joins_previous)
{
    static const guint tags[] = {SIM_KEEP_Q, SIM_KEEP_K, SIM_KEEP_V};
    SimDim seq = sim_dim_as(x->shape.dims[SEQ], SIM_DIM_SEQ);
    SimDim heads = sim_dim(denoiser->rec, "heads", denoiser->shape->heads, SIM_DIM_HEADS);
    SimDim width =
        sim_whole(tags[index] == SIM_KEEP_V ? "value_dim" : "head_dim", denoiser->shape->head_dim);
    SimShape shape = tags[index] == SIM_KEEP_Q
                         ? SIM_SHAPE(denoiser->batch, seq, heads, sim_whole("group", 1), width)
                         : SIM_SHAPE(denoiser->batch, seq, heads, width);
    denoiser->rec->parts = SIM_PART_QKV_LINEAR;
    return project(denoiser, path, x, shape, joins_previous);
}

SimTensor *sim_attend_all(const SimDenoiser *denoiser, SimTensor *const *qkv, gboolean rotates)
{
    SimRecorder *rec = denoiser->rec;
    SimAttention attention = {"", qkv[0], qkv[1], qkv[2], .is_unmasked = TRUE};
    if (rotates) {
        attention.q = sim_rotate(rec, "rotary", qkv[0], denoiser->cosines, denoiser->sines);
        attention.k = sim_rotate(rec, "rotary", qkv[1], denoiser->cosines, denoiser->sines);
    }
    rec->parts = SIM_PART_CORE_ATTN;
    SimTensor *mixed = sim_attend(rec, &attention);
    rec->parts = SIM_PART_ATTN_PROJ;
    return mixed;
}

SimTensor *sim_widen(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                     gboolean joins_previous)
{
    SimShape inner = SIM_SHAPE(denoiser->batch, sim_dim_as(x->shape.dims[SEQ], SIM_DIM_SEQ),
                               sim_dim(denoiser->rec, "ffn", denoiser->shape->ffn, SIM_DIM_FFN));
    x = project(denoiser, path, x, inner, joins_previous);
    x->keep_tag = SIM_KEEP_MLP_IN;
    return x;
}

SimTensor *sim_narrow(const SimDenoiser *denoiser, const char *path, SimTensor *x, SimShape shape)
{
    gboolean is_mlp = sim_last_dim(x).role == SIM_DIM_FFN;
    x = sim_linear(denoiser->rec, sim_matmul_input(denoiser->rec, "cast", x),
                   (SimLinear){path, path, shape, .has_bias = !denoiser->shape->lacks_biases});
    x->keep_tag = is_mlp ? SIM_KEEP_MLP_OUT : SIM_KEEP_OUT;
    denoiser->rec->parts = 0;
    return x;
}

SimTensor *sim_denoiser_mlp(const SimDenoiser *denoiser, const char *path, SimTensor *x,
                            SimTensor *vector)
{
    SimRecorder *rec = denoiser->rec;
    gboolean gated = denoiser->shape->gated;
    x = modulate(rec, x, vector, SIM_PART_MLP_NORM);
    rec->parts = SIM_PART_MLP;
    sim_enter(rec, "%s", path);
    SimTensor *input = sim_matmul_input(rec, "cast", x);
    SimTensor *y = sim_widen(denoiser, gated ? "linear_in" : "net.0.proj", input, FALSE);
    y = gated ? sim_glu(rec, "glu", sim_widen(denoiser, "linear_in", input, TRUE), y)
              : sim_activate(rec, "gelu", y);
    return sim_leave(rec, sim_narrow(denoiser, gated ? "linear_out" : "net.2", y, x->shape));
}
