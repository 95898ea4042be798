/* The recipes for a diffusion transformer. Eager code runs it as one block, and in training each of
 * its layers is a unit. */
#pragma once

#include "model/blocks/components.h"

/* Takes a SimComponent as its shape, and the inputs of SimDenoiserInput. */
extern const SimBlockType sim_block_diffusion_transformer;

/* Each sample is @seq tokens of noised latents, and a prompt that is already encoded. The model
 * borrows @component. */
SimModelSpec *sim_denoiser_for_training(const SimComponent *component, gint64 seq,
                                        gint64 text_tokens);
