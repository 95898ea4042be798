#include "input/huggingface/components.h"

#include <inttypes.h>
#include <math.h>

#include "core/error.h"
#include "core/io/json.h"
#include "input/formats/format.h"
#include "model/blocks/components.h"

#define FIELD(name, field, kind) name, SIM_KEY_##kind, offsetof(SimComponent, field)
#define WIDTH(name, field, usual)                                                                  \
    FIELD(name, field, COUNT), .min = 1, .max = 1e6, .fallback = #usual
#define DEPTH(name, field, usual)                                                                  \
    FIELD(name, field, COUNT), .min = 1, .max = SIM_MAX_COMPONENT_LAYERS, .fallback = #usual
#define FLAG(name, field, usual) FIELD(name, field, FLAG), .fallback = #usual
#define BY_HAND(name) name, .type = SIM_KEY_FREE_FORM

/* The fallbacks are those of the classes. */
static const SimKey clip_keys[] = {
    {DEPTH("num_hidden_layers", layers, 12)},   {WIDTH("hidden_size", hidden, 512)},
    {WIDTH("num_attention_heads", heads, 8)},   {WIDTH("intermediate_size", ffn, 2048)},
    {WIDTH("vocab_size", vocab, 49408)},        {WIDTH("max_position_embeddings", positions, 77)},
    {WIDTH("projection_dim", pooled_dim, 512)}, {0},
};

static const SimKey t5_keys[] = {
    {DEPTH("num_layers", layers, 6)},
    {WIDTH("d_model", hidden, 512)},
    {WIDTH("num_heads", heads, 8)},
    {WIDTH("d_kv", head_dim, 64)},
    {WIDTH("d_ff", ffn, 2048)},
    {WIDTH("vocab_size", vocab, 32128)},
    {WIDTH("relative_attention_num_buckets", positions, 32)},
    {FLAG("is_gated_act", gated, false)},
    {BY_HAND("feed_forward_proj")},
    {0},
};

static const SimKey unet_keys[] = {
    {BY_HAND("block_out_channels")},
    {BY_HAND("down_block_types")},
    {BY_HAND("up_block_types")},
    {BY_HAND("transformer_layers_per_block")},
    {BY_HAND("attention_head_dim")},
    {BY_HAND("addition_embed_type")},
    {FIELD("layers_per_block", layers, COUNT), .min = 1, .max = 8, .fallback = "2"},
    {WIDTH("in_channels", in_channels, 4)},
    {WIDTH("out_channels", out_channels, 4)},
    {WIDTH("cross_attention_dim", context_dim, 1280)},
    {FIELD("projection_class_embeddings_input_dim", added_dim, COUNT), .min = 1, .max = 1e6},
    {0},
};

static const SimKey flux_keys[] = {
    {DEPTH("num_layers", layers, 19)},
    {DEPTH("num_single_layers", single_layers, 38)},
    {WIDTH("num_attention_heads", heads, 24)},
    {WIDTH("attention_head_dim", head_dim, 128)},
    {WIDTH("in_channels", in_channels, 64)},
    {FIELD("out_channels", out_channels, COUNT), .min = 1, .max = 1e6},
    {FIELD("patch_size", patch_size, COUNT), .min = 1, .max = 1},
    {WIDTH("joint_attention_dim", context_dim, 4096)},
    {WIDTH("pooled_projection_dim", pooled_dim, 768)},
    {FLAG("guidance_embeds", guidance_embeds, false)},
    {0},
};

static const SimKey flux2_keys[] = {
    {DEPTH("num_layers", layers, 8)},
    {DEPTH("num_single_layers", single_layers, 48)},
    {WIDTH("num_attention_heads", heads, 48)},
    {WIDTH("attention_head_dim", head_dim, 128)},
    {WIDTH("in_channels", in_channels, 128)},
    {FIELD("out_channels", out_channels, COUNT), .min = 1, .max = 1e6},
    {FIELD("patch_size", patch_size, COUNT), .min = 1, .max = 1},
    {WIDTH("joint_attention_dim", context_dim, 15360)},
    {WIDTH("timestep_guidance_channels", n_sinusoids, 256)},
    {FIELD("mlp_ratio", mlp_ratio, NUMBER), .min = 1, .max = 100, .fallback = "3"},
    {FLAG("guidance_embeds", guidance_embeds, true)},
    {0},
};

