/* The details of a forward-only workload: a diffusion pipeline or a language model, and how its
 * user asks diffusers or accelerate to place it. input/ has the meaning of every field. */
#pragma once

#include <glib.h>

enum { SIM_MAX_MAPPED_GPUS = 64 };

/* Where weights lie: a GPU's index, or one of these. */
enum { SIM_ON_CPU = SIM_MAX_MAPPED_GPUS, SIM_ON_DISK, SIM_N_LOCATIONS };

enum { SIM_NO_LOCATION = -1, SIM_NO_BUDGET = -1 };

typedef enum {
    SIM_MAP_AUTO,
    SIM_MAP_BALANCED,
    SIM_MAP_BALANCED_LOW_0,
    SIM_MAP_SEQUENTIAL,
    SIM_MAP_EXPLICIT,
} SimMapStrategy;

extern const char *const sim_map_strategy_names[];

/* Whose get_balanced_memory() shrinks the budgets. */
typedef enum { SIM_BALANCER_ACCELERATE, SIM_BALANCER_TRANSFORMERS_5 } SimBalancer;

typedef struct {
    const char *path; /* of a module; interned */
    gint location;
} SimMapEntry;

typedef struct {
    gint64 bytes[SIM_N_LOCATIONS]; /* SIM_NO_BUDGET for one that is not listed */
} SimBudgets;

typedef enum {
    SIM_CLASS_CLIP,
    SIM_CLASS_CLIP_WITH_PROJECTION,
    SIM_CLASS_T5_ENCODER,
    SIM_CLASS_UNET,
    SIM_CLASS_FLUX,
    SIM_CLASS_SD3,
    SIM_CLASS_AUTOENCODER,
} SimComponentClass;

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

enum { SIM_MAX_LEVELS = 8 };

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
} SimComponent;

typedef struct {
    SimMapStrategy strategy;
    GArray *entries; /* SimMapEntry, of an explicit map */
    SimBudgets max_memory;
    gboolean has_max_memory;
    SimBalancer balancer;
    gboolean model_cpu_offload, sequential_cpu_offload, disk_offload;
    gint64 max_shard_bytes; /* 0 for each library's default */

    gint64 prompt_tokens, max_new_tokens;

    SimComponent components[SIM_N_COMPONENTS];
    guint n_components;
    gint64 num_inference_steps, height, width, num_images_per_prompt, max_sequence_length;
    double guidance_scale;
} SimInference;

static inline gboolean sim_location_is_gpu(gint location)
{
    return location >= 0 && location < SIM_MAX_MAPPED_GPUS;
}

static inline const SimComponent *sim_inference_denoiser(const SimInference *inference)
{
    return &inference
                ->components[inference->components[SIM_UNET].name ? SIM_UNET : SIM_TRANSFORMER];
}

/* Pixels along one side of a latent's element. */
static inline gint64 sim_inference_vae_scale(const SimInference *inference)
{
    const SimComponent *vae = &inference->components[SIM_VAE];
    return vae->name != NULL ? (gint64)1 << (vae->n_levels - 1) : 8;
}

/* Whether the denoiser also runs on an empty prompt. Flux has its guidance distilled. */
static inline gboolean sim_inference_is_guided(const SimInference *inference)
{
    return inference->guidance_scale > 1 &&
           sim_inference_denoiser(inference)->class != SIM_CLASS_FLUX;
}
