/* Users' text files and the JSON in them. */
#pragma once

#include <cJSON.h>
#include <glib.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* The text of a settings file, without a byte-order mark. The caller frees it. */
char *sim_text_load(const char *path, GError **error);

/* Parses one JSON object with no duplicate keys. Errors name @origin, the line and the column. */
cJSON *sim_json_parse_object(const char *text, const char *origin, GError **error);

cJSON *sim_json_load_object(const char *path, GError **error);

/* @value as the user might have typed it, cut short if long. The caller frees it. */
char *sim_json_quote(const cJSON *value);

static inline const cJSON *sim_json_member(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}
