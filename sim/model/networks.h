/* The models of transformers and diffusers, under their own module names. Each function below the
 * first two records one call of a model, which the caller has entered. */
#pragma once

#include "core/job/inference.h"
#include "core/job/workload.h"
#include "model/eager.h"

SimNetwork *sim_language_network(const SimWorkload *workload);
SimNetwork *sim_diffusion_network(const SimWorkload *workload);

/* What a denoiser is called with. */
typedef struct {
    gint64 batch, height, width; /* of the latents */
    SimActivation latents, timestep, context, pooled;
} SimDenoiserCall;

SimActivation sim_call_clip(SimNetwork *net, const SimComponent *clip, SimActivation ids);
SimActivation sim_call_t5(SimNetwork *net, const SimComponent *t5, gint64 batch, SimActivation ids);
SimActivation sim_call_unet(SimNetwork *net, const SimComponent *shape,
                            const SimDenoiserCall *call);
SimActivation sim_call_flux(SimNetwork *net, const SimComponent *flux, const SimDenoiserCall *call);
SimActivation sim_call_sd3(SimNetwork *net, const SimComponent *sd3, const SimDenoiserCall *call);
SimActivation sim_call_decoder(SimNetwork *net, const SimComponent *vae, gint64 batch,
                               SimActivation latents);

/* Parts that they share. @time may be SIM_NONE. */
SimActivation sim_call_resnet(SimNetwork *net, gint64 index, SimActivation x, SimActivation time,
                              gint64 channels);
SimActivation sim_call_upsampler(SimNetwork *net, SimActivation x, gint64 rows);
SimActivation sim_call_embedder(SimNetwork *net, const char *path, SimActivation x, gint64 columns);
SimActivation sim_call_feed_forward(SimNetwork *net, const char *path, SimActivation x,
                                    gboolean is_gated);
