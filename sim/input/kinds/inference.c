/* The two kinds of forward-only workload. */
#include <inttypes.h>

#include "core/error.h"
#include "core/integers.h"
#include "input/consistency.h"
#include "input/huggingface/components.h"
#include "input/kinds/device_map.h"
#include "input/kinds/kind.h"
#include "input/towers.h"

static const char *const balancer_names[] = {"accelerate", "transformers5", NULL};

#define KEY(field, kind) #field, SIM_KEY_##kind, offsetof(SimWorkload, diffusion.field)
#define NAMED(name, field, kind)                                                                   \
    name, SIM_KEY_##kind, offsetof(SimWorkload, parallel.device_map.field)

/* clang-format off */
#define PLACEMENT_KEYS \
    {"device_map", SIM_KEY_FREE_FORM, \
     .help = "auto, balanced, balanced_low_0, sequential, a GPU, or modules and their devices"}, \
    {"max_memory", SIM_KEY_FREE_FORM, \
     .help = "a budget for weights on each GPU, by index, and on the cpu; all there is if absent"}, \
    {NAMED("enable_model_cpu_offload", model_cpu_offload, FLAG), \
     .help = "move each component to the GPU for as long as it runs", .fallback = "false"}, \
    {NAMED("enable_sequential_cpu_offload", sequential_cpu_offload, FLAG), \
     .help = "upload each module's weights for every call", .fallback = "false"}, \
    {NAMED("disk_offload", disk_offload, FLAG), .help = "the same, from the NVMe drives", \
     .fallback = "false"}, \
    {"max_shard_size", SIM_KEY_FREE_FORM, \
     .help = "of a checkpoint file; if absent, 10GB in diffusers and 50GB in transformers"}
#define COMPONENT_KEY(name, what) \
    {"model." name, SIM_KEY_FREE_FORM, .help = what ", under the keys of its config.json"}
/* clang-format on */

static const SimKey diffusion_keys[] = {
    COMPONENT_KEY("text_encoder", "a CLIP or T5 encoder"),
    COMPONENT_KEY("text_encoder_2", "a second one"),
    COMPONENT_KEY("text_encoder_3", "a third one"),
    COMPONENT_KEY("unet", "a UNet2DConditionModel"),
    COMPONENT_KEY("transformer", "in its place, a Flux, SD3 or Wan transformer"),
    COMPONENT_KEY("vae", "an AutoencoderKL"),
    {KEY(num_inference_steps, COUNT),
     .help = "calls of the denoiser; if absent, 28 for Flux.1 and SD3, and else 50", .min = 1,
     .max = 1000},
    {KEY(height, COUNT), .help = "of an image, in pixels; if absent, 1024, or 480 for Wan",
     .min = 1, .max = 65536},
    {KEY(width, COUNT), .help = "of an image, in pixels; if absent, 1024, or 832 for Wan", .min = 1,
     .max = 65536},
    {KEY(num_frames, COUNT), .help = "of a video; 81 if absent", .min = 1, .max = 1e4},
    {KEY(num_images_per_prompt, COUNT), .help = "images in the batch", .min = 1, .max = 1e4,
     .fallback = "1"},
    {KEY(guidance_scale, NUMBER), .help = "above 1, the denoiser's batch doubles, except in Flux",
     .min = 0, .max = 1e3, .fallback = "5"},
    {KEY(max_sequence_length, COUNT),
     .help = "tokens that T5 encodes; if absent, 256 for SD3, and else 512", .min = 1, .max = 1e5},
    PLACEMENT_KEYS,
    {0},
};

static const SimKey mapped_model_keys[] = {
    {"max_new_tokens", SIM_KEY_COUNT, offsetof(SimWorkload, max_new_tokens),
     .help = "tokens to generate after a prompt of seq; 0 for one plain forward pass", .min = 0,
     .max = 1e6, .fallback = "0"},
    {NAMED("get_balanced_memory", balancer, CHOICE),
     .help = "whose version of that function; transformers 5 has its own",
     .choices = balancer_names, .fallback = "accelerate"},
    PLACEMENT_KEYS,
    {0},
};

#define SHARED_KEYS                                                                                \
    "devices", "parallel.dp", "precision", "kernels.attention", "kernels.times",                   \
        "habits.launch_time", "habits.allocator_slack", "habits.hook_time",                        \
        "habits.staging_bandwidth", "habits.page_fault_bandwidth"

static gboolean check_precision(const SimWorkload *workload, GError **error)
{
    return !sim_dtype_is_quantized(workload->runtime.precision) ||
           sim_settings_refuse(workload->settings, "precision", error,
                               "quantized weights are not modelled; use bf16, fp16, tf32 or fp32");
}

/* The defaults of the pipelines' calls. */
static void default_call(SimWorkload *workload)
{
    SimDiffusion *diffusion = &workload->diffusion;
    SimComponentClass class = sim_diffusion_denoiser(diffusion)->class;
    if (diffusion->num_inference_steps == 0)
        diffusion->num_inference_steps =
            class == SIM_CLASS_FLUX || class == SIM_CLASS_SD3 ? 28 : 50;
    if (sim_is_flux(sim_diffusion_denoiser(diffusion)) &&
        sim_settings_is_given(workload->settings, "guidance_scale"))
        sim_note(workload->notes,
                 "guidance_scale does not change the work of Flux, which takes it as an input");
    workload->parallel.global_batch = workload->parallel.micro_batch =
        diffusion->num_images_per_prompt;
}

