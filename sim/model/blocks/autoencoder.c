/* diffusers' AutoencoderKL. Making an image only decodes, but the encoder is loaded as well. */
#include "model/blocks/components.h"
#include "model/linear.h"

static SimTensor *attend(SimRecorder *rec, gint64 batch, SimTensor *x)
{
    sim_enter(rec, "attentions.0");
    SimTensor *normed = sim_group_norm(rec, "group_norm", x);
    SimTensor *y = sim_call_attention(rec, normed, normed, batch, 1, TRUE);
    return sim_leave(rec, sim_add(rec, "residual", y, x));
}

static SimTensor *mid_block(SimRecorder *rec, const char *path, gint64 batch, SimTensor *x)
{
    sim_enter(rec, "%s", path);
    sim_declare(rec, "attentions");
    x = attend(rec, batch, sim_call_resnet(rec, 0, x, NULL, sim_columns(x)));
    return sim_leave(rec, sim_call_resnet(rec, 1, x, NULL, sim_columns(x)));
}

static void encode_one_pixel(SimRecorder *rec, const SimComponent *vae)
{
    SimTensor *x = sim_gather(rec, "pixel", 1, vae->in_channels, NULL, NULL);
    x = sim_conv(rec, "encoder.conv_in", x, 1, vae->level_channels[0], 3);
    for (guint level = 0; level < vae->n_levels; level++) {
        sim_enter(rec, "encoder.down_blocks.%u", level);
        for (gint64 i = 0; i < vae->layers; i++)
            x = sim_call_resnet(rec, i, x, NULL, vae->level_channels[level]);
        if (level + 1 < vae->n_levels)
            x = sim_conv(rec, "downsamplers.0.conv", x, 1, sim_columns(x), 3);
        sim_leave(rec, x);
    }
    x = sim_group_norm(rec, "encoder.conv_norm_out", mid_block(rec, "encoder.mid_block", 1, x));
    x = sim_conv(rec, "encoder.conv_out", x, 1, 2 * vae->latent_channels, 3);
    sim_declare(rec, "decoder.conv_in decoder.up_blocks");
    if (vae->quant_conv)
        sim_conv(rec, "quant_conv", x, 1, sim_columns(x), 1);
}

/* Its nodes are thrown away, which leaves only its modules. */
static void register_encoder(SimRecorder *rec, const SimComponent *vae)
{
    guint n_nodes = rec->graph->forward->len;
    encode_one_pixel(rec, vae);
    g_ptr_array_set_size(rec->graph->forward, (gint)n_nodes);
}

static SimTensor *decode(SimRecorder *rec, const SimComponent *vae, gint64 batch,
                         SimTensor *latents)
{
    register_encoder(rec, vae);
    SimTensor *x = vae->post_quant_conv ? sim_conv(rec, "post_quant_conv", latents,
                                                   sim_rows(latents), sim_columns(latents), 1)
                                        : latents;
    x = sim_conv(rec, "decoder.conv_in", x, sim_rows(x), vae->level_channels[vae->n_levels - 1], 3);
    x = mid_block(rec, "decoder.mid_block", batch, x);
    for (guint level = vae->n_levels; level-- > 0;) {
        sim_enter(rec, "decoder.up_blocks.%u", vae->n_levels - 1 - level);
        for (gint64 i = 0; i <= vae->layers; i++)
            x = sim_call_resnet(rec, i, x, NULL, vae->level_channels[level]);
        x = sim_leave(rec, level > 0 ? sim_call_upsampler(rec, x, 4 * sim_rows(x)) : x);
    }
    x = sim_activate(rec, "silu", sim_group_norm(rec, "decoder.conv_norm_out", x));
    return sim_conv(rec, "decoder.conv_out", x, sim_rows(x), vae->out_channels, 3);
}

/* One that would overflow in fp16 is cast to fp32 for the call, which takes as much memory again.
 */
static void forward(SimRecorder *rec, SimBlockCall *call)
{
    const SimComponent *vae = call->shape;
    SimTensor *widening = NULL;
    if (vae->force_upcast && rec->dtype == SIM_FP16 && !rec->runtime->has_one_dtype) {
        widening = sim_hold(rec, sim_gather(rec, "upcast_vae", 1, 1, NULL, NULL));
        rec->dtype = SIM_FP32;
    }
    call->outputs[0] = decode(rec, vae, call->inputs[0]->shape.dims[0].extent,
                              sim_cast(rec, call->inputs[0], rec->dtype));
    rec->dtype = rec->weight_dtype;
    if (widening != NULL) {
        widening->shape = sim_matrix(1, sim_module(rec, "")->n_parameters);
        widening->is_weight_copy = TRUE;
    }
}

const SimBlockType sim_block_vae_decoder = {"vae_decoder", forward,
                                            .shape_bytes = sizeof(SimComponent)};
