#include "input/json_schema.h"

#include <string.h>

#include "core/io/catalogue.h"
#include "input/key_index.h"

/* A number may be written as text, with a unit after it. */
#define QUANTITY_PATTERN "^\\s*[-+]?[0-9.]"

static cJSON *string_array(const char *const *words)
{
    return cJSON_CreateStringArray(words, (int)g_strv_length((char **)words));
}

/* @types are between spaces. Any key may be null, which removes it. */
static cJSON *typed(const char *types)
{
    g_auto(GStrv) names = g_strsplit(types, " ", -1);
    cJSON *list = string_array((const char *const *)names);
    cJSON_AddItemToArray(list, cJSON_CreateString("null"));
    cJSON *schema = cJSON_CreateObject();
    cJSON_AddItemToObject(schema, "type", list);
    return schema;
}

/* Takes both schemas, of which the first may be NULL. */
static cJSON *either(cJSON *first, cJSON *second)
{
    if (first == NULL || cJSON_Compare(first, second, TRUE)) {
        cJSON_Delete(first);
        return second;
    }
    cJSON *schema = cJSON_CreateObject();
    cJSON *list = cJSON_AddArrayToObject(schema, "anyOf");
    cJSON_AddItemToArray(list, first);
    cJSON_AddItemToArray(list, second);
    return schema;
}

static cJSON *list_of(cJSON *item)
{
    cJSON *schema = typed("array");
    cJSON_AddItemToObject(schema, "items", item);
    return schema;
}

/* Patterns have no flag for letter case, so "fp8" becomes "[fF][pP]8". */
static cJSON *in_any_case(const char *types, const char *const *words)
{
    g_autofree char *joined = g_strjoinv("|", (char **)words);
    g_autoptr(GString) pattern = g_string_new("^(");
    for (const char *c = joined; *c != '\0'; c++) {
        if (g_ascii_isalpha(*c))
            g_string_append_printf(pattern, "[%c%c]", g_ascii_tolower(*c), g_ascii_toupper(*c));
        else
            g_string_append_c(pattern, *c);
    }
    cJSON *schema = typed(types);
    cJSON_AddStringToObject(schema, "pattern", g_string_append(pattern, ")$")->str);
    return schema;
}

static cJSON *describe_flag(void)
{
    return in_any_case("boolean string", (const char *[]){"true", "false", NULL});
}

/* Editors offer what is in the enum. */
static cJSON *describe_choice(const SimKey *key)
{
    cJSON *exact = cJSON_CreateObject();
    cJSON_AddItemToObject(exact, "enum", string_array(key->choices));
    return either(exact, in_any_case("string", key->choices));
}

static cJSON *describe_number(const SimKey *key)
{
    cJSON *schema = typed(key->type == SIM_KEY_NUMBER ? "number string" : "integer string");
    cJSON_AddNumberToObject(schema, "minimum", key->min);
    cJSON_AddNumberToObject(schema, "maximum", key->max);
    cJSON_AddStringToObject(schema, "pattern", QUANTITY_PATTERN);
    return schema;
}

static cJSON *describe_value(const SimKey *key)
{
    switch (key->type) {
    case SIM_KEY_COUNT:
    case SIM_KEY_NUMBER:
        return describe_number(key);
    case SIM_KEY_FLAG:
        return describe_flag();
    case SIM_KEY_FLAG_OR_COUNT:
        return either(describe_flag(), describe_number(key));
    case SIM_KEY_CHOICE:
        return describe_choice(key);
    case SIM_KEY_CHOICE_SET:
        return list_of(describe_choice(key));
    case SIM_KEY_TEXT:
        /* A framework may be written out in place of its name. */
        return typed(g_str_equal(key->name, "framework") ? "string object" : "string");
    case SIM_KEY_COUNT_LIST:
        return list_of(describe_number(key));
    case SIM_KEY_FREE_FORM:
        return cJSON_CreateObject();
    }
    g_assert_not_reached();
}

