/* The components of a diffusion pipeline, under the keys of their config.json files. */
#pragma once

#include "input/workload.h"

/* Fills the components of the workload's SimInference. */
gboolean sim_components_read(SimWorkload *workload, GError **error);

/* Once those are read: gives the image, the video and the prompt the sizes that their pipeline has
 * by default, and checks them. */
gboolean sim_choose_sample_size(SimWorkload *workload, GError **error);

/* A model that holds the denoiser of @config alone. The caller frees it. */
cJSON *sim_denoiser_to_model(const cJSON *config, const char *origin, GError **error);