static const SimKey wan_keys[] = {
    {DEPTH("num_layers", layers, 40)},
    {WIDTH("num_attention_heads", heads, 40)},
    {WIDTH("attention_head_dim", head_dim, 128)},
    {WIDTH("in_channels", in_channels, 16)},
    {WIDTH("out_channels", out_channels, 16)},
    {WIDTH("text_dim", context_dim, 4096)},
    {WIDTH("freq_dim", n_sinusoids, 256)},
    {WIDTH("ffn_dim", ffn, 13824)},
    {FLAG("cross_attn_norm", cross_attn_norm, true)},
    {FIELD("image_dim", image_dim, COUNT), .min = 1, .max = 1e6},
    {FIELD("added_kv_proj_dim", added_dim, COUNT), .min = 1, .max = 1e6},
    {BY_HAND("patch_size")},
    {0},
};

static const SimKey sd3_keys[] = {
    {DEPTH("num_layers", layers, 18)},
    {WIDTH("num_attention_heads", heads, 18)},
    {WIDTH("attention_head_dim", head_dim, 64)},
    {WIDTH("in_channels", in_channels, 16)},
    {WIDTH("out_channels", out_channels, 16)},
    {DEPTH("patch_size", patch_size, 2)},
    {WIDTH("joint_attention_dim", context_dim, 4096)},
    {WIDTH("caption_projection_dim", hidden, 1152)},
    {WIDTH("pooled_projection_dim", pooled_dim, 2048)},
    {WIDTH("pos_embed_max_size", positions, 96)},
    {BY_HAND("qk_norm")},
    {BY_HAND("dual_attention_layers")},
    {0},
};

static const SimKey autoencoder_keys[] = {
    {BY_HAND("block_out_channels")},
    {FIELD("layers_per_block", layers, COUNT), .min = 1, .max = 8, .fallback = "1"},
    {WIDTH("in_channels", in_channels, 3)},
    {WIDTH("out_channels", out_channels, 3)},
    {WIDTH("latent_channels", latent_channels, 4)},
    {FLAG("force_upcast", force_upcast, true)},
    {FLAG("use_quant_conv", quant_conv, true)},
    {FLAG("use_post_quant_conv", post_quant_conv, true)},
    {0},
};

/* Keys that change neither a shape nor the work. Any other must be null, false or an empty list. */
static const char harmless_keys[] =
    "_class_name _diffusers_version _name_or_path architectures model_type transformers_version "
    "torch_dtype dtype bos_token_id eos_token_id pad_token_id decoder_start_token_id "
    "initializer_factor initializer_range dropout dropout_rate attention_dropout act_fn hidden_act "
    "dense_act_fn layer_norm_eps layer_norm_epsilon norm_eps norm_num_groups sample_size "
    "scaling_factor shift_factor latents_mean latents_std flip_sin_to_cos freq_shift "
    "mid_block_scale_factor resnet_out_scale_factor addition_time_embed_dim "
    "addition_embed_type_num_heads use_linear_projection upcast_attention axes_dims_rope "
    "down_block_types up_block_types is_encoder_decoder num_decoder_layers output_past use_cache "
    "tie_word_embeddings relative_attention_max_distance classifier_dropout "
    "eps rope_theta rope_max_seq_len "
    /* at the only value that is modelled */
    "conv_in_kernel=3 conv_out_kernel=3 downsample_padding=1 mid_block_add_attention=true "
    "mid_block_type=\"UNetMidBlock2DCrossAttn\" resnet_time_scale_shift=\"default\" "
    "qk_norm=\"rms_norm_across_heads\" "
    "attention_type=\"default\" time_embedding_type=\"positional\"";

typedef struct {
    const SimSettings *settings;
    const char *prefix; /* such as "model.unet." */
    const cJSON *config;
    SimComponent *component;
    GError **error;
} Reader;

