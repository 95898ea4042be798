#include "input/blocks.h"

#include <string.h>

#include "core/error.h"
#include "input/schema.h"

#define KEY "model.blocks"
#define MTP_KEY "model.mtp_blocks"

enum { MAX_PATTERNS = 1000 };

static char *prefix_of(const SimBlockType *type)
{
    return g_strconcat("model.", type->name, ".", NULL);
}

void sim_list_block_keys(GPtrArray *names)
{
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        g_autofree char *prefix = prefix_of(*type);
        if ((*type)->keys != NULL)
            sim_keys_list((*type)->keys, prefix, names);
    }
}

static const SimBlockType *find_type(const SimSettings *settings, const char *key, const char *name,
                                     GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        if (g_ascii_strcasecmp(name, (*type)->name) == 0)
            return *type;
        g_ptr_array_add(names, (gpointer)(*type)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *choices = sim_describe_choices(name, (const char *const *)names->pdata);
    sim_settings_set_error(settings, key, error, "\"%s\" is not a block; %s", name, choices);
    return NULL;
}

/* "mlp", or "mlp(ffn=1024)". Its options are read once the model's keys are. */
static gboolean read_block(const SimSettings *settings, const char *key, char *text,
                           SimLayerPattern *pattern, GError **error)
{
    char *options = strchr(text, '(');
    if (options != NULL && g_str_has_suffix(options, ")")) {
        options[strlen(options) - 1] = '\0';
        *options++ = '\0';
        pattern->options[pattern->n_blocks] = g_intern_string(options);
    }
    SimBlock *block = &pattern->blocks[pattern->n_blocks++];
    const SimBlockType *type = block->type = find_type(settings, key, g_strstrip(text), error);
    if (type == NULL || type->keys == NULL)
        return type != NULL;
    g_autofree char *prefix = prefix_of(type);
    gpointer shape = g_malloc0(type->shape_bytes);
    block->shape = shape;
    return sim_keys_read(type->keys, settings, prefix, shape, error);
}

static void clear_pattern(gpointer data)
{
    const SimLayerPattern *pattern = data;
    for (guint i = 0; i < pattern->n_blocks; i++)
        g_free((gpointer)pattern->blocks[i].shape);
}

/* "attention+mlp" */
static gboolean read_pattern(const SimSettings *settings, const char *key, const cJSON *text,
                             GArray *patterns, GError **error)
{
    const char *blocks = cJSON_GetStringValue(text);
    g_auto(GStrv) names = g_strsplit(blocks != NULL ? blocks : "", "+", -1);
    if (names[0] == NULL || g_strv_length(names) > SIM_MAX_LAYER_BLOCKS ||
        patterns->len == MAX_PATTERNS)
        return sim_settings_refuse(settings, key, error,
                                   "give a list of 1 to %d layers, each of 1 to %d blocks, such as "
                                   "[\"attention+mlp\", \"attention\"]",
                                   MAX_PATTERNS, SIM_MAX_LAYER_BLOCKS);
    g_array_set_size(patterns, patterns->len + 1);
    SimLayerPattern *pattern = &g_array_index(patterns, SimLayerPattern, patterns->len - 1);
    for (char **name = names; *name != NULL; name++) {
        if (!read_block(settings, key, g_strstrip(*name), pattern, error))
            return FALSE;
    }
    return TRUE;
}

/* A required key of a block that no layer has gets a placeholder. */
static void make_optional(SimWorkload *workload, const SimBlockType *type, const char *key)
{
    g_autoptr(cJSON) one = cJSON_CreateNumber(1);
    if (!sim_layers_have(&workload->transformer, type))
        sim_settings_put_default(workload->settings, key, one, workload->settings->origin);
}

/* Leaves @patterns NULL if @key is not given. */
static gboolean read_patterns(const SimSettings *settings, const char *key, GArray **patterns,
                              GError **error)
{
    if (!sim_settings_is_given(settings, key))
        return TRUE;
    const SimSetting *setting = sim_settings_get(settings, key);
    const cJSON *value = setting != NULL ? setting->value : NULL;
    *patterns = g_array_new(FALSE, TRUE, sizeof(SimLayerPattern));
    g_array_set_clear_func(*patterns, clear_pattern);

    const cJSON *item = value != NULL && cJSON_IsArray(value) ? value->child : value;
    do {
        if (!read_pattern(settings, key, item, *patterns, error))
            return FALSE;
    } while (item != NULL && cJSON_IsArray(value) && (item = item->next) != NULL);
    return TRUE;
}

gboolean sim_read_blocks(SimWorkload *workload, GError **error)
{
    SimTransformerShape *shape = &workload->transformer;
    if (!read_patterns(workload->settings, KEY, &shape->patterns, error) ||
        !read_patterns(workload->settings, MTP_KEY, &shape->mtp_patterns, error))
        return FALSE;
    if (shape->patterns == NULL)
        return TRUE;
    make_optional(workload, &sim_block_attention, "model.heads");
    /* Experts without a width of their own take the MLP's. */
    if (!sim_layers_have(shape, &sim_block_experts) ||
        sim_settings_get(workload->settings, "model.expert_ffn") != NULL)
        make_optional(workload, &sim_block_mlp, "model.ffn");
    return TRUE;
}

/* The model's keys that one block may have its own values of. */
static const char *const *list_model_options(const SimBlockType *type)
{
    static const char *const attention[] = {
        "heads",           "kv_heads",      "head_dim", "value_dim",       "sliding_window",
        "attention_chunk", "rotary",        "qk_norm",  "attention_sinks", "keys_are_values",
        "indexer.top_k",   "indexer.heads", NULL};
    static const char *const mlp[] = {"ffn", NULL};
    static const char *const experts[] = {"expert_ffn", "shared_expert_ffn", NULL};
    return type == &sim_block_attention ? attention : type == &sim_block_mlp ? mlp : experts;
}

/* The rows of the options of @type, which fill its shape and have no defaults. */
static GArray *list_options(const SimBlockType *type)
{
    GArray *rows = g_array_new(TRUE, TRUE, sizeof(SimKey));
    for (const SimKey *key = type->keys != NULL ? type->keys : sim_workload_keys; key->name != NULL;
         key++) {
        SimKey row = *key;
        row.fallback = NULL;
        row.is_required = FALSE;
        if (type->keys == NULL) {
            if (!g_str_has_prefix(key->name, "model."))
                continue;
            row.name += strlen("model.");
            row.offset -= offsetof(SimWorkload, transformer);
        }
        if (type->keys != NULL || g_strv_contains(list_model_options(type), row.name))
            g_array_append_val(rows, row);
    }
    return rows;
}

/* "kv_heads=2, head_dim=512" */
static gboolean read_options(const SimSetting *setting, const SimBlockType *type, const char *text,
                             gpointer shape, GError **error)
{
    g_autofree char *origin =
        g_strdup_printf("%s: %s: %s", setting->origin, setting->key, type->name);
    g_autoptr(SimSettings) options = sim_settings_new(origin);
    g_autoptr(GArray) rows = list_options(type);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    sim_keys_list((SimKey *)rows->data, "", names);
    g_ptr_array_add(names, NULL);
    g_auto(GStrv) assignments = g_strsplit(text, ",", -1);
    for (char **assignment = assignments; *assignment != NULL; assignment++) {
        g_auto(GStrv) sides = g_strsplit(*assignment, "=", 2);
        const char *name = sides[0] != NULL ? g_strstrip(sides[0]) : "";
        if (g_strv_length(sides) < 2 || !g_strv_contains((const char *const *)names->pdata, name)) {
            g_autofree char *known = g_strjoinv(", ", (char **)names->pdata);
            return sim_refuse(error, "%s: \"%s\" is not an option; give KEY=VALUE for any of %s",
                              origin, g_strstrip(*assignment), known);
        }
        g_autoptr(cJSON) value = sim_parse_bare_value(g_strstrip(sides[1]));
        g_autoptr(cJSON) word = cJSON_CreateString(sides[1]);
        sim_settings_put(options, name, cJSON_IsNumber(value) || cJSON_IsBool(value) ? value : word,
                         origin);
    }
    return sim_keys_read((SimKey *)rows->data, options, "", shape, error);
}

/* Blames the source that was last to set a key of @section, or else @options, which may be NULL. */
static gboolean refuse_section(const SimSettings *settings, const char *section,
                               const SimSetting *options, const char *problem, GError **error)
{
    const SimSetting *last = options;
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (sim_key_is_within(setting->key, section) &&
            (last == NULL || setting->turn > last->turn))
            last = setting;
    }
    return sim_refuse(error, "%s: %s: %s", last != NULL ? last->origin : settings->origin, section,
                      problem);
}

