/* The training of a diffusion transformer, which a batch or a sequence length tells from
 * generating. It has the layouts and the runtime of any transformer. */
#include <inttypes.h>

#include "core/error.h"
#include "input/consistency.h"
#include "input/huggingface/components.h"
#include "input/kinds/kind.h"
#include "input/tuning.h"
#include "model/families/denoisers.h"

#define KEY(field) #field, SIM_KEY_COUNT, offsetof(SimWorkload, diffusion.field), .min = 1

static const SimKey keys[] = {
    {"model.transformer", SIM_KEY_FREE_FORM, .help = "under the keys of its config.json"},
    {"model.text_encoder", SIM_KEY_FREE_FORM, .help = "has run beforehand, and is left out"},
    {"model.text_encoder_2", SIM_KEY_FREE_FORM, .help = "likewise"},
    {"model.text_encoder_3", SIM_KEY_FREE_FORM, .help = "likewise"},
    {"model.vae", SIM_KEY_FREE_FORM, .help = "likewise"},
    {"model.unet", SIM_KEY_FREE_FORM, .help = "is modelled only when it generates"},
    {KEY(height), .help = "of a sample, in pixels; with width, in place of seq", .max = 65536},
    {KEY(width), .help = "of a sample, in pixels", .max = 65536},
    {KEY(num_frames), .help = "of a video", .max = 1e4},
    {KEY(max_sequence_length), .help = "tokens that T5 has made of the prompt", .max = 1e5},
    {0},
};

/* finish() puts the real length in its place. */
static void add_defaults(SimSettings *settings)
{
    g_autoptr(cJSON) one = cJSON_CreateNumber(1);
    sim_settings_put_default(settings, "seq", one, settings->origin);
}

static gboolean choose_tokens(SimWorkload *workload, GError **error)
{
    const SimDiffusion *diffusion = &workload->diffusion;
    const SimSettings *settings = workload->settings;
    gboolean has_size = diffusion->height > 0 || diffusion->width > 0 || diffusion->num_frames > 0;
    if (has_size && sim_settings_is_given(settings, "seq"))
        return sim_settings_refuse(settings, "seq", error,
                                   "follows from height, width and num_frames; give it or them");
    if (!sim_choose_sample_size(workload, error))
        return FALSE;
    if (!sim_settings_is_given(settings, "seq"))
        workload->seq = sim_diffusion_latent_tokens(diffusion);
    sim_note(workload->notes,
             "a sample is %" PRId64 " tokens of latents and %" PRId64 " of a prompt, both encoded "
             "beforehand; only the denoiser is counted and trained",
             workload->seq, sim_diffusion_context_tokens(diffusion));
    return TRUE;
}

static gboolean finish(SimWorkload *workload, GError **error)
{
    if (!sim_components_read(workload, error))
        return FALSE;
    const SimComponent *denoiser = sim_diffusion_denoiser(&workload->diffusion);
    if (denoiser->class == SIM_CLASS_UNET)
        return sim_settings_refuse(workload->settings, "model.unet", error,
                                   "the training of a UNet is not modelled; remove the batch and "
                                   "seq to generate with it");
    if (workload->runtime.recompute.group > 1)
        return sim_settings_refuse(workload->settings, "recompute.group", error,
                                   "groups of layers are not modelled in a denoiser; set it to 1");

    /* The rules for layouts read these. */
    SimTransformerShape *shape = &workload->transformer;
    shape->layers = denoiser->layers + denoiser->single_layers;
    shape->hidden = denoiser->hidden;
    shape->heads = shape->kv_heads = denoiser->heads;
    shape->head_dim = denoiser->head_dim;
    shape->ffn = denoiser->ffn;
    if (!choose_tokens(workload, error) || !sim_check_consistency(workload, error))
        return FALSE;
    workload->parallel.expert_tp = workload->parallel.tp;
    workload->model = sim_denoiser_for_training(denoiser, workload->seq,
                                                sim_diffusion_context_tokens(&workload->diffusion));
    return sim_tune_model(workload, error);
}

const SimInputKind sim_input_diffusion_training = {
    .name = "diffusion",
    .title = "a diffusion transformer's training",
    .items = "tokens",
    .keys = keys,
    .choosing_keys = (const char *const[]){"global_batch", "seq", "micro_batch",
                                           "gradient_accumulation_steps", NULL},
    .unshared_keys = (const char *const[]){"model", "images", "audio", "objective", "documents",
                                           "parallel.tower_stages", "mesh", "sharding",
                                           "mesh_mapping", "indivisible", NULL},
    .finish = finish,
    .layout_keys = "parallel.* micro_batch recompute",
    .add_defaults = add_defaults,
};
