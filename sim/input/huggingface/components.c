#include "input/huggingface/components.h"

#include <inttypes.h>
#include <math.h>

#include "core/error.h"
#include "core/io/json.h"
#include "input/huggingface/component_keys.h"

#define BIT(class) (1U << SIM_CLASS_##class)
#define TEXT_ENCODERS (BIT(CLIP) | BIT(CLIP_WITH_PROJECTION) | BIT(T5_ENCODER))

static const struct {
    const char *name;
    guint classes;
} roles[SIM_N_COMPONENTS] = {
    {"text_encoder", TEXT_ENCODERS},       {"text_encoder_2", TEXT_ENCODERS},
    {"text_encoder_3", TEXT_ENCODERS},     {"unet", BIT(UNET)},
    {"transformer", BIT(FLUX) | BIT(SD3)}, {"vae", BIT(AUTOENCODER)},
};

typedef struct {
    const SimSettings *settings;
    const char *prefix; /* such as "model.unet." */
    const cJSON *config;
    SimComponent *component;
} Reader;

static gboolean refuse(const Reader *reader, const char *name, GError **error, const char *message)
{
    g_autofree char *key = g_strconcat(reader->prefix, name, NULL);
    return sim_settings_refuse(reader->settings, key, error, "%s", message);
}

static gboolean find_class(const cJSON *config, guint classes, SimComponentClass *class)
{
    for (guint i = 0; sim_component_class_names[i] != NULL; i++) {
        *class = (SimComponentClass)i;
        if ((classes & 1U << i) &&
            g_strcmp0(sim_json_text(config, "_class_name"), sim_component_class_names[i]) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean read_class(const Reader *reader, guint classes, GError **error)
{
    if (find_class(reader->config, classes, &reader->component->class))
        return TRUE;
    g_autoptr(GString) message = g_string_new("must be one that is modelled here:");
    for (guint i = 0; sim_component_class_names[i] != NULL; i++) {
        if (classes & 1U << i)
            g_string_append_printf(message, " %s", sim_component_class_names[i]);
    }
    return refuse(reader, "_class_name", error, message->str);
}

static gboolean check_known(const Reader *reader, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SimKey *key = sim_component_keys[reader->component->class]; key->name != NULL; key++)
        g_ptr_array_add(names, (gpointer)key->name);
    g_ptr_array_add(names, NULL);
    const char *const *list = (const char *const *)names->pdata;
    for (const cJSON *item = reader->config->child; item != NULL; item = item->next) {
        if (g_strv_contains(list, item->string) ||
            sim_component_key_is_harmless(item->string, item))
            continue;
        g_autofree char *quoted = sim_json_quote(item);
        g_autofree char *choices = sim_describe_choices(item->string, list);
        g_autofree char *message = g_strdup_printf(
            "%s is not modelled, so remove it or correct the key; %s", quoted, choices);
        return refuse(reader, item->string, error, message);
    }
    return TRUE;
}

/* A list with a number for each level, or one number for all. */
static gboolean read_by_level(const Reader *reader, const char *name, gint64 usual, gint64 max,
                              gint64 *counts, GError **error)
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
            return refuse(reader, name, error, message);
        }
        counts[level] = (gint64)count;
    }
    return TRUE;
}

static gboolean read_levels(const Reader *reader, GError **error)
{
    SimComponent *component = reader->component;
    component->n_levels =
        (guint)cJSON_GetArraySize(sim_json_member(reader->config, "block_out_channels"));
    if (component->n_levels < 1 || component->n_levels > SIM_MAX_LEVELS)
        return refuse(reader, "block_out_channels", error,
                      "give the channels of 1 to 8 levels, such as [320, 640, 1280]");
    return read_by_level(reader, "block_out_channels", 0, 100000, component->level_channels, error);
}

static const char *block_type(const Reader *reader, const char *name, guint index)
{
    const cJSON *types = sim_json_member(reader->config, name);
    return cJSON_GetArraySize(types) == (int)reader->component->n_levels
               ? cJSON_GetStringValue(cJSON_GetArrayItem(types, (int)index))
               : NULL;
}

static gboolean read_block_types(const Reader *reader, GError **error)
{
    SimComponent *unet = reader->component;
    for (guint level = 0; level < unet->n_levels; level++) {
        const char *down = block_type(reader, "down_block_types", level);
        const char *up = block_type(reader, "up_block_types", unet->n_levels - 1 - level);
        gboolean attends = unet->level_attends[level] =
            g_strcmp0(down, "CrossAttnDownBlock2D") == 0;
        if (!attends && g_strcmp0(down, "DownBlock2D") != 0)
            return refuse(
                reader, "down_block_types", error,
                "give DownBlock2D or CrossAttnDownBlock2D for each level; no other is modelled");
        if (sim_json_member(reader->config, "up_block_types") != NULL &&
            g_strcmp0(up, attends ? "CrossAttnUpBlock2D" : "UpBlock2D") != 0)
            return refuse(reader, "up_block_types", error,
                          "only the mirror image of down_block_types is modelled; remove the key "
                          "to get that");
    }
    return TRUE;
}

