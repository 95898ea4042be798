#include "core/io/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/files_read.h"

enum { MAX_TEXT_MIB = 16 };

/* Closes @file. Returns whether it has over @max_bytes. */
static gboolean unpack(gzFile file, gsize max_bytes, GString *text, int *outcome)
{
    gboolean is_over = FALSE;
    char chunk[1 << 14];
    for (int n_read = 0; !is_over && (n_read = gzread(file, chunk, sizeof chunk)) > 0;) {
        is_over = text->len + (gsize)n_read > max_bytes;
        g_string_append_len(text, chunk, is_over ? 0 : n_read);
    }
    gzerror(file, outcome);
    (void)gzclose(file);
    return is_over;
}

static gboolean read_all(const char *path, guint max_mib, GString *text, GError **error)
{
    gboolean is_stdin = g_str_equal(path, SIM_STDIN);
    sim_files_read_add(is_stdin ? "/dev/stdin" : path);
    gzFile file = is_stdin ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));

    gsize max_bytes = (gsize)max_mib << 20;
    GStatBuf status;
    gboolean is_large = g_stat(path, &status) == 0 && (gsize)status.st_size > max_bytes;
    int outcome = Z_OK;
    gboolean is_over = unpack(file, is_large ? 0 : max_bytes, text, &outcome);
    if (outcome == Z_ERRNO)
        return sim_refuse(error, "%s: %s; name a readable file", path, g_strerror(errno));
    if (outcome != Z_OK)
        return sim_refuse(error, "%s: is gzipped, and damaged or cut short; copy it again", path);
    return !is_over ||
           sim_refuse(error, "%s: is over the limit of %u MiB; check the path, or split the file",
                      path, max_mib);
}

/* Some commands merge their files several times, and a pipe gives its bytes only once. */
static gboolean read_stdin(guint max_mib, GString *text, GError **error)
{
    static GString *kept;
    static GError *failure;
    if (kept == NULL)
        read_all(SIM_STDIN, max_mib, kept = g_string_new(""), &failure);
    if (failure != NULL)
        return sim_refuse(error, "%s", failure->message);
    g_string_append_len(text, kept->str, (gssize)kept->len);
    return TRUE;
}

/* Without a byte-order mark, UTF-16 shows in the zero bytes of its first two ASCII characters. */
static const char *find_wide_encoding(const GString *text)
{
    const char *head = text->str;
    if (g_str_has_prefix(head, "\xff\xfe") || g_str_has_prefix(head, "\xfe\xff"))
        return "UTF-16";
    if (text->len < 4 || !head[0] == !head[1] || !head[0] != !head[2] || !head[1] != !head[3])
        return NULL;
    return head[0] != '\0' ? "UTF-16LE" : "UTF-16BE";
}

static void convert_wide(GString *text)
{
    const char *encoding = find_wide_encoding(text);
    gsize length = 0;
    g_autofree char *converted = encoding != NULL ? g_convert(text->str, (gssize)text->len, "UTF-8",
                                                              encoding, NULL, &length, NULL)
                                                  : NULL;
    if (converted != NULL)
        g_string_append_len(g_string_truncate(text, 0), converted, (gssize)length);
}

GString *sim_file_load(const char *path, guint max_mib, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    if (!(g_str_equal(path, SIM_STDIN) ? read_stdin(max_mib, text, error)
                                       : read_all(path, max_mib, text, error)))
        return NULL;
    convert_wide(text);

    gsize length = 0;
    for (gsize i = g_str_has_prefix(text->str, "\xef\xbb\xbf") ? 3 : 0; i < text->len; i++) {
        if (text->str[i] != '\r')
            text->str[length++] = text->str[i];
        else if (text->str[i + 1] != '\n')
            text->str[length++] = '\n';
    }
    return g_string_truncate(g_steal_pointer(&text), length);
}

static const char *describe_binary(const char *head)
{
    if (g_str_has_prefix(head, "PK\3\4"))
        return "is a spreadsheet or an archive; save it as CSV, or unpack it";
    return "not text; save it as UTF-8";
}

char *sim_text_load(const char *path, GError **error)
{
    g_autoptr(GString) text = sim_file_load(path, MAX_TEXT_MIB, error);
    if (text == NULL)
        return NULL;
    if (g_utf8_validate_len(text->str, text->len, NULL))
        return g_string_free(g_steal_pointer(&text), FALSE);

    /* Excel's plain CSV. Keys and numbers read the same in every such code page. */
    char *converted = strcspn(text->str, "\1\2\3\4\5\6\7\b") == text->len
                          ? g_convert(text->str, -1, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL)
                          : NULL;
    if (converted == NULL)
        (void)sim_refuse(error, "%s: %s", path, describe_binary(text->str));
    return converted;
}

guint sim_line_of(const char *text, const char *place)
{
    guint line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}
