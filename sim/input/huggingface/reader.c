#include "input/huggingface/reader.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COUNT = 10000000, MAX_LISTED_LAYERS = 1000 };

const cJSON *sim_hf_member(SimHfReader *reader, const char *key)
{
    if (!g_ptr_array_find(reader->sought, key, NULL))
        g_ptr_array_add(reader->sought, (gpointer)key);
    return sim_json_member(reader->config, key);
}

const char *sim_hf_either(SimHfReader *reader, const char *key, const char *alias)
{
    return sim_hf_member(reader, key) == NULL && sim_hf_member(reader, alias) != NULL ? alias : key;
}

/* A null removes what the family has by default. */
void sim_hf_copy(SimHfReader *reader, const char *ours, const char *theirs)
{
    const cJSON *value = sim_hf_member(reader, theirs);
    if (value != NULL)
        sim_json_set(reader->model, ours,
                     cJSON_IsNull(value) ? NULL : cJSON_Duplicate(value, TRUE));
}

void sim_hf_require(SimHfReader *reader, const char *ours, const char *theirs)
{
    sim_hf_copy(reader, ours, theirs);
    if (sim_json_find(reader->model, ours) != NULL)
        return;
    for (const cJSON *member = reader->config->child; member != NULL; member = member->next) {
        if (sim_is_misspelling(member->string, theirs))
            sim_hf_refuse(reader, "%s: not a known key; did you mean %s, which is missing?",
                          member->string, theirs);
    }
    sim_hf_refuse(reader, "%s: missing; add it", theirs);
}

gint64 sim_hf_count(SimHfReader *reader, const char *key, gint64 min, gint64 fallback)
{
    const cJSON *value = sim_hf_member(reader, key);
    double number = sim_json_as_number(value);
    if (number >= (double)min && number <= MAX_COUNT && number == floor(number))
        return (gint64)number;
    g_autofree char *quoted = sim_json_quote(value);
    if (value != NULL && !cJSON_IsNull(value))
        sim_hf_refuse(reader, "%s: %s is not valid; give a whole number from %" PRId64 " to %d",
                      key, quoted, min, MAX_COUNT);
    return fallback;
}

double sim_hf_number(SimHfReader *reader, const char *key, double fallback)
{
    double number = sim_json_as_number(sim_hf_member(reader, key));
    return isnan(number) ? fallback : number;
}

const char *sim_hf_architecture(SimHfReader *reader)
{
    const cJSON *names = sim_hf_member(reader, "architectures");
    return cJSON_GetStringValue(cJSON_IsArray(names) ? names->child : names);
}

void sim_hf_set_count(SimHfReader *reader, const char *ours, gint64 count)
{
    sim_json_set(reader->model, ours, cJSON_CreateNumber((double)count));
}

static gboolean is_among(const char *word, const char *spellings)
{
    g_auto(GStrv) list = g_strsplit(spellings, " ", -1);
    return g_strv_contains((const char *const *)list, word);
}

gboolean sim_hf_layer_is(SimHfReader *reader, const char *key, gint64 layer, const char *name,
                         const char *other, gboolean fallback)
{
    const cJSON *list = sim_hf_member(reader, key);
    if (list == NULL || cJSON_IsNull(list) || (cJSON_IsArray(list) && list->child == NULL))
        return fallback;
    const cJSON *item = cJSON_IsArray(list) ? cJSON_GetArrayItem(list, (int)layer) : NULL;
    g_autofree char *quoted = sim_json_quote(item);
    const char *word = item != NULL && cJSON_IsString(item) ? item->valuestring : quoted;
    if (item == NULL)
        sim_hf_refuse(reader, "%s: has nothing for layer %" PRId64 "; give a list of all layers",
                      key, layer);
    else if (!is_among(word, name) && !is_among(word, other))
        sim_hf_refuse(reader, "%s: %s is not modelled; use one of: %s %s", key, quoted, name,
                      other);
    return item != NULL && is_among(word, name);
}

static gboolean repeats(const GPtrArray *layers, guint period)
{
    for (guint i = period; i < layers->len; i++) {
        if (!g_str_equal(layers->pdata[i], layers->pdata[i - period]))
            return FALSE;
    }
    return TRUE;
}

/* A count that is not valid is refused later, by the rule of model.layers. */
void sim_hf_list_layers(SimHfReader *reader, SimHfLayer describe)
{
    double n_layers = sim_json_as_number(sim_json_member(reader->model, "layers"));
    if (n_layers > MAX_LISTED_LAYERS)
        sim_hf_refuse(reader,
                      "its %g layers are over the limit of %d for this model_type; give fewer",
                      n_layers, MAX_LISTED_LAYERS);
    g_autoptr(GPtrArray) layers = g_ptr_array_new_with_free_func(g_free);
    gint64 layer = 0;
    do {
        g_autoptr(GString) blocks = g_string_new("");
        describe(reader, layer, blocks);
        if (blocks->len > 0)
            g_ptr_array_add(layers, g_strdup(blocks->str));
    } while ((double)++layer < n_layers && reader->error == NULL);
    if (layers->len == 0) {
        sim_hf_refuse(reader, "%s", "no layer has a block; give one");
        return;
    }
    if (layers->len < layer) {
        sim_hf_set_count(reader, "layers", layers->len);
        sim_note(reader->notes, "%s: layers with no block are left out, which leaves %u",
                 reader->origin, layers->len);
    }
    guint period = 1;
    while (!repeats(layers, period))
        period++;
    sim_json_set(reader->model, "blocks",
                 cJSON_CreateStringArray((const char *const *)layers->pdata, (int)period));
}

cJSON *sim_hf_parse_members(const char *members)
{
    g_autofree char *text = g_strdelimit(g_strconcat("{", members, "}", NULL), "'", '"');
    return cJSON_Parse(text);
}

void sim_hf_overlay(cJSON *base, const cJSON *object)
{
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        cJSON_DeleteItemFromObjectCaseSensitive(base, member->string);
        cJSON_AddItemToObject(base, member->string, cJSON_Duplicate(member, TRUE));
    }
}
