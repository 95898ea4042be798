#include "core/job/keys.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/io/json_reader.h"

cJSON *sim_parse_bare_value(const char *text)
{
    /* What would be a comment in a file is part of a bare word. */
    g_auto(SimJsonReader) reader = sim_json_start(text, "");
    char first = sim_json_peek(&reader);
    gboolean is_word = first != '{' && first != '[' && first != '"' &&
                       (strpbrk(text, "#/`") != NULL || g_str_equal(text, "None"));
    cJSON *value = is_word ? NULL : sim_json_read_last(&reader, NULL);
    return value != NULL ? value : cJSON_CreateString(text);
}

static gboolean parse_number(const SimKey *key, const cJSON *value, double *number)
{
    if (cJSON_IsNumber(value))
        *number = value->valuedouble;
    else if (!cJSON_IsString(value) || !sim_parse_quantity(value->valuestring, key->unit, number))
        return FALSE;
    return *number >= key->min && *number <= key->max;
}

static gboolean parse_count(const SimKey *key, const cJSON *value, gint64 *count)
{
    double number = 0;
    if (!parse_number(key, value, &number) || number != floor(number))
        return FALSE;
    *count = (gint64)number;
    return TRUE;
}

static gboolean parse_choice(const char *const *choices, const cJSON *value, int *choice)
{
    int index = sim_find_name(cJSON_GetStringValue(value), choices);
    if (index >= 0)
        *choice = index;
    return index >= 0;
}

static gboolean parse_flag(const cJSON *value, gboolean *flag)
{
    *flag = cJSON_IsTrue(value);
    return cJSON_IsBool(value) ||
           parse_choice((const char *[]){"false", "true", NULL}, value, flag);
}

static gboolean parse_flag_or_count(const SimKey *key, const cJSON *value, gint64 *count)
{
    gboolean flag = FALSE;
    if (!parse_flag(value, &flag))
        return parse_count(key, value, count);
    *count = flag ? SIM_KEY_TRUE : 0;
    return TRUE;
}

static gboolean parse_choice_set(const SimKey *key, const cJSON *list, guint *set)
{
    *set = 0;
    for (const cJSON *item = list->child; item != NULL; item = item->next) {
        int choice = 0;
        if (!parse_choice(key->choices, item, &choice))
            return FALSE;
        *set |= 1U << choice;
    }
    return cJSON_IsArray(list);
}

static gboolean parse_count_list(const SimKey *key, const cJSON *list, GArray **counts)
{
    *counts = g_array_new(FALSE, FALSE, sizeof(gint64));
    for (const cJSON *item = list->child; item != NULL; item = item->next) {
        gint64 count = 0;
        if (!parse_count(key, item, &count))
            return FALSE;
        g_array_append_val(*counts, count);
    }
    return cJSON_IsArray(list);
}

static gboolean parse_value(const SimKey *key, const cJSON *value, gpointer field)
{
    switch (key->type) {
    case SIM_KEY_COUNT:
        return parse_count(key, value, field);
    case SIM_KEY_NUMBER:
        return parse_number(key, value, field);
    case SIM_KEY_FLAG:
        return parse_flag(value, field);
    case SIM_KEY_FLAG_OR_COUNT:
        return parse_flag_or_count(key, value, field);
    case SIM_KEY_CHOICE:
        return parse_choice(key->choices, value, field);
    case SIM_KEY_CHOICE_SET:
        return parse_choice_set(key, value, field);
    case SIM_KEY_TEXT:
        *(const char **)field = g_intern_string(cJSON_GetStringValue(value));
        return cJSON_IsString(value);
    case SIM_KEY_COUNT_LIST:
        return parse_count_list(key, value, field);
    case SIM_KEY_FREE_FORM:
        return TRUE;
    }
    g_assert_not_reached();
}