static gboolean finish_block(const SimWorkload *workload, const char *key, SimBlock *block,
                             const char *options, GError **error)
{
    const SimBlockType *type = block->type;
    if (options != NULL && block->shape == NULL)
        block->shape = g_memdup2(&workload->transformer, sizeof workload->transformer);
    const SimSetting *setting = options != NULL ? sim_settings_get(workload->settings, key) : NULL;
    if (options != NULL && !read_options(setting, type, options, (gpointer)block->shape, error))
        return FALSE;
    const char *problem = type->check != NULL ? type->check(block->shape) : NULL;
    return problem == NULL ||
           refuse_section(workload->settings, sim_join_name("model.", type->name), setting, problem,
                          error);
}

static gboolean finish_patterns(const SimWorkload *workload, const char *key, GArray *patterns,
                                GError **error)
{
    for (guint i = 0; patterns != NULL && i < patterns->len; i++) {
        SimLayerPattern *pattern = &g_array_index(patterns, SimLayerPattern, i);
        for (guint block = 0; block < pattern->n_blocks; block++) {
            if (!finish_block(workload, key, &pattern->blocks[block], pattern->options[block],
                              error))
                return FALSE;
        }
    }
    return TRUE;
}

static void note_own_keys(const SimWorkload *workload)
{
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        const char *section = sim_join_name("model.", (*type)->name);
        if ((*type)->keys != NULL && !sim_layers_have(&workload->transformer, *type) &&
            sim_settings_is_given(workload->settings, section))
            sim_note(workload->notes, "%s has no effect unless " KEY " names it", section);
    }
}

