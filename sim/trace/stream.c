/* The scanner only follows strings and brackets; cJSON parses each object that it cuts out. */
#include "trace/stream.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/files_read.h"

enum { MAX_OBJECT_BYTES = 64 << 20, QUIET_BYTES = 100000000 };

/* Profiles unpack to some 20 times their size. A small file may have any ratio. */
enum { MAX_UNPACKED_GIB = 64, MAX_RATIO = 200, SMALL_BYTES = 32 << 20 };

static _Thread_local void (*report_progress)(const char *path, guint percent);

typedef struct {
    const SimTraceVisitor *visitor;
    GString *name;            /* the last string at the top level */
    GString *object;          /* being cut out */
    GString *number;          /* at the top level */
    gint depth, object_depth; /* the latter is 0 between objects */
    gboolean is_in_string, is_escaped, is_in_list, is_in_events, has_events;
} Scanner;

/* The profiler prints the rate of a copy that took no time as inf or nan, which JSON lacks. */
static cJSON *parse_leniently(const GString *text)
{
    cJSON *object = cJSON_ParseWithLength(text->str, text->len);
    if (object != NULL)
        return object;
    g_autoptr(GRegex) non_number = g_regex_new("(?<=[:,[])\\s*-?(inf(inity)?|nan)(?=\\s*[],}])",
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autofree char *mended =
        g_regex_replace_literal(non_number, text->str, -1, 0, "null", 0, NULL);
    return cJSON_Parse(mended);
}

static gboolean deliver(Scanner *scanner)
{
    g_autoptr(cJSON) object = parse_leniently(scanner->object);
    const SimTraceVisitor *visitor = scanner->visitor;
    if (object != NULL && strchr(scanner->object->str, '\\') != NULL)
        sim_json_join_lines(object);
    if (object != NULL && scanner->is_in_events)
        visitor->on_event(object, visitor->data);
    else if (object != NULL && visitor->on_member != NULL)
        visitor->on_member(scanner->name->str, object, visitor->data);
    g_string_truncate(scanner->object, 0);
    scanner->object_depth = 0;
    return object != NULL;
}

static void scan_string(Scanner *scanner, char c)
{
    scanner->is_in_string = c != '"' || scanner->is_escaped;
    scanner->is_escaped = c == '\\' && !scanner->is_escaped;
    if (scanner->depth == 1 && scanner->is_in_string && scanner->name->len < 64)
        g_string_append_c(scanner->name, c);
}

static void open_bracket(Scanner *scanner, char c)
{
    if (++scanner->depth == 2) {
        scanner->is_in_list = c == '[';
        scanner->is_in_events = c == '[' && g_str_equal(scanner->name->str, "traceEvents");
        scanner->has_events |= scanner->is_in_events;
    }
    if (c == '{' && scanner->object_depth == 0 && scanner->depth == (scanner->is_in_list ? 3 : 2)) {
        scanner->object_depth = scanner->depth;
        g_string_append_c(scanner->object, c);
    }
}

static void scan_number(Scanner *scanner, char c)
{
    if (c != ',' && c != '}') {
        if (strchr("0123456789.eE+-", c) != NULL && scanner->number->len < 64)
            g_string_append_c(scanner->number, c);
        return;
    }
    g_autoptr(cJSON) value = cJSON_Parse(scanner->number->str);
    if (value != NULL && scanner->visitor->on_member != NULL)
        scanner->visitor->on_member(scanner->name->str, value, scanner->visitor->data);
    g_string_truncate(scanner->number, 0);
}

static gboolean scan(Scanner *scanner, char c)
{
    if (scanner->object_depth > 0)
        g_string_append_c(scanner->object, c);
    else if (scanner->depth == 1 && !scanner->is_in_string)
        scan_number(scanner, c);
    if (scanner->is_in_string) {
        scan_string(scanner, c);
    } else if (c == '"') {
        scanner->is_in_string = TRUE;
        if (scanner->depth == 1)
            g_string_truncate(scanner->name, 0);
    } else if (c == '{' || c == '[') {
        open_bracket(scanner, c);
    } else if (c == '}' || c == ']') {
        if (scanner->depth-- == scanner->object_depth)
            return scanner->depth > 0 && deliver(scanner);
    }
    return scanner->object->len < MAX_OBJECT_BYTES;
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
static void tell_progress(gzFile file, const char *path, double size_bytes, guint *told_percent)
{
    double share = MIN((double)gzoffset(file) / size_bytes, 1);
    guint percent = 10 * (guint)(10 * share);
    if (report_progress != NULL && percent > *told_percent &&
        (double)gztell(file) > share * QUIET_BYTES)
        report_progress(path, *told_percent = percent);
}

gboolean sim_trace_stream(const char *path, const SimTraceVisitor *visitor, GError **error)
{
    sim_files_read_add(path);
    GStatBuf status;
    gzFile file = g_stat(path, &status) == 0 ? gzopen(path, "rb") : NULL;
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));
    g_autoptr(GString) name = g_string_new("");
    g_autoptr(GString) object = g_string_new("");
    g_autoptr(GString) number = g_string_new("");
    Scanner scanner = {visitor, name, object, .number = number};

    char chunk[1 << 15];
    gboolean is_intact = TRUE;
    gboolean is_utf16 = FALSE;
    gint64 n_scanned = 0;
    guint told_percent = 0;
    for (int n_read = 1; is_intact && !is_utf16 && n_read > 0;) {
        n_read = gzread(file, chunk, sizeof chunk);
        if (!sim_trace_check_size(path, gzoffset(file), gztell(file), error)) {
            (void)gzclose(file);
            return FALSE;
        }
        is_intact = n_read >= 0;
        is_utf16 = n_scanned == 0 && n_read >= 4 && (chunk[2] == '\0') != (chunk[3] == '\0') &&
                   memchr(chunk, '{', (gsize)MIN(n_read, 64)) != NULL;
        for (int i = 0; is_intact && i < n_read; i++, n_scanned++)
            is_intact = scan(&scanner, chunk[i]);
        if (status.st_size > 0)
            tell_progress(file, path, (double)status.st_size, &told_percent);
    }
    is_intact &= gzclose(file) == Z_OK;

    if (is_utf16)
        return sim_refuse(error, "%s: is in UTF-16; save it as UTF-8, as the profiler wrote it",
                          path);
    if (object->len >= MAX_OBJECT_BYTES)
        return sim_refuse(error, "%s: an event is over the limit of 64 MiB; write the trace again",
                          path);
    if (!scanner.has_events && (*name->str == '\0' || (is_intact && scanner.depth == 0)))
        return sim_refuse(error,
                          "%s: is not a trace; give one from PyTorch's profiler, or from the "
                          "--trace option of run or replay",
                          path);
    if (!is_intact || scanner.depth != 0)
        return sim_refuse(error,
                          "%s: the trace is damaged or cut short, at byte %" G_GINT64_FORMAT
                          " of its text; write or copy it again",
                          path, n_scanned);
    return TRUE;
}
