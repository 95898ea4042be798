#include "core/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "core/error.h"
#include "core/io/files_read.h"
#include "core/io/own_files.h"

struct SimOutput {
    char *path;
    char *draft_path; /* NULL for a device or a pipe, which is written in place */
    gzFile stream;
    int first_errno;
    pid_t writer; /* whose children inherit the draft, and must leave it alone */
    GList link;   /* in the list below */
};

static _Thread_local GQueue unfinished = G_QUEUE_INIT;

/* No signal handler may find the list half changed. */
static void change_list(void (*change)(GQueue *, GList *), SimOutput *output)
{
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    change(&unfinished, &output->link);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

void sim_output_remove_drafts(void)
{
    for (const GList *link = unfinished.head; link != NULL; link = link->next) {
        const SimOutput *output = link->data;
        if (output->writer == getpid())
            unlink(output->draft_path);
    }
}

static void forget_draft(SimOutput *output)
{
    if (output->link.data != NULL)
        change_list(g_queue_unlink, output);
    output->link.data = NULL;
    g_clear_pointer(&output->draft_path, g_free);
}

static gboolean check_is_no_input(const char *path, GError **error)
{
    return !sim_files_read_has(path) ||
           sim_refuse(error, "%s: is an input too; give the output another name", path);
}

static gboolean is_standard_stream(const char *path)
{
    return g_str_equal(path, "/dev/stdout") || g_str_equal(path, "/dev/stderr");
}

/* The files of a set of ranks are closed one by one, so few are open at a time. */
static gboolean is_being_written(const char *path)
{
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    for (const GList *link = unfinished.tail; link != NULL; link = link->prev) {
        const SimOutput *output = link->data;
        if (output->stream == NULL)
            break;
        g_autofree char *other = g_canonicalize_filename(output->path, NULL);
        if (g_str_equal(other, whole_path))
            return TRUE;
    }
    return FALSE;
}

static gboolean check_path(const char *path, GError **error)
{
    if (*path == '\0' || g_str_equal(path, "-"))
        return sim_refuse(error, "\"%s\" is no name for an output; name a file, or /dev/stdout",
                          path);
    if (!check_is_no_input(path, error))
        return FALSE;
    if (!is_standard_stream(path) && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
        sim_file_is_users_own(path))
        return sim_refuse(error,
                          "%s: exists, and is not as shardsim wrote it, so it is not replaced; "
                          "give the output another name, or remove the file",
                          path);
    return !is_being_written(path) ||
           sim_refuse(error, "%s: is named for two outputs; give each its own name", path);
}

static int open_descriptor(SimOutput *output)
{
    /* These may lead to a file that the shell appends to. */
    if (is_standard_stream(output->path))
        return fcntl(g_str_has_suffix(output->path, "out") ? STDOUT_FILENO : STDERR_FILENO,
                     F_DUPFD_CLOEXEC, 0);

    GStatBuf status;
    gboolean exists = g_stat(output->path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return g_open(output->path, O_WRONLY | O_CLOEXEC, 0);
    if (exists && g_access(output->path, W_OK) != 0)
        return -1;

    char *target = realpath(output->path, NULL); /* replace what a link points to, not the link */
    if (target != NULL) {
        g_free(output->path);
        output->path = g_strdup(target);
        free(target);
    }
    output->draft_path = g_strconcat(output->path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(output->draft_path, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor < 0)
        return -1;
    if (exists)
        fchmod(descriptor, status.st_mode & 0777);
    output->writer = getpid();
    output->link.data = output;
    change_list(g_queue_push_tail_link, output);
    return descriptor;
}

SimOutput *sim_output_open(const char *path, GError **error)
{
    if (!check_path(path, error))
        return NULL;
    g_autoptr(SimOutput) output = g_new0(SimOutput, 1);
    output->path = g_strdup(path);
    int descriptor = open_descriptor(output);
    if (descriptor < 0) {
        (void)sim_refuse(error, "%s: cannot write there (%s); choose another path", path,
                         g_strerror(errno));
        forget_draft(output);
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

static gboolean report_failure(const SimOutput *output, int cause, GError **error)
{
    return sim_fail(error, "%s: writing failed: %s", output->path, g_strerror(cause));
}

gboolean sim_output_close(SimOutput *output, GError **error)
{
    if (output->stream != NULL && gzclose(g_steal_pointer(&output->stream)) != Z_OK &&
        output->first_errno == 0)
        output->first_errno = errno != 0 ? errno : EIO;
    return output->first_errno == 0 || report_failure(output, output->first_errno, error);
}

gboolean sim_output_commit(SimOutput *output, GError **error)
{
    /* An output may be opened before the last input is read. */
    if (!sim_output_close(output, error) || !check_is_no_input(output->path, error))
        return FALSE;
    if (output->draft_path != NULL && g_rename(output->draft_path, output->path) != 0)
        return report_failure(output, errno, error);
    forget_draft(output);
    return TRUE;
}

gboolean sim_output_commit_all(const GPtrArray *outputs, GError **error)
{
    for (guint i = 0; i < outputs->len; i++) {
        if (!sim_output_commit(outputs->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

void sim_output_free(SimOutput *output)
{
    if (output->stream != NULL)
        gzclose(output->stream);
    if (output->draft_path != NULL)
        g_unlink(output->draft_path);
    forget_draft(output);
    g_free(output->path);
    g_free(output);
}