static void annotate(cJSON *schema, const SimIndexedKey *entry)
{
    cJSON_AddStringToObject(schema, "description", entry->key->help);
    if (entry->key->fallback != NULL)
        cJSON_AddItemToObject(schema, "default", sim_parse_bare_value(entry->key->fallback));
    if (entry->catalogue != NULL) {
        g_autofree const char **names = sim_catalogue_names(entry->catalogue);
        cJSON_AddItemToObject(schema, "examples", string_array(names));
    }
}

static cJSON *describe_key(const GArray *index, const char *name);

/* The object of the keys that start with @prefix, or NULL if there are none. */
static cJSON *describe_section(const GArray *index, const char *prefix)
{
    g_autoptr(cJSON) members = cJSON_CreateObject();
    for (guint i = 0; i < index->len; i++) {
        const char *name = g_array_index(index, SimIndexedKey, i).name;
        if (!g_str_has_prefix(name, prefix))
            continue;
        gsize start = strlen(prefix);
        g_autofree char *path = g_strndup(name, start + strcspn(name + start, "."));
        if (sim_json_member(members, path + start) == NULL)
            cJSON_AddItemToObject(members, path + start, describe_key(index, path));
    }
    if (members->child == NULL)
        return NULL;
    cJSON *schema = typed("object");
    cJSON_AddItemToObject(schema, "properties", g_steal_pointer(&members));
    /* Dotted names, such as "parallel.dp", pass unchecked. */
    cJSON_AddObjectToObject(cJSON_AddObjectToObject(schema, "patternProperties"), "\\.");
    cJSON_AddFalseToObject(schema, "additionalProperties");
    return schema;
}

/* Whatever any table takes under @name, or else an object of the keys below it. A free-form key
 * that has keys below it is one such object, or a list of them. */
static cJSON *describe_key(const GArray *index, const char *name)
{
    g_autofree char *prefix = g_strconcat(name, ".", NULL);
    cJSON *section = describe_section(index, prefix);
    cJSON *schema = NULL;
    const SimIndexedKey *first = NULL;
    for (guint i = 0; i < index->len; i++) {
        const SimIndexedKey *entry = &g_array_index(index, SimIndexedKey, i);
        if (!g_str_equal(entry->name, name))
            continue;
        gboolean is_list = entry->key->type == SIM_KEY_FREE_FORM && section != NULL;
        schema = either(schema, is_list ? list_of(cJSON_Duplicate(section, TRUE))
                                        : describe_value(entry->key));
        first = first != NULL ? first : entry;
    }
    if (section != NULL)
        schema = either(schema, section);
    if (first != NULL)
        annotate(schema, first);
    return schema;
}

/* A Hugging Face config.json may be written out as the model. Its keys pass unchecked. */
static void allow_config(cJSON *model)
{
    static const char *const marks[] = {"model_type", "_class_name", "ssm_cfg"};
    for (gsize i = 0; i < G_N_ELEMENTS(marks); i++) {
        cJSON *config = typed("object");
        cJSON_AddItemToObject(config, "required", cJSON_CreateStringArray(&marks[i], 1));
        cJSON_AddItemToArray(cJSON_GetObjectItem(model, "anyOf"), config);
    }
}

cJSON *sim_workload_json_schema(void)
{
    g_autoptr(GArray) index = sim_key_index();
    g_autoptr(cJSON) keys = describe_section(index, "");
    cJSON_AddItemToObject(cJSON_GetObjectItem(keys, "properties"), "$schema", typed("string"));
    cJSON_AddItemToObject(cJSON_GetObjectItem(keys, "properties"), "format", typed("integer"));
    allow_config(cJSON_GetObjectItem(cJSON_GetObjectItem(keys, "properties"), "model"));
    cJSON_DeleteItemFromObject(keys, "type");

    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "$schema", "http://json-schema.org/draft-07/schema#");
    cJSON_AddStringToObject(root, "title", "A workload of " PACKAGE_STRING);
    cJSON_AddStringToObject(root, "type", "object");
    for (const cJSON *member = keys->child; member != NULL; member = member->next)
        cJSON_AddItemToObject(root, member->string, cJSON_Duplicate(member, TRUE));
    return root;
}
