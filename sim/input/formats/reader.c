#include "input/formats/reader.h"

#include <inttypes.h>

#include "core/error.h"
#include "core/job/keys.h"
#include "input/batch.h"

gboolean sim_their_is_auto(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_settings_get(reader->theirs, name);
    return reader->format->has_auto && setting != NULL && cJSON_IsString(setting->value) &&
           g_ascii_strcasecmp(setting->value->valuestring, "auto") == 0;
}

const SimSetting *sim_their(const SimReader *reader, const char *name)
{
    return sim_their_is_auto(reader, name) ? NULL : sim_settings_get(reader->theirs, name);
}

gboolean sim_their_lacks_value(const SimReader *reader, const char *name)
{
    for (guint i = 0; i < reader->theirs->entries->len; i++) {
        const SimSetting *setting = reader->theirs->entries->pdata[i];
        if (g_str_equal(setting->key, name))
            return cJSON_IsNull(setting->value);
    }
    return FALSE;
}

double sim_their_number(const SimReader *reader, const char *name, double fallback)
{
    const SimSetting *setting = sim_their(reader, name);
    return setting != NULL ? setting->value->valuedouble : fallback;
}

gint64 sim_their_count(const SimReader *reader, const char *name, gint64 fallback)
{
    return (gint64)sim_their_number(reader, name, (double)fallback);
}

gboolean sim_their_flag(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_their(reader, name);
    return setting != NULL && cJSON_IsTrue(setting->value);
}

const char *sim_their_word(const SimReader *reader, const char *name, const char *fallback)
{
    const SimSetting *setting = sim_their(reader, name);
    return setting != NULL && cJSON_IsString(setting->value) ? setting->value->valuestring
                                                             : fallback;
}

const char *sim_their_spelling(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_their(reader, name);
    if (setting == NULL)
        return "";
    g_autofree char *printed = sim_json_print(setting->value);
    g_autofree char *word = g_ascii_strdown(sim_their_word(reader, name, printed), -1);
    return g_intern_string(g_strstrip(word));
}

gboolean sim_their_is_given(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_their(reader, name);
    return setting != NULL && !setting->is_default;
}

gboolean sim_their_holds(const SimReader *reader, const char *condition)
{
    g_auto(GStrv) words = g_strsplit_set(condition, "=|", -1);
    if (words[1] == NULL)
        return sim_their_flag(reader, condition);
    g_autofree char *actual = g_utf8_make_valid(sim_their_spelling(reader, words[0]), -1);
    for (char **pattern = words + 1; *pattern != NULL; pattern++) {
        if (g_pattern_match_simple(*pattern, actual))
            return TRUE;
    }
    return FALSE;
}

gint64 sim_our_count(SimReader *reader, const char *key)
{
    return sim_batch_read_count(reader->ours, key, &reader->error);
}

const char *sim_our_word(const SimReader *reader, const char *key)
{
    const SimSetting *setting = sim_settings_get(reader->ours, key);
    if (setting == NULL || !cJSON_IsString(setting->value))
        return "";
    g_autofree char *lower = g_ascii_strdown(setting->value->valuestring, -1);
    return g_intern_string(lower);
}

gboolean sim_our_flag(const SimReader *reader, const char *key)
{
    const SimSetting *setting = sim_settings_get(reader->ours, key);
    return setting != NULL &&
           (cJSON_IsTrue(setting->value) || g_str_equal(sim_our_word(reader, key), "true"));
}

static const char *origin_of(const SimReader *reader, const char *name)
{
    const SimSetting *setting = sim_settings_get(reader->theirs, name);
    return setting != NULL ? setting->origin : reader->theirs->origin;
}

/* A setting of ours, at, above or below @key, that comes from a source after @turn. */
static const SimSetting *find_later(const SimSettings *settings, const char *key, guint turn)
{
    for (guint i = 0; i < settings->entries->len; i++) {
        const SimSetting *setting = settings->entries->pdata[i];
        if (setting->turn > turn &&
            (sim_key_is_within(setting->key, key) || sim_key_is_within(key, setting->key)))
            return setting;
    }
    return NULL;
}

/* --set is meant to override, so that is noted only for the batch sizes. */
static void note_override(SimReader *reader, const char *name, const cJSON *value,
                          const SimSetting *later)
{
    gboolean is_batch = g_str_has_suffix(later->key, "_batch");
    if (cJSON_Compare(value, later->value, TRUE) ||
        (g_str_has_prefix(later->origin, "--set") && !is_batch))
        return;
    g_autofree char *ours = sim_json_quote(later->value);
    sim_reader_note(reader, name, "overridden by %s = %s, from %s", later->key, ours,
                    later->origin);
}

void sim_reader_put_value(SimReader *reader, const char *name, const char *key, const cJSON *value)
{
    if (reader->skips_model && sim_key_is_within(key, "model"))
        return;
    const SimSetting *cause = sim_settings_get(reader->theirs, name);
    if (cause != NULL && cause->is_default) {
        g_autofree char *origin = g_strconcat(cause->origin, ": the default of ", name, NULL);
        sim_settings_put_default(reader->ours, key, value, origin);
        return;
    }
    guint turn = cause != NULL ? cause->turn : reader->theirs->turn;
    const SimSetting *later = find_later(reader->ours, key, turn);
    if (later != NULL) {
        if (cause != NULL)
            note_override(reader, name, value, later);
        return;
    }
    gboolean is_renamed = cause != NULL && !g_str_equal(name, key);
    g_autofree char *origin =
        g_strconcat(origin_of(reader, name), is_renamed ? ": " : NULL, name, NULL);
    reader->ours->turn = turn;
    sim_settings_put(reader->ours, key, value, origin);
}

void sim_reader_put(SimReader *reader, const char *name, const char *key, const char *text)
{
    g_autoptr(cJSON) value = sim_parse_bare_value(text);
    sim_reader_put_value(reader, name, key, value);
}

void sim_reader_put_count(SimReader *reader, const char *name, const char *key, gint64 count)
{
    g_autoptr(cJSON) value = cJSON_CreateNumber((double)count);
    sim_reader_put_value(reader, name, key, value);
}

gboolean sim_reader_default(SimReader *reader, const char *key, const char *text)
{
    if (sim_settings_get(reader->ours, key) != NULL)
        return FALSE;
    g_autoptr(cJSON) value = sim_parse_bare_value(text);
    sim_settings_put_default(reader->ours, key, value, reader->theirs->origin);
    return TRUE;
}

gboolean sim_reader_default_count(SimReader *reader, const char *key, gint64 count)
{
    g_autofree char *text = g_strdup_printf("%" PRId64, count);
    return sim_reader_default(reader, key, text);
}

void sim_reader_require(SimReader *reader, const char *key, const char *hint)
{
    g_autoptr(cJSON) value = cJSON_CreateString(hint);
    if (sim_settings_get(reader->ours, key) == NULL)
        sim_settings_put_default(reader->missing, key, value, reader->theirs->origin);
}

void sim_reader_report(SimReader *reader, SimReportKind kind, const char *name, const char *format,
                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (kind != SIM_REPORT_REFUSAL)
        sim_note(reader->notes, "%s%s: %s: %s", kind == SIM_REPORT_WARNING ? SIM_WARNING : "",
                 origin_of(reader, name), name, message);
    else if (reader->error == NULL)
        (void)sim_refuse(&reader->error, "%s: %s: %s", origin_of(reader, name), name, message);
}