static char *describe_remedy(const SimKey *key, const cJSON *value)
{
    SimText low = sim_format_count(key->min);
    SimText high = sim_format_count(key->max);
    switch (key->type) {
    case SIM_KEY_COUNT:
        return g_strdup_printf("give a whole number from %s to %s", low.text, high.text);
    case SIM_KEY_NUMBER:
        return g_strdup_printf("give %s, from %s to %s", sim_unit_example(key->unit),
                               sim_format(key->min, key->unit).text,
                               sim_format(key->max, key->unit).text);
    case SIM_KEY_FLAG:
        return g_strdup("give true or false");
    case SIM_KEY_FLAG_OR_COUNT:
        return g_strdup_printf("give true, false or a whole number from %s", low.text);
    case SIM_KEY_CHOICE:
        return sim_describe_choices(cJSON_IsString(value) ? value->valuestring : "?", key->choices);
    case SIM_KEY_CHOICE_SET: {
        g_autofree char *choices = g_strjoinv("\", \"", (char **)key->choices);
        return g_strdup_printf("give a list drawn from [\"%s\"]", choices);
    }
    case SIM_KEY_TEXT:
        return g_strdup("give a name in quotes");
    case SIM_KEY_COUNT_LIST:
        return g_strdup_printf("give a list of whole numbers from %s to %s", low.text, high.text);
    case SIM_KEY_FREE_FORM:
        break;
    }
    g_assert_not_reached();
}

static gboolean read_key(const SimKey *key, const SimSettings *settings, const char *name,
                         gpointer field, GError **error)
{
    const SimSetting *setting = sim_settings_get(settings, name);
    if (key->type == SIM_KEY_FREE_FORM && sim_settings_is_given(settings, name))
        return TRUE;
    if (setting == NULL && key->is_required)
        return sim_settings_refuse(settings, name, error,
                                   "missing (%s); add it to a file, or use --set", key->help);
    if (setting == NULL) {
        g_autoptr(cJSON) fallback = key->fallback ? sim_parse_bare_value(key->fallback) : NULL;
        if (fallback != NULL && !parse_value(key, fallback, field))
            g_error("the fallback of %s breaks its own rule", name);
        return TRUE;
    }
    if (parse_value(key, setting->value, field))
        return TRUE;

    g_autofree char *quoted = sim_json_quote(setting->value);
    g_autofree char *remedy = describe_remedy(key, setting->value);
    return sim_settings_refuse(settings, name, error, "%s is not valid; %s", quoted, remedy);
}

gboolean sim_keys_read(const SimKey *keys, const SimSettings *settings, const char *prefix,
                       gpointer target, GError **error)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        if (!read_key(key, settings, name, (char *)target + key->offset, error))
            return FALSE;
    }
    return TRUE;
}

void sim_keys_list(const SimKey *keys, const char *prefix, GPtrArray *names)
{
    for (const SimKey *key = keys; key->name != NULL; key++) {
        g_autofree char *name = g_strconcat(prefix, key->name, NULL);
        g_ptr_array_add(names, (gpointer)g_intern_string(name));
        g_autofree char *below = g_strconcat(name, ".*", NULL);
        if (key->type == SIM_KEY_FREE_FORM)
            g_ptr_array_add(names, (gpointer)g_intern_string(below));
    }
}

static gboolean refuse_unknown(const SimSetting *setting, const char *const *names, GError **error)
{
    const char *key = setting->key;
    for (const char *const *name = names; *name != NULL; name++) {
        if (sim_key_is_within(*name, key))
            return sim_refuse(error, "%s: %s: takes an object of keys, such as %s", setting->origin,
                              key, *name);
    }
    const char *closest = sim_closest_name(key, names);
    if (closest == NULL && strchr(key, '.') != NULL)
        closest = sim_closest_name(strrchr(key, '.') + 1, names);
    if (closest != NULL)
        return sim_refuse(error, "%s: %s: unknown key; did you mean %s?", setting->origin, key,
                          closest);
    return sim_refuse(error, "%s: %s: unknown key; remove it, or see `shardsim keys`",
                      setting->origin, key);
}

static gboolean is_known(const char *key, const char *const *names)
{
    for (const char *const *name = names; *name != NULL; name++) {
        if (g_str_has_suffix(*name, ".*") ? strncmp(key, *name, strlen(*name) - 1) == 0
                                          : g_str_equal(key, *name))
            return TRUE;
    }
    return FALSE;
}

gboolean sim_keys_check_known(const SimSettings *settings, const GPtrArray *names, GError **error)
{
    g_autofree const char **list = g_new0(const char *, names->len + 1);
    memcpy((void *)list, names->pdata, names->len * sizeof *list);

    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (!cJSON_IsNull(setting->value) && !is_known(setting->key, list))
            return refuse_unknown(setting, list, error);
    }
    return TRUE;
}
