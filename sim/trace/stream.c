#include "trace/stream.h"

#include <math.h>
#include <string.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/json_parser.h"
#include "trace/input.h"

enum { PIECE_BYTES = 1 << 15, LOOKAHEAD_BYTES = 64, MAX_EVENT_BYTES = 64 << 20 };

typedef struct {
    const SimTraceVisitor *visitor;
    GString *text;   /* read, and not yet parsed */
    gint64 n_parsed; /* bytes */
    gsize n_held;    /* bytes parsed since a value was last handed on, roughly */
    gboolean has_events, has_escapes;
    gboolean is_in_string; /* at the start of @text */
} Stream;

/* Hands on and frees each member of the root, and each item of a member that is a list. */
static gboolean hand_on(SimJsonParser *parser, cJSON *value)
{
    Stream *stream = parser->data;
    cJSON *parent = sim_json_parser_parent(parser);
    gboolean is_item = parser->depth == 2 && cJSON_IsArray(parent);
    if (!is_item && (parser->depth != 1 || value == NULL))
        return TRUE;
    const char *name = is_item ? parent->string : value->string;
    gboolean is_event = is_item && g_strcmp0(name, "traceEvents") == 0;
    stream->has_events |= is_event;
    if (value == NULL || name == NULL)
        return name != NULL;

    if (stream->has_escapes)
        sim_json_join_lines(value);
    const SimTraceVisitor *visitor = stream->visitor;
    if (is_event && cJSON_IsObject(value))
        visitor->on_event(value, visitor->data);
    else if (!is_event && !cJSON_IsArray(value) && visitor->on_member != NULL)
        visitor->on_member(name, value, visitor->data);
    cJSON_Delete(cJSON_DetachItemViaPointer(parent, value));
    stream->n_held = 0;
    return TRUE;
}

/* Returns FALSE at the end of the file. YAJL starts an unfinished string anew with each piece, so
 * the pieces grow with the value that is held. */
static gboolean read_piece(Stream *stream, gzFile file)
{
    gsize n_kept = stream->text->len;
    gsize n_wanted = MAX(PIECE_BYTES, stream->n_held / 4);
    g_string_set_size(stream->text, n_kept + n_wanted);
    int n_read = gzread(file, stream->text->str + n_kept, (guint)n_wanted);
    g_string_truncate(stream->text, n_kept + (gsize)MAX(n_read, 0));
    return n_read > 0;
}

/* PyTorch and Python write inf and nan, which JSON lacks. Such a @word becomes an empty text. */
static void overwrite_non_finite(char *word)
{
    char *end = NULL;
    if (isfinite(g_ascii_strtod(word, &end)) || g_ascii_isdigit(end[-1]))
        return;
    memset(word, ' ', (gsize)(end - word));
    word[0] = word[1] = '"';
}

/* Makes standard JSON of the first @length bytes, in place, and returns how many it has passed.
 * The profiler leaves tabs and line breaks in names, and deleting a last event leaves a comma. */
static gsize repair(Stream *stream, gsize length)
{
    char *at = stream->text->str;
    const char *end = at + length;
    for (gboolean is_in_string = stream->is_in_string; at < end; at++) {
        char c = *at;
        if (c == '"') {
            stream->is_in_string = is_in_string = !is_in_string;
        } else if (c == '\\') {
            stream->has_escapes = TRUE;
            at += at[1] != '\0';
        } else if (is_in_string) {
            if (c > 0 && c < ' ')
                *at = ' ';
        } else if (c == '-' || c == 'i' || c == 'I' || c == 'n' || c == 'N') {
            overwrite_non_finite(at);
            at += *at == '"'; /* past the empty text */
        } else if (c == ',') {
            gsize n_blanks = strspn(at + 1, " \t\r\n");
            if (at[n_blanks + 1] == '}' || at[n_blanks + 1] == ']')
                *at = ' ';
            at += n_blanks;
        }
    }
    return (gsize)(at - stream->text->str);
}

/* Keeps back the last bytes, as a word there may go on in the next piece. */
static gboolean parse_piece(Stream *stream, SimJsonParser *parser, gboolean is_last)
{
    GString *text = stream->text;
    gsize length = repair(stream, text->len - (is_last ? 0 : MIN(text->len, LOOKAHEAD_BYTES)));
    stream->n_held += length;
    gboolean is_valid =
        yajl_parse(parser->yajl, (const guchar *)text->str, length) == yajl_status_ok;
    stream->n_parsed += (gint64)(is_valid ? length : yajl_get_bytes_consumed(parser->yajl));
    g_string_erase(text, 0, (gssize)length);
    return is_valid && (!is_last || yajl_complete_parse(parser->yajl) == yajl_status_ok);
}

static gboolean check_start(GString *text, const char *path, GError **error)
{
    if (g_str_has_prefix(text->str, SIM_BYTE_ORDER_MARK))
        memset(text->str, ' ', strlen(SIM_BYTE_ORDER_MARK));
    return text->len < 4 || (text->str[2] == '\0') == (text->str[3] == '\0') ||
           memchr(text->str, '{', MIN(text->len, 64)) == NULL ||
           sim_refuse(error, "%s: is in UTF-16; save it as UTF-8, as the profiler wrote it", path);
}

gboolean sim_trace_stream(const char *path, const SimTraceVisitor *visitor, GError **error)
{
    g_auto(SimTraceInput) input = sim_trace_input_start(path, &path, 1);
    if (!sim_trace_input_open(&input, path, error))
        return FALSE;
    g_autoptr(GString) text = g_string_new("");
    Stream stream = {visitor, .text = text};
    g_auto(SimJsonParser) parser = {.listen = hand_on, .data = &stream};
    sim_json_parser_start(&parser);

    gboolean is_intact = TRUE;
    for (gboolean is_last = FALSE; is_intact && !is_last;) {
        is_last = !read_piece(&stream, input.file);
        if ((stream.n_parsed == 0 && !check_start(text, path, error)) ||
            !sim_trace_input_check(&input, error))
            return FALSE;
        is_intact = parse_piece(&stream, &parser, is_last);
        if (stream.n_held > MAX_EVENT_BYTES)
            return sim_refuse(
                error, "%s: an event is over the limit of 64 MiB; write the trace again", path);
    }
    is_intact &= sim_trace_input_status(&input) == Z_OK;
    if (!stream.has_events && (is_intact || !cJSON_IsObject(parser.root)))
        return sim_refuse(error,
                          "%s: is not a trace; give one from PyTorch's profiler, or from the "
                          "--trace option of run or replay",
                          path);
    return is_intact ||
           sim_refuse(error,
                      "%s: the trace is damaged or cut short, at byte %" G_GINT64_FORMAT
                      " of its text; write or copy it again",
                      path, stream.n_parsed);
}
