/* The scanner only follows strings and brackets; cJSON parses each object that it cuts out. */
#include "trace/stream.h"

#include <errno.h>
#include <zlib.h>

#include "core/error.h"

enum { MAX_OBJECT_BYTES = 64 << 20 };

typedef struct {
    const SimTraceVisitor *visitor;
    GString *name;            /* the last string at the top level */
    GString *object;          /* being cut out */
    gint depth, object_depth; /* the latter is 0 between objects */
    gboolean is_in_string, is_escaped, is_in_events, has_events;
} Scanner;

static gboolean deliver(Scanner *scanner)
{
    g_autoptr(cJSON) object = cJSON_ParseWithLength(scanner->object->str, scanner->object->len);
    const SimTraceVisitor *visitor = scanner->visitor;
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
        scanner->is_in_events = c == '[' && g_str_equal(scanner->name->str, "traceEvents");
        scanner->has_events |= scanner->is_in_events;
    }
    if (c == '{' && scanner->object_depth == 0 &&
        scanner->depth == (scanner->is_in_events ? 3 : 2)) {
        scanner->object_depth = scanner->depth;
        g_string_append_c(scanner->object, c);
    }
}

static gboolean scan(Scanner *scanner, char c)
{
    if (scanner->object_depth > 0)
        g_string_append_c(scanner->object, c);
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

gboolean sim_trace_stream(const char *path, const SimTraceVisitor *visitor, GError **error)
{
    gzFile file = gzopen(path, "rb");
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));
    g_autoptr(GString) name = g_string_new("");
    g_autoptr(GString) object = g_string_new("");
    Scanner scanner = {visitor, name, .object = object};

    char chunk[1 << 15];
    gboolean is_intact = TRUE;
    for (int n_read = 1; is_intact && n_read > 0;) {
        n_read = gzread(file, chunk, sizeof chunk);
        is_intact = n_read >= 0;
        for (int i = 0; is_intact && i < n_read; i++)
            is_intact = scan(&scanner, chunk[i]);
    }
    is_intact &= gzclose(file) == Z_OK;

    if (!scanner.has_events)
        return sim_refuse(
            error, "%s: is not a trace; write one with the --trace option of run or replay", path);
    if (!is_intact || scanner.depth != 0)
        return sim_refuse(error, "%s: the trace is damaged or cut short; write it again", path);
    return TRUE;
}
