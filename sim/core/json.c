#include "core/json.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"

enum { MAX_TEXT_BYTES = 16 << 20 };

static gboolean read_all(const char *path, GString *text, GError **error)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));

    char chunk[1 << 14];
    gsize n_read = 0;
    while (text->len <= MAX_TEXT_BYTES && (n_read = fread(chunk, 1, sizeof chunk, file)) > 0)
        g_string_append_len(text, chunk, (gssize)n_read);
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);

    if (cause != 0)
        return sim_refuse(error, "%s: %s; name a readable file", path, g_strerror(cause));
    if (text->len > MAX_TEXT_BYTES)
        return sim_refuse(error, "%s: over 16 MiB, too large for a settings file", path);
    return TRUE;
}

char *sim_text_load(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    if (!read_all(path, text, error))
        return NULL;

    if (g_str_has_prefix(text->str, "\xff\xfe") || g_str_has_prefix(text->str, "\xfe\xff")) {
        char *converted =
            g_convert(text->str, (gssize)text->len, "UTF-8", "UTF-16", NULL, NULL, NULL);
        if (converted != NULL)
            return converted;
    }
    if (!g_utf8_validate_len(text->str, text->len, NULL)) {
        (void)sim_refuse(error, "%s: not text; save it as UTF-8", path);
        return NULL;
    }
    return g_strdup(text->str + (g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0));
}

static const char *find_duplicate_key(const cJSON *value)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (const cJSON *item = value->child; item != NULL; item = item->next) {
        if (item->string != NULL && !g_hash_table_add(seen, item->string))
            return item->string;
        const char *nested = item->child != NULL ? find_duplicate_key(item) : NULL;
        if (nested != NULL)
            return nested;
    }
    return NULL;
}

static gboolean refuse_syntax(const char *text, const char *stop, const char *origin,
                              GError **error)
{
    guint line = 1;
    const char *line_start = text;
    for (const char *at = text; at < stop; at++) {
        if (*at == '\n') {
            line++;
            line_start = at + 1;
        }
    }
    return sim_refuse(error,
                      "%s:%u:%ld: not valid JSON; look there for a missing quote or bracket, "
                      "a stray comma or a comment",
                      origin, line, g_utf8_pointer_to_offset(line_start, stop) + 1);
}

static gboolean check_object(const cJSON *root, const char *origin, GError **error)
{
    if (!cJSON_IsObject(root))
        return sim_refuse(error, "%s: expected a JSON object, {...}", origin);
    const char *duplicate = find_duplicate_key(root);
    if (duplicate != NULL)
        return sim_refuse(error, "%s: %s: given twice; keep one", origin, duplicate);
    return TRUE;
}

cJSON *sim_json_parse_object(const char *text, const char *origin, GError **error)
{
    const char *stop = text;
    g_autoptr(cJSON) root = cJSON_ParseWithOpts(text, &stop, TRUE);
    gboolean is_valid =
        root != NULL ? check_object(root, origin, error) : refuse_syntax(text, stop, origin, error);
    return is_valid ? g_steal_pointer(&root) : NULL;
}

cJSON *sim_json_load_object(const char *path, GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    return text != NULL ? sim_json_parse_object(text, path, error) : NULL;
}

char *sim_json_quote(const cJSON *value)
{
    char *printed = cJSON_PrintUnformatted(value);
    g_autofree char *valid = g_utf8_make_valid(printed, -1);
    cJSON_free(printed);
    if (g_utf8_strlen(valid, -1) <= 60)
        return g_steal_pointer(&valid);
    *g_utf8_offset_to_pointer(valid, 57) = '\0';
    return g_strconcat(valid, "...", NULL);
}
