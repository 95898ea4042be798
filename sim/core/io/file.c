#include "core/io/file.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>
#include <unistd.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/files_read.h"

enum { MAX_TEXT_MIB = 16 };

static gboolean read_all(const char *path, guint max_mib, GString *text, GError **error)
{
    gboolean is_stdin = g_str_equal(path, SIM_STDIN);
    sim_files_read_add(is_stdin ? "/dev/stdin" : path);
    gzFile file = is_stdin ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));

    gsize max_bytes = (gsize)max_mib << 20;
    GStatBuf status;
    gboolean is_over = g_stat(path, &status) == 0 && (gsize)status.st_size > max_bytes;
    char chunk[1 << 14];
    for (int n_read = 0; !is_over && (n_read = gzread(file, chunk, sizeof chunk)) > 0;)
        is_over = g_string_append_len(text, chunk, n_read)->len > max_bytes;
    int outcome = Z_OK;
    gzerror(file, &outcome);
    (void)gzclose(file);
    if (outcome == Z_ERRNO)
        return sim_refuse(error, "%s: %s; name a readable file", path, g_strerror(errno));
    if (outcome != Z_OK)
        return sim_refuse(error, "%s: is gzipped, and damaged or cut short; copy it again", path);
    return !is_over ||
           sim_refuse(error, "%s: is over the limit of %u MiB; check the path, or split the file",
                      path, max_mib);
}

static gboolean read_stdin(guint max_mib, GString *text, GError **error)
{
    SimKeptInput *kept = sim_files_read_stdin();
    if (kept->bytes == NULL)
        read_all(SIM_STDIN, max_mib, kept->bytes = g_string_new(""), &kept->failure);
    g_string_append_len(text, kept->bytes->str, (gssize)kept->bytes->len);
    return kept->failure == NULL || sim_refuse(error, "%s", kept->failure->message);
}

/* ICU knows UTF-16 by its byte-order mark or its Latin characters. It sees only how the file opens,
 * which is in ASCII even before a comment: Chinese can look like Latin in the other byte order.
 *
 * Among code pages, its guess is poor for a few accents in a table of numbers. Keys and numbers
 * read the same in all of them, so any that is not Unicode counts as that of Excel's plain CSV. */
static const char *detect_encoding(const GString *bytes)
{
    enum { SAMPLE_BYTES = 4, CONFIDENCE_OF_ASCII = 15 };
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, bytes->str, (int32_t)MIN(bytes->len, SAMPLE_BYTES), &status);
    int32_t n_matches = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &n_matches, &status);
    const char *encoding = "windows-1252";
    for (int32_t i = n_matches; i-- > 0;) { /* the best is the first */
        const char *name = ucsdet_getName(matches[i], &status);
        if ((g_str_equal(name, "UTF-8") || g_str_has_prefix(name, "UTF-16")) &&
            ucsdet_getConfidence(matches[i], &status) > CONFIDENCE_OF_ASCII)
            encoding = name;
    }
    ucsdet_close(detector);
    return encoding;
}

static GString *convert_to_utf8(GString *bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t capacity = (int32_t)MIN(3 * bytes->len, G_MAXINT32);
    GString *text = g_string_sized_new((gsize)capacity);
    int32_t length = ucnv_convert("UTF-8", detect_encoding(bytes), text->str, capacity, bytes->str,
                                  (int32_t)bytes->len, &status);
    g_string_free(bytes, TRUE);
    return g_string_set_size(text, U_SUCCESS(status) ? (gsize)length : 0);
}

static GString *normalise_lines(GString *text)
{
    gsize length = 0;
    for (gsize i = g_str_has_prefix(text->str, SIM_BYTE_ORDER_MARK) ? 3 : 0; i < text->len; i++) {
        if (text->str[i] != '\r')
            text->str[length++] = text->str[i];
        else if (text->str[i + 1] != '\n')
            text->str[length++] = '\n';
    }
    return g_string_truncate(text, length);
}

GString *sim_file_load(const char *path, guint max_mib, GError **error)
{
    g_autoptr(GString) text = g_string_new("");
    if (!(g_str_equal(path, SIM_STDIN) ? read_stdin(max_mib, text, error)
                                       : read_all(path, max_mib, text, error)))
        return NULL;
    if (!g_utf8_validate_len(text->str, text->len, NULL))
        text = convert_to_utf8(text);
    return normalise_lines(g_steal_pointer(&text));
}

char *sim_text_load(const char *path, GError **error)
{
    g_autoptr(GString) text = sim_file_load(path, MAX_TEXT_MIB, error);
    if (text == NULL)
        return NULL;
    if (g_str_has_prefix(text->str, "PK\3\4"))
        (void)sim_refuse(error, "%s: is a spreadsheet or an archive; save it as CSV, or unpack it",
                         path);
    else if (strlen(text->str) < text->len)
        (void)sim_refuse(error, "%s: not text; save it as UTF-8", path);
    else
        return g_string_free(g_steal_pointer(&text), FALSE);
    return NULL;
}

guint sim_line_of(const char *text, const char *place)
{
    guint line = 1;
    for (; text < place; text++)
        line += *text == '\n';
    return line;
}
