#include "core/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>

#include "core/error.h"

enum { MAX_TEXT_MIB = 16 };

static gboolean read_all(const char *path, guint max_mib, GString *text, GError **error)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));

    gsize max_bytes = (gsize)max_mib << 20;
    GStatBuf status;
    gboolean is_over = fstat(fileno(file), &status) == 0 && (gsize)status.st_size > max_bytes;
    char chunk[1 << 14];
    for (gsize n_read = 0; !is_over && (n_read = fread(chunk, 1, sizeof chunk, file)) > 0;) {
        is_over = text->len + n_read > max_bytes;
        g_string_append_len(text, chunk, is_over ? 0 : (gssize)n_read);
    }
    int cause = ferror(file) ? errno : 0;
    (void)fclose(file);

    if (cause != 0)
        return sim_refuse(error, "%s: %s; name a readable file", path, g_strerror(cause));
    return !is_over ||
           sim_refuse(error, "%s: is over the limit of %u MiB; check the path, or split the file",
                      path, max_mib);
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
    if (!read_all(path, max_mib, text, error))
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
    if (g_str_has_prefix(head, "\x1f\x8b"))
        return "is gzipped, and is damaged or is no trace; unpack it";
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
