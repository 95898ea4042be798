#include "core/io/json_reader.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/json_parser.h"
#include "core/io/text.h"

enum { MAX_VALUES = 2000000, MAX_KEYS = 10000, MAX_KEY_BYTES = 500 };

/* A comment, a Markdown fence, or an invisible character from a web page, in UTF-8. */
#define FILLER                                                                                     \
    "(?:#|//|```).*+|/\\*(?:[^*]++|\\*(?!/))*+\\*/|\\xc2\\xa0|\\xe2\\x80\\x8b|\\xef\\xbb\\xbf"

/* Skips what is JSON already, and matches what needs rewriting. It gives up at a quote or a
 * comment that is never closed. */
static const char nonstandard[] =
    "(*LF)\"(?:[^\"\\\\\\x01-\\x1f]++|\\\\.)*+\"(*SKIP)(*FAIL)"
    "|(?:true|false|null|-?(?:0|[1-9]\\d*+)(?:\\.\\d++)?(?:[eE][-+]?\\d++)?)(?![\\w+.-])"
    "(*SKIP)(*FAIL)"
    "|\"(*COMMIT)(?:[^\"\\\\\\n]++|\\\\.)*+\"" /* a string with a control character */
    "|[-+.0-9A-Z_a-z]++"                       /* a bare word */
    "|,(?=(?:\\s++|" FILLER ")*+[]}])"         /* a trailing comma */
    "|(?:(?:" FILLER ")\\s*+)++|/\\*(*COMMIT)(*FAIL)";

/* Returns FALSE if @word means nothing without quotes. */
static gboolean append_word(GString *json, const char *word)
{
    char *end = NULL;
    double number = g_ascii_strtod(word, &end);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (g_ascii_strcasecmp(word, "true") == 0 || g_ascii_strcasecmp(word, "false") == 0)
        g_string_append(json, g_ascii_tolower(*word) == 't' ? "true" : "false");
    else if (g_str_equal(word, "None"))
        g_string_append(json, "null");
    else if (*end != '\0' || strpbrk(word, "xX") != NULL) /* 0x8 is a topology, and no number */
        return FALSE;
    else if (isfinite(number))
        g_string_append(json, g_ascii_dtostr(digits, sizeof digits, number));
    else
        g_string_append_printf(json, "\"%s\"", word);
    return TRUE;
}

/* Filler becomes spaces, so that lines and columns hold. Returns TRUE to rewrite no further. */
static gboolean rewrite(const GMatchInfo *match, GString *json, G_GNUC_UNUSED gpointer data)
{
    g_autofree char *found = g_match_info_fetch(match, 0);
    if (*found == '"') {
        g_autofree char *escaped = sim_text_escape_name(found);
        g_string_append(json, escaped);
    } else if (!g_ascii_isalnum(*found) && strchr("-+._", *found) == NULL) {
        g_autofree char *valid = g_utf8_make_valid(found, -1);
        for (const char *at = valid; *at != '\0'; at = g_utf8_next_char(at))
            g_string_append_c(json, *at == '\n' ? '\n' : ' ');
    } else if (!append_word(json, found)) {
        g_string_append(json, "word"); /* at which YAJL stops, whatever the real one began with */
        return TRUE;
    }
    return FALSE;
}

SimJsonReader sim_json_start(const char *text, const char *origin)
{
    static GRegex *regex; /* compiled once, as a search reads many thousands of short values */
    if (g_once_init_enter(&regex))
        g_once_init_leave(&regex,
                          g_regex_new(nonstandard, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL));
    char *json = g_regex_replace_eval(regex, text, -1, 0, 0, rewrite, NULL, NULL);
    json = json != NULL ? json : g_strdup(text);
    return (SimJsonReader){origin, json, json, json + strlen(json), .line = 1, .counted = json};
}

void sim_json_reader_clear(SimJsonReader *reader)
{
    g_free(reader->text);
}

char sim_json_peek(SimJsonReader *reader)
{
    while (g_ascii_isspace(*reader->at))
        reader->at++;
    return *reader->at;
}

guint sim_json_line(SimJsonReader *reader)
{
    reader->line += sim_line_of(reader->counted, reader->at) - 1;
    reader->counted = reader->at;
    return reader->line;
}

static gboolean refuse_here(SimJsonReader *reader, const char *what, const char *remedy,
                            GError **error)
{
    guint column = 1;
    for (const char *at = reader->at; at > reader->text && at[-1] != '\n'; at--)
        column += ((guchar)at[-1] & 0xc0) != 0x80; /* not the tail of a character */
    return sim_refuse(error, "%s:%u:%u: %s; %s", reader->origin, sim_json_line(reader), column,
                      what, remedy);
}

static gboolean refuse_syntax(SimJsonReader *reader, const char *remedy, GError **error)
{
    if (g_regex_match_simple("^('|\u2018|\u201c)", reader->at, G_REGEX_RAW, 0))
        remedy = "use straight double quotes";
    else if (g_str_has_prefix(reader->at, "/*"))
        remedy = "close this comment";
    else if (*reader->at == '\0')
        remedy = reader->depth > 0 ? "it ends early, so close its brackets" : "it is empty";
    return refuse_here(reader, "not valid JSON", remedy, error);
}

