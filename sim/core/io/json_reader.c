#include "core/io/json_reader.h"

#include <math.h>
#include <string.h>

#include "core/error.h"

enum { MAX_DEPTH = 64, MAX_VALUES = 2000000, MAX_KEYS = 10000, MAX_KEY_BYTES = 500 };

SimJsonReader sim_json_start(const char *text, const char *origin)
{
    return (SimJsonReader){origin, text, text, .line = 1, .counted = text};
}

static gboolean starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *pass_one_gap(const char *at)
{
    if (g_ascii_isspace(*at))
        return at + 1;
    if (starts_with(at, "\u00a0") || starts_with(at, "\u200b") || starts_with(at, "\ufeff"))
        return g_utf8_next_char(at);
    if (*at == '#' || starts_with(at, "//") || starts_with(at, "```"))
        return strchrnul(at, '\n');
    const char *end = starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
    return end != NULL ? end + 2 : at;
}

char sim_json_peek(SimJsonReader *reader)
{
    for (const char *next; (next = pass_one_gap(reader->at)) != reader->at;)
        reader->at = next;
    return *reader->at;
}

guint sim_json_line(SimJsonReader *reader)
{
    for (; reader->counted < reader->at; reader->counted++)
        reader->line += *reader->counted == '\n';
    return reader->line;
}

/* Returns NULL. */
static cJSON *refuse_here(SimJsonReader *reader, const char *what, const char *remedy,
                          GError **error)
{
    guint column = 1;
    for (const char *at = reader->at; at > reader->text && at[-1] != '\n'; at--)
        column += ((guchar)at[-1] & 0xc0) != 0x80; /* not the tail of a character */
    (void)sim_refuse(error, "%s:%u:%u: %s; %s", reader->origin, sim_json_line(reader), column, what,
                     remedy);
    return NULL;
}

static cJSON *refuse_syntax(SimJsonReader *reader, const char *remedy, GError **error)
{
    static const char *const causes[][2] = {
        {"'", "use straight double quotes"},
        {"\u2018", "use straight double quotes"},
        {"\u201c", "use straight double quotes"},
        {"/*", "close this comment"},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(causes); i++) {
        if (starts_with(reader->at, causes[i][0]))
            remedy = causes[i][1];
    }
    if (*reader->at == '\0')
        remedy = reader->depth > 0 ? "it ends early, so close its brackets" : "it is empty";
    return refuse_here(reader, "not valid JSON", remedy, error);
}

static cJSON *read_string(SimJsonReader *reader, GError **error)
{
    const char *end = reader->at + 1;
    for (; *end != '"'; end++) {
        if (starts_with(end, "\\u0000"))
            return refuse_syntax(reader, "remove the \\u0000 from this text", error);
        end += *end == '\\';
        if (*end == '\0' || *end == '\n')
            return refuse_syntax(reader, "close this quote on its line", error);
    }
    cJSON *string = cJSON_ParseWithLength(reader->at, (gsize)(end + 1 - reader->at));
    if (string == NULL)
        return refuse_syntax(reader, "write each backslash in this text as \\\\", error);
    reader->at = end + 1;
    return string;
}

/* NULL if @word means nothing without quotes. */
static cJSON *parse_word(const char *word)
{
    if (g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0)
        return cJSON_CreateBool(g_ascii_tolower(*word) == 't');
    if (g_str_equal(word, "null") || g_str_equal(word, "None"))
        return cJSON_CreateNull();
    char *end = NULL;
    double number = g_ascii_strtod(word, &end);
    if (end == word || *end != '\0' || strpbrk(word, "xX") != NULL) /* 0x8 is no topology */
        return NULL;
    return isfinite(number) ? cJSON_CreateNumber(number) : cJSON_CreateString(word);
}

static cJSON *read_word(SimJsonReader *reader, GError **error)
{
    const char *end = reader->at;
    while (g_ascii_isalnum(*end) || *end == '+' || *end == '-' || *end == '.' || *end == '_')
        end++;
    g_autofree char *word = g_strndup(reader->at, (gsize)(end - reader->at));
    cJSON *value = parse_word(word);
    if (value == NULL)
        return refuse_syntax(
            reader, *word != '\0' ? "put text, and numbers with units, in quotes" : "give a value",
            error);
    reader->at = end;
    return value;
}