static gboolean refuse(const Reader *reader, const char *name, const char *message)
{
    g_autofree char *key = g_strconcat(reader->prefix, name, NULL);
    return sim_settings_refuse(reader->settings, key, reader->error, "%s", message);
}

/* A list with a number for each level, or one number for all. */
static gboolean read_by_level(const Reader *reader, const char *name, gint64 usual, gint64 max,
                              gint64 *counts)
{
    const cJSON *value = sim_json_member(reader->config, name);
    int n_levels = (int)reader->component->n_levels;
    for (int level = 0; level < n_levels; level++) {
        double count = value == NULL ? (double)usual
                                     : cJSON_GetNumberValue(cJSON_GetArraySize(value) == n_levels
                                                                ? cJSON_GetArrayItem(value, level)
                                                                : value);
        if (!(count >= 1 && count <= (double)max) || count != floor(count)) {
            g_autofree char *message = g_strdup_printf("give a whole number from 1 to %" PRId64
                                                       " for each of the %d levels",
                                                       max, n_levels);
            return refuse(reader, name, message);
        }
        counts[level] = (gint64)count;
    }
    return TRUE;
}

static gboolean read_levels(const Reader *reader)
{
    SimComponent *component = reader->component;
    component->n_levels =
        (guint)cJSON_GetArraySize(sim_json_member(reader->config, "block_out_channels"));
    if (component->n_levels < 1 || component->n_levels > SIM_MAX_LEVELS)
        return refuse(reader, "block_out_channels",
                      "give the channels of 1 to 8 levels, such as [320, 640, 1280]");
    return read_by_level(reader, "block_out_channels", 0, 100000, component->level_channels);
}

static const char *block_type(const Reader *reader, const char *name, guint index)
{
    const cJSON *types = sim_json_member(reader->config, name);
    return cJSON_GetArraySize(types) == (int)reader->component->n_levels
               ? cJSON_GetStringValue(cJSON_GetArrayItem(types, (int)index))
               : NULL;
}

static gboolean read_block_types(const Reader *reader)
{
    SimComponent *unet = reader->component;
    for (guint level = 0; level < unet->n_levels; level++) {
        const char *down = block_type(reader, "down_block_types", level);
        const char *up = block_type(reader, "up_block_types", unet->n_levels - 1 - level);
        gboolean attends = unet->level_attends[level] =
            g_strcmp0(down, "CrossAttnDownBlock2D") == 0;
        if (!attends && g_strcmp0(down, "DownBlock2D") != 0)
            return refuse(
                reader, "down_block_types",
                "give DownBlock2D or CrossAttnDownBlock2D for each level; no other is modelled");
        if (sim_json_member(reader->config, "up_block_types") != NULL &&
            g_strcmp0(up, attends ? "CrossAttnUpBlock2D" : "UpBlock2D") != 0)
            return refuse(reader, "up_block_types",
                          "only the mirror image of down_block_types is modelled; remove the key "
                          "to get that");
    }
    return TRUE;
}

/* diffusers reads a UNet's attention_head_dim as the number of heads. */
static gboolean finish_unet(const Reader *reader)
{
    SimComponent *unet = reader->component;
    if (!read_levels(reader) || !read_block_types(reader) ||
        !read_by_level(reader, "transformer_layers_per_block", 1, 32, unet->level_depths) ||
        !read_by_level(reader, "attention_head_dim", 8, 100000, unet->level_heads))
        return FALSE;
    for (guint level = 0; level < unet->n_levels; level++) {
        if (unet->level_channels[level] % unet->level_heads[level] != 0)
            return refuse(reader, "attention_head_dim",
                          "counts a level's heads, and so must divide block_out_channels");
    }
    if (unet->added_dim > 0
            ? g_strcmp0(sim_json_text(reader->config, "addition_embed_type"), "text_time") != 0
            : sim_json_member(reader->config, "addition_embed_type") != NULL)
        return refuse(reader, "addition_embed_type",
                      "give \"text_time\" with projection_class_embeddings_input_dim, or neither");
    unet->patch_size = 1;
    return TRUE;
}

