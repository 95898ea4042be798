#include "input/formats/format.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/job/keys.h"
#include "core/units.h"

/* A guess at what an unknown key meant is slow, and a file may have thousands. */
enum { MAX_GUESSES = 200 };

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

static const SimTheirKey *find_own(const SimFormat *format, const char *name)
{
    for (const SimTheirKey *key = format->keys; key->name != NULL; key++) {
        if (sim_key_is_within(key->name, name))
            return key;
    }
    return NULL;
}

/* The first of @format and its bases that has @name in any table, or NULL. */
static const SimFormat *find_owner(const SimFormat *format, const char *name)
{
    while (format != NULL && find_own(format, name) == NULL &&
           !sim_list_has(format->unmodelled, name) && !sim_list_has(format->refused, name) &&
           !sim_list_has(format->online, name) && !sim_list_has(format->no_effect, name))
        format = format->base;
    return format;
}

const SimTheirKey *sim_format_find(const SimFormat *format, const char *name)
{
    const SimFormat *owner = format->base != NULL ? find_owner(format, name) : format;
    return owner != NULL ? find_own(owner, name) : NULL;
}

gboolean sim_format_knows(const SimFormat *format, const char *name)
{
    return find_owner(format, name) != NULL;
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

static gboolean is_placeholder(const SimReader *reader, const cJSON *value)
{
    const char *text = cJSON_GetStringValue(value);
    const char *sign = text != NULL ? strpbrk(text, "$<") : NULL;
    return sign != NULL && (sign == text || !reader->format->is_recipe);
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
    else if (is_placeholder(reader, setting->value))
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
    const char *title = reader->format->name;
    gboolean guesses = reader->notes->len < MAX_GUESSES;
    for (const SimFormat *format = reader->format; guesses && format; format = format->base) {
        for (const SimTheirKey *key = format->keys; key->name != NULL; key++)
            g_ptr_array_add(names, g_strdup(key->name));
        list_names(format->unmodelled, names);
        list_names(format->no_effect, names);
    }
    g_ptr_array_add(names, NULL);

    const char *closest = sim_closest_name(name, (const char *const *)names->pdata);
    if (closest == NULL && strchr(name, '.') != NULL)
        closest = sim_closest_name(strrchr(name, '.') + 1, (const char *const *)names->pdata);
    g_autofree char *guess = closest ? g_strdup_printf("; did you mean %s?", closest) : NULL;
    sim_reader_warn(reader, name, "not a known %s setting, so it is left out%s", title,
                    guess != NULL ? guess : "");
}

static void check_setting(SimReader *reader, SimSetting *setting)
{
    const SimFormat *format = find_owner(reader->format, setting->key);
    if (format == NULL) {
        if (!sim_list_has(comment_keys, setting->key))
            note_unknown(reader, setting->key);
        return;
    }
    const SimTheirKey *key = find_own(format, setting->key);
    g_autofree char *word = spell(setting->value);
    if (key != NULL)
        check_value(reader, key, setting);
    else if (asks_for_something(format->refused, setting))
        sim_reader_refuse(
            reader, setting->key,
            "this belongs to a kind of job that is not modelled; remove it to simulate "
            "the plain training that the other %s settings describe",
            reader->format->name);
    else if (asks_for_something(format->unmodelled, setting))
        sim_reader_warn(reader, setting->key, "%s%snot modelled",
                        g_str_equal(word, "true") ? "" : word,
                        g_str_equal(word, "true") ? "" : " is ");
}

static void refuse_online(SimReader *reader, const char *name, const char *method)
{
    g_autofree char *capitals = g_ascii_strup(method, -1);
    sim_reader_refuse(reader, name,
                      "%s is online reinforcement learning, which generates text as it trains, and "
                      "is not modelled; give a recipe for supervised training or DPO",
                      capitals);
}

static void check_offline(SimReader *reader)
{
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        const SimSetting *setting = reader->theirs->entries->pdata[i];
        const char *method = sim_list_look_up(reader->format->online, setting->key);
        if (method != NULL && !cJSON_IsNull(setting->value) && !cJSON_IsFalse(setting->value))
            refuse_online(reader, setting->key, method);
    }
}