/* Moves from the end of one token to the start of the next. Returns FALSE if the colon or the comma
 * that belongs between them is missing. */
static gboolean pass_separator(SimJsonReader *reader, const SimJsonParser *parser)
{
    const cJSON *parent = sim_json_parser_parent(parser);
    char next = sim_json_peek(reader);
    if (parser->key == NULL && (parent == NULL || parent->child == NULL))
        return TRUE;
    if (next != (parser->key != NULL ? ':' : ','))
        return FALSE;
    reader->at++;
    sim_json_peek(reader);
    return TRUE;
}

/* Moves to the token at which YAJL stopped, and says how to mend it. */
static const char *find_remedy(SimJsonReader *reader, const SimJsonParser *parser)
{
    gboolean is_in_object = cJSON_IsObject(sim_json_parser_parent(parser));
    if (!pass_separator(reader, parser))
        return parser->key != NULL ? "put a colon after the key"
               : is_in_object      ? "put a comma or } before this"
                                   : "put a comma or ] before this";
    if (parser->is_too_deep)
        return "brackets are nested over the limit of 64 deep, so use fewer";
    if (*reader->at == '"')
        return g_regex_match_simple("^\"([^\"\\\\\\n]|\\\\.)*+\"", reader->at, G_REGEX_RAW, 0)
                   ? "write each backslash in this text as \\\\"
                   : "close this quote on its line";
    if (is_in_object && parser->key == NULL)
        return "give a key in quotes";
    return g_ascii_isalpha(*reader->at) ? "put text, and numbers with units, in quotes"
                                        : "give a value";
}

/* One value as it is read. */
typedef struct {
    SimJsonReader *reader;
    const char *start;
    GHashTable *keys; /* each after the address of its object */
    gboolean is_complete;
    GError *failure;
} Reading;

/* The reader is at the token, which ends before @end. */
static gboolean check_token(Reading *reading, const SimJsonParser *parser, const char *end)
{
    SimJsonReader *reader = reading->reader;
    if (g_strstr_len(reader->at, end - reader->at, "\\u0000") != NULL)
        return refuse_syntax(reader, "remove the \\u0000 from this text", &reading->failure);
    if (reader->n_values > MAX_VALUES)
        return refuse_here(reader, "over the limit of two million values", "give fewer",
                           &reading->failure);
    gpointer object = sim_json_parser_parent(parser);
    if (parser->key == NULL ||
        g_hash_table_add(reading->keys, g_strdup_printf("%p %s", object, parser->key)))
        return TRUE;
    g_autofree char *what = g_strdup_printf("%.*s: given twice", MAX_KEY_BYTES, parser->key);
    return refuse_here(reader, what, "keep one", &reading->failure);
}

static gboolean follow_token(SimJsonParser *parser, cJSON *complete)
{
    Reading *reading = parser->data;
    SimJsonReader *reader = reading->reader;
    const char *end = reading->start + yajl_get_bytes_consumed(parser->yajl);
    reader->at += strspn(reader->at, " \t\n\r,:");
    reader->n_values += complete != NULL;
    if (!check_token(reading, parser, end))
        return FALSE;
    reader->at = end;
    reading->is_complete = complete == parser->root;
    return !reading->is_complete;
}

cJSON *sim_json_read(SimJsonReader *reader, GError **error)
{
    g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {reader, reader->at, .keys = keys};
    g_auto(SimJsonParser) parser = {.listen = follow_token, .data = &reading};
    sim_json_parser_start(&parser);
    /* With the final NUL, which ends a number. */
    yajl_parse(parser.yajl, (const guchar *)reader->at, (gsize)(reader->end + 1 - reader->at));
    if (reading.is_complete)
        return g_steal_pointer(&parser.root);
    reader->depth += parser.depth;
    if (reading.failure != NULL)
        g_propagate_error(error, reading.failure);
    else
        refuse_syntax(reader, find_remedy(reader, &parser), error);
    return NULL;
}

cJSON *sim_json_read_last(SimJsonReader *reader, GError **error)
{
    g_autoptr(cJSON) value = sim_json_read(reader, error);
    if (value == NULL || sim_json_peek(reader) == '\0')
        return g_steal_pointer(&value);
    refuse_syntax(reader, "its brackets have closed, so remove what follows", error);
    return NULL;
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

cJSON *sim_json_parse_object(const char *text, const char *origin, GError **error)
{
    g_auto(SimJsonReader) reader = sim_json_start(text, origin);
    g_autoptr(cJSON) root = sim_json_read_last(&reader, error);
    return root != NULL && sim_json_check_object(root, origin, error) ? g_steal_pointer(&root)
                                                                      : NULL;
}

cJSON *sim_json_load_object(const char *path, GError **error)
{
    g_autofree char *text = sim_text_load(path, error);
    return text != NULL ? sim_json_parse_object(text, path, error) : NULL;
}
