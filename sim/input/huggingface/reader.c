#include "input/huggingface/reader.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COUNT = 10000000 };

const cJSON *sim_hf_member(const SimHfReader *reader, const char *key)
{
    g_ptr_array_add(reader->sought, (gpointer)key);
    return sim_json_member(reader->config, key);
}

static gboolean refuse_missing(const SimHfReader *reader, const char *key, GError **error)
{
    for (const cJSON *member = reader->config->child; member != NULL; member = member->next) {
        if (sim_is_misspelling(member->string, key))
            return sim_refuse(error, "%s: %s: not a known key; did you mean %s, which is missing?",
                              reader->origin, member->string, key);
    }
    return sim_refuse(error, "%s: %s: missing; add it", reader->origin, key);
}

void sim_hf_set(const SimHfReader *reader, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(reader->model, key);
    if (cJSON_IsNull(value))
        cJSON_Delete(value);
    else
        cJSON_AddItemToObject(reader->model, key, value);
}

gboolean sim_hf_copy(const SimHfReader *reader, const SimHfRenaming *renamings, GError **error)
{
    for (const SimHfRenaming *key = renamings; key->ours != NULL; key++) {
        const cJSON *value = NULL;
        for (gsize i = 0; i < G_N_ELEMENTS(key->theirs) && key->theirs[i] && value == NULL; i++)
            value = sim_hf_member(reader, key->theirs[i]);
        if (key->is_required && (value == NULL || cJSON_IsNull(value)))
            return refuse_missing(reader, key->theirs[0], error);
        if (value != NULL)
            sim_hf_set(reader, key->ours, cJSON_Duplicate(value, TRUE));
    }
    return TRUE;
}

gboolean sim_hf_read_count(const SimHfReader *reader, const char *key, gint64 min, gint64 *count,
                           GError **error)
{
    const cJSON *value = sim_hf_member(reader, key);
    if (value == NULL || cJSON_IsNull(value))
        return TRUE;
    double number = sim_hf_number(reader, key, -1);
    if (number < (double)min || number > MAX_COUNT || number != floor(number)) {
        g_autofree char *quoted = sim_json_quote(value);
        return sim_refuse(error,
                          "%s: %s: %s is not valid; give a whole number from %" PRId64 " to %d",
                          reader->origin, key, quoted, min, MAX_COUNT);
    }
    *count = (gint64)number;
    return TRUE;
}

double sim_hf_number(const SimHfReader *reader, const char *key, double fallback)
{
    double number = sim_json_as_number(sim_hf_member(reader, key));
    return isnan(number) ? fallback : number;
}

const char *sim_hf_architecture(const SimHfReader *reader)
{
    const cJSON *names = sim_hf_member(reader, "architectures");
    return cJSON_GetStringValue(cJSON_IsArray(names) ? names->child : names);
}
