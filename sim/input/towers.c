#include "input/towers.h"

#include <inttypes.h>
#include <math.h>

#include "core/error.h"

/* Where a tower takes any size, an image is this many of the language model's tokens on a side. */
enum { USUAL_TOKENS_PER_SIDE = 16 };

static const char *const norm_names[] = {"layer", "rms", NULL};
static const char *const projector_norm_names[] = {"none", "layer", "rms", NULL};

#define NAMED(name, field, kind) name, SIM_KEY_##kind, offsetof(SimTower, field)
#define KEY(field, kind) NAMED(#field, field, kind)
#define WIDTH(field) KEY(field, COUNT), .min = 1, .max = 1e5
#define FLAG(field, usual) KEY(field, FLAG), .fallback = #usual

/* clang-format off */
#define TOWER_KEYS \
    {KEY(layers, COUNT), .help = "of the tower", .min = 1, .max = 1000, .is_required = TRUE}, \
    {WIDTH(hidden), .help = "width of its stream", .is_required = TRUE}, \
    {KEY(heads, COUNT), .help = "query heads", .min = 1, .max = 1000, .is_required = TRUE}, \
    {KEY(kv_heads, COUNT), .help = "key and value heads; heads if absent", .min = 1, .max = 1000}, \
    {WIDTH(head_dim), .help = "width of a head; hidden / heads if absent"}, \
    {WIDTH(ffn), .help = "inner width of the MLP", .is_required = TRUE}, \
    {FLAG(gated, false), .help = "whether the MLP has a gate"}, \
    {KEY(norm, CHOICE), .help = "the kind of its norms", .choices = norm_names, \
     .fallback = "layer"}, \
    {FLAG(bias, true), .help = "biases on the layers' linear layers"}, \
    {FLAG(key_bias, true), .help = "false takes that of the keys away"}, \
    {FLAG(qk_norm, false), .help = "a norm on each query and key head"}, \
    {FLAG(post_norms, false), .help = "norms after attention and the MLP as well as before"}, \
    {FLAG(rotary, false), .help = "rotary positions"}, \
    {FLAG(dropout, false), .help = "dropout on attention and on the residual branches"}, \
    {FLAG(first_norm, false), .help = "a norm before the first layer"}, \
    {FLAG(last_norm, true), .help = "a norm after the last layer"}, \
    {FLAG(patch_bias, true), .help = "a bias on the convolutions that make its tokens"}, \
    {KEY(idle_parameters, COUNT), .max = 1e12, .fallback = "0", \
     .help = "weights that are loaded and never used, such as a pooling head"}, \
    {KEY(merge, COUNT), .min = 1, .max = 1e4, .fallback = "1", \
     .help = "neighbouring tokens that make one token of the language model"}, \
    {FLAG(averages, false), .help = "they are averaged, and not put side by side"}, \
    {NAMED("projector.norm", projector_norm, CHOICE), .help = "the projector's own norm", \
     .choices = projector_norm_names, .fallback = "none"}, \
    {NAMED("projector.widths", projector_widths, COUNT_LIST), .min = 1, .max = 1e6, \
     .help = "of its linear layers before the last, which gives model.hidden"}, \
    {NAMED("projector.bias", projector_bias, FLAG), .help = "biases on those layers", \
     .fallback = "true"}
/* clang-format on */

static const SimKey vision_keys[] = {
    TOWER_KEYS,
    {KEY(patch_size, COUNT), .help = "side of a patch, in pixels", .min = 1, .max = 1000,
     .is_required = TRUE},
    {KEY(channels, COUNT), .help = "values of a pixel, times the frames in a patch", .min = 1,
     .max = 1000, .fallback = "3"},
    {KEY(image_size, COUNT), .help = "the side that images are scaled to; 0 if it takes any",
     .max = 1e5, .fallback = "0"},
    {KEY(positions, COUNT), .help = "rows of a learned position table", .max = 1e8,
     .fallback = "0"},
    {FLAG(class_token, false), .help = "a learned token beside the patches"},
    {KEY(window, COUNT), .help = "patches that attend to one another; 0 for the whole image",
     .max = 1e6, .fallback = "0"},
    {KEY(full_layers, COUNT_LIST), .help = "layers, from 0, that have no window", .max = 1000},
    {KEY(deepstack_layers, COUNT_LIST), .max = 1000,
     .help = "layers, from 0, with a projector of their own to one of the model's first layers"},
    {0},
};

