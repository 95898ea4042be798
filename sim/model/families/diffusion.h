/* The recipe for one call of a text-to-image pipeline: from its components and the call's arguments
 * to a list of blocks. input/kinds has the meaning of each field. */
#pragma once

#include "model/blocks/components.h"

/* In the order in which they run. */
typedef enum {
    SIM_TEXT_ENCODER,
    SIM_TEXT_ENCODER_2,
    SIM_TEXT_ENCODER_3,
    SIM_UNET,
    SIM_TRANSFORMER,
    SIM_VAE,
    SIM_N_COMPONENTS,
} SimComponentRole;

typedef struct {
    SimComponent components[SIM_N_COMPONENTS];
    guint n_components;
    gint64 num_inference_steps, height, width, num_images_per_prompt, max_sequence_length;
    gint64 num_frames;
    double guidance_scale;
} SimDiffusion;

SimModelSpec *sim_diffusion_spec(const SimDiffusion *diffusion);

/* Of one sample, as a diffusion transformer has them. */
gint64 sim_diffusion_latent_tokens(const SimDiffusion *diffusion);
gint64 sim_diffusion_context_tokens(const SimDiffusion *diffusion);

static inline const SimComponent *sim_diffusion_denoiser(const SimDiffusion *diffusion)
{
    return &diffusion
                ->components[diffusion->components[SIM_UNET].name ? SIM_UNET : SIM_TRANSFORMER];
}

/* Pixels along one side of a latent's element. */
static inline gint64 sim_diffusion_vae_scale(const SimDiffusion *diffusion)
{
    const SimComponent *vae = &diffusion->components[SIM_VAE];
    return vae->name != NULL ? (gint64)1 << (vae->n_levels - 1) : 8;
}

/* Flux's pipelines pack patches into channels, and its guidance is distilled. */
static inline gboolean sim_is_flux(const SimComponent *denoiser)
{
    return denoiser->class == SIM_CLASS_FLUX || denoiser->class == SIM_CLASS_FLUX2;
}

/* Whether the denoiser also runs on an empty prompt. */
static inline gboolean sim_diffusion_is_guided(const SimDiffusion *diffusion)
{
    return diffusion->guidance_scale > 1 && !sim_is_flux(sim_diffusion_denoiser(diffusion));
}