/* A length that is null stands for no limit, and has no default. */
static void add_defaults(SimReader *reader)
{
    g_auto(GStrv) entries = g_strsplit(reader->format->defaults, " ", -1);
    for (char **entry = entries; *entry != NULL; entry++) {
        g_auto(GStrv) sides = g_strsplit(*entry, "=", 2);
        g_autoptr(cJSON) value = sim_parse_bare_value(sides[1]);
        if (!sim_their_lacks_value(reader, sides[0]) ||
            g_strcmp0(sim_format_find(reader->format, sides[0])->ours, "seq") != 0)
            sim_settings_put_default(reader->theirs, sides[0], value, reader->theirs->origin);
    }
}

void sim_format_check(SimReader *reader)
{
    check_offline(reader);
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        SimSetting *setting = reader->theirs->entries->pdata[i];
        if (reader->format->is_recipe && g_strcmp0(cJSON_GetStringValue(setting->value), "") == 0) {
            cJSON_Delete(setting->value); /* MaxText's way to leave a key unset */
            setting->value = cJSON_CreateNull();
        }
        if (!cJSON_IsNull(setting->value))
            check_setting(reader, setting);
    }
    if (reader->has_file && reader->format->defaults != NULL)
        add_defaults(reader);
}

static void refuse_word(SimReader *reader, const SimTheirKey *key, const char *word)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    list_names(key->values, words);
    g_ptr_array_add(words, NULL);
    g_autofree char *choices = sim_describe_choices(word, (const char *const *)words->pdata);
    sim_reader_refuse(reader, key->name, "\"%s\" is not valid; %s", word, choices);
}

static void refuse_choice(SimReader *reader, const SimTheirKey *key, const char *word)
{
    if (sim_list_has("*ppo *grpo bnpo gdpo gspo dapo rloo ebft online*", word)) {
        refuse_online(reader, key->name, word);
        return;
    }
    g_autoptr(GString) choices = g_string_new("");
    g_auto(GStrv) entries = g_strsplit(key->values, " ", -1);
    for (char **entry = entries; *entry != NULL; entry++) {
        if (strpbrk(*entry, "*!") == NULL)
            g_string_append_printf(choices, "%.*s, ", (int)strcspn(*entry, "="), *entry);
    }
    sim_reader_refuse(reader, key->name, "%s is not modelled; use %sor remove the key", word,
                      choices->str);
}

/* As after --set, but a list needs no quotes: [q,k,v]. */
static cJSON *parse_word(const char *word)
{
    if (*word != '[')
        return sim_parse_bare_value(word);
    g_autofree char *inside = g_strndup(word + 1, strlen(word) - 2);
    g_auto(GStrv) items = g_strsplit(inside, ",", -1);
    return cJSON_CreateStringArray((const char *const *)items, (int)g_strv_length(items));
}

void sim_format_map_key(SimReader *reader, const SimTheirKey *key)
{
    const SimSetting *setting = sim_their(reader, key->name);
    if (setting == NULL || key->ours == NULL || g_strcmp0(key->values, "") == 0)
        return;
    g_autofree char *word = spell(setting->value);
    const char *ours = sim_list_look_up(key->values, word);
    if (key->needs != NULL && !sim_their_holds(reader, key->needs)) {
        if (!setting->is_default)
            sim_reader_note(reader, key->name, "has no effect without %s", key->needs);
    } else if (g_strcmp0(ours, "!") == 0) {
        refuse_choice(reader, key, word);
    } else if (key->values == NULL || (ours == NULL && key->type == SIM_THEIR_COUNT)) {
        sim_reader_put_value(reader, key->name, key->ours, setting->value);
    } else if (ours == NULL && key->type != SIM_THEIR_FLAG) {
        refuse_word(reader, key, word);
    } else if (ours != NULL && *ours != '\0') {
        if (*ours == '~')
            sim_reader_warn(reader, key->name, "%s is not modelled; %s = %s stands in for it", word,
                            key->ours, ours + 1);
        g_autoptr(cJSON) value = parse_word(ours + (*ours == '~'));
        sim_reader_put_value(reader, key->name, key->ours, value);
    }
}

void sim_format_map_base(SimReader *reader, const SimFormat *base)
{
    for (const SimTheirKey *key = base->keys; key->name != NULL; key++) {
        if (sim_their(reader, key->name) != NULL && find_owner(reader->format, key->name) == base)
            sim_format_map_key(reader, key);
    }
}

void sim_format_map(SimReader *reader)
{
    for (const SimTheirKey *key = reader->format->keys; key->name != NULL; key++)
        sim_format_map_key(reader, key);
}