static void finish_transformer(SimComponent *transformer, double mlp_ratio)
{
    transformer->hidden = transformer->heads * transformer->head_dim;
    if (transformer->ffn == 0)
        transformer->ffn = (gint64)((double)transformer->hidden * mlp_ratio);
    if (transformer->n_sinusoids == 0)
        transformer->n_sinusoids = 256;
}

/* Flux's pipeline packs 2 x 2 latents into a token, so its model knows of no patches. */
static gboolean finish_flux(const Reader *reader)
{
    SimComponent *flux = reader->component;
    flux->gated = flux->lacks_biases = flux->class == SIM_CLASS_FLUX2;
    finish_transformer(flux, flux->gated ? flux->mlp_ratio : 4);
    flux->patch_volume = 1;
    flux->out_channels = flux->out_channels > 0 ? flux->out_channels : flux->in_channels;
    flux->patch_size = 2;
    flux->qk_norm = TRUE;
    return TRUE;
}

static gboolean is_count(double number, double min, double max)
{
    return number >= min && number <= max && number == floor(number);
}

static gboolean finish_wan(const Reader *reader)
{
    SimComponent *wan = reader->component;
    const cJSON *given = sim_json_member(reader->config, "patch_size");
    double patch[3] = {1, 2, 2};
    for (int i = 0; i < 3 && given != NULL; i++)
        patch[i] = cJSON_GetNumberValue(cJSON_GetArrayItem(given, i));
    if (!is_count(patch[0], 1, 64) || !is_count(patch[1], 1, 64) || patch[2] != patch[1])
        return refuse(reader, "patch_size", "give frames and a square, such as [1, 2, 2]");
    wan->patch_frames = (gint64)patch[0];
    wan->patch_size = (gint64)patch[1];
    wan->patch_volume = wan->patch_frames * wan->patch_size * wan->patch_size;
    finish_transformer(wan, 0);
    return wan->added_dim == (wan->image_dim > 0 ? wan->hidden : 0) ||
           refuse(reader, "added_kv_proj_dim",
                  "give num_attention_heads x attention_head_dim with image_dim, or neither");
}

static gboolean read_dual_layers(const Reader *reader)
{
    const cJSON *list = sim_json_member(reader->config, "dual_attention_layers");
    const cJSON *item = list != NULL ? list->child : NULL;
    for (; item != NULL && is_count(cJSON_GetNumberValue(item), 0, SIM_MAX_COMPONENT_LAYERS - 1);
         item = item->next)
        reader->component->is_dual[item->valueint] = TRUE;
    return (item == NULL && (list == NULL || cJSON_IsArray(list))) ||
           refuse(reader, "dual_attention_layers", "give a list of layers, counted from 0");
}

static gboolean finish_sd3(const Reader *reader)
{
    SimComponent *sd3 = reader->component;
    sd3->qk_norm = sim_json_member(reader->config, "qk_norm") != NULL;
    if (sd3->qk_norm && g_strcmp0(sim_json_text(reader->config, "qk_norm"), "rms_norm") != 0)
        return refuse(reader, "qk_norm", "give \"rms_norm\" or null; no other is modelled");
    if (sd3->hidden != sd3->heads * sd3->head_dim)
        return refuse(reader, "caption_projection_dim",
                      "must be num_attention_heads x attention_head_dim");
    finish_transformer(sd3, 4);
    sd3->patch_volume = sd3->patch_size * sd3->patch_size;
    return read_dual_layers(reader);
}

static gboolean finish_clip(const Reader *reader)
{
    SimComponent *clip = reader->component;
    clip->head_dim = clip->hidden / clip->heads;
    return clip->hidden % clip->heads == 0 ||
           refuse(reader, "num_attention_heads", "must divide hidden_size");
}

static gboolean finish_t5(const Reader *reader)
{
    const cJSON *value = sim_json_member(reader->config, "feed_forward_proj");
    if (cJSON_IsString(value))
        reader->component->gated |= g_str_has_prefix(value->valuestring, "gated");
    return value == NULL || cJSON_IsString(value) ||
           refuse(reader, "feed_forward_proj", "give a name, such as \"gated-gelu\"");
}

