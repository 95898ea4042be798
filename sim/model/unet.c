/* diffusers' UNet2DConditionModel (Rombach et al., 2022; Podell et al., 2023). */
#include <inttypes.h>

#include "core/integers.h"
#include "core/units.h"
#include "model/networks.h"

typedef struct {
    SimNetwork *net;
    const SimComponent *shape;
    const SimDenoiserCall *call;
    SimActivation time;
    GArray *skips; /* SimActivation */
} Unet;

SimActivation sim_call_embedder(SimNetwork *net, const char *path, SimActivation x, gint64 columns)
{
    sim_net_enter(net, "%s", path);
    x = sim_eager_activate(net, "silu", sim_eager_linear(net, "linear_1", x, columns, TRUE));
    return sim_net_leave(net, sim_eager_linear(net, "linear_2", x, columns, TRUE));
}

SimActivation sim_call_feed_forward(SimNetwork *net, const char *path, SimActivation x,
                                    gboolean is_gated)
{
    gint64 inner = 4 * x.columns;
    sim_net_enter(net, "%s", path);
    SimActivation wide = sim_view(
        sim_eager_linear(net, "net.0.proj", x, is_gated ? 2 * inner : inner, TRUE), x.rows, inner);
    SimActivation y = sim_eager_activate(net, "gelu", wide);
    if (is_gated)
        y = sim_eager_combine(net, "gate", y, wide);
    return sim_net_leave(net, sim_eager_linear(net, "net.2", y, x.columns, TRUE));
}

SimActivation sim_call_resnet(SimNetwork *net, gint64 index, SimActivation x, SimActivation time,
                              gint64 channels)
{
    sim_net_enter(net, "resnets.%" PRId64, index)->no_split_class = "ResnetBlock2D";
    SimActivation y = sim_eager_activate(net, "silu", sim_eager_group_norm(net, "norm1", x));
    y = sim_eager_conv(net, "conv1", y, x.rows, channels, 3);
    if (time.value != 0) {
        time = sim_eager_linear(net, "time_emb_proj", sim_eager_activate(net, "silu", time),
                                channels, TRUE);
        y = sim_eager_combine(net, "add_time", y, time);
    }
    y = sim_eager_activate(net, "silu", sim_eager_group_norm(net, "norm2", y));
    y = sim_net_hold(net, sim_eager_conv(net, "conv2", y, x.rows, channels, 3));
    if (x.columns != channels)
        x = sim_net_hold(net, sim_eager_conv(net, "conv_shortcut", x, x.rows, channels, 1));
    return sim_net_leave(
        net, sim_eager_combine(net, "rescale", sim_eager_combine(net, "residual", x, y), SIM_NONE));
}

SimActivation sim_call_upsampler(SimNetwork *net, SimActivation x, gint64 rows)
{
    sim_net_enter(net, "upsamplers.0");
    x = sim_eager_gather(net, "interpolate", rows, x.columns, x, SIM_NONE);
    return sim_net_leave(net, sim_eager_conv(net, "conv", x, rows, x.columns, 3));
}

static SimActivation attend(const Unet *unet, const char *path, guint level, SimActivation x,
                            SimActivation source)
{
    SimNetwork *net = unet->net;
    sim_net_enter(net, "%s", path);
    SimActivation qkv[3];
    qkv[0] = sim_eager_linear(net, "to_q", x, x.columns, FALSE);
    qkv[1] = sim_eager_linear(net, "to_k", source, x.columns, FALSE);
    qkv[2] = sim_eager_linear(net, "to_v", source, x.columns, FALSE);
    SimActivation y =
        sim_eager_full_attention(net, unet->call->batch, unet->shape->level_heads[level], qkv);
    y = sim_eager_linear(net, "to_out.0", y, x.columns, TRUE);
    return sim_net_leave(net, sim_eager_combine(net, "rescale", y, SIM_NONE));
}

static SimActivation transformer_block(const Unet *unet, guint level, SimActivation x)
{
    SimNetwork *net = unet->net;
    SimActivation normed = sim_eager_layer_norm(net, "norm1", x);
    x = sim_eager_combine(net, "residual", x, attend(unet, "attn1", level, normed, normed));
    normed = sim_eager_layer_norm(net, "norm2", x);
    x = sim_eager_combine(
        net, "residual", x,
        sim_net_hold(net, attend(unet, "attn2", level, normed, unet->call->context)));
    normed = sim_eager_layer_norm(net, "norm3", x);
    return sim_eager_combine(net, "residual", x, sim_call_feed_forward(net, "ff", normed, TRUE));
}