/* Reads up to the value. @seen has the object's earlier keys. */
static cJSON *read_key(SimJsonReader *reader, GHashTable *seen, GError **error)
{
    const char *start = reader->at;
    g_autoptr(cJSON) key = *start == '"' ? read_string(reader, error)
                                         : refuse_syntax(reader, "give a key in quotes", error);
    if (key == NULL)
        return NULL;
    if (g_hash_table_contains(seen, key->valuestring)) {
        g_autofree char *what =
            g_strdup_printf("%.*s: given twice", MAX_KEY_BYTES, key->valuestring);
        reader->at = start;
        return refuse_here(reader, what, "keep one", error);
    }
    if (sim_json_peek(reader) != ':')
        return refuse_syntax(reader, "put a colon after the key", error);
    reader->at++;
    return g_steal_pointer(&key);
}

/* @seen is NULL for a list. */
static gboolean read_item(SimJsonReader *reader, cJSON *parent, GHashTable *seen, GError **error)
{
    g_autoptr(cJSON) key = seen != NULL ? read_key(reader, seen, error) : NULL;
    cJSON *item = seen == NULL || key != NULL ? sim_json_read(reader, error) : NULL;
    if (item == NULL)
        return FALSE;
    if (seen == NULL)
        return cJSON_AddItemToArray(parent, item);
    return cJSON_AddItemToObject(parent, key->valuestring, item) &&
           g_hash_table_add(seen, item->string);
}

static cJSON *read_items(SimJsonReader *reader, GError **error)
{
    if (++reader->depth > MAX_DEPTH)
        return refuse_here(reader, "brackets are nested over the limit of 64 deep", "use fewer",
                           error);
    gboolean is_object = *reader->at++ == '{';
    char closing = is_object ? '}' : ']';
    g_autoptr(cJSON) parent = is_object ? cJSON_CreateObject() : cJSON_CreateArray();
    g_autoptr(GHashTable) seen = is_object ? g_hash_table_new(g_str_hash, g_str_equal) : NULL;
    while (sim_json_peek(reader) != closing) {
        if (!read_item(reader, parent, seen, error))
            return NULL;
        if (sim_json_peek(reader) == ',')
            reader->at++;
        else if (*reader->at != closing)
            return refuse_syntax(
                reader, is_object ? "put a comma or } before this" : "put a comma or ] before this",
                error);
    }
    reader->at++;
    reader->depth--;
    return g_steal_pointer(&parent);
}

cJSON *sim_json_read(SimJsonReader *reader, GError **error)
{
    char first = sim_json_peek(reader);
    if (++reader->n_values > MAX_VALUES)
        return refuse_here(reader, "over the limit of two million values", "give fewer", error);
    if (first == '{' || first == '[')
        return read_items(reader, error);
    return first == '"' ? read_string(reader, error) : read_word(reader, error);
}

cJSON *sim_json_read_last(SimJsonReader *reader, GError **error)
{
    g_autoptr(cJSON) value = sim_json_read(reader, error);
    if (value != NULL && sim_json_peek(reader) != '\0')
        return refuse_syntax(reader, "its brackets have closed, so remove what follows", error);
    return g_steal_pointer(&value);
}

/* Gathers the dotted keys, under which "a.b" and "a": {"b": ...} are one. */
static gboolean check_keys(const cJSON *object, const char *prefix, GHashTable *seen,
                           const char *origin, GError **error)
{
    for (const cJSON *item = object->child; item != NULL; item = item->next) {
        gboolean is_section = cJSON_IsObject(item);
        char *key = g_strconcat(prefix, item->string, is_section ? "." : "", NULL);
        /* The empty key, a device map's whole model, reads the same as its section. */
        if (!g_hash_table_add(seen, key) && !is_section && *item->string != '\0')
            return sim_refuse(error, "%s: %s: given twice; keep one", origin, key);
        if (strlen(key) > MAX_KEY_BYTES) {
            g_autofree char *start = g_utf8_make_valid(key, 40);
            return sim_refuse(error, "%s: %s...: is over the limit of %d bytes; shorten the key",
                              origin, start, MAX_KEY_BYTES);
        }
        if (g_hash_table_size(seen) > MAX_KEYS)
            return sim_refuse(error, "%s: is over the limit of 10,000 keys; give fewer", origin);
        g_autofree char *below = g_strdup(key);
        if (is_section && !check_keys(item, below, seen, origin, error))
            return FALSE;
    }
    return TRUE;
}

gboolean sim_json_check_object(const cJSON *root, const char *origin, GError **error)
{
    if (!cJSON_IsObject(root))
        return sim_refuse(error, "%s: expected a JSON object, {...}", origin);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return check_keys(root, "", seen, origin, error);
}
