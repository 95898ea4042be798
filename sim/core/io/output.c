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
    char *target;     /* the same file, by an absolute path without links */
    char *draft_path; /* NULL for a device or a pipe, which is written in place */
    gzFile stream;
    int first_errno;
    pid_t writer; /* whose children inherit the draft, and must leave it alone */
};

/* The outputs that have a draft, by target. A signal may reach any thread, so all share this. */
static GHashTable *unfinished;
G_LOCK_DEFINE_STATIC(unfinished);

/* Returns FALSE if another output has that target. No signal handler may find the table half
 * changed. */
static gboolean set_unfinished(SimOutput *output, gboolean is_unfinished)
{
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier);
    G_LOCK(unfinished);
    unfinished = unfinished != NULL ? unfinished : g_hash_table_new(g_str_hash, g_str_equal);
    const SimOutput *owner = g_hash_table_lookup(unfinished, output->target);
    if (owner == NULL && is_unfinished)
        g_hash_table_insert(unfinished, output->target, output);
    else if (owner == output)
        g_hash_table_remove(unfinished, output->target);
    G_UNLOCK(unfinished);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return owner == NULL || owner == output;
}

static void remove_draft(G_GNUC_UNUSED gpointer target, gpointer data,
                         G_GNUC_UNUSED gpointer unused)
{
    const SimOutput *output = data;
    if (output->draft_path != NULL && output->writer == getpid())
        unlink(output->draft_path);
}

void sim_output_remove_drafts(void)
{
    if (unfinished != NULL)
        g_hash_table_foreach(unfinished, remove_draft, NULL);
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

static gboolean check_path(const char *path, GError **error)
{
    if (*path == '\0' || g_str_equal(path, "-"))
        return sim_refuse(error, "\"%s\" is no name for an output; name a file, or /dev/stdout",
                          path);
    if (!check_is_no_input(path, error))
        return FALSE;
    return is_standard_stream(path) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           !sim_file_is_users_own(path) ||
           sim_refuse(error,
                      "%s: exists, and is not as shardsim wrote it, so it is not replaced; give "
                      "the output another name, or remove the file",
                      path);
}

/* GIO would write a new file under its final name, and g_file_set_contents() needs all of it in
 * memory. */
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

    g_autofree char *draft_path = g_strconcat(output->target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft_path, O_WRONLY | O_CLOEXEC, 0666);
    if (descriptor >= 0)
        output->draft_path = g_steal_pointer(&draft_path);
    if (descriptor >= 0 && exists)
        fchmod(descriptor, status.st_mode & 0777);
    return descriptor;
}

static gboolean open_stream(SimOutput *output, GError **error)
{
    const char *path = output->path;
    int descriptor = open_descriptor(output);
    if (descriptor < 0)
        return sim_refuse(error, "%s: cannot write there (%s); choose another path", path,
                          g_strerror(errno));
    /* Level 1 is several times faster than the default; T writes the bytes as they are. */
    output->stream = gzdopen(descriptor, g_str_has_suffix(path, ".gz") ? "wb1" : "wbT");
    gzbuffer(output->stream, 1 << 17);
    return output->draft_path == NULL || set_unfinished(output, TRUE) ||
           sim_refuse(error, "%s: is named for two outputs; give each its own name", path);
}

/* A link is followed, so that what it points to is replaced. */
static char *find_target(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_folder = realpath(folder, NULL);
    char *real = realpath(path, NULL);
    return real != NULL ? real : g_build_filename(real_folder ? real_folder : folder, name, NULL);
}

SimOutput *sim_output_open(const char *path, GError **error)
{
    g_autoptr(SimOutput) output = g_new0(SimOutput, 1);
    output->path = g_strdup(path);
    output->target = find_target(path);
    output->writer = getpid();
    return check_path(path, error) && open_stream(output, error) ? g_steal_pointer(&output) : NULL;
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

static gboolean close_stream(SimOutput *output, GError **error)
{
    if (output->stream != NULL && gzclose(g_steal_pointer(&output->stream)) != Z_OK &&
        output->first_errno == 0)
        output->first_errno = errno != 0 ? errno : EIO;
    return output->first_errno == 0 || report_failure(output, output->first_errno, error);
}

gboolean sim_output_commit(SimOutput *output, GError **error)
{
    /* An output may be opened before the last input is read. */
    if (!close_stream(output, error) || !check_is_no_input(output->path, error))
        return FALSE;
    if (output->draft_path != NULL && g_rename(output->draft_path, output->target) != 0)
        return report_failure(output, errno, error);
    set_unfinished(output, FALSE);
    g_clear_pointer(&output->draft_path, g_free);
    return TRUE;
}

gboolean sim_output_write_all(const GPtrArray *paths,
                              void (*write)(SimOutput *output, guint index, gpointer data),
                              gpointer data, GError **error)
{
    g_autoptr(GPtrArray) outputs = g_ptr_array_new_with_free_func((GDestroyNotify)sim_output_free);
    for (guint i = 0; i < paths->len; i++) {
        SimOutput *output = sim_output_open(paths->pdata[i], error);
        if (output == NULL)
            return FALSE;
        g_ptr_array_add(outputs, output);
        write(output, i, data);
        if (!close_stream(output, error))
            return FALSE;
    }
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
    set_unfinished(output, FALSE);
    g_free(output->draft_path);
    g_free(output->target);
    g_free(output->path);
    g_free(output);
}
