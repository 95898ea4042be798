/* A tower's sizes are in its own section of the file. Its structure, its projector and its defaults
 * belong to the file's model_type, as the transformers package defines them. */
#include "input/huggingface/towers.h"

#include <math.h>

#include "input/formats/format.h"

typedef struct {
    SimHfReader reader; /* its config is the tower's section, and its model the whole one */
    SimHfReader file;   /* the same for the keys around that section */
} Tower;

static gint64 count(Tower *tower, const char *key)
{
    return sim_hf_count(&tower->reader, key, 1, 1);
}

static void set(Tower *tower, const char *key, gint64 number)
{
    sim_json_set(tower->reader.model, key, cJSON_CreateNumber((double)number));
}

static gint64 get(const Tower *tower, const char *key)
{
    double number = sim_json_as_number(sim_json_find(tower->reader.model, key));
    return number >= 1 && number <= 1e7 ? (gint64)number : 1; /* any other is refused later */
}

static void set_projector_widths(Tower *tower, const double *widths, int n_widths)
{
    sim_json_set(tower->reader.model, "vision.projector.widths",
                 cJSON_CreateDoubleArray(widths, n_widths));
}

/* Our lists are never empty. */
static void copy_layers(Tower *tower, const char *ours, const char *theirs)
{
    const cJSON *list = sim_hf_member(&tower->reader, theirs);
    if (!cJSON_IsArray(list) || list->child != NULL)
        sim_hf_copy(&tower->reader, ours, theirs);
}

static void read_sizes(Tower *tower)
{
    SimHfReader *reader = &tower->reader;
    set(tower, "vision.layers", count(tower, "num_hidden_layers"));
    set(tower, "vision.hidden", count(tower, "hidden_size"));
    set(tower, "vision.heads", count(tower, "num_attention_heads"));
    set(tower, "vision.ffn", count(tower, "intermediate_size"));
    set(tower, "vision.patch_size", count(tower, "patch_size"));
    sim_hf_copy(reader, "vision.channels", "num_channels");
}

/* Its inner layer is as wide as the merged patches. */
static void read_merger(Tower *tower, gint64 merge)
{
    set(tower, "vision.merge", merge);
    set_projector_widths(tower, &(double){(double)merge * (double)get(tower, "vision.hidden")}, 1);
}

/* An image is a clip whose frames are all alike. */
static void read_qwen(Tower *tower)
{
    gint64 merge_side = count(tower, "spatial_merge_size");
    read_sizes(tower);
    set(tower, "vision.layers", count(tower, "depth"));
    set(tower, "vision.heads", count(tower, "num_heads"));
    set(tower, "vision.channels",
        count(tower, "in_channels") * count(tower, "temporal_patch_size"));
    read_merger(tower, merge_side * merge_side);
}

static void read_qwen2(Tower *tower)
{
    read_qwen(tower);
    gint64 hidden = count(tower, "embed_dim");
    double ffn = floor((double)hidden * sim_hf_number(&tower->reader, "mlp_ratio", 4));
    set(tower, "vision.hidden", hidden);
    sim_json_set(tower->reader.model, "vision.ffn", cJSON_CreateNumber(ffn));
    read_merger(tower, get(tower, "vision.merge"));
}

static void read_qwen2_5(Tower *tower)
{
    read_qwen(tower);
    gint64 side = count(tower, "window_size") / count(tower, "patch_size");
    set(tower, "vision.window", side * side);
    copy_layers(tower, "vision.full_layers", "fullatt_block_indexes");
}

static void read_qwen3_5(Tower *tower)
{
    read_qwen(tower);
    set(tower, "vision.positions", count(tower, "num_position_embeddings"));
}

static void read_qwen3(Tower *tower)
{
    read_qwen3_5(tower);
    copy_layers(tower, "vision.deepstack_layers", "deepstack_visual_indexes");
}

