#include "core/io/json.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/io/text.h"
#include "core/units.h"

gboolean sim_json_check_members(const cJSON *object, const char *const *names, const char *origin,
                                const char *complaint, GError **error)
{
    for (const cJSON *member = object->child; member != NULL; member = member->next) {
        if (!g_strv_contains(names, member->string)) {
            g_autofree char *choices = sim_describe_choices(member->string, names);
            return sim_refuse(error, "%s: %s: %s; %s", origin, member->string, complaint, choices);
        }
    }
    return TRUE;
}

char *sim_json_print(const cJSON *value)
{
    char *printed = cJSON_PrintUnformatted(value);
    char *valid = sim_text_escape_name(printed != NULL ? printed : "");
    cJSON_free(printed);
    return valid;
}

char *sim_json_print_indented(const cJSON *value)
{
    char *printed = cJSON_Print(value);
    char *valid = g_utf8_make_valid(printed, -1);
    cJSON_free(printed);
    return valid;
}

char *sim_json_print_text(const char *text)
{
    g_autoptr(cJSON) string = cJSON_CreateString(text);
    return sim_json_print(string);
}

char *sim_json_quote(const cJSON *value)
{
    g_autofree char *text = sim_json_print(value);
    if (g_utf8_strlen(text, -1) <= 60)
        return g_steal_pointer(&text);
    *g_utf8_offset_to_pointer(text, 57) = '\0';
    return g_strconcat(text, "...", NULL);
}

double sim_json_as_number(const cJSON *value)
{
    double number = NAN;
    if (cJSON_IsString(value) && sim_parse_quantity(value->valuestring, SIM_UNIT_NONE, &number))
        return number;
    return cJSON_GetNumberValue(value);
}

const cJSON *sim_json_find(const cJSON *root, const char *key)
{
    g_auto(GStrv) names = g_strsplit(key, ".", -1);
    for (char **name = names; *name != NULL; name++)
        root = sim_json_member(root, *name);
    return root;
}

/* A member keeps its place in the order. */
static void put_member(cJSON *object, const char *name, cJSON *value)
{
    if (value == NULL)
        cJSON_DeleteItemFromObjectCaseSensitive(object, name);
    else if (sim_json_member(object, name) != NULL)
        cJSON_ReplaceItemInObjectCaseSensitive(object, name, value);
    else
        cJSON_AddItemToObject(object, name, value);
}

void sim_json_set(cJSON *root, const char *key, cJSON *value)
{
    for (const char *dot = NULL; (dot = strchr(key, '.')) != NULL; key = dot + 1) {
        g_autofree char *name = g_strndup(key, (gsize)(dot - key));
        cJSON *section = cJSON_GetObjectItemCaseSensitive(root, name);
        if (!cJSON_IsObject(section) && value == NULL)
            return;
        if (!cJSON_IsObject(section))
            put_member(root, name, section = cJSON_CreateObject());
        root = section;
    }
    put_member(root, key, value);
}

void sim_json_join_lines(cJSON *value)
{
    if (cJSON_IsString(value))
        sim_text_join_lines(value->valuestring);
    for (cJSON *item = value->child; item != NULL; item = item->next) {
        if (item->string != NULL)
            sim_text_join_lines(item->string);
        sim_json_join_lines(item);
    }
}

cJSON *sim_json_list_texts(const GPtrArray *texts)
{
    cJSON *list = cJSON_CreateArray();
    for (guint i = 0; i < texts->len; i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(texts->pdata[i]));
    return list;
}
