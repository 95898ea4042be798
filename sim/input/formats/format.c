#include "input/formats/format.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/units.h"

static const char *const comment_keys = "about _* *._* comment* description $schema";
static const char *const off_values = "false|0|none||[]|auto";

const char *sim_list_look_up(const char *patterns, const char *name)
{
    for (const char *at = patterns; at != NULL && *at != '\0'; at += strspn(at, " ")) {
        const char *start = at;
        at = strchrnul(at, ' ');
        if (*start != *name && *start != '*' && *start != '?')
            continue;
        g_autofree char *pattern = g_strndup(start, (gsize)(at - start));
        char *text = strchrnul(pattern, '=');
        if (*text == '=')
            *text++ = '\0';
        /* GLib's patterns abort on text that is not UTF-8. */
        if (g_utf8_validate(name, -1, NULL) && g_pattern_match_simple(pattern, name))
            return g_intern_string(text);
    }
    return NULL;
}

gboolean sim_list_has(const char *patterns, const char *name)
{
    return sim_list_look_up(patterns, name) != NULL;
}

const SimTheirKey *sim_format_find(const SimFormat *format, const char *name)
{
    for (const SimTheirKey *key = format->keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, name))
            return key;
    }
    return NULL;
}

gboolean sim_format_knows(const SimFormat *format, const char *name)
{
    return sim_format_find(format, name) != NULL || sim_list_has(format->unmodelled, name) ||
           sim_list_has(format->refused, name) || sim_list_has(format->no_effect, name);
}

/* A value as a bare word in lower case. The caller frees it. */
static char *spell(const cJSON *value)
{
    g_autofree char *quoted = sim_json_quote(value);
    return g_strstrip(g_ascii_strdown(cJSON_IsString(value) ? value->valuestring : quoted, -1));
}

static cJSON *convert(SimTheirType type, const cJSON *value)
{
    g_autofree char *word = spell(value);
    double number = 0;
    if (type == SIM_THEIR_WORD)
        return cJSON_IsNumber(value) ? cJSON_CreateString(word) : cJSON_Duplicate(value, TRUE);
    if (type == SIM_THEIR_FLAG && sim_list_has("true false 1 0", word))
        return cJSON_CreateBool(sim_list_has("true 1", word));
    if (type == SIM_THEIR_FLAG || !sim_parse_quantity(word, SIM_UNIT_NONE, &number) ||
        (type == SIM_THEIR_COUNT && number != floor(number)))
        return NULL;
    return cJSON_CreateNumber(CLAMP(number, -1e18, 1e18)); /* sys.maxsize stands for no limit */
}

/* For $NAME or <NAME>, which a script or its user was to fill in. */
static void require_placeholder(SimReader *reader, const SimTheirKey *key, const char *text)
{
    g_autofree char *hint = g_strdup_printf("%s is %s, which has no value", key->name, text);
    gboolean is_settled =
        g_strcmp0(key->ours, "devices") == 0 && sim_settings_get(reader->ours, "parallel.dp");
    if (key->ours == NULL)
        sim_reader_warn(reader, key->name, "%s has no value, so this is left out", text);
    else if (!is_settled)
        sim_reader_require(reader, key->ours, hint);
}

static void check_value(SimReader *reader, const SimTheirKey *key, SimSetting *setting)
{
    static const char *const remedies[] = {"a whole number", "a number", "true or false", "a word"};
    g_autofree char *quoted = sim_json_quote(setting->value);
    cJSON *value = NULL;
    if (!g_str_equal(key->name, setting->key))
        sim_reader_refuse(reader, setting->key, "%s is not valid; give an object, as for %s",
                          quoted, key->name);
    else if (sim_their_is_auto(reader, key->name))
        return;
    else if (cJSON_IsString(setting->value) && strpbrk(setting->value->valuestring, "$<") != NULL)
        require_placeholder(reader, key, setting->value->valuestring);
    else if ((value = convert(key->type, setting->value)) == NULL)
        sim_reader_refuse(reader, key->name, "%s is not valid; give %s", quoted,
                          remedies[key->type]);
    else if (key->new_name != NULL)
        sim_reader_note(reader, key->name, "deprecated; the new name is %s", key->new_name);
    cJSON_Delete(setting->value);
    setting->value = value != NULL ? value : cJSON_CreateNull();
}