/* diffusers reads a UNet's attention_head_dim as the number of heads. */
static gboolean finish_unet(const Reader *reader, GError **error)
{
    SimComponent *unet = reader->component;
    if (!read_levels(reader, error) || !read_block_types(reader, error) ||
        !read_by_level(reader, "transformer_layers_per_block", 1, 32, unet->level_depths, error) ||
        !read_by_level(reader, "attention_head_dim", 8, 100000, unet->level_heads, error))
        return FALSE;
    for (guint level = 0; level < unet->n_levels; level++) {
        if (unet->level_channels[level] % unet->level_heads[level] != 0)
            return refuse(reader, "attention_head_dim", error,
                          "counts a level's heads, and so must divide block_out_channels");
    }
    if (unet->added_dim > 0
            ? g_strcmp0(sim_json_text(reader->config, "addition_embed_type"), "text_time") != 0
            : sim_json_member(reader->config, "addition_embed_type") != NULL)
        return refuse(reader, "addition_embed_type", error,
                      "give \"text_time\" with projection_class_embeddings_input_dim, or neither");
    unet->patch_size = 1;
    return TRUE;
}

/* Flux's pipeline packs 2 x 2 latents into a token, so its model knows of no patches. */
static gboolean finish_flux(const Reader *reader, GError **error)
{
    (void)error;
    SimComponent *flux = reader->component;
    flux->hidden = flux->heads * flux->head_dim;
    flux->out_channels = flux->out_channels > 0 ? flux->out_channels : flux->in_channels;
    flux->patch_size = 2;
    flux->qk_norm = TRUE;
    return TRUE;
}

static gboolean finish_sd3(const Reader *reader, GError **error)
{
    SimComponent *sd3 = reader->component;
    sd3->qk_norm = sim_json_member(reader->config, "qk_norm") != NULL;
    if (sd3->qk_norm && g_strcmp0(sim_json_text(reader->config, "qk_norm"), "rms_norm") != 0)
        return refuse(reader, "qk_norm", error, "give \"rms_norm\" or null; no other is modelled");
    return sd3->hidden == sd3->heads * sd3->head_dim ||
           refuse(reader, "caption_projection_dim", error,
                  "must be num_attention_heads x attention_head_dim");
}

static gboolean finish_clip(const Reader *reader, GError **error)
{
    SimComponent *clip = reader->component;
    clip->head_dim = clip->hidden / clip->heads;
    return clip->hidden % clip->heads == 0 ||
           refuse(reader, "num_attention_heads", error, "must divide hidden_size");
}

static gboolean finish_t5(const Reader *reader, GError **error)
{
    const cJSON *value = sim_json_member(reader->config, "feed_forward_proj");
    if (cJSON_IsString(value))
        reader->component->gated |= g_str_has_prefix(value->valuestring, "gated");
    return value == NULL || cJSON_IsString(value) ||
           refuse(reader, "feed_forward_proj", error, "give a name, such as \"gated-gelu\"");
}

static gboolean (*const finishers[])(const Reader *reader, GError **error) = {
    [SIM_CLASS_CLIP] = finish_clip,        [SIM_CLASS_CLIP_WITH_PROJECTION] = finish_clip,
    [SIM_CLASS_T5_ENCODER] = finish_t5,    [SIM_CLASS_UNET] = finish_unet,
    [SIM_CLASS_FLUX] = finish_flux,        [SIM_CLASS_SD3] = finish_sd3,
    [SIM_CLASS_AUTOENCODER] = read_levels,
};

static gboolean read_component(SimWorkload *workload, SimComponentRole role, GError **error)
{
    SimComponent *component = &workload->diffusion.components[role];
    g_autofree char *section = g_strconcat("model.", roles[role].name, NULL);
    g_autofree char *prefix = g_strconcat(section, ".", NULL);
    if (sim_settings_get(workload->settings, section) != NULL)
        return sim_settings_refuse(
            workload->settings, section, error,
            "give the object that its config.json holds, or null to leave it out");
    g_autoptr(cJSON) config = sim_settings_section(workload->settings, section);
    if (config->child == NULL)
        return TRUE;

    component->name = roles[role].name;
    workload->diffusion.n_components++;
    const Reader reader = {workload->settings, prefix, config, component};
    return read_class(&reader, roles[role].classes, error) && check_known(&reader, error) &&
           sim_keys_read(sim_component_keys[component->class], workload->settings, prefix,
                         component, error) &&
           finishers[component->class](&reader, error);
}

gboolean sim_components_read(SimWorkload *workload, GError **error)
{
    const SimComponent *components = workload->diffusion.components;
    for (guint role = 0; role < SIM_N_COMPONENTS; role++) {
        if (!read_component(workload, (SimComponentRole)role, error))
            return FALSE;
    }
    return (components[SIM_UNET].name != NULL) != (components[SIM_TRANSFORMER].name != NULL) ||
           sim_settings_refuse(workload->settings, "model", error,
                               "a pipeline has one denoiser; give model.unet or model.transformer");
}

cJSON *sim_denoiser_to_model(const cJSON *config, const char *origin, GError **error)
{
    SimComponentClass class = SIM_CLASS_UNET;
    if (!find_class(config, BIT(UNET) | BIT(FLUX) | BIT(SD3), &class)) {
        g_autofree char *quoted = sim_json_quote(sim_json_member(config, "_class_name"));
        (void)sim_refuse(
            error,
            "%s: _class_name: %s is not a denoiser that is modelled; name the config.json of a "
            "UNet2DConditionModel, FluxTransformer2DModel or SD3Transformer2DModel, or write a "
            "whole pipeline as workloads/models/sdxl.json does",
            origin, quoted);
        return NULL;
    }
    cJSON *model = cJSON_CreateObject();
    cJSON_AddStringToObject(model, "kind", "diffusion");
    cJSON_AddItemToObject(model, roles[class == SIM_CLASS_UNET ? SIM_UNET : SIM_TRANSFORMER].name,
                          cJSON_Duplicate(config, TRUE));
    return model;
}