typedef struct {
    const char *name;
    const char *role; /* or the start of its name */
    const SimKey *keys;
    gboolean (*finish)(const Reader *reader);
} Class;

static const Class classes[SIM_N_COMPONENT_CLASSES] = {
    [SIM_CLASS_CLIP] = {"CLIPTextModel", "text_encoder", clip_keys, finish_clip},
    [SIM_CLASS_CLIP_WITH_PROJECTION] = {"CLIPTextModelWithProjection", "text_encoder", clip_keys,
                                        finish_clip},
    [SIM_CLASS_T5_ENCODER] = {"T5EncoderModel", "text_encoder", t5_keys, finish_t5},
    [SIM_CLASS_UNET] = {"UNet2DConditionModel", "unet", unet_keys, finish_unet},
    [SIM_CLASS_FLUX] = {"FluxTransformer2DModel", "transformer", flux_keys, finish_flux},
    [SIM_CLASS_FLUX2] = {"Flux2Transformer2DModel", "transformer", flux2_keys, finish_flux},
    [SIM_CLASS_WAN] = {"WanTransformer3DModel", "transformer", wan_keys, finish_wan},
    [SIM_CLASS_SD3] = {"SD3Transformer2DModel", "transformer", sd3_keys, finish_sd3},
    [SIM_CLASS_AUTOENCODER] = {"AutoencoderKL", "vae", autoencoder_keys, read_levels},
};

static const Class *find_class(const cJSON *config)
{
    for (gsize i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (g_strcmp0(sim_json_text(config, "_class_name"), classes[i].name) == 0)
            return &classes[i];
    }
    return NULL;
}

static gboolean refuse_class(const Reader *reader, const char *role)
{
    g_autoptr(GString) message = g_string_new("must be one that is modelled here:");
    for (gsize i = 0; i < G_N_ELEMENTS(classes); i++) {
        if (g_str_has_prefix(role, classes[i].role))
            g_string_append_printf(message, " %s", classes[i].name);
    }
    return refuse(reader, "_class_name", message->str);
}

static gboolean check_known(const Reader *reader, const SimKey *keys)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SimKey *key = keys; key->name != NULL; key++)
        g_ptr_array_add(names, (gpointer)key->name);
    g_ptr_array_add(names, NULL);
    const char *const *list = (const char *const *)names->pdata;
    for (const cJSON *item = reader->config->child; item != NULL; item = item->next) {
        g_autofree char *quoted = sim_json_quote(item);
        const char *fixed = sim_list_look_up(harmless_keys, item->string);
        gboolean is_harmless = fixed != NULL ? *fixed == '\0' || g_str_equal(fixed, quoted)
                                             : cJSON_IsFalse(item) || g_str_equal(quoted, "[]");
        if (is_harmless || g_strv_contains(list, item->string))
            continue;
        g_autofree char *choices = sim_describe_choices(item->string, list);
        g_autofree char *message = g_strdup_printf(
            "%s is not modelled, so remove it or correct the key; %s", quoted, choices);
        return refuse(reader, item->string, message);
    }
    return TRUE;
}

static gboolean read_component(SimWorkload *workload, SimComponentRole role, GError **error)
{
    static const char *const roles[SIM_N_COMPONENTS] = {
        "text_encoder", "text_encoder_2", "text_encoder_3", "unet", "transformer", "vae"};
    SimComponent *component = &workload->diffusion.components[role];
    g_autofree char *section = g_strconcat("model.", roles[role], NULL);
    g_autofree char *prefix = g_strconcat(section, ".", NULL);
    if (sim_settings_get(workload->settings, section) != NULL)
        return sim_settings_refuse(
            workload->settings, section, error,
            "give the object that its config.json holds, or null to leave it out");
    g_autoptr(cJSON) config = sim_settings_section(workload->settings, section);
    if (config->child == NULL)
        return TRUE;

    const Reader reader = {workload->settings, prefix, config, component, error};
    const Class *class = find_class(config);
    if (class == NULL || !g_str_has_prefix(roles[role], class->role))
        return refuse_class(&reader, roles[role]);
    component->name = roles[role];
    component->class = (SimComponentClass)(class - classes);
    workload->diffusion.n_components++;
    return check_known(&reader, class->keys) &&
           sim_keys_read(class->keys, workload->settings, prefix, component, error) &&
           class->finish(&reader);
}

