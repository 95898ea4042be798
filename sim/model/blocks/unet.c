/* diffusers' UNet2DConditionModel (Rombach et al., 2022; Podell et al., 2023). */
#include <inttypes.h>

#include "model/attention.h"
#include "model/blocks/components.h"
#include "model/linear.h"

typedef struct {
    SimRecorder *rec;
    const SimComponent *shape;
    SimTensor *const *inputs;
    gint64 batch;
    SimTensor *time;
    GPtrArray *skips; /* SimTensor */
} Unet;

static SimTensor *embedder(SimRecorder *rec, const char *path, SimTensor *x, gint64 columns)
{
    sim_enter(rec, "%s", path);
    x = sim_activate(rec, "silu", sim_dense(rec, "linear_1", x, columns, TRUE));
    return sim_leave(rec, sim_dense(rec, "linear_2", x, columns, TRUE));
}

static SimTensor *feed_forward(SimRecorder *rec, SimTensor *x)
{
    gint64 inner = 4 * sim_columns(x);
    sim_enter(rec, "ff");
    SimTensor *wide = sim_dense(rec, "net.0.proj", x, 2 * inner, TRUE);
    wide = sim_view(rec, wide, sim_matrix(sim_rows(x), inner));
    SimTensor *y = sim_multiply(rec, "gate", sim_activate(rec, "gelu", wide), wide);
    return sim_leave(rec, sim_dense(rec, "net.2", y, sim_columns(x), TRUE));
}

SimTensor *sim_call_resnet(SimRecorder *rec, gint64 index, SimTensor *x, SimTensor *time,
                           gint64 channels)
{
    sim_enter(rec, "resnets.%" PRId64, index)->no_split_class = "ResnetBlock2D";
    SimTensor *y = sim_activate(rec, "silu", sim_group_norm(rec, "norm1", x));
    y = sim_conv(rec, "conv1", y, sim_rows(x), channels, 3);
    if (time != NULL) {
        time = sim_dense(rec, "time_emb_proj", sim_activate(rec, "silu", time), channels, TRUE);
        y = sim_add(rec, "add_time", y, time);
    }
    y = sim_activate(rec, "silu", sim_group_norm(rec, "norm2", y));
    y = sim_hold(rec, sim_conv(rec, "conv2", y, sim_rows(x), channels, 3));
    if (sim_columns(x) != channels)
        x = sim_hold(rec, sim_conv(rec, "conv_shortcut", x, sim_rows(x), channels, 1));
    return sim_leave(rec, sim_map(rec, "rescale", sim_add(rec, "residual", x, y)));
}

SimTensor *sim_call_upsampler(SimRecorder *rec, SimTensor *x, gint64 rows)
{
    sim_enter(rec, "upsamplers.0");
    x = sim_gather(rec, "interpolate", rows, sim_columns(x), x, NULL);
    return sim_leave(rec, sim_conv(rec, "conv", x, rows, sim_columns(x), 3));
}

SimTensor *sim_call_attention(SimRecorder *rec, SimTensor *x, SimTensor *source, gint64 batch,
                              gint64 heads, gboolean has_bias)
{
    SimTensor *qkv[3];
    qkv[0] = sim_dense(rec, "to_q", x, sim_columns(x), has_bias);
    qkv[1] = sim_dense(rec, "to_k", source, sim_columns(x), has_bias);
    qkv[2] = sim_dense(rec, "to_v", source, sim_columns(x), has_bias);
    SimTensor *y = sim_attend_matrices(rec, batch, heads, qkv, (SimAttention){.is_unmasked = TRUE});
    return sim_dense(rec, "to_out.0", y, sim_columns(x), TRUE);
}

static SimTensor *attend(const Unet *unet, const char *path, guint level, SimTensor *x,
                         SimTensor *source)
{
    sim_enter(unet->rec, "%s", path);
    x = sim_call_attention(unet->rec, x, source, unet->batch, unet->shape->level_heads[level],
                           FALSE);
    return sim_leave(unet->rec, sim_map(unet->rec, "rescale", x));
}

static SimTensor *transformer_block(const Unet *unet, guint level, SimTensor *x)
{
    SimRecorder *rec = unet->rec;
    SimTensor *normed = sim_layer_norm(rec, "norm1", x);
    x = sim_add(rec, "residual", x, attend(unet, "attn1", level, normed, normed));
    normed = sim_layer_norm(rec, "norm2", x);
    x = sim_add(rec, "residual", x,
                sim_hold(rec, attend(unet, "attn2", level, normed, unet->inputs[SIM_CONTEXT])));
    normed = sim_layer_norm(rec, "norm3", x);
    return sim_add(rec, "residual", x, feed_forward(rec, normed));
}

static SimTensor *transformer(const Unet *unet, guint level, gint64 index, SimTensor *input)
{
    SimRecorder *rec = unet->rec;
    sim_enter(rec, "attentions.%" PRId64, index);
    SimTensor *x = sim_map(rec, "permute", sim_group_norm(rec, "norm", input));
    x = sim_dense(rec, "proj_in", x, sim_columns(x), TRUE);
    for (gint64 block = 0; block < unet->shape->level_depths[level]; block++) {
        sim_enter(rec, "transformer_blocks.%" PRId64, block)->no_split_class =
            "BasicTransformerBlock";
        x = sim_leave(rec, transformer_block(unet, level, x));
    }
    x = sim_map(rec, "permute", sim_dense(rec, "proj_out", x, sim_columns(x), TRUE));
    return sim_leave(rec, sim_add(rec, "residual", x, input));
}