static SimActivation transformer(const Unet *unet, guint level, gint64 index, SimActivation input)
{
    SimNetwork *net = unet->net;
    sim_net_enter(net, "attentions.%" PRId64, index);
    SimActivation x =
        sim_eager_combine(net, "permute", sim_eager_group_norm(net, "norm", input), SIM_NONE);
    x = sim_eager_linear(net, "proj_in", x, x.columns, TRUE);
    for (gint64 block = 0; block < unet->shape->level_depths[level]; block++) {
        sim_net_enter(net, "transformer_blocks.%" PRId64, block)->no_split_class =
            "BasicTransformerBlock";
        x = sim_net_leave(net, transformer_block(unet, level, x));
    }
    x = sim_eager_combine(net, "permute", sim_eager_linear(net, "proj_out", x, x.columns, TRUE),
                          SIM_NONE);
    return sim_net_leave(net, sim_eager_combine(net, "residual", x, input));
}

static gint64 pixels_at(const Unet *unet, guint level)
{
    const SimDenoiserCall *call = unet->call;
    return call->batch * sim_divide_up(call->height, 1 << level) *
           sim_divide_up(call->width, 1 << level);
}

static SimActivation down_block(const Unet *unet, guint level, SimActivation x)
{
    SimNetwork *net = unet->net;
    const SimComponent *shape = unet->shape;
    sim_net_enter(net, "down_blocks.%u", level);
    sim_net_declare(net, shape->level_attends[level] ? "attentions" : "");
    for (gint64 i = 0; i < shape->layers; i++) {
        x = sim_call_resnet(net, i, x, unet->time, shape->level_channels[level]);
        x = shape->level_attends[level] ? transformer(unet, level, i, x) : x;
        g_array_append_val(unet->skips, x);
    }
    if (level + 1 < shape->n_levels) {
        x = sim_eager_conv(net, "downsamplers.0.conv", x, pixels_at(unet, level + 1), x.columns, 3);
        g_array_append_val(unet->skips, x);
    }
    return sim_net_leave(net, x);
}

static SimActivation mid_block(const Unet *unet, SimActivation x)
{
    sim_net_enter(unet->net, "mid_block");
    sim_net_declare(unet->net, "attentions");
    x = sim_call_resnet(unet->net, 0, x, unet->time, x.columns);
    x = transformer(unet, unet->shape->n_levels - 1, 0, x);
    return sim_net_leave(unet->net, sim_call_resnet(unet->net, 1, x, unet->time, x.columns));
}

static SimActivation up_block(const Unet *unet, guint level, SimActivation x)
{
    SimNetwork *net = unet->net;
    const SimComponent *shape = unet->shape;
    gboolean attends = shape->level_attends[level];
    sim_net_enter(net, "up_blocks.%u", shape->n_levels - 1 - level)->no_split_class =
        attends ? "CrossAttnUpBlock2D" : "UpBlock2D";
    sim_net_declare(net, attends ? "attentions" : "");
    for (gint64 i = 0; i <= shape->layers; i++) {
        SimActivation skip = g_array_index(unet->skips, SimActivation, unet->skips->len - 1);
        g_array_set_size(unet->skips, unet->skips->len - 1);
        x = sim_eager_gather(net, "join_skip", x.rows, x.columns + skip.columns, x, skip);
        x = sim_call_resnet(net, i, x, unet->time, shape->level_channels[level]);
        x = attends ? transformer(unet, level, i, x) : x;
    }
    return sim_net_leave(net,
                         level > 0 ? sim_call_upsampler(net, x, pixels_at(unet, level - 1)) : x);
}

/* SDXL adds the pooled prompt and the image's size to the time. */
static SimActivation embed_time(SimNetwork *net, const SimComponent *shape,
                                const SimDenoiserCall *call)
{
    gint64 width = shape->level_channels[0];
    SimActivation time =
        sim_eager_gather(net, "sinusoids", call->batch, width, call->timestep, SIM_NONE);
    time = sim_call_embedder(net, "time_embedding", time, 4 * width);
    if (shape->added_dim == 0)
        return time;
    sim_net_declare(net, "add_time_proj");
    SimActivation added = sim_eager_gather(net, "join_conditions", call->batch, shape->added_dim,
                                           call->pooled, SIM_NONE);
    return sim_eager_combine(net, "add_conditions", time,
                             sim_call_embedder(net, "add_embedding", added, 4 * width));
}

SimActivation sim_call_unet(SimNetwork *net, const SimComponent *shape, const SimDenoiserCall *call)
{
    g_autoptr(GArray) skips = g_array_new(FALSE, FALSE, sizeof(SimActivation));
    sim_net_declare(net, "conv_in time_proj");
    const Unet unet = {net, shape, call, embed_time(net, shape, call), skips};
    sim_net_declare(net, "down_blocks up_blocks mid_block conv_norm_out conv_act");

    SimActivation x = sim_eager_conv(net, "conv_in", call->latents, call->latents.rows,
                                     shape->level_channels[0], 3);
    g_array_append_val(skips, x);
    for (guint level = 0; level < shape->n_levels; level++)
        x = down_block(&unet, level, x);
    x = mid_block(&unet, x);
    for (guint level = shape->n_levels; level-- > 0;)
        x = up_block(&unet, level, x);
    x = sim_eager_activate(net, "silu", sim_eager_group_norm(net, "conv_norm_out", x));
    return sim_eager_conv(net, "conv_out", x, x.rows, shape->out_channels, 3);
}
