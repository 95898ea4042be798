#include "input/huggingface/reader.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COUNT = 10000000 };

const cJSON *sim_hf_member(SimHfReader *reader, const char *key)
{
    g_ptr_array_add(reader->sought, (gpointer)key);
    return sim_json_member(reader->config, key);
}

static void refuse_missing(SimHfReader *reader, const char *key)
{
    for (const cJSON *member = reader->config->child; member != NULL; member = member->next) {
        if (sim_is_misspelling(member->string, key))
            sim_hf_refuse(reader, "%s: not a known key; did you mean %s, which is missing?",
                          member->string, key);
    }
    sim_hf_refuse(reader, "%s: missing; add it", key);
}

void sim_hf_set(SimHfReader *reader, const char *key, cJSON *value)
{
    cJSON_DeleteItemFromObjectCaseSensitive(reader->model, key);
    if (cJSON_IsNull(value))
        cJSON_Delete(value);
    else
        cJSON_AddItemToObject(reader->model, key, value);
}

void sim_hf_copy(SimHfReader *reader, const SimHfRenaming *renamings)
{
    for (const SimHfRenaming *key = renamings; key->ours != NULL; key++) {
        const cJSON *value = NULL;
        for (gsize i = 0; i < G_N_ELEMENTS(key->theirs) && key->theirs[i] && value == NULL; i++)
            value = sim_hf_member(reader, key->theirs[i]);
        if (key->is_required && (value == NULL || cJSON_IsNull(value)))
            refuse_missing(reader, key->theirs[0]);
        if (value != NULL)
            sim_hf_set(reader, key->ours, cJSON_Duplicate(value, TRUE));
    }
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
