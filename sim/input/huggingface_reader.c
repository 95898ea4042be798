#include "input/huggingface_reader.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COUNT = 10000000 };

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
            value = sim_json_member(reader->config, key->theirs[i]);
        if (key->is_required && (value == NULL || cJSON_IsNull(value)))
            return sim_refuse(error, "%s: %s: missing; add it", reader->origin, key->theirs[0]);
        if (value != NULL)
            sim_hf_set(reader, key->ours, cJSON_Duplicate(value, TRUE));
    }
    return TRUE;
}

gboolean sim_hf_read_count(const SimHfReader *reader, const char *key, gint64 min, gint64 *count,
                           GError **error)
{
    const cJSON *value = sim_json_member(reader->config, key);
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
    return sim_json_number(reader->config, key, fallback);
}

const char *sim_hf_architecture(const SimHfReader *reader)
{
    const cJSON *names = sim_json_member(reader->config, "architectures");
    return cJSON_GetStringValue(cJSON_IsArray(names) ? names->child : names);
}