static const SimKey audio_keys[] = {
    TOWER_KEYS,
    {KEY(channels, COUNT), .help = "mel bins of a frame", .min = 1, .max = 1e4, .fallback = "80"},
    {KEY(positions, COUNT), .help = "tokens of a clip, each from two frames", .min = 1, .max = 1e6,
     .fallback = "1500"},
    {NAMED("cross_attention", is_cross_attended, FLAG), .fallback = "false",
     .help = "every layer of the model attends to the tower, which then has no projector"},
    {0},
};

#define END(name, field, kind) name, SIM_KEY_##kind, offsetof(SimEncoderEnds, field)

static const SimKey end_keys[] = {
    {END("patch_size", patch_size, COUNT), .max = 1000, .fallback = "0",
     .help = "its tokens are a class token and patches with this side; 0 for text"},
    {END("channels", channels, COUNT), .help = "values of a pixel", .min = 1, .max = 1000,
     .fallback = "3"},
    {END("token_types", token_types, COUNT), .help = "rows of BERT's table of segments", .max = 1e6,
     .fallback = "0"},
    {END("masked_lm", masked_lm, FLAG), .help = "BERT's head, with logits for every token",
     .fallback = "false"},
    {END("pooler", classifier.pooler, FLAG), .help = "a linear layer on the first token",
     .fallback = "false"},
    {END("labels", classifier.labels, COUNT), .help = "classes of a classifier; 0 for none",
     .max = 1e7, .fallback = "0"},
    {END("labels_each_token", classifier.labels_each_token, FLAG),
     .help = "it classifies every token, and not the first alone", .fallback = "false"},
    {0},
};

/* The towers come first, by their kinds. */
const SimKeySection sim_encoder_sections[] = {
    {"model.vision", "a vision tower", vision_keys},
    {"model.audio", "an audio tower", audio_keys},
    {"model.encoder", "an encoder that trains alone", end_keys},
    {0},
};

static const SimKeySection *const ends_section = &sim_encoder_sections[SIM_N_TOWERS];

static gboolean has_section(const SimWorkload *workload, const SimKeySection *section)
{
    g_autoptr(cJSON) keys = sim_settings_section(workload->settings, section->name);
    return keys->child != NULL;
}

static gboolean read_section(const SimWorkload *workload, const SimKeySection *section,
                             gpointer target, GError **error)
{
    return sim_keys_read(section->keys, workload->settings, sim_join_name(section->name, "."),
                         target, error);
}

/* Rising, and below @n_layers. */
static gboolean lists_layers(const GArray *layers, gint64 n_layers)
{
    gint64 previous = -1;
    for (guint i = 0; layers != NULL && i < layers->len; i++) {
        if (g_array_index(layers, gint64, i) <= previous)
            return FALSE;
        previous = g_array_index(layers, gint64, i);
    }
    return previous < n_layers;
}

