/* One call of a text-to-image pipeline: encode the prompt, denoise step by step, and decode. */
#include "model/networks.h"

enum { CLIP_TOKENS = 77 };

static const char *path_of(const SimInference *inference, const SimComponent *component)
{
    return inference->n_components > 1 ? component->name : "";
}

static void begin_component(SimNetwork *net, const SimInference *inference,
                            const SimComponent *component, gint64 n_calls)
{
    sim_net_begin_pass(net, sim_net_add_component(net, path_of(inference, component)), n_calls);
}

static SimActivation fill(SimNetwork *net, const char *name, gint64 rows, gint64 columns)
{
    return sim_eager_gather(net, name, rows, columns, SIM_NONE, SIM_NONE);
}

/* A UNet attends to CLIP's tokens, Flux to T5's, and SD3 to both. */
static gint64 count_context_tokens(const SimInference *inference)
{
    const SimComponent *first = &inference->components[SIM_TEXT_ENCODER];
    gint64 clip_tokens = first->name != NULL && first->class != SIM_CLASS_T5_ENCODER
                             ? first->positions
                             : CLIP_TOKENS;
    SimComponentClass class = sim_inference_denoiser(inference)->class;
    return (class != SIM_CLASS_FLUX ? clip_tokens : 0) +
           (class != SIM_CLASS_UNET ? inference->max_sequence_length : 0);
}

static SimDenoiserCall prepare_call(SimNetwork *net, const SimInference *inference)
{
    const SimComponent *denoiser = sim_inference_denoiser(inference);
    gint64 scale = sim_inference_vae_scale(inference) *
                   (denoiser->class == SIM_CLASS_FLUX ? denoiser->patch_size : 1);
    SimDenoiserCall call = {inference->num_images_per_prompt *
                                (sim_inference_is_guided(inference) ? 2 : 1),
                            inference->height / scale, .width = inference->width / scale};
    call.context = fill(net, "prompt_embeds", call.batch * count_context_tokens(inference),
                        denoiser->context_dim);
    call.pooled = fill(net, "pooled_prompt_embeds", call.batch,
                       MAX(MAX(denoiser->pooled_dim, denoiser->added_dim), 1));
    call.timestep = fill(net, "timestep", call.batch, 1);
    call.latents = fill(net, "latents", inference->num_images_per_prompt * call.height * call.width,
                        denoiser->in_channels);
    return call;
}

/* Guidance needs the empty prompt as well. SDXL takes zeros for that, and the others encode it. */
static void encode_prompt(SimNetwork *net, const SimInference *inference,
                          const SimComponent *encoder, SimActivation context)
{
    gboolean is_t5 = encoder->class == SIM_CLASS_T5_ENCODER;
    gboolean encodes_twice =
        sim_inference_is_guided(inference) && sim_inference_denoiser(inference)->added_dim == 0;
    begin_component(net, inference, encoder, encodes_twice ? 2 : 1);
    SimActivation ids =
        fill(net, "input_ids", is_t5 ? inference->max_sequence_length : encoder->positions, 1);
    sim_net_enter(net, "%s", encoder->name);
    SimActivation encoded = sim_net_leave(net, is_t5 ? sim_call_t5(net, encoder, 1, ids)
                                                     : sim_call_clip(net, encoder, ids));
    sim_eager_into(net, "join_prompt", SIM_FUNCTION_COPY, context, encoded, SIM_NONE);
}

static void denoise(SimNetwork *net, const SimInference *inference, SimDenoiserCall call)
{
    const SimComponent *denoiser = sim_inference_denoiser(inference);
    SimActivation latents = call.latents;
    begin_component(net, inference, denoiser, inference->num_inference_steps);
    if (sim_inference_is_guided(inference))
        call.latents = sim_eager_gather(net, "double_latents", 2 * latents.rows, latents.columns,
                                        latents, latents);

    sim_net_enter(net, "%s", path_of(inference, denoiser));
    SimActivation noise =
        (denoiser->class == SIM_CLASS_UNET   ? sim_call_unet
         : denoiser->class == SIM_CLASS_FLUX ? sim_call_flux
                                             : sim_call_sd3)(net, denoiser, &call);
    sim_net_leave(net, noise);
    if (sim_inference_is_guided(inference))
        noise = sim_eager_gather(net, "guide", latents.rows, noise.columns, noise, SIM_NONE);
    sim_eager_into(net, "scheduler_step", SIM_FUNCTION_ADD, latents, latents, noise);
}

/* SDXL's autoencoder overflows in fp16, so its pipeline casts it to fp32 for the call. */
static void decode(SimNetwork *net, const SimInference *inference, SimActivation latents)
{
    const SimComponent *vae = &inference->components[SIM_VAE];
    gint64 scale = sim_inference_vae_scale(inference);
    gint64 n_images = inference->num_images_per_prompt;
    gboolean upcasts = net->dtype == SIM_FP16 && vae->force_upcast && !net->has_one_dtype &&
                       sim_inference_denoiser(inference)->added_dim > 0;
    begin_component(net, inference, vae, 1);
    latents = sim_eager_gather(net, "scale_latents",
                               n_images * (inference->height / scale) * (inference->width / scale),
                               vae->latent_channels, latents, SIM_NONE);

    const SimModule *module = sim_net_enter(net, "%s", vae->name);
    SimActivation wider_weights =
        upcasts ? sim_net_hold(net, fill(net, "upcast_vae", 1, 1)) : SIM_NONE;
    net->dtype = upcasts ? SIM_FP32 : net->dtype;
    SimActivation images =
        sim_call_decoder(net, vae, n_images, sim_eager_cast(net, latents, net->dtype));
    sim_eager_combine(net, "denormalize", sim_net_leave(net, images), SIM_NONE);
    if (upcasts) {
        sim_net_value(net, wider_weights.value)->size_bytes = module->size_bytes;
        sim_net_value(net, wider_weights.value)->is_weights = TRUE;
    }
}

SimNetwork *sim_diffusion_network(const SimWorkload *workload)
{
    const SimInference *inference = workload->details;
    SimNetwork *net =
        sim_network_new(workload->runtime.precision, workload->runtime.kernels.attention);
    net->has_one_dtype = workload->runtime.has_one_dtype;
    if (inference->components[SIM_VAE].name != NULL)
        sim_net_declare(net,
                        inference->components[SIM_VAE].name); /* which pipelines register first */

    SimDenoiserCall call = prepare_call(net, inference);
    for (guint role = SIM_TEXT_ENCODER; role <= SIM_TEXT_ENCODER_3; role++) {
        if (inference->components[role].name != NULL)
            encode_prompt(net, inference, &inference->components[role], call.context);
    }
    denoise(net, inference, call);
    if (inference->components[SIM_VAE].name != NULL)
        decode(net, inference, call.latents);
    return net;
}