/* The published file has the names of Moonshot's own code. */
static void read_kimi(Tower *tower)
{
    static const char *const aliases[][2] = {
        {"num_hidden_layers", "vt_num_hidden_layers"},
        {"hidden_size", "vt_hidden_size"},
        {"num_attention_heads", "vt_num_attention_heads"},
        {"intermediate_size", "vt_intermediate_size"},
        {"pos_emb_height", "init_pos_emb_height"},
        {"pos_emb_width", "init_pos_emb_width"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (sim_hf_member(&tower->reader, aliases[i][1]) != NULL)
            sim_json_set(tower->reader.config, aliases[i][0],
                         cJSON_CreateNumber((double)count(tower, aliases[i][1])));
    }
    read_sizes(tower);
    set(tower, "vision.positions", count(tower, "pos_emb_height") * count(tower, "pos_emb_width"));
    const cJSON *kernel = sim_hf_member(&tower->reader, "merge_kernel_size");
    double merge = cJSON_GetNumberValue(cJSON_GetArrayItem(kernel, 0)) *
                   cJSON_GetNumberValue(cJSON_GetArrayItem(kernel, 1));
    if (merge >= 1 && merge <= 1e4)
        read_merger(tower, (gint64)merge);
    else
        sim_hf_refuse(&tower->reader, "%s: give two counts, such as [2, 2]", "merge_kernel_size");
}

/* It has a table of positions for each axis. */
static void read_gemma4(Tower *tower)
{
    gint64 merge_side = count(tower, "pooling_kernel_size");
    read_sizes(tower);
    set(tower, "vision.kv_heads", count(tower, "num_key_value_heads"));
    set(tower, "vision.head_dim", count(tower, "head_dim"));
    set(tower, "vision.positions", 2 * count(tower, "position_embedding_size"));
    set(tower, "vision.merge", merge_side * merge_side);
}

/* A tower with one size of image, and a position for each token. Returns the patches on a side. */
static gint64 read_fixed_size(Tower *tower, gboolean has_class_token)
{
    gint64 side = count(tower, "image_size") / count(tower, "patch_size");
    read_sizes(tower);
    set(tower, "vision.image_size", count(tower, "image_size"));
    set(tower, "vision.positions", side * side + has_class_token);
    sim_json_set(tower->reader.model, "vision.class_token", cJSON_CreateBool(has_class_token));
    return side;
}

static void read_llama4(Tower *tower)
{
    double ratio = CLAMP(sim_hf_number(&tower->reader, "pixel_shuffle_ratio", 0.5), 0.01, 1);
    read_fixed_size(tower, TRUE);
    set(tower, "vision.merge", llround(1 / (ratio * ratio)));
    set_projector_widths(tower,
                         (double[]){(double)count(tower, "projector_input_dim"),
                                    (double)count(tower, "projector_output_dim")},
                         2);
}

/* Weights that are never used: @n_layers of the tower, and SigLIP's pooling head, which is a layer
 * with one norm less and a learned query. */
static void set_idle(Tower *tower, gint64 n_layers, gboolean has_head, gboolean has_last_norm)
{
    double hidden = (double)get(tower, "vision.hidden");
    double ffn = (double)get(tower, "vision.ffn");
    double norm = 2 * hidden;
    double layer = 4 * (hidden + 1) * hidden + 2 * hidden * ffn + ffn + hidden + 2 * norm;
    sim_json_set(tower->reader.model, "vision.idle_parameters",
                 cJSON_CreateNumber((double)n_layers * layer + has_head * (layer - norm + hidden) +
                                    has_last_norm * norm));
}

static gboolean has_pooling_head(Tower *tower)
{
    return !cJSON_IsFalse(sim_hf_member(&tower->reader, "vision_use_head"));
}

static void read_paligemma(Tower *tower)
{
    read_fixed_size(tower, FALSE);
    set_idle(tower, 0, has_pooling_head(tower), FALSE);
}

static void read_gemma3(Tower *tower)
{
    read_paligemma(tower);
    gint64 n_tokens = sim_hf_count(&tower->file, "mm_tokens_per_image", 1, 256);
    set(tower, "vision.merge", MAX(get(tower, "vision.positions") / n_tokens, 1));
}

/* LLaVA takes the output of an inner layer of CLIP or SigLIP. The layers after that one are idle.
 */
static void read_llava(Tower *tower)
{
    SimHfReader *reader = &tower->reader;
    const char *type = sim_json_text(reader->config, "model_type");
    gboolean is_clip = g_strcmp0(type, "clip_vision_model") == 0;
    if (!is_clip && g_strcmp0(type, "siglip_vision_model") != 0)
        sim_hf_refuse(reader,
                      "model_type: %s is not modelled in LLaVA; use "
                      "clip_vision_model or siglip_vision_model",
                      type ? type : "this");
    if (sim_hf_member(reader, "patch_size") == NULL)
        sim_json_set(reader->config, "patch_size", cJSON_CreateNumber(is_clip ? 32 : 16));
    read_fixed_size(tower, is_clip);
    sim_json_set(reader->model, "vision.first_norm", cJSON_CreateBool(is_clip));
    sim_json_set(reader->model, "vision.patch_bias", cJSON_CreateBool(!is_clip));
    sim_hf_copy(&tower->file, "vision.projector.bias", "multimodal_projector_bias");
    set_projector_widths(tower, &(double){(double)get(tower, "hidden")}, 1);

    const cJSON *chosen = sim_json_member(tower->file.config, "vision_feature_layer");
    double n_layers = (double)get(tower, "vision.layers");
    double index = chosen != NULL ? cJSON_GetNumberValue(chosen) : -2;
    double n_used = index < 0 ? n_layers + 1 + index : index;
    if (!(n_used >= 1 && n_used <= n_layers)) {
        sim_hf_refuse(&tower->file, "%s: give one layer of the tower, such as -2",
                      "vision_feature_layer");
        return;
    }
    set(tower, "vision.layers", (gint64)n_used);
    set_idle(tower, (gint64)(n_layers - n_used), !is_clip && has_pooling_head(tower), TRUE);
}

/* Its patch merger is the projector's first layer. */
static void read_mistral3(Tower *tower)
{
    gint64 merge_side = sim_hf_count(&tower->file, "spatial_merge_size", 1, 2);
    read_sizes(tower);
    set(tower, "vision.merge", merge_side * merge_side);
    set_projector_widths(
        tower, (double[]){(double)get(tower, "vision.hidden"), (double)get(tower, "hidden")}, 2);
    if (cJSON_IsTrue(sim_hf_member(&tower->file, "multimodal_projector_bias")))
        sim_hf_refuse(&tower->file, "%s: is not modelled here; set it to false",
                      "multimodal_projector_bias");
}

static void read_qwen2_audio(Tower *tower)
{
    sim_hf_read_whisper_encoder(&tower->reader);
}

#define SIZES(layers, hidden, heads, ffn)                                                          \
    "'num_hidden_layers': " #layers ", 'hidden_size': " #hidden ", 'num_attention_heads': " #heads \
    ", 'intermediate_size': " #ffn
#define QWEN "'num_heads': 16, 'in_channels': 3, 'spatial_merge_size': 2, 'temporal_patch_size': 2"
#define QWEN2 QWEN ", 'depth': 32, 'patch_size': 14"
#define QWEN3                                                                                      \
    QWEN ", 'depth': 27, 'patch_size': 16, 'hidden_size': 1152, 'intermediate_size': 4304, "       \
         "'num_position_embeddings': 2304"
#define VIT_BASE SIZES(12, 768, 12, 3072) ", 'image_size': 224"
#define MERGER(norm) "'rotary': true, 'last_norm': false, 'projector': {'norm': '" norm "'}"

/* The two texts are the members of JSON objects, with single quotes. */
static const struct {
    const char *model_types; /* with spaces between them */
    const char *section;
    void (*read)(Tower *tower);
    const char *shape;    /* what the family's code fixes, in our keys */
    const char *defaults; /* in its own keys */
} families[] = {
    {"qwen2_vl", "vision", read_qwen2, MERGER("layer") ", 'patch_bias': false",
     QWEN2 ", 'embed_dim': 1280"},
    {"qwen2_5_vl", "vision", read_qwen2_5,
     MERGER("rms") ", 'patch_bias': false, 'gated': true, 'norm': 'rms'",
     QWEN2 ", 'hidden_size': 3584, 'intermediate_size': 3420, 'window_size': 112, "
           "'fullatt_block_indexes': [7, 15, 23, 31]"},
    {"qwen3_vl qwen3_vl_moe", "vision", read_qwen3, MERGER("layer"),
     QWEN3 ", 'deepstack_visual_indexes': [8, 16, 24]"},
    {"qwen3_5 qwen3_5_moe", "vision", read_qwen3_5, MERGER("layer"), QWEN3},
    {"kimi_k25", "vision", read_kimi, "'rotary': true, 'projector': {'norm': 'layer'}",
     SIZES(27, 1152, 16, 4304) ", 'patch_size': 14, 'pos_emb_height': 64, 'pos_emb_width': 64, "
                               "'merge_kernel_size': [2, 2]"},
    {"gemma4", "vision", read_gemma4,
     "'rotary': true, 'gated': true, 'norm': 'rms', 'bias': false, 'patch_bias': false, "
     "'qk_norm': true, 'post_norms': true, 'last_norm': false, 'averages': true, "
     "'projector': {'bias': false}",
     SIZES(16, 768, 12, 3072) ", 'num_key_value_heads': 12, 'head_dim': 64, 'patch_size': 16, "
                              "'pooling_kernel_size': 3, 'position_embedding_size': 10240"},
    {"gemma3", "vision", read_gemma3,
     "'averages': true, 'projector': {'norm': 'rms', 'bias': false}",
     VIT_BASE ", 'patch_size': 16"},
    {"paligemma", "vision", read_paligemma, "", VIT_BASE ", 'patch_size': 16"},
    {"llama4", "vision", read_llama4,
     "'rotary': true, 'first_norm': true, 'patch_bias': false, 'projector': {'bias': false}",
     SIZES(34, 768, 16, 5632) ", 'image_size': 448, 'patch_size': 14, 'projector_input_dim': 4096, "
                              "'projector_output_dim': 4096"},
    {"llava", "vision", read_llava, "'last_norm': false",
     VIT_BASE ", 'model_type': 'clip_vision_model'"},
    {"mistral3", "vision", read_mistral3,
     "'rotary': true, 'gated': true, 'norm': 'rms', 'bias': false, 'patch_bias': false, "
     "'first_norm': true, 'last_norm': false, 'projector': {'norm': 'rms', 'bias': false}",
     SIZES(24, 1024, 16, 4096) ", 'patch_size': 16"},
    {"qwen2_audio", "audio", read_qwen2_audio, "'merge': 2, 'averages': true",
     "'encoder_layers': 32, 'd_model': 1280, 'encoder_attention_heads': 20, "
     "'encoder_ffn_dim': 5120, 'num_mel_bins': 128"},
};

void sim_hf_read_tower(SimHfReader *reader, const cJSON *file)
{
    const char *type = sim_json_text(file, "model_type");
    for (gsize i = 0; i < G_N_ELEMENTS(families) && type != NULL; i++) {
        g_autofree char *key = g_strconcat(families[i].section, "_config", NULL);
        const cJSON *given = sim_json_member(file, key);
        if (!sim_list_has(families[i].model_types, type) || !cJSON_IsObject(given) ||
            reader->error != NULL)
            continue;
        g_autoptr(cJSON) config = sim_hf_parse_members(families[i].defaults);
        sim_hf_overlay(config, given);
        sim_json_set(reader->model, families[i].section, sim_hf_parse_members(families[i].shape));

        g_autoptr(GPtrArray) sought = g_ptr_array_new();
        g_autofree char *origin = g_strconcat(reader->origin, ": ", key, NULL);
        Tower tower = {{config, reader->model, origin, reader->notes, .sought = sought}, *reader};
        families[i].read(&tower);
        reader->error =
            tower.file.error != NULL ? tower.file.error : g_steal_pointer(&tower.reader.error);
        g_clear_error(&tower.reader.error);
        sim_json_set(reader->config, key, NULL);
    }
}

#define SEVEN_B(ffn, vocab) SIZES(32, 4096, 32, ffn) ", 'vocab_size': " #vocab

/* A text_config may leave out whatever equals the default of its type, or of the file's. */
void sim_hf_add_text_defaults(cJSON *config, const cJSON *file)
{
    static const struct {
        const char *model_type, *defaults;
    } texts[] = {
        {"llama", SEVEN_B(11008, 32000)},
        {"mistral", SEVEN_B(14336, 32000)},
        {"qwen2", SEVEN_B(22016, 151936)},
        {"mistral3", "'tie_word_embeddings': true"},
    };
    const cJSON *text_config = sim_json_member(file, "text_config");
    for (gsize i = 0; i < G_N_ELEMENTS(texts) && cJSON_IsObject(text_config); i++) {
        if (g_strcmp0(sim_json_text(text_config, "model_type"), texts[i].model_type) != 0 &&
            g_strcmp0(sim_json_text(file, "model_type"), texts[i].model_type) != 0)
            continue;
        g_autoptr(cJSON) defaults = sim_hf_parse_members(texts[i].defaults);
        sim_hf_overlay(defaults, config);
        sim_hf_overlay(config, defaults);
    }
}