static gint64 pixels_at(const Unet *unet, guint level)
{
    const SimDim *latents = unet->inputs[SIM_LATENTS]->shape.dims;
    return unet->batch * sim_divide_up(latents[1].extent, 1 << level) *
           sim_divide_up(latents[2].extent, 1 << level);
}

static SimTensor *down_block(const Unet *unet, guint level, SimTensor *x)
{
    SimRecorder *rec = unet->rec;
    const SimComponent *shape = unet->shape;
    sim_enter(rec, "down_blocks.%u", level);
    sim_declare(rec, shape->level_attends[level] ? "attentions" : "");
    for (gint64 i = 0; i < shape->layers; i++) {
        x = sim_call_resnet(rec, i, x, unet->time, shape->level_channels[level]);
        x = shape->level_attends[level] ? transformer(unet, level, i, x) : x;
        g_ptr_array_add(unet->skips, x);
    }
    if (level + 1 < shape->n_levels) {
        x = sim_conv(rec, "downsamplers.0.conv", x, pixels_at(unet, level + 1), sim_columns(x), 3);
        g_ptr_array_add(unet->skips, x);
    }
    return sim_leave(rec, x);
}

static SimTensor *mid_block(const Unet *unet, SimTensor *x)
{
    sim_enter(unet->rec, "mid_block");
    sim_declare(unet->rec, "attentions");
    x = sim_call_resnet(unet->rec, 0, x, unet->time, sim_columns(x));
    x = transformer(unet, unet->shape->n_levels - 1, 0, x);
    return sim_leave(unet->rec, sim_call_resnet(unet->rec, 1, x, unet->time, sim_columns(x)));
}

static SimTensor *up_block(const Unet *unet, guint level, SimTensor *x)
{
    SimRecorder *rec = unet->rec;
    const SimComponent *shape = unet->shape;
    gboolean attends = shape->level_attends[level];
    sim_enter(rec, "up_blocks.%u", shape->n_levels - 1 - level)->no_split_class =
        attends ? "CrossAttnUpBlock2D" : "UpBlock2D";
    sim_declare(rec, attends ? "attentions" : "");
    for (gint64 i = 0; i <= shape->layers; i++) {
        SimTensor *skip = g_ptr_array_steal_index(unet->skips, unet->skips->len - 1);
        x = sim_gather(rec, "join_skip", sim_rows(x), sim_columns(x) + sim_columns(skip), x, skip);
        x = sim_call_resnet(rec, i, x, unet->time, shape->level_channels[level]);
        x = attends ? transformer(unet, level, i, x) : x;
    }
    return sim_leave(rec, level > 0 ? sim_call_upsampler(rec, x, pixels_at(unet, level - 1)) : x);
}

/* SDXL adds the pooled prompt and the image's size to the time. */
static SimTensor *embed_time(const Unet *unet)
{
    SimRecorder *rec = unet->rec;
    gint64 width = unet->shape->level_channels[0];
    SimTensor *time =
        sim_gather(rec, "sinusoids", unet->batch, width, unet->inputs[SIM_TIMESTEP], NULL);
    time = embedder(rec, "time_embedding", time, 4 * width);
    if (unet->shape->added_dim == 0)
        return time;

    sim_declare(rec, "add_time_proj");
    SimTensor *added = sim_gather(rec, "join_conditions", unet->batch, unet->shape->added_dim,
                                  unet->inputs[SIM_POOLED_PROMPT], NULL);
    return sim_add(rec, "add_conditions", time, embedder(rec, "add_embedding", added, 4 * width));
}

static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *shape = call->shape;
    SimTensor *x = call->inputs[SIM_LATENTS];
    g_autoptr(GPtrArray) skips = g_ptr_array_new();
    Unet unet = {rec, shape, call->inputs, x->shape.dims[0].extent, .skips = skips};
    sim_declare(rec, "conv_in time_proj");
    unet.time = embed_time(&unet);
    sim_declare(rec, "down_blocks up_blocks mid_block conv_norm_out conv_act");

    x = sim_conv(rec, "conv_in", x, sim_rows(x), shape->level_channels[0], 3);
    g_ptr_array_add(skips, x);
    for (guint level = 0; level < shape->n_levels; level++)
        x = down_block(&unet, level, x);
    x = mid_block(&unet, x);
    for (guint level = shape->n_levels; level-- > 0;)
        x = up_block(&unet, level, x);
    x = sim_activate(rec, "silu", sim_group_norm(rec, "conv_norm_out", x));
    call->outputs[0] = sim_conv(rec, "conv_out", x, sim_rows(x), shape->out_channels, 3);
}

const SimBlockType sim_block_unet = {"unet", forward, .shape_bytes = sizeof(SimComponent)};
