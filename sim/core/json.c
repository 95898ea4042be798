#include "core/json.h"

#include <string.h>

#include "core/error.h"
#include "core/file.h"
#include "core/json_reader.h"

enum { MAX_TEXT_MIB = 16 };

static const char *describe_binary(const char *head)
{
    if (g_str_has_prefix(head, "\x1f\x8b"))
        return "is gzipped, and is no trace; unpack it";
    if (g_str_has_prefix(head, "PK\3\4"))
        return "is a spreadsheet or an archive; save it as CSV, or unpack it";
    return "not text; save it as UTF-8";
}

char *sim_text_load(const char *path, GError **error)
{
    g_autoptr(GString) text = sim_file_load(path, MAX_TEXT_MIB, error);
    if (text == NULL)
        return NULL;
    if (g_utf8_validate_len(text->str, text->len, NULL))
        return g_string_free(g_steal_pointer(&text), FALSE);

    /* Excel's plain CSV. Keys and numbers read the same in every such code page. */
    char *converted = strcspn(text->str, "\1\2\3\4\5\6\7\b") == text->len
                          ? g_convert(text->str, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL)
                          : NULL;
    if (converted == NULL)
        (void)sim_refuse(error, "%s: %s", path, describe_binary(text->str));
    return converted;
}

cJSON *sim_json_parse_object(const char *text, const char *origin, GError **error)
{
    SimJsonReader reader = sim_json_start(text, origin);
    g_autoptr(cJSON) root = sim_json_read_last(&reader, error);
    return root != NULL && sim_json_check_object(root, origin, error) ? g_steal_pointer(&root)
                                                                      : NULL;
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
