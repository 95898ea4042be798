#include "input/huggingface/component_keys.h"

#include "input/formats/format.h"

const char *const sim_component_class_names[] = {
    "CLIPTextModel",          "CLIPTextModelWithProjection",
    "T5EncoderModel",         "UNet2DConditionModel",
    "FluxTransformer2DModel", "SD3Transformer2DModel",
    "AutoencoderKL",          NULL,
};

#define FIELD(name, field, kind) name, SIM_KEY_##kind, offsetof(SimComponent, field)
#define WIDTH(name, field, usual)                                                                  \
    FIELD(name, field, COUNT), .min = 1, .max = 1e6, .fallback = #usual
#define DEPTH(name, field, usual)                                                                  \
    FIELD(name, field, COUNT), .min = 1, .max = 200, .fallback = #usual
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

const SimKey *const sim_component_keys[] = {
    [SIM_CLASS_CLIP] = clip_keys,
    [SIM_CLASS_CLIP_WITH_PROJECTION] = clip_keys,
    [SIM_CLASS_T5_ENCODER] = t5_keys,
    [SIM_CLASS_UNET] = unet_keys,
    [SIM_CLASS_FLUX] = flux_keys,
    [SIM_CLASS_SD3] = sd3_keys,
    [SIM_CLASS_AUTOENCODER] = autoencoder_keys,
};

static const char numerical_keys[] =
    "_class_name _diffusers_version _name_or_path architectures model_type transformers_version "
    "torch_dtype dtype bos_token_id eos_token_id pad_token_id decoder_start_token_id "
    "initializer_factor initializer_range dropout dropout_rate attention_dropout act_fn hidden_act "
    "dense_act_fn layer_norm_eps layer_norm_epsilon norm_eps norm_num_groups sample_size "
    "scaling_factor shift_factor latents_mean latents_std flip_sin_to_cos freq_shift "
    "mid_block_scale_factor resnet_out_scale_factor addition_time_embed_dim "
    "addition_embed_type_num_heads use_linear_projection upcast_attention axes_dims_rope "
    "down_block_types up_block_types is_encoder_decoder num_decoder_layers output_past use_cache "
    "tie_word_embeddings relative_attention_max_distance classifier_dropout";

/* Keys at the only value that is modelled. That of any other is null, false or an empty list. */
static const char *const fixed_keys[][2] = {
    {"conv_in_kernel", "3"},
    {"conv_out_kernel", "3"},
    {"downsample_padding", "1"},
    {"mid_block_type", "\"UNetMidBlock2DCrossAttn\""},
    {"mid_block_add_attention", "true"},
    {"resnet_time_scale_shift", "\"default\""},
    {"attention_type", "\"default\""},
    {"time_embedding_type", "\"positional\""},
};

gboolean sim_component_key_is_harmless(const char *key, const cJSON *value)
{
    for (gsize i = 0; i < G_N_ELEMENTS(fixed_keys); i++) {
        g_autoptr(cJSON) fixed = cJSON_Parse(fixed_keys[i][1]);
        if (g_str_equal(key, fixed_keys[i][0]))
            return cJSON_Compare(value, fixed, TRUE);
    }
    return sim_list_has(numerical_keys, key) || cJSON_IsFalse(value) ||
           (cJSON_IsArray(value) && value->child == NULL);
}
