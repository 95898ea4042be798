#include "trace/input.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "core/error.h"
#include "core/io/files_read.h"

/* Profiles unpack to some 20 times their size. A small file may have any ratio. */
enum { MAX_UNPACKED_GIB = 64, MAX_RATIO = 200, SMALL_BYTES = 32 << 20, QUIET_BYTES = 100000000 };

static _Thread_local void (*report_progress)(const char *title, guint percent);

void sim_trace_report_progress(void (*report)(const char *title, guint percent))
{
    report_progress = report;
}

SimTraceInput sim_trace_input_start(const char *title, const char *const *paths, guint n_paths)
{
    SimTraceInput input = {.title = title};
    for (guint i = 0; i < n_paths; i++) {
        GStatBuf status;
        input.total_bytes += g_stat(paths[i], &status) == 0 ? (double)status.st_size : 0;
    }
    return input;
}

void sim_trace_input_clear(SimTraceInput *input)
{
    g_clear_pointer(&input->file, gzclose);
}

gboolean sim_trace_input_open(SimTraceInput *input, const char *path, GError **error)
{
    if (input->file != NULL) {
        input->earlier_bytes += gzoffset(input->file);
        input->earlier_unpacked_bytes += gztell(input->file);
        (void)gzclose(input->file);
    }
    sim_files_read_add(path);
    input->path = path;
    input->file = gzopen(path, "rbe");
    if (input->file == NULL)
        return sim_refuse(error, "%s: %s; check the path", path, g_strerror(errno));
    gzbuffer(input->file, 1 << 16);
    return TRUE;
}

gboolean sim_trace_input_check(SimTraceInput *input, GError **error)
{
    gint64 packed_bytes = gzoffset(input->file);
    gint64 unpacked_bytes = gztell(input->file);
    if (unpacked_bytes > (gint64)MAX_UNPACKED_GIB << 30)
        return sim_refuse(error, "%s: is over the limit of %d GiB, unpacked; record fewer steps",
                          input->path, MAX_UNPACKED_GIB);
    if (unpacked_bytes > SMALL_BYTES && unpacked_bytes / MAX_RATIO > packed_bytes)
        return sim_refuse(
            error,
            "%s: unpacks to over the limit of %d times its size; if it is a real trace, "
            "unpack it first",
            input->path, MAX_RATIO);

    /* The unpacked size of the whole is estimated from the share that has been read. */
    double share = (double)(input->earlier_bytes + packed_bytes) / input->total_bytes;
    guint percent = share > 0 && share <= 1 ? 10 * (guint)(10 * share) : 0;
    gboolean is_large =
        (double)(input->earlier_unpacked_bytes + unpacked_bytes) > share * QUIET_BYTES;
    if (is_large && percent > input->told_percent && report_progress != NULL)
        report_progress(input->title, input->told_percent = percent);
    return TRUE;
}