static gboolean finish_diffusion(SimWorkload *workload, GError **error)
{
    const SimDiffusion *diffusion = &workload->diffusion;
    if (!check_precision(workload, error) || !sim_components_read(workload, error) ||
        !sim_choose_sample_size(workload, error) || !sim_device_map_read(workload, error))
        return FALSE;
    if (diffusion->n_components > 1 && workload->parallel.device_map.strategy != SIM_MAP_BALANCED &&
        workload->parallel.device_map.strategy != SIM_MAP_EXPLICIT)
        return sim_settings_refuse(workload->settings, "device_map", error,
                                   "diffusers has only \"balanced\" for a pipeline; use that, name "
                                   "each component's device, or take the denoiser alone");
    default_call(workload);
    gboolean is_video = diffusion->num_frames > 1;
    g_autofree char *frames = g_strdup_printf(" x %" PRId64 " frames", diffusion->num_frames);
    workload->items = is_video ? "videos" : workload->items;
    workload->call =
        g_strdup_printf("%" PRId64 " %s%s of %" PRId64 " x %" PRId64 "%s in %" PRId64 " steps%s%s",
                        diffusion->num_images_per_prompt, is_video ? "video" : "image",
                        sim_plural((double)diffusion->num_images_per_prompt), diffusion->width,
                        diffusion->height, is_video ? frames : "", diffusion->num_inference_steps,
                        sim_diffusion_is_guided(diffusion) ? ", with guidance" : "",
                        diffusion->n_components == 1 ? ", the denoiser alone" : "");
    workload->parallel.device_map.uses_diffusers = TRUE;
    workload->model = sim_diffusion_spec(diffusion);
    return TRUE;
}

static gboolean check_language_model(SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    if (shape->encoder_layers > 0 && shape->encoder_layers < shape->layers)
        return sim_settings_refuse(workload->settings, "model.encoder_layers", error,
                                   "an encoder with a decoder is not modelled under a device map; "
                                   "--set model.layers=%" PRId64 " leaves the encoder alone",
                                   shape->encoder_layers);
    if ((shape->encoder_layers > 0) != (shape->relative_positions > 0))
        return sim_settings_refuse(workload->settings, "model.relative_positions", error,
                                   "under a device map, the only encoder is T5's; give both this "
                                   "key and model.encoder_layers, or neither");
    if (shape->encoder_layers > 0 && workload->max_new_tokens > 0)
        return sim_settings_refuse(workload->settings, "max_new_tokens", error,
                                   "an encoder generates nothing; remove the key");
    if (shape->mtp_layers > 0)
        sim_note(workload->notes, "model.mtp_layers has no effect under a device map");
    if (shape->capacity_factor > 0)
        sim_note(workload->notes, "model.capacity_factor has no effect under a device map");
    if (workload->max_new_tokens > 0 && shape->kv_heads < shape->heads &&
        workload->runtime.habits.repeats_kv_heads &&
        !sim_settings_is_given(workload->settings, "habits.repeats_kv_heads"))
        sim_note(
            workload->notes,
            "each token copies the cache for every query head, as in transformers 4.46; version 5 "
            "does not with FlashAttention or without padding: set habits.repeats_kv_heads=false");

    /* The rules for training apply to one replica that takes the whole batch at once. */
    gint64 n_gpus = workload->parallel.dp;
    workload->parallel.dp = workload->parallel.shard = 1;
    workload->parallel.micro_batch = workload->parallel.global_batch;
    gboolean is_sound = sim_check_consistency(workload, error);
    workload->parallel.dp = n_gpus;
    return is_sound;
}

static gboolean finish_mapped_model(SimWorkload *workload, GError **error)
{
    workload->call = g_strdup_printf("%s x %s tokens in, %s generated",
                                     sim_format_count((double)workload->parallel.global_batch).text,
                                     sim_format_count((double)workload->seq).text,
                                     workload->max_new_tokens > 0
                                         ? sim_format_count((double)workload->max_new_tokens).text
                                         : "none");
    if (!check_precision(workload, error) || !sim_check_no_encoders(workload, error) ||
        !check_language_model(workload, error))
        return FALSE;
    workload->model =
        sim_transformer_for_generating(&workload->transformer, workload->parallel.global_batch,
                                       workload->seq, workload->max_new_tokens);
    if (workload->max_new_tokens > 0)
        workload->seq = workload->max_new_tokens; /* what throughput counts */
    return sim_device_map_read(workload, error);
}

const SimInputKind sim_input_diffusion = {
    .name = "diffusion",
    .title = "a diffusion pipeline",
    .items = "images",
    .framework = "accelerate",
    .keys = diffusion_keys,
    .shared_keys = (const char *const[]){SHARED_KEYS, "habits.transposes_convolutions", NULL},
    .finish = finish_diffusion,
};

const SimInputKind sim_input_mapped_model = {
    .name = "transformer",
    .title = "a language model under a device map",
    .items = "tokens",
    .framework = "accelerate",
    .keys = mapped_model_keys,
    .is_chosen_by_keys = TRUE,
    .shared_keys = (const char *const[]){"model", "seq", "global_batch", SHARED_KEYS,
                                         "habits.repeats_kv_heads", NULL},
    .finish = finish_mapped_model,
};
