/* diffusers' AutoencoderKL. Making an image only decodes, but the encoder is loaded as well. */
#include "model/networks.h"

static SimActivation attend(SimNetwork *net, gint64 batch, SimActivation x)
{
    sim_net_enter(net, "attentions.0");
    SimActivation normed = sim_eager_group_norm(net, "group_norm", x);
    SimActivation qkv[3];
    for (guint i = 0; i < 3; i++)
        qkv[i] = sim_eager_linear(net, (const char *[]){"to_q", "to_k", "to_v"}[i], normed,
                                  x.columns, TRUE);
    SimActivation y = sim_eager_linear(
        net, "to_out.0", sim_eager_full_attention(net, batch, 1, qkv), x.columns, TRUE);
    return sim_net_leave(net, sim_eager_combine(net, "residual", y, x));
}

static SimActivation mid_block(SimNetwork *net, const char *path, gint64 batch, SimActivation x)
{
    sim_net_enter(net, "%s", path);
    sim_net_declare(net, "attentions");
    x = attend(net, batch, sim_call_resnet(net, 0, x, SIM_NONE, x.columns));
    return sim_net_leave(net, sim_call_resnet(net, 1, x, SIM_NONE, x.columns));
}

static void encode_one_pixel(SimNetwork *net, const SimComponent *vae)
{
    SimActivation x = sim_eager_gather(net, "pixel", 1, vae->in_channels, SIM_NONE, SIM_NONE);
    x = sim_eager_conv(net, "encoder.conv_in", x, 1, vae->level_channels[0], 3);
    for (guint level = 0; level < vae->n_levels; level++) {
        sim_net_enter(net, "encoder.down_blocks.%u", level);
        for (gint64 i = 0; i < vae->layers; i++)
            x = sim_call_resnet(net, i, x, SIM_NONE, vae->level_channels[level]);
        if (level + 1 < vae->n_levels)
            x = sim_eager_conv(net, "downsamplers.0.conv", x, 1, x.columns, 3);
        sim_net_leave(net, x);
    }
    x = sim_eager_group_norm(net, "encoder.conv_norm_out",
                             mid_block(net, "encoder.mid_block", 1, x));
    x = sim_eager_conv(net, "encoder.conv_out", x, 1, 2 * vae->latent_channels, 3);
    sim_net_declare(net, "decoder.conv_in decoder.up_blocks");
    if (vae->quant_conv)
        sim_eager_conv(net, "quant_conv", x, 1, x.columns, 1);
}

/* Records its steps in a network that is thrown away, and so leaves only its modules. */
static void register_encoder(SimNetwork *net, const SimComponent *vae)
{
    g_autoptr(SimNetwork) scratch = sim_network_new(net->weight_dtype, net->attention);
    SimModuleTree *own = scratch->tree;
    scratch->tree = net->tree;
    sim_net_enter(scratch, "%s", sim_net_module(net, "")->path);
    encode_one_pixel(scratch, vae);
    sim_net_leave(scratch, SIM_NONE);
    scratch->tree = own;
    net->is_too_large |= scratch->is_too_large;
}

SimActivation sim_call_decoder(SimNetwork *net, const SimComponent *vae, gint64 batch,
                               SimActivation latents)
{
    register_encoder(net, vae);
    SimActivation x = vae->post_quant_conv ? sim_eager_conv(net, "post_quant_conv", latents,
                                                            latents.rows, latents.columns, 1)
                                           : latents;
    x = sim_eager_conv(net, "decoder.conv_in", x, x.rows, vae->level_channels[vae->n_levels - 1],
                       3);
    x = mid_block(net, "decoder.mid_block", batch, x);
    for (guint level = vae->n_levels; level-- > 0;) {
        sim_net_enter(net, "decoder.up_blocks.%u", vae->n_levels - 1 - level);
        for (gint64 i = 0; i <= vae->layers; i++)
            x = sim_call_resnet(net, i, x, SIM_NONE, vae->level_channels[level]);
        x = sim_net_leave(net, level > 0 ? sim_call_upsampler(net, x, 4 * x.rows) : x);
    }
    x = sim_eager_activate(net, "silu", sim_eager_group_norm(net, "decoder.conv_norm_out", x));
    return sim_eager_conv(net, "decoder.conv_out", x, x.rows, vae->out_channels, 3);
}
