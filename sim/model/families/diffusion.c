/* A call encodes the prompt, denoises step by step, and decodes. */
#include "model/families/diffusion.h"

#include "model/blocks/blocks.h"
#include "model/families/denoisers.h"

enum { CLIP_TOKENS = 77, FRAMES_PER_LATENT = 4 };

static const SimBlockType *const block_of_class[SIM_N_COMPONENT_CLASSES] = {
    [SIM_CLASS_CLIP] = &sim_block_clip,
    [SIM_CLASS_CLIP_WITH_PROJECTION] = &sim_block_clip,
    [SIM_CLASS_T5_ENCODER] = &sim_block_t5_encoder,
    [SIM_CLASS_UNET] = &sim_block_unet,
    [SIM_CLASS_FLUX] = &sim_block_diffusion_transformer,
    [SIM_CLASS_FLUX2] = &sim_block_diffusion_transformer,
    [SIM_CLASS_SD3] = &sim_block_diffusion_transformer,
    [SIM_CLASS_WAN] = &sim_block_diffusion_transformer,
    [SIM_CLASS_AUTOENCODER] = &sim_block_vae_decoder,
};

/* The pipeline's own code, which updates its first input with its second. */
static void join_prompt(SimRecorder *rec, SimBlockCall *call)
{
    sim_apply_into(rec, SIM_NODE_MAP, "join_prompt", call->inputs[0], call->inputs[1], NULL);
}

static void step_scheduler(SimRecorder *rec, SimBlockCall *call)
{
    sim_apply_into(rec, SIM_NODE_ADD, "scheduler_step", call->inputs[0], call->inputs[0],
                   call->inputs[1]);
}

static const SimBlockType prompt_joiner = {"join_prompt", .forward = join_prompt};
static const SimBlockType scheduler = {"scheduler", .forward = step_scheduler};

/* Makes the tensor called @output, from @input unless that is NULL. */
static void add_fill(SimModelSpec *spec, const char *name, SimShape shape, const char *input,
                     const char *output)
{
    SimFillBlock fill = {name, shape};
    sim_spec_add_block(spec, (SimBlock){&sim_block_fill, &fill, {input}, .outputs = {output}});
}

/* A lone denoiser is the root, with no pipeline around it. */
static void begin_call(SimModelSpec *spec, const SimDiffusion *diffusion,
                       const SimComponent *component, gint64 n_repeats)
{
    sim_spec_add_call(spec, diffusion->n_components > 1 ? component->name : "", (SimTokens){0},
                      n_repeats);
    sim_spec_add_unit(spec, NULL);
}

/* Gives "result", and goes back to the pipeline's own code. */
static void add_component(SimModelSpec *spec, const SimComponent *component, SimBlock block)
{
    block.type = block_of_class[component->class];
    block.shape = component;
    block.outputs[0] = "result";
    sim_spec_add_unit(spec, "");
    sim_spec_add_block(spec, block);
    sim_spec_add_unit(spec, NULL);
}

/* A UNet attends to CLIP's tokens, SD3 to those and T5's, and the others to one long encoder's. */
gint64 sim_diffusion_context_tokens(const SimDiffusion *diffusion)
{
    const SimComponent *first = &diffusion->components[SIM_TEXT_ENCODER];
    gint64 clip_tokens = first->name != NULL && first->class != SIM_CLASS_T5_ENCODER
                             ? first->positions
                             : CLIP_TOKENS;
    SimComponentClass class = sim_diffusion_denoiser(diffusion)->class;
    return (class == SIM_CLASS_UNET || class == SIM_CLASS_SD3 ? clip_tokens : 0) +
           (class != SIM_CLASS_UNET ? diffusion->max_sequence_length : 0);
}

/* For guidance, Wan calls its denoiser twice, and the others double its batch. */
static gboolean doubles_batch(const SimDiffusion *diffusion)
{
    return sim_diffusion_is_guided(diffusion) &&
           sim_diffusion_denoiser(diffusion)->class != SIM_CLASS_WAN;
}

static gint64 denoiser_batch(const SimDiffusion *diffusion)
{
    return diffusion->num_images_per_prompt * (doubles_batch(diffusion) ? 2 : 1);
}

/* A video's frames lie one below another. Its first has a latent to itself. */
static SimShape latent_shape(const SimDiffusion *diffusion, gint64 batch, gint64 channels)
{
    const SimComponent *denoiser = sim_diffusion_denoiser(diffusion);
    gint64 scale =
        sim_diffusion_vae_scale(diffusion) * (sim_is_flux(denoiser) ? denoiser->patch_size : 1);
    gint64 n_frames = sim_round_up((diffusion->num_frames - 1) / FRAMES_PER_LATENT + 1,
                                   MAX(denoiser->patch_frames, 1));
    return SIM_SHAPE(sim_whole("batch", batch),
                     sim_whole("height", n_frames * (diffusion->height / scale)),
                     sim_whole("width", diffusion->width / scale), sim_whole("channels", channels));
}

