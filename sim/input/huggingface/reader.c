#include "input/huggingface/reader.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_COUNT = 10000000 };

const cJSON *sim_hf_member(SimHfReader *reader, const char *key)
{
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
