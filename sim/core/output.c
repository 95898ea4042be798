#include "core/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/error.h"

struct SimOutput {
    char *path;
    char *draft_path; /* NULL for a device or a pipe, which is written in place */
    gzFile stream;
    int first_errno;
};

static int open_descriptor(SimOutput *output)
{
    GStatBuf status;
    if (g_stat(output->path, &status) == 0 && !S_ISREG(status.st_mode))
        return g_open(output->path, O_WRONLY, 0);

    char *target = realpath(output->path, NULL); /* replace what a link points to, not the link */
    if (target != NULL) {
        g_free(output->path);
        output->path = g_strdup(target);
        free(target);
    }
    output->draft_path = g_strconcat(output->path, ".XXXXXX", NULL);
    return g_mkstemp_full(output->draft_path, O_WRONLY, 0666);
}

SimOutput *sim_output_open(const char *path, GError **error)
{
    g_autoptr(SimOutput) output = g_new0(SimOutput, 1);
    output->path = g_strdup(path);
    int descriptor = open_descriptor(output);
    if (descriptor < 0) {
        (void)sim_refuse(error, "%s: cannot write there (%s); choose another path", path,
                         g_strerror(errno));
        g_clear_pointer(&output->draft_path, g_free);
        return NULL;
    }
    /* Level 1 is several times faster than the default; T writes the bytes as they are. */
    output->stream = gzdopen(descriptor, g_str_has_suffix(path, ".gz") ? "wb1" : "wbT");
    gzbuffer(output->stream, 1 << 17);
    return g_steal_pointer(&output);
}

void sim_output_write(SimOutput *output, const char *text, gsize length)
{
    if (output->first_errno == 0 && gzfwrite(text, 1, length, output->stream) != length)
        output->first_errno = errno != 0 ? errno : EIO;
}

void sim_output_printf(SimOutput *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    sim_output_write(output, text, strlen(text));
}

gboolean sim_output_commit(SimOutput *output, GError **error)
{
    int cause = output->first_errno;
    if (gzclose(g_steal_pointer(&output->stream)) != Z_OK && cause == 0)
        cause = errno != 0 ? errno : EIO;
    if (cause == 0 && output->draft_path != NULL && g_rename(output->draft_path, output->path) != 0)
        cause = errno;
    if (cause != 0)
        return sim_fail(error, "%s: writing failed: %s", output->path, g_strerror(cause));
    g_clear_pointer(&output->draft_path, g_free);
    return TRUE;
}

void sim_output_free(SimOutput *output)
{
    if (output->stream != NULL)
        gzclose(output->stream);
    if (output->draft_path != NULL)
        g_unlink(output->draft_path);
    g_free(output->draft_path);
    g_free(output->path);
    g_free(output);
}
