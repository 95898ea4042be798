#include "trace/stream.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/file.h"
#include "core/io/files_read.h"
#include "core/io/json_parser.h"

enum { PIECE_BYTES = 1 << 15, BLOCK_BYTES = 64 };
enum { MAX_EVENT_BYTES = 64 << 20, QUIET_BYTES = 100000000 };

/* Profiles unpack to some 20 times their size. A small file may have any ratio. */
enum { MAX_UNPACKED_GIB = 64, MAX_RATIO = 200, SMALL_BYTES = 32 << 20 };

static _Thread_local void (*report_progress)(const char *path, guint percent);

typedef struct {
    const char *path;
    const SimTraceVisitor *visitor;
    gzFile file;
    double size_bytes; /* on the disk */
    guint told_percent;
    GString *text; /* read, and not yet parsed */
    GRegex *flaw;
    gint64 n_parsed; /* bytes */
    gsize n_held;    /* bytes parsed since a value was last handed on, roughly */
    gboolean has_events, has_escapes;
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

void sim_trace_report_progress(void (*report)(const char *path, guint percent))
{
    report_progress = report;
}

void sim_trace_tell_progress(const char *path, guint percent)
{
    if (report_progress != NULL)
        report_progress(path, percent);
}

gboolean sim_trace_check_size(const char *path, gint64 packed_bytes, gint64 unpacked_bytes,
                              GError **error)
{
    if (unpacked_bytes > (gint64)MAX_UNPACKED_GIB << 30)
        return sim_refuse(error, "%s: is over the limit of %d GiB, unpacked; record fewer steps",
                          path, MAX_UNPACKED_GIB);
    return unpacked_bytes <= SMALL_BYTES || unpacked_bytes / MAX_RATIO <= packed_bytes ||
           sim_refuse(error,
                      "%s: unpacks to over the limit of %d times its size; if it is a real trace, "
                      "unpack it first",
                      path, MAX_RATIO);
}

/* The size of a zipped file's contents follows from the part that has been read. */
static void tell_progress(Stream *stream)
{
    double share = MIN((double)gzoffset(stream->file) / stream->size_bytes, 1);
    guint percent = 10 * (guint)(10 * share);
    if (percent > stream->told_percent && (double)gztell(stream->file) > share * QUIET_BYTES)
        sim_trace_tell_progress(stream->path, stream->told_percent = percent);
}

/* Returns the number of bytes that were added, or -1. YAJL starts an unfinished string anew with
 * each piece, so the pieces grow with the value that is held. */
static int read_piece(Stream *stream)
{
    gsize n_kept = stream->text->len;
    gsize n_wanted = MAX(PIECE_BYTES, stream->n_held / 4);
    g_string_set_size(stream->text, n_kept + n_wanted);
    int n_read = gzread(stream->file, stream->text->str + n_kept, (guint)n_wanted);
    g_string_truncate(stream->text, n_kept + (gsize)MAX(n_read, 0));
    if (stream->size_bytes > 0)
        tell_progress(stream);
    return n_read;
}

/* The profiler leaves tabs and line breaks in names. Whole blocks let the compiler vectorise. */
static void blank_control_characters(char *text, gsize length)
{
    for (char *block = text; block + BLOCK_BYTES <= text + length; block += BLOCK_BYTES) {
        for (int i = 0; i < BLOCK_BYTES; i++)
            block[i] = (char)(block[i] > 0 && block[i] < ' ' ? ' ' : block[i]);
    }
}

/* The rate of a copy that took no time is printed as inf or nan, which JSON lacks. It becomes an
 * empty text. The comma that is left by deleting a last event or member becomes a space. */
#define FLAW ": ?\\K(?<=\":|\": )-?(?:inf|nan|Infinity|NaN)(?= *+[,}])|[]}]\\K,(?= *+[]}])"

static void overwrite_flaws(const Stream *stream)
{
    char *text = stream->text->str;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(stream->flaw, text, 0, &match);
    for (gint start = 0, end = 0; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_match_info_fetch_pos(match, 0, &start, &end);
        memset(text + start, ' ', (gsize)(end - start));
        if (end - start > 1)
            text[start] = text[start + 1] = '"';
    }
}

/* Keeps back a block, as a word there may go on in the next piece. */
static gboolean parse_piece(Stream *stream, SimJsonParser *parser, gboolean is_last)
{
    GString *text = stream->text;
    if (is_last)
        g_string_append_printf(text, "%*s", BLOCK_BYTES, "");
    blank_control_characters(text->str, text->len);
    overwrite_flaws(stream);
    stream->has_escapes |= strchr(text->str, '\\') != NULL;
    gsize length = text->len - MIN(text->len, BLOCK_BYTES);
    stream->n_held += length;
    gboolean is_valid =
        yajl_parse(parser->yajl, (const guchar *)text->str, length) == yajl_status_ok;
    stream->n_parsed += (gint64)(is_valid ? length : yajl_get_bytes_consumed(parser->yajl));
    g_string_erase(text, 0, (gssize)length);
    return is_valid && (!is_last || yajl_complete_parse(parser->yajl) == yajl_status_ok);
}

static gboolean check_start(Stream *stream, GError **error)
{
    GString *text = stream->text;
    if (g_str_has_prefix(text->str, SIM_BYTE_ORDER_MARK))
        memset(text->str, ' ', strlen(SIM_BYTE_ORDER_MARK));
    return text->len < 4 || (text->str[2] == '\0') == (text->str[3] == '\0') ||
           memchr(text->str, '{', MIN(text->len, 64)) == NULL ||
           sim_refuse(error, "%s: is in UTF-16; save it as UTF-8, as the profiler wrote it",
                      stream->path);
}

static gboolean parse(Stream *stream, GError **error)
{
    g_auto(SimJsonParser) parser = {.listen = hand_on, .data = stream};
    sim_json_parser_start(&parser);
    gboolean is_intact = TRUE;
    for (int n_read = 1; is_intact && n_read > 0;) {
        n_read = read_piece(stream);
        if ((stream->n_parsed == 0 && !check_start(stream, error)) ||
            !sim_trace_check_size(stream->path, gzoffset(stream->file), gztell(stream->file),
                                  error))
            return FALSE;
        is_intact = parse_piece(stream, &parser, n_read <= 0);
        if (stream->n_held > MAX_EVENT_BYTES)
            return sim_refuse(error,
                              "%s: an event is over the limit of 64 MiB; write the trace again",
                              stream->path);
    }
    int outcome = Z_OK;
    gzerror(stream->file, &outcome);
    is_intact &= outcome == Z_OK;
    if (!stream->has_events && (is_intact || !cJSON_IsObject(parser.root)))
        return sim_refuse(error,
                          "%s: is not a trace; give one from PyTorch's profiler, or from the "
                          "--trace option of run or replay",
                          stream->path);
    return is_intact ||
           sim_refuse(error,
                      "%s: the trace is damaged or cut short, at byte %" G_GINT64_FORMAT
                      " of its text; write or copy it again",
                      stream->path, stream->n_parsed);
}

gboolean sim_trace_stream(const char *path, const SimTraceVisitor *visitor, GError **error)
{
    sim_files_read_add(path);
    GStatBuf status;
    gzFile file = g_stat(path, &status) == 0 ? gzopen(path, "rbe") : NULL;
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));
    g_autoptr(GString) text = g_string_new("");
    g_autoptr(GRegex) flaw = g_regex_new(FLAW, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    Stream stream = {path, visitor, file, (double)status.st_size, .text = text, .flaw = flaw};
    gboolean is_read = parse(&stream, error);
    (void)gzclose(file);
    return is_read;
}
