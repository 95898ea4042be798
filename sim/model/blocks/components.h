/* The models that diffusion pipelines are made of, as blocks with the module names of transformers
 * and diffusers. Each takes a SimComponent as its shape. */
#pragma once

#include "model/spec.h"

typedef enum {
    SIM_CLASS_CLIP,
    SIM_CLASS_CLIP_WITH_PROJECTION,
    SIM_CLASS_T5_ENCODER,
    SIM_CLASS_UNET,
    SIM_CLASS_FLUX,
    SIM_CLASS_FLUX2,
    SIM_CLASS_SD3,
    SIM_CLASS_WAN,
    SIM_CLASS_AUTOENCODER,
    SIM_N_COMPONENT_CLASSES,
} SimComponentClass;

enum { SIM_MAX_LEVELS = 8, SIM_MAX_COMPONENT_LAYERS = 200 };

/* Each class uses some of the fields. */
typedef struct {
    const char *name; /* NULL if the pipeline lacks it */
    SimComponentClass class;
    gint64 layers, single_layers, hidden, heads, head_dim, ffn, vocab, positions;
    gint64 in_channels, out_channels, latent_channels, patch_size;
    gint64 context_dim, pooled_dim, added_dim;
    gboolean gated, guidance_embeds, qk_norm, force_upcast, quant_conv, post_quant_conv;
    guint n_levels; /* of resolution, in a convolutional model */
    gint64 level_channels[SIM_MAX_LEVELS], level_heads[SIM_MAX_LEVELS];
    gint64 level_depths[SIM_MAX_LEVELS]; /* transformer blocks after a residual one */
    gboolean level_attends[SIM_MAX_LEVELS];

    /* Of a diffusion transformer: */
    gint64 patch_frames, patch_volume; /* the latter in the latents that its model is given */
    gint64 n_sinusoids, image_dim;
    double mlp_ratio;
    gboolean lacks_biases, cross_attn_norm;
    guint8 is_dual[SIM_MAX_COMPONENT_LAYERS]; /* by layer: the image also attends to itself alone */
} SimComponent;

/* From token ids, (batch, seq), to a row for each token. */
extern const SimBlockType sim_block_clip, sim_block_t5_encoder;

/* The inputs of a denoiser, which gives the noise. Latents are (batch, height, width, channels). */
typedef enum { SIM_LATENTS, SIM_TIMESTEP, SIM_CONTEXT, SIM_POOLED_PROMPT } SimDenoiserInput;

extern const SimBlockType sim_block_unet;

/* From latents, (batch, pixels, channels), to images. */
extern const SimBlockType sim_block_vae_decoder;

/* Modules of diffusers that several of them have. @time may be NULL. */
SimTensor *sim_call_resnet(SimRecorder *rec, gint64 index, SimTensor *x, SimTensor *time,
                           gint64 channels);
SimTensor *sim_call_attention(SimRecorder *rec, SimTensor *x, SimTensor *source, gint64 batch,
                              gint64 heads, gboolean has_bias);
SimTensor *sim_call_upsampler(SimRecorder *rec, SimTensor *x, gint64 rows);
