#include "study/result/result.h"

#include <string.h>

#include "core/error.h"

static const char no_effect[] = " has no effect";

cJSON *sim_result_new(void)
{
    cJSON *result = cJSON_CreateObject();
    cJSON_AddStringToObject(result, "version", PACKAGE_VERSION);
    return result;
}

void sim_result_describe(cJSON *result, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autofree char *key = g_strconcat("job.", label, NULL);
    sim_json_set(result, key, cJSON_CreateString(text));
}

/* "a has no effect with tp 1" and the like become "no effect: a (with tp 1), b (...)". */
static cJSON *join_unused_settings(const GPtrArray *unused)
{
    if (unused->len == 1)
        return cJSON_CreateString(unused->pdata[0]);
    g_autoptr(GString) line = g_string_new("no effect: ");
    for (guint i = 0; i < unused->len; i++) {
        const char *note = unused->pdata[i];
        const char *words = strstr(note, no_effect);
        const char *reason = words + strlen(no_effect);
        int length = (int)(words - note) - (words > note && words[-1] == ':');
        g_string_append_printf(line, "%s%.*s", i > 0 ? ", " : "", length, note);
        if (*reason != '\0')
            g_string_append_printf(line, " (%s)", reason + strspn(reason, ":;, "));
    }
    return cJSON_CreateString(line->str);
}

void sim_result_add_notes(cJSON *result, const GPtrArray *notes)
{
    cJSON *warnings = cJSON_AddArrayToObject(result, "warnings");
    cJSON *others = cJSON_AddArrayToObject(result, "notes");
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (guint i = 0; i < notes->len; i++) {
        char *note = notes->pdata[i];
        if (g_str_has_prefix(note, SIM_WARNING))
            cJSON_AddItemToArray(warnings, cJSON_CreateString(note + strlen(SIM_WARNING)));
        else if (strstr(note, no_effect) != NULL)
            g_ptr_array_add(unused, note);
        else
            cJSON_AddItemToArray(others, cJSON_CreateString(note));
    }
    if (unused->len > 0)
        cJSON_AddItemToArray(others, join_unused_settings(unused));
}

static void take_texts(GPtrArray *notes, const char *prefix, const cJSON *texts)
{
    for (const cJSON *text = cJSON_GetArrayItem(texts, 0); text != NULL; text = text->next) {
        if (cJSON_IsString(text))
            sim_note(notes, "%s%s", prefix, text->valuestring);
    }
}

GPtrArray *sim_result_list_notes(const cJSON *result)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);
    take_texts(notes, SIM_WARNING, sim_json_member(result, "warnings"));
    take_texts(notes, "", sim_json_member(result, "notes"));
    return notes;
}

cJSON *sim_append_object(cJSON *list)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(list, object);
    return object;
}

void sim_add_to_sum(cJSON *object, const char *key, double amount)
{
    cJSON *sum = cJSON_GetObjectItemCaseSensitive(object, key);
    if (sum == NULL)
        cJSON_AddNumberToObject(object, key, amount);
    else
        cJSON_SetNumberHelper(sum, sum->valuedouble + amount);
}

void sim_add_number_if(cJSON *object, const char *key, gboolean is_known, double value)
{
    cJSON_AddItemToObject(object, key, is_known ? cJSON_CreateNumber(value) : cJSON_CreateNull());
}

void sim_add_if_known(cJSON *object, const char *key, double value)
{
    sim_add_number_if(object, key, value != 0, value);
}

void sim_add_text_if_known(cJSON *object, const char *key, const char *value)
{
    cJSON_AddItemToObject(object, key,
                          value != NULL ? cJSON_CreateString(value) : cJSON_CreateNull());
}
