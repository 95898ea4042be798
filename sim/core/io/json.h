/* Looks into JSON values, changes them and prints them. json_reader.h makes them from text. */
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Refuses the first member that is not among the NULL-terminated @names, with @complaint and the
 * closest of them. */
gboolean sim_json_check_members(const cJSON *object, const char *const *names, const char *origin,
                                const char *complaint, GError **error);

/* As --json prints it, in valid UTF-8. The caller frees it. */
char *sim_json_print_indented(const cJSON *value);

/* These three return valid UTF-8 with no control character, which the caller frees. */

/* On one line, and empty for NULL. */
char *sim_json_print(const cJSON *value);

/* @text as a JSON string. */
char *sim_json_print_text(const char *text);

/* @value as the user might have typed it, cut short if long. */
char *sim_json_quote(const cJSON *value);

static inline const cJSON *sim_json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

/* NULL unless the member is a string. */
static inline const char *sim_json_text(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(sim_json_member(object, name));
}

static inline const char *sim_json_text_or_empty(const cJSON *object, const char *name)
{
    const char *text = sim_json_text(object, name);
    return text != NULL ? text : "";
}

static inline double sim_json_number(const cJSON *object, const char *name, double fallback)
{
    const cJSON *value = sim_json_member(object, name);
    return cJSON_IsNumber(value) ? value->valuedouble : fallback;
}

/* -1 unless @value is a number from 0 to @max. */
static inline gint64 sim_json_as_count(const cJSON *value, double max)
{
    double number = cJSON_GetNumberValue(value);
    return number >= 0 && number <= max ? (gint64)number : -1;
}

static inline gint64 sim_json_count(const cJSON *object, const char *name, double max)
{
    return sim_json_as_count(sim_json_member(object, name), max);
}

/* A number, also one in quotes; else NAN. */
double sim_json_as_number(const cJSON *value);

/* The value under a dotted @key, or NULL. */
const cJSON *sim_json_find(const cJSON *root, const char *key);

/* Puts @value, which it takes over, under a dotted @key. NULL removes the key. */
void sim_json_set(cJSON *root, const char *key, cJSON *value);

/* Turns tabs and line breaks into spaces in all names and texts within @value. */
void sim_json_join_lines(cJSON *value);

/* A new list of the strings in @texts. */
cJSON *sim_json_list_texts(const GPtrArray *texts);