static gboolean asks_for_something(const char *patterns, const SimSetting *setting)
{
    const char *harmless = sim_list_look_up(patterns, setting->key);
    if (harmless == NULL)
        return FALSE;
    g_autofree char *word = spell(setting->value);
    g_auto(GStrv) words = g_strsplit(*harmless != '\0' ? harmless : off_values, "|", -1);
    return !g_strv_contains((const char *const *)words, word);
}

static void list_names(const char *patterns, GPtrArray *names)
{
    g_auto(GStrv) entries = g_strsplit(patterns, " ", -1);
    for (char **entry = entries; *entry != NULL; entry++) {
        if (strchr(*entry, '*') == NULL)
            g_ptr_array_add(names, g_strndup(*entry, strcspn(*entry, "=")));
    }
}

static void note_unknown(SimReader *reader, const char *name)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const SimTheirKey *key = reader->format->keys; key->name != NULL; key++)
        g_ptr_array_add(names, g_strdup(key->name));
    list_names(reader->format->unmodelled, names);
    list_names(reader->format->no_effect, names);
    g_ptr_array_add(names, NULL);

    const char *closest = sim_closest_name(name, (const char *const *)names->pdata);
    if (closest == NULL && strchr(name, '.') != NULL)
        closest = sim_closest_name(strrchr(name, '.') + 1, (const char *const *)names->pdata);
    g_autofree char *guess = closest ? g_strdup_printf("; did you mean %s?", closest) : NULL;
    sim_reader_warn(reader, name, "not a known %s setting, so it is left out%s",
                    reader->format->name, guess != NULL ? guess : "");
}

static void check_setting(SimReader *reader, SimSetting *setting)
{
    const SimFormat *format = reader->format;
    const SimTheirKey *key = sim_format_find(format, setting->key);
    g_autofree char *word = spell(setting->value);
    if (key != NULL)
        check_value(reader, key, setting);
    else if (asks_for_something(format->refused, setting))
        sim_reader_refuse(
            reader, setting->key,
            "this belongs to a kind of job that is not modelled; remove it to simulate "
            "the plain training that the other %s settings describe",
            format->name);
    else if (asks_for_something(format->unmodelled, setting))
        sim_reader_warn(reader, setting->key, "%s%snot modelled",
                        g_str_equal(word, "true") ? "" : word,
                        g_str_equal(word, "true") ? "" : " is ");
    else if (!sim_format_knows(format, setting->key) && !sim_list_has(comment_keys, setting->key))
        note_unknown(reader, setting->key);
}

void sim_format_check(SimReader *reader)
{
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        SimSetting *setting = reader->theirs->entries->pdata[i];
        if (!cJSON_IsNull(setting->value))
            check_setting(reader, setting);
    }
}

static void refuse_word(SimReader *reader, const SimTheirKey *key, const char *word)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    list_names(key->values, words);
    g_ptr_array_add(words, NULL);
    g_autofree char *choices = sim_describe_choices(word, (const char *const *)words->pdata);
    sim_reader_refuse(reader, key->name, "\"%s\" is not valid; %s", word, choices);
}

void sim_format_map_key(SimReader *reader, const SimTheirKey *key)
{
    const SimSetting *setting = sim_their(reader, key->name);
    if (setting == NULL || key->ours == NULL || g_strcmp0(key->values, "") == 0)
        return;
    g_autofree char *word = spell(setting->value);
    const char *ours = sim_list_look_up(key->values, word);
    if (key->needs != NULL && !sim_their_flag(reader, key->needs)) {
        sim_reader_note(reader, key->name, "has no effect without %s", key->needs);
    } else if (key->values == NULL || (ours == NULL && key->type == SIM_THEIR_COUNT)) {
        sim_reader_put_value(reader, key->name, key->ours, setting->value);
    } else if (ours == NULL && key->type != SIM_THEIR_FLAG) {
        refuse_word(reader, key, word);
    } else if (ours != NULL && *ours != '\0') {
        if (*ours == '~')
            sim_reader_warn(reader, key->name, "%s is not modelled; %s = %s stands in for it", word,
                            key->ours, ours + 1);
        sim_reader_put(reader, key->name, key->ours, ours + (*ours == '~'));
    }
}

void sim_format_map(SimReader *reader)
{
    for (const SimTheirKey *key = reader->format->keys; key->name != NULL; key++)
        sim_format_map_key(reader, key);
}