gint64 sim_diffusion_latent_tokens(const SimDiffusion *diffusion)
{
    SimShape latents = latent_shape(diffusion, 1, 1);
    return latents.dims[1].extent * latents.dims[2].extent /
           sim_diffusion_denoiser(diffusion)->patch_volume;
}

static void prepare(SimModelSpec *spec, const SimDiffusion *diffusion)
{
    const SimComponent *denoiser = sim_diffusion_denoiser(diffusion);
    gint64 batch = denoiser_batch(diffusion);
    sim_spec_add_call(spec, NULL, (SimTokens){0}, 1);
    sim_spec_add_unit(spec, NULL);
    add_fill(spec, "prompt_embeds",
             sim_matrix(batch * sim_diffusion_context_tokens(diffusion), denoiser->context_dim),
             NULL, "context");
    add_fill(spec, "pooled_prompt_embeds",
             sim_matrix(batch, MAX(MAX(denoiser->pooled_dim, denoiser->added_dim), 1)), NULL,
             "pooled");
    add_fill(spec, "timestep", sim_matrix(batch, 1), NULL, "timestep");
    add_fill(spec, "latents",
             latent_shape(diffusion, diffusion->num_images_per_prompt, denoiser->in_channels), NULL,
             "latents");
}

/* Guidance needs the empty prompt as well. SDXL takes zeros for that, and the others encode it. */
static void encode_prompt(SimModelSpec *spec, const SimDiffusion *diffusion,
                          const SimComponent *encoder)
{
    gboolean encodes_twice =
        sim_diffusion_is_guided(diffusion) && sim_diffusion_denoiser(diffusion)->added_dim == 0;
    gint64 n_tokens = encoder->class == SIM_CLASS_T5_ENCODER ? diffusion->max_sequence_length
                                                             : encoder->positions;
    begin_call(spec, diffusion, encoder, encodes_twice ? 2 : 1);
    add_fill(spec, "input_ids", sim_matrix(1, n_tokens), NULL, "ids");
    add_component(spec, encoder, (SimBlock){.inputs = {"ids"}});
    sim_spec_add_block(spec, (SimBlock){&prompt_joiner, .inputs = {"context", "result"}});
}

static void denoise(SimModelSpec *spec, const SimDiffusion *diffusion)
{
    const SimComponent *denoiser = sim_diffusion_denoiser(diffusion);
    gboolean is_guided = sim_diffusion_is_guided(diffusion);
    gboolean is_doubled = doubles_batch(diffusion);
    begin_call(spec, diffusion, denoiser,
               diffusion->num_inference_steps * (is_guided && !is_doubled ? 2 : 1));
    if (is_doubled)
        add_fill(spec, "double_latents",
                 latent_shape(diffusion, denoiser_batch(diffusion), denoiser->in_channels),
                 "latents", "both_latents");
    add_component(spec, denoiser,
                  (SimBlock){.inputs = {is_doubled ? "both_latents" : "latents", "timestep",
                                        "context", "pooled"}});
    if (is_guided)
        add_fill(spec, "guide",
                 latent_shape(diffusion, diffusion->num_images_per_prompt, denoiser->out_channels),
                 "result", "result");
    sim_spec_add_block(spec, (SimBlock){&scheduler, .inputs = {"latents", "result"}});
}

/* Only SDXL's pipeline heeds force_upcast. */
static void decode(SimModelSpec *spec, const SimDiffusion *diffusion)
{
    SimComponent vae = diffusion->components[SIM_VAE];
    vae.force_upcast &= sim_diffusion_denoiser(diffusion)->added_dim > 0;
    gint64 scale = sim_diffusion_vae_scale(diffusion);
    begin_call(spec, diffusion, &vae, 1);
    add_fill(spec, "scale_latents",
             SIM_SHAPE(sim_whole("batch", diffusion->num_images_per_prompt),
                       sim_whole("pixels", diffusion->height / scale * (diffusion->width / scale)),
                       sim_whole("channels", vae.latent_channels)),
             "latents", "latents");
    add_component(spec, &vae, (SimBlock){.inputs = {"latents"}});
    add_fill(spec, "denormalize", (SimShape){0}, "result", "images");
}

SimModelSpec *sim_diffusion_spec(const SimDiffusion *diffusion)
{
    SimModelSpec *spec = sim_spec_new();
    spec->declared = diffusion->components[SIM_VAE].name; /* which pipelines register first */
    prepare(spec, diffusion);
    for (guint role = SIM_TEXT_ENCODER; role <= SIM_TEXT_ENCODER_3; role++) {
        if (diffusion->components[role].name != NULL)
            encode_prompt(spec, diffusion, &diffusion->components[role]);
    }
    denoise(spec, diffusion);
    if (diffusion->components[SIM_VAE].name != NULL)
        decode(spec, diffusion);
    return spec;
}