static gboolean check_tower(const SimWorkload *workload, SimTowerKind kind, GError **error)
{
    const SimTower *tower = &workload->towers.towers[kind];
    const GArray *deepstack = tower->deepstack_layers;
    const struct {
        const char *key;
        gboolean is_wrong;
        const char *remedy;
    } rules[] = {
        {".heads", tower->head_dim == 0, "does not divide hidden; give head_dim"},
        {".kv_heads", tower->heads % tower->kv_heads != 0, "must divide heads"},
        {".projector.widths",
         tower->projector_widths != NULL && tower->projector_widths->len > SIM_MAX_PROJECTOR_WIDTHS,
         "give at most 4 widths"},
        {".deepstack_layers", !lists_layers(deepstack, tower->layers),
         "give layers of the tower, counted from 0, in rising order"},
        {".deepstack_layers", deepstack != NULL && deepstack->len > workload->transformer.layers,
         "each feeds one of the model's layers; list no more than model.layers"},
        {".last_norm", tower->is_cross_attended && !tower->last_norm,
         "a tower that is attended to ends with a norm; remove the key"},
        {".cross_attention", tower->is_cross_attended && workload->transformer.mla.kv_rank > 0,
         "latent attention to an encoder is not modelled; remove one of the two"},
        {".cross_attention",
         tower->is_cross_attended && !sim_layers_have(&workload->transformer, &sim_block_attention),
         "needs layers that have attention; remove the key"},
        {".cross_attention",
         tower->is_cross_attended &&
             (!workload->transformer.pre_norms || workload->transformer.residual_streams > 1),
         "needs one residual stream, and a norm before each block; remove the key"},
        {"", workload->transformer.encoder_layers > 0,
         "a tower goes in front of a decoder; remove it, or model.encoder_layers"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
        if (rules[i].is_wrong)
            return sim_settings_refuse(workload->settings,
                                       sim_join_name(sim_encoder_sections[kind].name, rules[i].key),
                                       error, "%s", rules[i].remedy);
    }
    return TRUE;
}

static gboolean choose_image_size(SimWorkload *workload, GError **error)
{
    SimTower *tower = &workload->towers.towers[SIM_TOWER_VISION];
    gint64 token_side = tower->patch_size * llround(sqrt((double)tower->merge));
    if (tower->image_size > 0 && tower->side > 0 && tower->side != tower->image_size)
        return sim_settings_refuse(workload->settings, "images.size", error,
                                   "this tower scales every image to %" PRId64
                                   " pixels; remove the key, and count tiles in images.count",
                                   tower->image_size);
    if (tower->image_size == 0 && tower->side % token_side != 0)
        return sim_settings_refuse(workload->settings, "images.size", error,
                                   "must be a multiple of %" PRId64
                                   " for this model, such as %" PRId64,
                                   token_side, sim_round_up(tower->side, token_side));
    if (tower->side == 0)
        tower->side =
            tower->image_size > 0 ? tower->image_size : USUAL_TOKENS_PER_SIDE * token_side;
    return tower->side >= tower->patch_size ||
           sim_settings_refuse(workload->settings, "model.vision.image_size", error,
                               "is less than a patch; give at least model.vision.patch_size");
}

static gboolean read_tower(SimWorkload *workload, SimTowerKind kind, GError **error)
{
    SimTower *tower = &workload->towers.towers[kind];
    if (!has_section(workload, &sim_encoder_sections[kind]))
        return TRUE;
    if (!read_section(workload, &sim_encoder_sections[kind], tower, error))
        return FALSE;
    if (tower->kv_heads == 0)
        tower->kv_heads = tower->heads;
    if (tower->head_dim == 0 && tower->hidden % tower->heads == 0)
        tower->head_dim = tower->hidden / tower->heads;
    return check_tower(workload, kind, error) &&
           (kind != SIM_TOWER_VISION || choose_image_size(workload, error));
}

/* The default of one image is only warned of, so that any seq runs. */
static gboolean check_tokens(const SimWorkload *workload, GError **error)
{
    const SimSettings *settings = workload->settings;
    gint64 n_tokens = 0;
    for (guint kind = 0; kind < SIM_N_TOWERS; kind++) {
        const SimTower *tower = &workload->towers.towers[kind];
        if (tower->layers > 0 && !tower->is_cross_attended)
            n_tokens += tower->n_inputs * sim_tower_output_tokens(tower);
        if (tower->is_cross_attended && tower->n_inputs > 1)
            return sim_settings_refuse(settings, "audio.count", error,
                                       "the decoder attends to one clip; remove the key");
    }
    if (n_tokens <= workload->seq)
        return TRUE;
    if (sim_settings_is_given(settings, "images") || sim_settings_is_given(settings, "audio"))
        return sim_settings_refuse(settings, "seq", error,
                                   "includes the %" PRId64 " tokens of its images and clips; raise "
                                   "it, or give fewer or smaller ones",
                                   n_tokens);
    sim_warn(workload->notes, "seq is shorter than the %" PRId64 " tokens that the towers give",
             n_tokens);
    return TRUE;
}

static gboolean check_frozen(const SimWorkload *workload, GError **error)
{
    guint parts = SIM_FREEZE_LANGUAGE;
    for (guint kind = 0; kind < SIM_N_TOWERS; kind++) {
        const SimTower *tower = &workload->towers.towers[kind];
        if (tower->layers > 0)
            parts |= 1U << kind | (tower->is_cross_attended ? 0 : SIM_FREEZE_PROJECTOR);
    }
    return (workload->towers.frozen & ~parts) == 0 ||
           sim_settings_refuse(workload->settings, "freeze", error,
                               "names a part that the model does not have; remove that");
}

static gboolean check_layout(const SimWorkload *workload, GError **error)
{
    if (!sim_has_towers(&workload->towers))
        return workload->parallel.tower_stages == 0 ||
               sim_settings_refuse(workload->settings, "parallel.tower_stages", error,
                                   "the model has no tower; remove the key");
    return workload->runtime.recompute.group == 1 ||
           sim_settings_refuse(workload->settings, "recompute.group", error,
                               "groups of layers are not modelled with a tower; set it to 1");
}

static gboolean read_ends(SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    SimEncoderEnds *ends = &workload->encoder;
    ends->is_given = has_section(workload, ends_section);
    if (!ends->is_given)
        return TRUE;
    if (!read_section(workload, ends_section, ends, error))
        return FALSE;
    if (shape->encoder_layers != shape->layers)
        return sim_settings_refuse(workload->settings, "model.encoder_layers", error,
                                   "model.encoder is for an encoder alone; give all %" PRId64
                                   " layers, or remove the key",
                                   shape->layers);
    if (ends->patch_size > 0 && workload->seq != shape->learned_positions)
        sim_note(workload->notes,
                 "an image has seq tokens, which are its patches and a class token; at the model's "
                 "own size it has %" PRId64,
                 shape->learned_positions);
    return ends->patch_size == 0 || !ends->masked_lm ||
           sim_settings_refuse(workload->settings, "model.encoder.masked_lm", error,
                               "is for text; remove it, or model.encoder.patch_size");
}

gboolean sim_read_encoders(SimWorkload *workload, GError **error)
{
    static const char *const batch_keys[SIM_N_TOWERS] = {"images", "audio"};
    for (SimTowerKind kind = 0; kind < SIM_N_TOWERS; kind++) {
        if (!read_tower(workload, kind, error))
            return FALSE;
        if (workload->towers.towers[kind].layers == 0 &&
            sim_settings_is_given(workload->settings, batch_keys[kind]))
            sim_note(workload->notes, "%s has no effect without %s", batch_keys[kind],
                     sim_encoder_sections[kind].name);
    }
    return check_tokens(workload, error) && check_frozen(workload, error) &&
           check_layout(workload, error) && read_ends(workload, error);
}

void sim_add_encoders(SimWorkload *workload)
{
    sim_add_towers(workload->model, &workload->towers, workload->transformer.hidden);
    if (workload->encoder.is_given)
        sim_set_encoder_ends(workload->model, &workload->encoder, workload->seq,
                             workload->transformer.tied_embeddings);
}

gboolean sim_check_no_encoders(const SimWorkload *workload, GError **error)
{
    const SimSetting *attends = sim_settings_get(workload->settings, "model.audio.cross_attention");
    if (has_section(workload, ends_section) || (attends != NULL && !cJSON_IsFalse(attends->value)))
        return sim_settings_refuse(workload->settings, "model", error,
                                   "this encoder is modelled only in training; remove the device "
                                   "map and max_new_tokens");
    for (const SimKeySection *section = sim_encoder_sections; section < ends_section; section++) {
        if (has_section(workload, section))
            sim_warn(workload->notes,
                     "%s is left out under a device map: only the text model is "
                     "counted",
                     section->name);
    }
    return TRUE;
}