gboolean sim_components_read(SimWorkload *workload, GError **error)
{
    const SimComponent *components = workload->diffusion.components;
    for (guint role = 0; role < SIM_N_COMPONENTS; role++) {
        if (!read_component(workload, (SimComponentRole)role, error))
            return FALSE;
    }
    SimComponentClass class = components[SIM_TRANSFORMER].class;
    if (workload->diffusion.n_components > 1 &&
        (class == SIM_CLASS_FLUX2 || class == SIM_CLASS_WAN))
        return sim_settings_refuse(workload->settings, "model", error,
                                   "the other components of this pipeline are not modelled; give "
                                   "model.transformer alone");
    return (components[SIM_UNET].name != NULL) != (components[SIM_TRANSFORMER].name != NULL) ||
           sim_settings_refuse(workload->settings, "model", error,
                               "a pipeline has one denoiser; give model.unet or model.transformer");
}

static gboolean check_image_size(const SimWorkload *workload, GError **error)
{
    const SimDiffusion *diffusion = &workload->diffusion;
    const SimComponent *denoiser = sim_diffusion_denoiser(diffusion);
    gint64 multiple = sim_diffusion_vae_scale(diffusion) * denoiser->patch_size;
    if (diffusion->height % multiple == 0 && diffusion->width % multiple == 0)
        return TRUE;
    gboolean is_height = diffusion->height % multiple != 0;
    return sim_settings_refuse(
        workload->settings, is_height ? "height" : "width", error,
        "must be a multiple of %" PRId64 " for this model, such as %" PRId64, multiple,
        sim_round_up(is_height ? diffusion->height : diffusion->width, multiple));
}

gboolean sim_choose_sample_size(SimWorkload *workload, GError **error)
{
    SimDiffusion *diffusion = &workload->diffusion;
    SimComponentClass class = sim_diffusion_denoiser(diffusion)->class;
    gboolean is_video = class == SIM_CLASS_WAN;
    if (!is_video && diffusion->num_frames > 1)
        return sim_settings_refuse(workload->settings, "num_frames", error,
                                   "this model makes images; remove the key");
    if (diffusion->height == 0)
        diffusion->height = is_video ? 480 : 1024;
    if (diffusion->width == 0)
        diffusion->width = is_video ? 832 : 1024;
    if (diffusion->num_frames == 0)
        diffusion->num_frames = is_video ? 81 : 1;
    if (diffusion->max_sequence_length == 0)
        diffusion->max_sequence_length = class == SIM_CLASS_SD3 ? 256 : 512;
    else if (class == SIM_CLASS_UNET)
        sim_note(workload->notes,
                 "max_sequence_length has no effect on a UNet, whose prompts have CLIP's length");
    return check_image_size(workload, error);
}

cJSON *sim_denoiser_to_model(const cJSON *config, const char *origin, GError **error)
{
    const Class *class = find_class(config);
    if (class == NULL || !sim_list_has("unet transformer", class->role)) {
        g_autofree char *quoted = sim_json_quote(sim_json_member(config, "_class_name"));
        (void)sim_refuse(
            error,
            "%s: _class_name: %s is not a denoiser that is modelled; name the config.json of a "
            "UNet2DConditionModel, FluxTransformer2DModel, Flux2Transformer2DModel, "
            "SD3Transformer2DModel or WanTransformer3DModel, or write a "
            "whole pipeline as workloads/models/sdxl.json does",
            origin, quoted);
        return NULL;
    }
    cJSON *model = cJSON_CreateObject();
    cJSON_AddStringToObject(model, "kind", "diffusion");
    cJSON_AddItemToObject(model, class->role, cJSON_Duplicate(config, TRUE));
    return model;
}
