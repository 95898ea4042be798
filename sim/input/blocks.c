#include "input/blocks.h"

#include "core/error.h"

#define KEY "model.blocks"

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

static const SimBlockType *find_type(const SimSettings *settings, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        if (g_ascii_strcasecmp(name, (*type)->name) == 0)
            return *type;
        g_ptr_array_add(names, (gpointer)(*type)->name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *choices = sim_describe_choices(name, (const char *const *)names->pdata);
    sim_settings_set_error(settings, KEY, error, "\"%s\" is not a block; %s", name, choices);
    return NULL;
}

static gboolean read_block(const SimSettings *settings, const char *name, SimBlock *block,
                           GError **error)
{
    const SimBlockType *type = block->type = find_type(settings, name, error);
    if (type == NULL || type->keys == NULL)
        return type != NULL;
    g_autofree char *prefix = prefix_of(type);
    gpointer shape = g_malloc0(type->shape_bytes);
    block->shape = shape;
    if (!sim_keys_read(type->keys, settings, prefix, shape, error))
        return FALSE;
    const char *problem = type->check != NULL ? type->check(shape) : NULL;
    return problem == NULL ||
           sim_settings_refuse(settings, sim_join_name("model.", type->name), error, "%s", problem);
}

static void clear_pattern(gpointer data)
{
    const SimLayerPattern *pattern = data;
    for (guint i = 0; i < pattern->n_blocks; i++)
        g_free((gpointer)pattern->blocks[i].shape);
}

/* "attention+mlp" */
static gboolean read_pattern(const SimSettings *settings, const cJSON *text, GArray *patterns,
                             GError **error)
{
    g_auto(GStrv) names = g_strsplit(cJSON_IsString(text) ? text->valuestring : "", "+", -1);
    if (names[0] == NULL || g_strv_length(names) > SIM_MAX_LAYER_BLOCKS ||
        patterns->len == MAX_PATTERNS)
        return sim_settings_refuse(settings, KEY, error,
                                   "give a list of 1 to %d layers, each of 1 to %d blocks, such as "
                                   "[\"attention+mlp\", \"attention\"]",
                                   MAX_PATTERNS, SIM_MAX_LAYER_BLOCKS);
    g_array_set_size(patterns, patterns->len + 1);
    SimLayerPattern *pattern = &g_array_index(patterns, SimLayerPattern, patterns->len - 1);
    for (char **name = names; *name != NULL; name++) {
        if (!read_block(settings, g_strstrip(*name), &pattern->blocks[pattern->n_blocks++], error))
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

gboolean sim_read_blocks(SimWorkload *workload, GError **error)
{
    if (!sim_settings_is_given(workload->settings, KEY))
        return TRUE;
    const SimSetting *setting = sim_settings_get(workload->settings, KEY);
    const cJSON *value = setting != NULL ? setting->value : NULL;
    GArray *patterns = g_array_new(FALSE, TRUE, sizeof(SimLayerPattern));
    g_array_set_clear_func(patterns, clear_pattern);
    workload->transformer.patterns = patterns;

    const cJSON *item = value != NULL && cJSON_IsArray(value) ? value->child : value;
    do {
        if (!read_pattern(workload->settings, item, patterns, error))
            return FALSE;
    } while (cJSON_IsArray(value) && (item = item->next) != NULL);
    make_optional(workload, &sim_block_attention, "model.heads");
    make_optional(workload, &sim_block_mlp, "model.ffn");
    return TRUE;
}

static void note_own_keys(const SimWorkload *workload)
{
    for (const SimBlockType *const *type = sim_layer_blocks; *type != NULL; type++) {
        const char *section = sim_join_name("model.", (*type)->name);
        if ((*type)->keys != NULL && sim_layers_have(&workload->transformer, *type))
            sim_warn(workload->notes, "no measured run backs the times of %s blocks",
                     (*type)->name);
        else if ((*type)->keys != NULL && sim_settings_is_given(workload->settings, section))
            sim_note(workload->notes, "%s has no effect unless " KEY " names it", section);
    }
}

gboolean sim_check_blocks(const SimWorkload *workload, GError **error)
{
    const SimTransformerShape *shape = &workload->transformer;
    const SimSettings *settings = workload->settings;
    note_own_keys(workload);
    if (shape->patterns == NULL)
        return TRUE;
    if (shape->patterns->len > shape->layers)
        return sim_settings_refuse(settings, KEY, error,
                                   "lists %u layers; give no more than model.layers, or raise that",
                                   shape->patterns->len);
    if (shape->encoder_layers > 0 || shape->dense_layers > 0 || shape->expert_layer_period > 1)
        return sim_settings_refuse(settings, KEY, error,
                                   "goes with none of model.encoder_layers, dense_layers and "
                                   "expert_layer_period; remove it or them");
    if (sim_layers_have(shape, &sim_block_experts) != (shape->experts > 0))
        return sim_settings_refuse(settings, KEY, error, "%s",
                                   shape->experts > 0
                                       ? "has no experts; name them, or set model.experts to 0"
                                       : "has experts; give model.experts and model.top_k");
    return TRUE;
}