static gboolean check_patterns(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    const SimSettings *settings = workload->settings;
    if (shape->patterns->len > shape->layers) {
        sim_note(workload->notes, KEY " lists %u layers, of which model.layers keeps the first %d",
                 shape->patterns->len, (int)shape->layers);
        g_array_set_size(shape->patterns, (guint)shape->layers);
    }
    if (shape->encoder_layers > 0 || shape->dense_layers > 0 || shape->expert_layer_period > 1)
        return sim_settings_refuse(settings, KEY, error,
                                   "goes with none of model.encoder_layers, dense_layers and "
                                   "expert_layer_period; remove it or them");
    return shape->experts == 0 || sim_layers_have(shape, &sim_block_experts) ||
           sim_settings_refuse(settings, KEY, error,
                               "has no experts; name them, or set model.experts to 0");
}

gboolean sim_check_blocks(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    const SimSettings *settings = workload->settings;
    if (shape->patterns != NULL && !check_patterns(workload, error))
        return FALSE;
    note_own_keys(workload);
    if (shape->experts == 0 && sim_layers_have(shape, &sim_block_experts))
        return sim_settings_refuse(settings, shape->patterns != NULL ? KEY : MTP_KEY, error,
                                   "has experts; give model.experts and model.top_k");
    if (shape->mtp_patterns != NULL && shape->mtp_patterns->len > 1)
        return sim_settings_refuse(settings, MTP_KEY, error,
                                   "give the blocks of one layer, such as \"attention+mlp\"");
    if (shape->encoder_layers > 0 && (shape->mtp_layers > 0 || shape->residual_streams > 1))
        return sim_settings_refuse(
            settings, "model.encoder_layers", error,
            "goes with neither model.mtp_layers nor residual_streams; remove it or them");
    if (shape->residual_streams > 1 && (shape->post_norms || shape->dropout))
        return sim_settings_refuse(
            settings, "model.residual_streams", error,
            "goes with neither model.post_norms nor dropout; remove it or them");
    return finish_patterns(workload, KEY, shape->patterns, error) &&
           finish_patterns(workload, MTP_KEY, shape->mtp_patterns, error);
}
